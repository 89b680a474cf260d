package state

import (
	"slices"
	"strings"

	"github.com/RaduBerinde/btreemap"

	"ksqlworkbench/ksql/store"
)

// Item is an entry with its key.
type Item struct {
	Key []byte
	Entry
}

// Scan returns the first entries of a range, up to a limit, in the order of their keys.
func (t *Table) Scan(r store.Range, limit int) []Item {
	items := t.changedIn(r)
	stored, whole := 0, store.Range{From: t.storeKey(string(r.From)), To: store.Prefix(t.prefix).To}
	if r.To != nil {
		whole.To = t.storeKey(string(r.To))
	}
	changed := len(items)
	t.scope.fail(t.scope.reader.Scan(store.State, whole, func(key, value []byte) error {
		key = key[len(t.prefix):]
		if c, ok := t.cache[string(key)]; ok && c.dirty {
			return nil
		}
		items = append(items, Item{slices.Clone(key), t.decode(value)})
		if stored++; stored == limit {
			return store.ErrStop
		}
		return nil
	}))
	if changed > 0 && stored > 0 {
		slices.SortFunc(items, func(a, b Item) int { return slices.Compare(a.Key, b.Key) })
	}
	return items[:min(len(items), limit)]
}

// changedIn returns the entries of a range that have been put since the last flush.
func (t *Table) changedIn(r store.Range) []Item {
	if t.ordered == nil {
		t.ordered = btreemap.New[string, *cached](16, strings.Compare)
		for _, c := range t.dirty {
			t.ordered.ReplaceOrInsert(c.key, c)
		}
	}
	end := btreemap.Max[string]()
	if r.To != nil {
		end = btreemap.LT(string(r.To))
	}
	var items []Item
	for key, c := range t.ordered.Ascend(btreemap.GE(string(r.From)), end) {
		if !c.deleted {
			items = append(items, Item{[]byte(key), c.Entry})
		}
	}
	return items
}

// Page reads on through the table from a cursor, which is nil at first. It
// returns a nil cursor at the end.
func (t *Table) Page(cursor []byte, limit int) (items []Item, next []byte) {
	items = t.Scan(store.Range{From: cursor}, limit)
	if len(items) == limit {
		next = append(slices.Clip(items[limit-1].Key), 0)
	}
	return items, next
}
