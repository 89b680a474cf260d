package syntax_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ksqlworkbench/ksql/syntax"
)

// The grammar is whole if it reads every statement that ksqlDB's own
// functional tests expect to succeed.
func TestParsesWhatKsqlDBAccepts(t *testing.T) {
	dir := os.Getenv("KSQL_CASES")
	if dir == "" {
		t.Skip("KSQL_CASES names no folder of ksqlDB's test cases")
	}
	files, err := filepath.Glob(filepath.Join(dir, "*", "*.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases in %s: %v", dir, err)
	}
	count := 0
	for _, file := range files {
		for _, text := range acceptedStatements(t, file) {
			count++
			stmt, err := syntax.ParseStatement(strings.ReplaceAll(text, "{FORMAT}", "JSON"))
			if err != nil {
				t.Errorf("%s: %s: %v", filepath.Base(file), text, err)
				continue
			}
			checkRoundTrip(t, stmt)
		}
	}
	t.Logf("%d statements", count)
}

var stringOrComment = regexp.MustCompile(`(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/`)

func acceptedStatements(t *testing.T, file string) []string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var cases struct {
		Tests []struct {
			Statements                       []string
			Enabled                          *bool
			ExpectedException, ExpectedError any
		}
	}
	if err := json.Unmarshal(stringOrComment.ReplaceAll(data, []byte("$1")), &cases); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	var statements []string
	for _, c := range cases.Tests {
		if c.ExpectedException == nil && c.ExpectedError == nil && (c.Enabled == nil || *c.Enabled) {
			statements = append(statements, c.Statements...)
		}
	}
	return statements
}
