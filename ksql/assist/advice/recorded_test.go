package advice_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/assist/advice"
	"ksqlworkbench/ksql/internal/corpus"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/syntax"
)

// Each statement that the server refused has an error with a rule of its own,
// and safe fixes alone leave either an error that needs a choice or a statement that runs.
func TestOldDialect(t *testing.T) {
	// The first is refused because the stream exists, and the workbench supplies the semicolon of the second.
	runAnyway := []int{127, 130}
	r := recording.Load(t, filepath.Join(recording.Folder(t), "errors", "old-dialect.json"))
	setup := strings.Join(r.Setup, "\n")
	catalog := catalogAfter(t, setup)
	for i, step := range r.Steps {
		sql := step.Request.SQL()
		if step.Reply.Status == http.StatusOK || slices.Contains(runAnyway, i+1) {
			continue
		}
		found := errorsIn(t, sql, catalog)
		if len(found) == 0 || found[0].Rule == "syntax" || found[0].Rule == "plan" {
			t.Errorf("step %d, %s: no rule explains it: %v", i+1, sql, found)
			continue
		}
		if fixed, _ := advice.FixAll(t.Context(), sql, scopeOf(catalog)); len(errorsIn(t, fixed, catalog)) == 0 {
			if err := refusal(t, setup, fixed); err != nil {
				t.Errorf("step %d, %s, fixed as %s: %v", i+1, sql, fixed, err)
			}
		}
	}
}

func TestNoErrorInWhatTheServerAccepted(t *testing.T) {
	empty, count := catalogAfter(t, ""), 0
	for _, r := range recording.LoadAll(t, recording.Folder(t)) {
		catalog := empty.Clone()
		count += wantNoErrors(t, r.Name, r.Setup, catalog)
		for _, step := range r.Steps {
			if step.Request != nil && step.Reply != nil && step.Reply.Status == http.StatusOK {
				addVariables(step.Request, catalog)
				count += wantNoErrors(t, r.Name, []string{step.Request.SQL()}, catalog)
			}
		}
	}
	t.Logf("%d statements", count)
}

func addVariables(request *recording.Request, catalog *assist.Catalog) {
	var body struct{ SessionVariables map[string]any }
	_ = json.Unmarshal([]byte(request.Body), &body) // Not every body is JSON.
	for name, value := range body.SessionVariables {
		catalog.Variables[name] = fmt.Sprint(value)
	}
}

func TestNoErrorInWhatKsqlDBsTestsAccept(t *testing.T) {
	empty, count := catalogAfter(t, ""), 0
	for _, c := range corpus.Accepted(t) {
		catalog := empty.Clone()
		for name, value := range c.Properties {
			catalog.Properties[name] = fmt.Sprint(value)
		}
		count += wantNoErrors(t, c.Name, c.Statements, catalog)
	}
	t.Logf("%d statements", count)
}

// wantNoErrors first adds what the server must have had: the topics and functions that the statements name.
func wantNoErrors(t *testing.T, name string, scripts []string, catalog *assist.Catalog) (count int) {
	t.Helper()
	for _, piece := range syntax.Split(strings.Join(scripts, "\n;")) {
		addNamed(piece.Text, catalog)
		for _, f := range errorsIn(t, piece.Text, catalog) {
			t.Errorf("%s: %s\n%s: %s", name, piece.Text, f.Rule, f.Title)
		}
		bound, _ := syntax.Substitute(piece.Text, catalog.Variables)
		catalog.Apply(bound)
		count++
	}
	return count
}

func addNamed(statement string, catalog *assist.Catalog) {
	tokens := slices.Collect(syntax.Code(statement))
	for i, t := range tokens[1:] {
		switch before := tokens[i]; {
		case t.Is("("):
			if _, known := catalog.Functions[before.Value()]; !known {
				catalog.Functions[before.Value()] = ksql.Function{Name: before.Value()}
			}
		case before.Is("PRINT"), i > 0 && tokens[i-1].Is("KAFKA_TOPIC"):
			topic := t.Text
			if t.Kind != syntax.Word {
				topic = t.Value()
			}
			if _, known := catalog.Topics[topic]; !known && !strings.Contains(strings.ToUpper(statement), "PARTITIONS") {
				catalog.Topics[topic] = 4
			}
		}
	}
}
