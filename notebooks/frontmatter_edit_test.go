package notebooks

import (
	"strings"
	"testing"
)

func TestSetFrontMatter(t *testing.T) {
	const cells = "# A\r\n\r\n~~~sql\r\nSHOW TOPICS;\r\n~~~"
	for _, c := range []struct{ name, file, was, text, want string }{
		{"added", "\uFEFF" + cells, "", "\ntitle: B\nparams: {n: 1}\n\n", "\uFEFF---\r\ntitle: B\r\nparams: {n: 1}\r\n---\r\n" + cells},
		{"changed", "---\ntitle: A\n---\n\nText", "title: A", "title: B", "---\ntitle: B\n---\n\nText"},
		{"mended", "---\ntitle: [\n---\nText", "title: [", "title: B", "---\ntitle: B\n---\nText"},
		{"removed", "---\r\ntitle: A\r\n---\r\n\r\n" + cells, "title: A", " ", cells},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := workspaceWith(t, map[string]string{"a.md": c.file})
			must(t, w.SetFrontMatter("a.md", c.was, c.text))
			wantFile(t, w, "a.md", c.want)
		})
	}
}

func TestRefusedFrontMatterLeavesTheFile(t *testing.T) {
	const file = "---\ntitle: A\n---\nText"
	w := workspaceWith(t, map[string]string{"a.md": file})
	wantError(t, w.SetFrontMatter("a.md", "title: Older", "title: B"), ErrFrontMatterChanged)
	for text, why := range map[string]string{
		"just words":               "write settings",
		"title: B\n---\nmore: 1":   "no --- lines",
		"params:\n  n: {typo: 1}":  "parameter n: it needs a default",
		"title: B\n```sql\nx\n```": "write settings",
	} {
		err := w.SetFrontMatter("a.md", "title: A", text)
		if wantError(t, err, ErrBadFrontMatter); !strings.Contains(err.Error(), why) {
			t.Errorf("%q: got %v, want %q", text, err, why)
		}
	}
	wantFile(t, w, "a.md", file)
}
