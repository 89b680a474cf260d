package advice_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/assist/advice"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
)

// TestRules runs the files in testdata, each on an engine that has the usual sources.
//
//	check    shows a cell's findings, and what each fix makes of it
//	fix-all  shows the cell after all its safe fixes
//
// The engine must refuse a cell if and only if it has errors, before and after
// each fix. It is not asked with any of the arguments "offline", "unread" (the
// catalog is unknown) and "udf=NAME" (the server has that function).
func TestRules(t *testing.T) {
	known := catalogAfter(t, sources)
	datadriven.Walk(t, "testdata/rules", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			c := checker{t, known.Clone(), len(d.CmdArgs) == 0}
			if d.HasArg("unread") {
				c.catalog = assist.Unread()
			}
			var name string
			if d.MaybeScanArgs(t, "udf", &name); name != "" {
				c.catalog.Functions = map[string]ksql.Function{name: {Name: name}}
			}
			if d.Cmd == "check" {
				return c.check(d.Input)
			}
			fixed, count := advice.FixAll(t.Context(), d.Input, scopeOf(c.catalog))
			return fmt.Sprintf("%s\n(%d fixes)%s", fixed, count, c.remaining(fixed))
		})
	})
}

type checker struct {
	t          *testing.T
	catalog    *assist.Catalog
	asksEngine bool
}

func (c checker) check(cell string) string {
	c.remaining(cell)
	var out strings.Builder
	for _, f := range advice.Check(c.t.Context(), cell, scopeOf(c.catalog)) {
		fmt.Fprintf(&out, "%s %s «%s»: %s", f.Level, f.Rule, f.Span.In(cell), f.Title)
		if f.Unfinished {
			out.WriteString(" (unfinished)")
		}
		out.WriteString(strings.TrimRight("\n  "+f.Hint, "\n ") + "\n")
		for _, fix := range f.Fixes {
			out.WriteString(c.describe(cell, f, fix))
		}
	}
	if out.Len() == 0 {
		return "nothing"
	}
	return out.String()
}

func (c checker) describe(cell string, f advice.Finding, fix advice.Fix) string {
	heading := "safe: " + fix.Title
	if !fix.Safe() {
		heading = "choice: " + fix.Title + ". Assumes " + fix.Assumes
	} else if f.Level == advice.Note {
		c.t.Errorf("the note %s has a fix that is not a choice", f.Rule)
	}
	fixed := checkFix(c.t, cell, fix)
	return fmt.Sprintf("  %s\n    %s\n", heading, strings.ReplaceAll(fixed+c.remaining(fixed), "\n", "\n    "))
}

// remaining names a cell's errors, and checks that the engine agrees.
func (c checker) remaining(cell string) string {
	var rules []string
	for _, f := range errorsIn(c.t, cell, c.catalog) {
		rules = append(rules, f.Rule)
	}
	if c.asksEngine {
		if err := refusal(c.t, sources, cell); (err != nil) != (rules != nil) {
			c.t.Errorf("%s\nhas the errors %q, but the engine says: %v", cell, rules, err)
		}
	}
	if rules == nil {
		return ""
	}
	return "\nthen: " + strings.Join(rules, ", ")
}

// checkFix applies a fix, and checks what must hold for any.
func checkFix(t *testing.T, cell string, fix advice.Fix) string {
	t.Helper()
	end := 0
	for _, e := range fix.Edits {
		if e.Start < end || e.End < e.Start || e.End > len(cell) {
			t.Fatalf("%q has edits out of order or out of\n%s\n%v", fix.Title, cell, fix.Edits)
		}
		end = e.End
	}
	fixed := advice.Apply(cell, fix.Edits)
	for _, p := range params {
		if value := strings.ToLower(p.Value); strings.Contains(strings.ToLower(fixed), value) && !strings.Contains(strings.ToLower(cell), value) {
			t.Errorf("%q writes a parameter's value:\n%s\n%s", fix.Title, cell, fixed)
		}
	}
	for token := range syntax.Scan(cell) {
		if token.Kind == syntax.Comment && !strings.Contains(fixed, token.Text) {
			t.Errorf("%q loses a comment:\n%s\n%s", fix.Title, cell, fixed)
		}
	}
	return fixed
}

// The only notes are those on the traps that a tutorial shows on purpose.
func TestExamplesAreLeftInPeace(t *testing.T) {
	meant := map[string][]string{
		"streams-and-tables.md": {"shared-topic"},
		"push-queries.md":       {"and-before-or"},
		"pull-queries.md":       {"pull-on-stream"},
		"stopped-cars.md":       {"spread-of-one-row"},
	}
	empty := catalogAfter(t, "")
	for _, example := range notebooks.Examples() {
		notebook, err := notebooks.Parse(example.Source)
		if err != nil {
			t.Fatal(err)
		}
		var rules []string
		catalog := empty.Clone()
		for _, cell := range notebook.Cells {
			if cell.Kind != notebooks.SQL {
				continue
			}
			for _, f := range advice.Check(t.Context(), cell.Text, scopeOf(catalog)) {
				rules = append(rules, f.Rule)
			}
			for _, piece := range syntax.Split(cell.Text) {
				catalog.Apply(piece.Text)
			}
		}
		if !slices.Equal(rules, meant[example.Name]) {
			t.Errorf("%s has the findings %q, want %q", example.Name, rules, meant[example.Name])
		}
	}
}
