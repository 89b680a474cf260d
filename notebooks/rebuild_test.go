package notebooks

import (
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func rebuild(t failer, nb *Notebook, cells []Cell) string {
	t.Helper()
	src, err := nb.WithCells(cells)
	if err != nil {
		t.Fatalf("WithCells: %v", err)
	}
	return string(src)
}

func TestRebuild(t *testing.T) {
	prose := func(text string) Cell { return Cell{Kind: Markdown, Text: md(text)} }
	sql := func(text string) Cell { return Cell{Kind: SQL, Text: md(text)} }
	add := func(cells ...Cell) func([]Cell) []Cell {
		return func(old []Cell) []Cell { return append(old, cells...) }
	}
	setAttrs := func(attrs map[string]string) func([]Cell) []Cell {
		return func(c []Cell) []Cell { c[0].Attrs = attrs; return c }
	}
	tests := []struct {
		name, src string
		change    func([]Cell) []Cell
		want      string
	}{
		{"new cells", "", add(prose("a"), sql("A;"), sql("")), "a\n\n´´´sql\nA;\n´´´\n\n´´´sql\n´´´\n"},
		{"new cells take the file's line endings", "a\r\nb", add(sql("A;\nB;")), "a\r\nb\r\n\r\n´´´sql\r\nA;\r\nB;\r\n´´´\r\n"},
		{"after bare front matter", "---\na: b\n---", add(prose("c")), "---\na: b\n---\nc\n"},
		{"adjacent and empty prose", "", add(prose("a"), prose("b"), prose("")), "a\n\n<!-- cell -->\nb\n\n<!-- cell -->\n"},
		{"prose with an open fence", "", add(prose("~~~~js\nx"), sql("A;")), "~~~~js\nx\n~~~~\n\n´´´sql\nA;\n´´´\n"},
		{"prose with an open comment", "", add(prose("<!-- x"), sql("A;")), "<!-- x\n-->\n\n´´´sql\nA;\n´´´\n"},
		{"prose like front matter", "", add(prose("---\na: b\n---")), "<!-- cell -->\n---\na: b\n---\n"},
		{"a fence inside SQL", "", add(sql("/*\n´´´\n*/")), "´´´´sql\n/*\n´´´\n*/\n´´´´\n"},
		{"after an unclosed cell", "´´´sql\nA;", add(prose("b")), "´´´sql\nA;\n´´´\n\nb\n"},
		{"move", "a\n\n~~~ksql {x=1}\nA;\n~~~\n", func(c []Cell) []Cell { return []Cell{c[1], c[0]} }, "~~~ksql {x=1}\nA;\n~~~\n\na\n"},
		{"delete", "a\n\n´´´sql\n´´´\n\nb\n", func(c []Cell) []Cell { return c[:1] }, "a\n"},
		{"change of kind", "A;\n", func(c []Cell) []Cell { c[0].Kind = SQL; return c }, "´´´sql\nA;\n´´´\n"},
		{"first attribute", "´´´sql\n´´´", setAttrs(map[string]string{"from": "earliest"}), "´´´sql {from=earliest}\n´´´"},
		{"last attribute", "´´´sql {from=latest}\n´´´", setAttrs(map[string]string{}), "´´´sql\n´´´"},
		{"nil attributes", "´´´sql {a=1}\n´´´", setAttrs(nil), "´´´sql {a=1}\n´´´"},
		{
			"other attributes stay as written", "´´´ksql {z='1' .wide from=latest b=2}\n´´´",
			setAttrs(map[string]string{"z": "1", "from": "earliest", "title": "a b"}),
			"´´´ksql {z='1' .wide from=earliest title=\"a b\"}\n´´´",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			nb := parse(t, md(test.src))
			if got := rebuild(t, nb, test.change(slices.Clone(nb.Cells))); got != md(test.want) {
				t.Errorf("got %q, want %q", got, md(test.want))
			}
		})
	}
}

