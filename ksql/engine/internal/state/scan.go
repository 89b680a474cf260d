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
	t.load()
	items := t.scanCache(r, limit)
	if t.whole {
		return items
	}
	changed := len(items)
	t.scope.fail(t.scope.reader.Scan(store.State, t.storeRange(r), func(key, value []byte) error {
		key = key[len(t.prefix):]
		if c := t.cache.find(key); c != nil && c.is(dirty) {
			return nil
		}
		if items = append(items, Item{slices.Clone(key), t.decode(nil, value)}); len(items)-changed == limit {
			return store.ErrStop
		}
		return nil
	}))
	if changed > 0 && len(items) > changed {
		slices.SortFunc(items, func(a, b Item) int { return slices.Compare(a.Key, b.Key) })
	}
	return items[:min(len(items), limit)]
}

func (t *Table) scanCache(r store.Range, limit int) (items []Item) {
	if !t.whole && len(t.changed) == 0 {
		return nil
	}
	if t.ordered.tree == nil {
		t.order()
	}
	end := btreemap.Max[string]()
	if r.To != nil {
		end = btreemap.LT(string(r.To))
	}
	for text := range t.ordered.tree.Ascend(btreemap.GE(string(r.From)), end) {
		key := []byte(text)
		if items = append(items, Item{key, t.decode(nil, t.cache.find(key).value())}); len(items) == limit {
			break
		}
	}
	return items
}

// orderedKeys are those that a scan takes from the cache: all of a whole table's, and else the changed
// ones. The first scan makes the tree, so a table that is never scanned does not pay for it.
type orderedKeys struct {
	tree  *btreemap.BTreeMap[string, struct{}]
	bytes int
}

const orderedOverhead = 32

func (t *Table) order() {
	t.ordered.tree = btreemap.New[string, struct{}](16, strings.Compare)
	add := func(c cell) {
		if !c.is(moved | deleted) {
			t.ordered.add(c.key())
		}
	}
	if t.whole {
		for c := range t.cache.cells() {
			add(c)
		}
		return
	}
	for _, p := range t.changed {
		add(t.cache.at(p))
	}
}

func (o *orderedKeys) add(key []byte) {
	if o.tree == nil {
		return
	}
	if _, _, replaced := o.tree.ReplaceOrInsert(string(key), struct{}{}); !replaced {
		o.bytes += len(key) + orderedOverhead
	}
}

func (o *orderedKeys) remove(key []byte) {
	if o.tree == nil {
		return
	}
	if _, _, found := o.tree.Delete(string(key)); found {
		o.bytes -= len(key) + orderedOverhead
	}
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
