package advice_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/assist/advice"
	"ksqlworkbench/ksql/syntax"
)

func FuzzCheck(f *testing.F) {
	for _, cell := range ruleInputs(f) {
		f.Add(cell)
	}
	catalog := catalogAfter(f, sources)
	f.Fuzz(func(t *testing.T, cell string) { checkAny(t, cell, catalog) })
}

// Changing tokens reaches the rules far more often than changing bytes does.
func TestMangledStatements(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	catalogs, cells := []*assist.Catalog{catalogAfter(t, sources), assist.Unread()}, ruleInputs(t)
	spare := append(tokenTexts(strings.Join(cells, "\n")), slices.Repeat([]string{"${n}", "${page}", "'${page}'", "-- why\n", "/* é */"}, 60)...)
	for i := range *mangled {
		tokens := tokenTexts(cells[random.IntN(len(cells))])
		for range 1 + random.IntN(3) {
			at := random.IntN(len(tokens) + 1)
			tokens = slices.Replace(tokens, at, min(len(tokens), at+random.IntN(2)), spare[random.IntN(len(spare)):][:random.IntN(2)]...)
		}
		checkAny(t, strings.Join(tokens, ""), catalogs[i%8/7])
	}
}

var mangled = flag.Int("mangled", 5000, "how many mangled statements to check")

func TestEveryPrefix(t *testing.T) {
	catalog := catalogAfter(t, sources)
	for _, cell := range ruleInputs(t) {
		for token := range syntax.Code(cell) {
			checkAny(t, cell[:token.End], catalog)
		}
	}
}

// checkAny checks what must hold for any text.
func checkAny(t *testing.T, cell string, catalog *assist.Catalog) {
	t.Helper()
	defer func() {
		if failure := recover(); failure != nil {
			t.Fatalf("%s\npanics: %v\n%s", cell, failure, debug.Stack())
		}
	}()
	for _, f := range advice.Check(t.Context(), cell, scopeOf(catalog)) {
		if f.Span.Start >= f.Span.End || f.Span.Start < f.Statement.Start || f.Span.End > f.Statement.End || f.Title == "" {
			t.Fatalf("%s\nhas the finding %+v", cell, f)
		}
		for _, fix := range f.Fixes {
			if checkFix(t, cell, fix) == cell {
				t.Errorf("%q does not change\n%s", fix.Title, cell)
			}
		}
	}
	fixed, _ := advice.FixAll(t.Context(), cell, scopeOf(catalog))
	if again, count := advice.FixAll(t.Context(), fixed, scopeOf(catalog)); count > 0 {
		t.Fatalf("%s\nnever runs out of safe fixes: %.400s", cell, again)
	}
}

// tokenTexts cuts a text into tokens, each with the space before it.
func tokenTexts(text string) (texts []string) {
	end := 0
	for t := range syntax.Scan(text) {
		texts, end = append(texts, text[end:t.End]), t.End
	}
	return texts
}

var ruleInput = regexp.MustCompile(`(?ms)^(?:check|fix-all)[^\n]*\n(.*?)\n----`)

func ruleInputs(tb testing.TB) (cells []string) {
	tb.Helper()
	files, _ := filepath.Glob("testdata/rules/*")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		for _, m := range ruleInput.FindAllStringSubmatch(string(data), -1) {
			cells = append(cells, m[1])
		}
	}
	return cells
}
