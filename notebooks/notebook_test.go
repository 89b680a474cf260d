package notebooks

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// md lets a test write fences with ´, since a raw string cannot hold backticks.
func md(text string) string { return strings.ReplaceAll(text, "´", "`") }

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(t failer, src string) *Notebook {
	t.Helper()
	nb, err := Parse([]byte(src))
	if err != nil {
		t.Fatalf("Parse(%q): %v", src, err)
	}
	return nb
}

func outline(cells []Cell) []string {
	var out []string
	for _, cell := range cells {
		out = append(out, fmt.Sprintf("%d %s %s", cell.Line, cell.Kind, cell.Text))
	}
	return out
}

func TestCells(t *testing.T) {
	tests := []struct {
		name, src string
		want      []string
	}{
		{"empty", "", nil},
		{"prose and SQL", "# T\n\n´´´sql\nA;\n\nB;\n´´´\n\nEnd", []string{"1 markdown # T", "4 sql A;\n\nB;", "9 markdown End"}},
		{"Windows", "\uFEFF´´´SQL\r\nA;\r\nB;\r\n´´´\r\n", []string{"2 sql A;\nB;"}},
		{"carriage returns", "a\r´´´sql\rA;\r´´´\r", []string{"1 markdown a", "3 sql A;"}},
		{"tildes", "~~~ksql\n´´´\n~~~\n", []string{"2 sql ´´´"}},
		{"indented", "  ´´´sql\n   A;\n B;\n  ´´´\n", []string{"2 sql  A;\nB;"}},
		{"unclosed", "´´´sql\nA;", []string{"2 sql A;"}},
		{"after an unknown fence", "´´´mermaid\na\n´´´\n´´´sql\nA;\n´´´", []string{"1 markdown ´´´mermaid\na\n´´´", "5 sql A;"}},
		{"inside another fence", "´´´´md\n´´´sql\nA;\n´´´\n´´´´", []string{"1 markdown ´´´´md\n´´´sql\nA;\n´´´\n´´´´"}},
		{"inside a list", "- a\n  ´´´sql\n  A;\n  ´´´", []string{"1 markdown - a\n  ´´´sql\n  A;\n  ´´´"}},
		{"commented out", "<!--\n´´´sql\nA;\n´´´\n-->", []string{"1 markdown <!--\n´´´sql\nA;\n´´´\n-->"}},
		{"another language", "´´´sqlite\nA;\n´´´", []string{"1 markdown ´´´sqlite\nA;\n´´´"}},
		{"front matter", "---\ntitle: T\n---\n\na\n", []string{"5 markdown a"}},
		{"rules are not front matter", "---\nHello\n\n---\n", []string{"1 markdown ---\nHello\n\n---"}},
		{"unclosed front matter", "---\na: b\n´´´sql\nA;\n´´´\n---\n", []string{"1 markdown ---\na: b", "4 sql A;", "6 markdown ---"}},
		{"marked prose", "a\n<!-- cell -->\n\nb\n<!-- cell -->\n", []string{"1 markdown a", "4 markdown b", "6 markdown "}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := outline(parse(t, md(test.src)).Cells)
			if md(fmt.Sprintf("%q", test.want)) != fmt.Sprintf("%q", got) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAttributes(t *testing.T) {
	tests := map[string]map[string]string{
		`sql`: {},
		`sql {id=views title="Views \"a\" minute" y=A,B odd}`: {"id": "views", "title": `Views "a" minute`, "y": "A,B"},
		`sql{FROM=Earliest, Run = 'Manual'}`:                  {"from": "earliest", "run": "manual"},
		`sql title="C:\dir"`:                                  {"title": `C:\dir`},
		`sql {run=manual,from=latest}`:                        {"from": "latest", "run": "manual"},
	}
	for info, want := range tests {
		cell := parse(t, "```"+info+"\n```\n").Cells[0]
		if !maps.Equal(cell.Attrs, want) || cell.Manual() != (want["run"] != "") {
			t.Errorf("%s: got %v (manual: %v), want %v", info, cell.Attrs, cell.Manual(), want)
		}
	}
}

func TestTitle(t *testing.T) {
	for src, want := range map[string]string{
		"---\nTitle: Front\n---\n# Heading":   "Front",
		"```sh\n# no\n```\n## Two\n# One #\n": "One",
		"Underlined\r\n===\r\n":               "Underlined",
		"prose":                               "",
		"# Debug `A_B` *now* ![ok](b.svg)":    "Debug A_B now",
		"# ARRAY<INT> & my_topic_v2 in C#":    "ARRAY<INT> & my_topic_v2 in C#",
	} {
		if got := parse(t, src).Title; got != want {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
}

func TestParamsTakeTheirTypeFromTheDefault(t *testing.T) {
	nb := parse(t, `---
params:
  region: {default: Region_1, options: [Region_1, Region_2]}
  big: 9007199254740993
  price: {Default: 10.50}
  zip: 01234
  quoted: "5"
  flag: true
  first: {options: [1, all]}
  blank:
---`)
	want := []Param{
		{Name: "region", Type: Text, Value: "Region_1", Options: []string{"Region_1", "Region_2"}},
		{Name: "big", Type: Number, Value: "9007199254740993"},
		{Name: "price", Type: Number, Value: "10.50"},
		{Name: "zip", Type: Text, Value: "01234"},
		{Name: "quoted", Type: Text, Value: "5"},
		{Name: "flag", Type: Boolean, Value: "true"},
		{Name: "first", Type: Text, Value: "1", Options: []string{"1", "all"}},
		{Name: "blank", Type: Text},
	}
	if !reflect.DeepEqual(nb.Params, want) || nb.Problems != nil {
		t.Errorf("got %v with problems %q, want %v", nb.Params, nb.Problems, want)
	}
}

func TestBadFrontMatterIsReportedAndTheCellsStay(t *testing.T) {
	for settings, want := range map[string]string{
		"title: a\nparams: b: c":                   "line 3",
		"params: [a]":                              "line 2: params must map",
		"params:\n  a: {default: x, options: [y]}": `line 3: parameter a: "x" is not one of y`,
		"params:\n  a: {options: y}":               "options must be a list",
		"params:\n  a: {value: y}":                 "needs a default",
		"params:\n  a: [1]":                        "a value must be text",
		"params:\n  a: 1\n  A: 2":                  "declared twice",
		"params:\n  a b: 1":                        "only letters",
	} {
		nb := parse(t, "---\n"+settings+"\n---\n```sql\nA;\n```\n")
		if len(nb.Problems) != 1 || !strings.Contains(nb.Problems[0], want) || len(nb.Cells) != 1 {
			t.Errorf("%q: got problems %q and %d cells, want %q and 1 cell", settings, nb.Problems, len(nb.Cells), want)
		}
	}
}

func TestOverride(t *testing.T) {
	params := []Param{{Name: "n", Type: Number, Value: "1"}, {Name: "r", Type: Text, Value: "a", Options: []string{"a", "b"}}}
	got, err := Override(params, map[string]string{"N": "-2.5"})
	if err != nil || got[0].Value != "-2.5" || got[1].Value != "a" || params[0].Value != "1" {
		t.Errorf("got %v, %v; the defaults are now %v", got, err, params)
	}
	for _, bad := range [][3]string{{"n", "1 OR 1=1", "not a number"}, {"r", "c", "not one of a, b"}, {"x", "1", "no parameter x"}} {
		if _, err := Override(params, map[string]string{bad[0]: bad[1]}); err == nil || !strings.Contains(err.Error(), bad[2]) {
			t.Errorf("%s=%s: got %v, want %q", bad[0], bad[1], err, bad[2])
		}
	}
}

func TestFilesThatCannotBeNotebooks(t *testing.T) {
	for _, src := range []string{"a\ncaf\xe9\n", "a\n\x00b\x00"} {
		if _, err := Parse([]byte(src)); !errors.Is(err, ErrNotUTF8) || !strings.HasPrefix(err.Error(), "line 2:") {
			t.Errorf("%q: got %v", src, err)
		}
	}
	if _, err := Parse(slices.Repeat([]byte("a"), MaxSize+1)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
}
