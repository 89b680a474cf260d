package state

import (
	"iter"
	"math"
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
	items, _ := t.scan(r, limit, math.MaxInt)
	return items
}

// scan also stops once it has read some bytes from the store. It reports whether the range may have more.
func (t *Table) scan(r store.Range, limit, room int) (items []Item, more bool) {
	t.load()
	t.release()
	items = t.scanCache(r, limit)
	if t.whole() {
		return items, len(items) == limit
	}
	changed := len(items)
	t.scope.fail(t.scope.reader.Scan(store.State, t.storeRange(r), func(key, value []byte) error {
		key = key[len(t.prefix):]
		if c := t.cache.find(key); c != nil && c.is(dirty) {
			return nil
		}
		items, room = append(items, Item{slices.Clone(key), t.decode(nil, value)}), room-len(key)-len(value)
		if len(items)-changed == limit || room < 0 {
			return store.ErrStop
		}
		return nil
	}))
	if changed > 0 && len(items) > changed {
		lastRead := items[len(items)-1]
		slices.SortFunc(items, compareItems)
		if room < 0 { // The store may have keys between that one and the changed ones after it.
			last, _ := slices.BinarySearchFunc(items, lastRead, compareItems)
			items = items[:last+1]
		}
	}
	return items[:min(len(items), limit)], len(items) >= limit || room < 0
}

func compareItems(a, b Item) int { return slices.Compare(a.Key, b.Key) }

func (t *Table) scanCache(r store.Range, limit int) (items []Item) {
	if !t.whole() && len(t.changed) == 0 {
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
	if t.whole() {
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

// Page reads on through the table from a cursor, which is nil at first. It returns
// a nil cursor at the end. A page of large entries has fewer than the limit.
func (t *Table) Page(cursor []byte, limit int) (items []Item, next []byte) {
	return t.page(store.Range{From: cursor}, limit)
}

// scannedBytes is the most that a page reads from the store.
const scannedBytes = 2 << 20

func (t *Table) page(r store.Range, limit int) (items []Item, next []byte) {
	items, more := t.scan(r, limit, min(t.scope.cacheBytes/16, scannedBytes))
	if more {
		next = append(slices.Clip(items[len(items)-1].Key), 0)
	}
	return items, next
}

// Each yields all the entries of a range, and holds only a page of them at a time.
func (t *Table) Each(r store.Range) iter.Seq[Item] {
	const limit = 1024
	return func(yield func(Item) bool) {
		for rest := r; ; {
			items, next := t.page(rest, limit)
			for _, item := range items {
				if !yield(item) {
					return
				}
			}
			if rest.From = next; next == nil {
				return
			}
		}
	}
}
