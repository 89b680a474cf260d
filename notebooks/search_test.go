package notebooks

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestSearch(t *testing.T) {
	w := workspaceWith(t, map[string]string{
		"a.md":           "\uFEFF---\r\ntitle: Orders\r\n---\r\n\r\n```sql\r  İİ FROM orders;\r\n```",
		"b.md":           strings.Repeat("é", 40) + "ORDERS" + strings.Repeat("x", 200),
		"none.md":        "order",
		"latin.md":       "orders caf\xe9",
		"z/my-Orders.md": "",
	})
	found, err := w.Search(t.Context(), " orDers ")
	must(t, err)
	want := Found{Total: 3, Unread: 1, Hits: []Hit{
		{Path: "z/my-Orders.md", Lines: []Excerpt{}},
		{Path: "a.md", Lines: []Excerpt{{2, "title: ", "Orders", ""}, {6, "İİ FROM ", "orders", ";"}}},
		{Path: "b.md", Lines: []Excerpt{{1, "…" + strings.Repeat("é", runesBefore), "ORDERS", strings.Repeat("x", runesAfter) + "…"}}},
	}}
	if !reflect.DeepEqual(found, want) {
		t.Errorf("got %+v, want %+v", found, want)
	}
}

func TestSearchCountsWhatItLeavesOut(t *testing.T) {
	w := workspaceWith(t, nil)
	for i := range maxHits + 2 {
		writeFile(t, w, fmt.Sprint(i, ".md"), strings.Repeat("a.*\n", maxLines+3))
	}
	found, err := w.Search(t.Context(), ".*")
	must(t, err)
	if found.Total != maxHits+2 || len(found.Hits) != maxHits || len(found.Hits[0].Lines) != maxLines || found.Hits[0].More != 3 {
		t.Errorf("got %+v", found)
	}
}
