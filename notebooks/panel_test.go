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
		if got := fmt.Sprintf("%q", Cell{Kind: Markdown, Text: text}.ProsePanels()); got != want {
			t.Errorf("%q has %s, want %s", text, got, want)
		}
	}
}

func TestSetAttrsChangesOnlyTheirLines(t *testing.T) {
	windows := strings.NewReplacer("\n", "\r\n", "'''", "```").Replace
	before := windows("\ufeff# Wall\n\n<!-- panel -->\nOne\n<!-- panel {width=2} -->\nTwo\n\n'''sql {mine='x' unit=ms}\nSELECT 1;\n'''\n\n~~~ksql\nSELECT 2;\n~~~")
	w := workspaceWith(t, map[string]string{"wall.md": before})
	version, err := w.SetAttrs("wall.md", versionOf([]byte(before)), []AttrChange{
		{Place{Cell: 0, Panel: 1}, map[string]string{"width": "6", "title": "a --> b"}},
		{Place{Cell: 1}, map[string]string{"unit": "", "alert": ">150"}},
	})
	must(t, err)
	want := strings.NewReplacer("{width=2}", `{width=6 title="a --\x3e b"}`, "unit=ms", `alert=">150"`).Replace(before)
	wantFile(t, w, "wall.md", want)
	if doc := read(t, w, "wall.md"); doc.Version != version || doc.Cells[0].ProsePanels()[1].Attrs["title"] != "a --> b" {
		t.Errorf("it reads back as %+v", doc)
	}

	for place, from := range map[Place]string{{}: versionOf([]byte(before)), {Cell: 3}: version, {Panel: 2}: version} {
		_, err := w.SetAttrs("wall.md", from, []AttrChange{{place, map[string]string{"row": "1"}}})
		wantError(t, err, ErrChanged)
		wantFile(t, w, "wall.md", want)
	}
}
