package notebooks

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"ksqlworkbench/ksql/syntax"
)

func TestAScriptBecomesACellForEachStatement(t *testing.T) {
	cells := []string{
		"-- Set up\n\nSHOW STREAMS; -- all; of them",
		"/* two\n```\n*/\nSELECT 'é;\nè' FROM s;",
		"SHOW TABLES; /* why */",
		"  SHOW TOPICS\n-- the end",
	}
	text := "\n" + cells[0] + "\n\n\n" + cells[1] + " " + cells[2] + "\n" + cells[3] + "\n"
	utf16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	must(t, err)
	w := workspaceWith(t, map[string]string{"team/Set up.md": "mine"})
	for _, test := range []struct{ name, content, want string }{
		{"team/Set up.sql", text, "team/Set up-2.md"},
		{"bom.SQL", "\uFEFF" + text, "bom.md"},
		{"windows.ksql", strings.ReplaceAll(text, "\n", "\r\n"), "windows.md"},
		{"utf16.sql", utf16, "utf16.md"},
	} {
		if path, err := w.Upload(test.name, strings.NewReader(test.content)); path != test.want || err != nil {
			t.Fatalf("got %q, %v, want %q", path, err, test.want)
		}
		if got := read(t, w, test.want).Cells; !slices.EqualFunc(got, cells, func(c Cell, text string) bool { return c.Kind == SQL && c.Text == text }) {
			t.Errorf("%s has the cells %q", test.name, outline(got))
		}
	}
	wantFile(t, w, "team/Set up.md", "mine")
}

func TestAnUploadedScriptLosesNothing(t *testing.T) {
	bits := rapid.SampledFrom([]string{"SHOW x", ";", ";", " ", "\n", "\n", "'", "`", "--", "/*", "*/", "*", "\n```\n", "~~~", "<!--", "é"})
	statements := func(text string) (all []string) {
		for _, piece := range syntax.Split(text) {
			all = append(all, strings.Join(strings.Fields(piece.Text), " "))
		}
		return all
	}
	check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(bits, 0, 30).Draw(t, "script"), "")
		src, err := fromScript(text)
		if err != nil {
			t.Fatal(err)
		}
		var kept string
		var found []string
		cells := parse(t, string(src)).Cells
		for _, cell := range cells {
			kept, found = kept+cell.Text, append(found, statements(cell.Text)...)
		}
		if want := statements(text); !slices.Equal(found, want) || len(cells) != max(1, len(want)) {
			t.Fatalf("%q has the statements %q, want %q", src, found, want)
		}
		if strings.Join(strings.Fields(kept), "") != strings.Join(strings.Fields(text), "") {
			t.Fatalf("%q became %q", text, src)
		}
	})
}

func TestAnUploadedNotebookKeepsItsBytes(t *testing.T) {
	const src = "---\r\ntitle: [\r\n---\r\n~~~sql\r\nA; B;\r\n~~~"
	w := workspaceWith(t, nil)
	must(t, errorOf(w.Upload("a.md", strings.NewReader(src))))
	wantFiles(t, w, map[string]string{"a.md": src})
}

func TestARefusedUploadSaysWhyAndLeavesNothing(t *testing.T) {
	w := workspaceWith(t, nil)
	for _, test := range []struct {
		name, content string
		want          error
		words         string
	}{
		{"a.csv", "", ErrWrongType, "a.csv: only Markdown"},
		{"a.sql", "A;\n'caf\xe9'", ErrNotUTF8, "a.sql: line 2"},
		{"a.sql", "A;\nB\x00;", ErrNotUTF8, "a.sql: line 2: a zero byte"},
		{"a.md", "\uFEFFcaf\xe9", ErrNotUTF8, "a.md: line 1"},
		{"a.md", strings.Repeat("a", MaxSize+1), ErrTooLarge, "2 MiB"},
		{"a.sql", strings.Repeat("é", MaxSize), ErrTooLarge, "2 MiB"},
		{"a.sql", strings.Repeat("A;", MaxStatements+1), ErrTooLarge, "1001 statements"},
	} {
		if _, err := w.Upload(test.name, strings.NewReader(test.content)); !errors.Is(err, test.want) || !strings.Contains(err.Error(), test.words) {
			t.Errorf("got %v, want %q", err, test.words)
		}
	}
	wantFiles(t, w, nil)
}
