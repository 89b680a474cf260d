package notebooks

import (
	"fmt"
	"strings"
	"testing"
)

func TestProsePanels(t *testing.T) {
	for text, want := range map[string]string{
		"Private.\n<!-- panel -->\nOne\n\n<!--PANEL {width=4 title=\"A b\"}-->\nTwo": `[{map[] "One\n"} {map["title":"A b" "width":"4"] "Two"}]`,
		"<!-- panel width=4, height=1 -->":                                           `[{map["height":"1" "width":"4"] ""}]`,
		"<!-- panel discussion at noon -->\nPrivate.":                                `[]`,
		"<!-- panels -->\nPrivate.":                                                  `[]`,
		"```html\n<!-- panel -->\n```\nPrivate.":                                     `[]`,
		"> <!-- panel -->\n> Private.":                                               `[]`,
	} {
		var found []any
		for _, panel := range (Cell{Kind: Markdown, Text: text}).panels() {
			found = append(found, struct{ attrs, text any }{panel.Attrs, panel.Text})
		}
		if got := fmt.Sprintf("%q", found); got != want {
			t.Errorf("%q has %s, want %s", text, got, want)
		}
	}
}

func TestSetAttrsChangesOnlyTheirLines(t *testing.T) {
	windows := strings.NewReplacer("\n", "\r\n", "'''", "```").Replace
	before := windows("\ufeff# Wall\n\n<!-- panel -->\nOne\n<!-- panel {width=2} -->\nTwo\n\n'''sql {mine='x' unit=ms}\nSELECT 1;\n'''\n\n~~~ksql\nSELECT 1;\n~~~")
	w := workspaceWith(t, map[string]string{"wall.md": before})
	panels := read(t, w, "wall.md").Panels()
	before = strings.Replace(before, "# Wall", windows("'''sql\nSELECT 0;\n'''\n\n<!-- panel -->\nNew"), 1)
	writeFile(t, w, "wall.md", before)

	version, err := w.SetAttrs("wall.md", []AttrChange{
		{panels[0][1].ID, map[string]string{"width": "6", "title": "a --> b"}},
		{panels[1][0].ID, map[string]string{"unit": "", "alert": ">150"}},
		{panels[2][0].ID, map[string]string{"row": "2"}},
	})
	must(t, err)
	want := strings.NewReplacer("{width=2}", `{width=6 title="a --\x3e b"}`, "unit=ms", `alert=">150"`, "ksql", "ksql {row=2}").Replace(before)
	wantFile(t, w, "wall.md", want)
	if doc := read(t, w, "wall.md"); doc.Version != version || doc.Panels()[1][2].Attrs["title"] != "a --> b" {
		t.Errorf("it reads back as %+v", doc)
	}

	want = strings.Replace(want, "Two", "Too", 1)
	writeFile(t, w, "wall.md", want)
	_, err = w.SetAttrs("wall.md", []AttrChange{{panels[1][0].ID, map[string]string{"row": "1"}}, {panels[0][1].ID, map[string]string{"row": "1"}}})
	wantError(t, err, ErrChanged)
	wantFile(t, w, "wall.md", want)
}
