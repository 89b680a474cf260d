package export_test

import (
	"bufio"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"ksqlworkbench/ksql/types"
	"ksqlworkbench/server/export"
)

func markdownOf(t *testing.T, column types.Column, deletes bool, values ...[]byte) string {
	t.Helper()
	var text strings.Builder
	out := bufio.NewWriter(&text)
	table := export.Markdown(out)
	table.Begin(types.Schema{column}, deletes)
	for _, value := range values {
		table.Row([][]byte{value}, export.IsNull(value))
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestMarkdownKeepsDigitsAndMarksDeletes(t *testing.T) {
	got := markdownOf(t, types.Column{Name: "N", Type: types.DecimalOf(20, 2)}, true, []byte("-9007199254740993.10"), []byte("null"))
	want := "| N | \\_deleted |\n| ---: | --- |\n| -9007199254740993.10 | false |\n| NULL | true |\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestMarkdownRendersAsTheTextItself(t *testing.T) {
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM))
	onlyCell := regexp.MustCompile(`(?s)<tbody>\n<tr>\n<td>([^<]*)</td>\n</tr>\n</tbody>`)
	quoted := map[string]string{"": "''", "NULL": "'NULL'", "null": "'null'", "'a'": "'''a'''", "a\n": "'a\n'"}
	quoted[" a"] = "' a'"
	for _, text := range []string{
		"a|b", `a\|b`, `ends\`, "*a* __b__ ~~c~~ `d`", "Region_1", "<b>x</b>", "&amp;", "![a](b) [c][d]", "$a$",
		"http://example.com www.example.com a@example.com", "one\r\ntwo", "it's 東京",
	} {
		quoted[text] = text
	}
	for text, want := range quoted {
		var page strings.Builder
		table := markdownOf(t, types.Column{Name: "a|b", Type: types.Of(types.String)}, false, export.Quote(text))
		if err := renderer.Convert([]byte(table), &page); err != nil {
			t.Fatal(err)
		}
		if cell := onlyCell.FindStringSubmatch(page.String()); cell == nil || html.UnescapeString(cell[1]) != want {
			t.Errorf("%q is rendered as\n%s", text, page.String())
		}
	}
}