func TestCellsThatCannotBeSaved(t *testing.T) {
	for want, cell := range map[string]Cell{
		"not a kind":     {Kind: "python"},
		"cannot name":    {Kind: SQL, Attrs: map[string]string{"a\nb": "c"}},
		"limit is 2 MiB": {Kind: SQL, Text: strings.Repeat("a", MaxSize)},
		"not UTF-8":      {Kind: SQL, Text: "\xff"},
	} {
		if _, err := parse(t, "").WithCells([]Cell{cell}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

var awkwardLine = rapid.SampledFrom(strings.Split(md(
	"|||  |\t|text|é😀 $|# Title|===|---|...|title: x|params: [|- item|1. item|> quote|    code|\tx|[a]: b|"+
		"´´´sql|´´´sql|´´´KSQL {from=latest  odd}|~~~sql|  ´´´sql|´´´´sql|> ´´´sql|´´´|´´´|´´´´|  ´´´|    ´´´|~~~|´´´mermaid|"+
		"SELECT 1;|<!--|-->|<div>|<script>|<?|<!A|<![CDATA[|<!-- cell -->|\uFEFF"), "|"))

var awkwardText = rapid.Map(rapid.SliceOfN(awkwardLine, 0, 6), func(l []string) string { return strings.Join(l, "\n") })

var awkwardFile = rapid.Custom(func(t *rapid.T) string {
	endings := rapid.SampledFrom([][]string{{"\n"}, {"\r\n"}, {"\n", "\r\n", "\r"}}).Draw(t, "endings")
	file := rapid.SampledFrom([]string{
		"", "", "\uFEFF", "---\ntitle: x\n---\n", "\uFEFF---\r\ntitle: x\r\n---\r\n",
		"---\r\na: [\r\n---\r\n", "---\nparams: 3\n\tx: *y\n...\n", "---\ntitle: never closed\n",
	}).Draw(t, "head")
	for _, line := range rapid.SliceOfN(awkwardLine, 0, 40).Draw(t, "lines") {
		file += line + rapid.SampledFrom(endings).Draw(t, "ending")
	}
	return file + awkwardLine.Draw(t, "unended")
})

// check runs a property on the same inputs every time, unless -rapid.seed is given.
func check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "2000")); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

func TestOpenAndSaveChangesNoByte(t *testing.T) {
	check(t, func(t *rapid.T) {
		src := awkwardFile.Draw(t, "file")
		nb := parse(t, src)
		var fromPage []Cell
		if sent, err := json.Marshal(nb.Cells); err != nil || json.Unmarshal(sent, &fromPage) != nil {
			t.Fatalf("the cells do not travel as JSON: %v", err)
		}
		if got := rebuild(t, nb, fromPage); got != src {
			t.Fatalf("got %q", got)
		}
		if got := rebuild(t, Base{Outline: nb.outline()}.frame(nil), fromPage); got != src {
			t.Fatalf("without the file, got %q", got)
		}
	})
}

func TestEditingACellChangesOnlyItsLines(t *testing.T) {
	check(t, func(t *rapid.T) {
		src := awkwardFile.Draw(t, "file")
		nb := parse(t, src)
		if len(nb.Cells) == 0 {
			return
		}
		cells := slices.Clone(nb.Cells)
		i := rapid.IntRange(0, len(cells)-1).Draw(t, "cell")
		cells[i].Text = awkwardText.Draw(t, "text")

		before, after := nb.head.String(), ""
		for _, cell := range cells[:i] {
			before += cell.Origin
		}
		for j, cell := range cells[i+1:] {
			// A list may force the indented fence after it out to the margin.
			if j > 0 || cells[i].Kind == SQL || !strings.HasPrefix(cell.Origin, " ") {
				after += strings.TrimSuffix(cell.Origin, endOfFile)
			}
		}
		got := rebuild(t, nb, cells)
		// Text that would close an open --- at the top must not turn cells into front matter.
		if head, _, _ := splitHead(before + cells[i].Text); head.String() != nb.head.String() && i > 0 {
			got = strings.Replace(got, nb.head.String()+proseMarker+nb.newline+"---", nb.head.String()+"---", 1)
		}
		if !strings.HasPrefix(got, before) || !strings.HasSuffix(got, after) {
			t.Fatalf("got %q, want it between %q and %q", got, before, after)
		}
	})
}

// The property above lets a cell's own lines change freely. An ordinary edit changes just one.
func TestEditingALineOfSQLChangesOnlyThatLine(t *testing.T) {
	check(t, func(t *rapid.T) {
		before := splitLines(awkwardFile.Draw(t, "file") + "\n")
		nb := parse(t, before.String())
		for i, cell := range nb.Cells {
			if cell.Kind != SQL || cell.Text == "" {
				continue
			}
			cells := slices.Clone(nb.Cells)
			cells[i].Text = "-- new\n" + cell.Text
			after := splitLines(rebuild(t, nb, cells))
			if got := slices.Concat(after[:cell.Line-1], after[cell.Line:]); !slices.Equal(got, before) {
				t.Fatalf("adding line %d to %q gave %q", cell.Line, before, after)
			}
		}
	})
}

func TestAFenceInACommentAfterAnUnknownFenceSurvives(t *testing.T) {
	const sql = "/* as in\n```\n*/\nSHOW STREAMS;"
	before := md("´´´mermaid\ngraph TD\n´´´\n\n")
	nb := parse(t, before+md("´´´sql\n´´´\n\n~~~sql\nSHOW TABLES;\n~~~\n"))
	cells := slices.Clone(nb.Cells)
	cells[1].Text = sql
	src := rebuild(t, nb, cells)
	if want := before + md("´´´´sql\n"+sql+"\n´´´´\n\n~~~sql\nSHOW TABLES;\n~~~\n"); src != want {
		t.Errorf("got %q, want %q", src, want)
	}
	if !readsBack([]byte(src), cells) {
		t.Errorf("%q has other cells", src)
	}
}

func TestAnyListOfCellsIsReadBack(t *testing.T) {
	check(t, func(t *rapid.T) {
		nb := parse(t, awkwardFile.Draw(t, "file"))
		pool := slices.Concat(nb.Cells, []Cell{{Kind: SQL}, {Kind: Markdown}})
		cells := rapid.SliceOfN(rapid.SampledFrom(pool), 0, 6).Draw(t, "cells")
		for i := range cells {
			editAtRandom(t, &cells[i])
		}
		src := rebuild(t, nb, cells)
		saved := parse(t, src)
		if len(saved.Cells) != len(cells) {
			t.Fatalf("%q has the cells %q", src, outline(saved.Cells))
		}
		for i, got := range saved.Cells {
			if !holds(got, cells[i]) {
				t.Fatalf("cell %d of %q is %+v, want %+v", i, src, got, cells[i])
			}
		}
		if again := rebuild(t, saved, cells); again != src && saved.newline == nb.newline {
			t.Fatalf("a second save gives %q after %q", again, src)
		}
	})
}

func editAtRandom(t *rapid.T, cell *Cell) {
	if text := awkwardText.Draw(t, "text"); rapid.Bool().Draw(t, "edit") && (cell.Kind == SQL || isOneProseCell(text)) {
		cell.Text = text
	}
	if cell.Kind == SQL && rapid.Bool().Draw(t, "edit attributes") {
		cell.Attrs = rapid.MapOf(rapid.SampledFrom([]string{"from", "title"}), rapid.StringOfN(
			rapid.RuneFrom([]rune("a \"'`{}=,\\\né")), 0, 5, -1)).Draw(t, "attributes")
	}
}

func isOneProseCell(text string) bool {
	blocks := splitBlocks(splitLines(text))
	return len(blocks) == 1 && blocks[0].kind == Markdown && len(blocks[0].open) == 0
}

// holds allows prose what WithCells says it does: to lose its outer blank
// lines and to gain one closing line.
func holds(got, want Cell) bool {
	if got.Kind != want.Kind || (want.Attrs != nil && !maps.Equal(got.Attrs, want.Attrs)) {
		return false
	}
	if want.Kind == SQL {
		return got.Text == want.Text
	}
	_, body := splitLines(want.Text).cutLeadingBlanks()
	body, _ = body.cutTrailingBlanks()
	rest, ok := strings.CutPrefix(got.Text, body.text())
	return ok && (rest == "" || strings.LastIndex(rest, "\n") == 0)
}
