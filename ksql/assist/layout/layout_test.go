package layout_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"ksqlworkbench/ksql/assist/layout"
	"ksqlworkbench/ksql/internal/corpus"
	"ksqlworkbench/ksql/syntax"
)

func TestFormat(t *testing.T) {
	datadriven.RunTest(t, "testdata/format", func(t *testing.T, d *datadriven.TestData) string {
		formatted, skipped := checkFormat(t, d.Input)
		if skipped > 0 {
			formatted += fmt.Sprintf("\n(%d left as it was)", skipped)
		}
		return formatted
	})
}

func TestFormatKeepsWhatKsqlDBAccepts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range corpus.Accepted(t) {
		script := strings.Join(c.Statements, "\n")
		for _, text := range []string{script, scatterComments(script, random)} {
			if _, skipped := checkFormat(t, text); skipped > 0 {
				t.Errorf("%d statements were left as they are in\n%s", skipped, text)
			}
		}
	}
}

func FuzzFormat(f *testing.F) {
	f.Add("select a -- x\n, - -1, b . 1c, 1 ->f from s /* y */ where x in (1,2) limit ${n};show streams")
	f.Add("create stream s (a struct<b map<string,int>>, c struct<>) with (x='y');")
	f.Fuzz(func(t *testing.T, script string) { checkFormat(t, script) })
}

func scatterComments(script string, random *rand.Rand) string {
	gaps := []string{" -- beside\n", "\n-- above\n", "/* within */", "\n/* over\ntwo lines */", "\r\n\t"}
	var out strings.Builder
	for t := range syntax.Code(script) {
		out.WriteString(t.Text + " ")
		if random.IntN(6) == 0 {
			out.WriteString(gaps[random.IntN(len(gaps))])
		}
	}
	return out.String()
}

// checkFormat formats a script, and checks what must hold for any.
func checkFormat(t *testing.T, script string) (string, int) {
	t.Helper()
	formatted, skipped := layout.Format(script)
	if again, _ := layout.Format(formatted); again != formatted {
		t.Errorf("formatting again changes\n%s\nto\n%s", formatted, again)
	}
	if before, after := meaning(script), meaning(formatted); !slices.Equal(before, after) {
		t.Errorf("formatting\n%s\ngives\n%s\nwhich changes %q to %q", script, formatted, before, after)
	}
	return formatted, skipped
}

// meaning lists a script's tokens, then its comments, then what its statements parse as.
func meaning(script string) []string {
	var code, comments, trees []string
	for t := range syntax.Scan(script) {
		switch t.Kind {
		case syntax.Comment:
			comments = append(comments, t.Text)
		case syntax.Word:
			code = append(code, t.Value())
		default:
			code = append(code, t.Text)
		}
	}
	for _, piece := range syntax.Split(script) {
		if tree, err := syntax.ParseStatement(piece.Text); err == nil {
			trees = append(trees, syntax.Format(tree))
		}
	}
	return slices.Concat(code, comments, trees)
}
