// Package corpus reads the statements of ksqlDB's functional tests, for this module's tests.
package corpus

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Case is a series of statements that ksqlDB accepts, starting from an empty catalog.
type Case struct {
	Name       string
	Statements []string
	Properties map[string]any
}

// Accepted returns the cases in the folder that KSQL_CASES names, each in its
// first format. It skips the test if the variable is not set.
func Accepted(tb testing.TB) []Case {
	tb.Helper()
	dir := os.Getenv("KSQL_CASES")
	if dir == "" {
		tb.Skip("KSQL_CASES names no folder of ksqlDB's test cases")
	}
	files, err := filepath.Glob(filepath.Join(dir, "*", "*.json"))
	if err != nil || len(files) == 0 {
		tb.Fatalf("no cases in %s: %v", dir, err)
	}
	var cases []Case
	for _, file := range files {
		cases = append(cases, acceptedIn(tb, file)...)
	}
	return cases
}

var stringOrComment = regexp.MustCompile(`(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/`)

func acceptedIn(tb testing.TB, file string) []Case {
	tb.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		tb.Fatal(err)
	}
	var content struct {
		Tests []struct {
			Case
			Format                           []string
			Enabled                          *bool
			ExpectedException, ExpectedError any
		}
	}
	if err := json.Unmarshal(stringOrComment.ReplaceAll(data, []byte("$1")), &content); err != nil {
		tb.Fatalf("%s: %v", file, err)
	}
	var cases []Case
	for _, c := range content.Tests {
		if c.ExpectedException != nil || c.ExpectedError != nil || c.Enabled != nil && !*c.Enabled {
			continue
		}
		c.Name = filepath.Base(file) + ": " + c.Name
		for i, text := range c.Statements {
			c.Statements[i] = strings.ReplaceAll(text, "{FORMAT}", append(c.Format, "JSON")[0])
		}
		cases = append(cases, c.Case)
	}
	return cases
}
