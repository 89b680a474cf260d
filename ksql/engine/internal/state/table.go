package state

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/RaduBerinde/btreemap"

	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/types"
)

// Entry is a row with its time.
type Entry struct {
	Time   int64
	Values []types.Value
}

// Table maps keys to entries.
type Table struct {
	scope  *Scope
	prefix []byte
	cache  map[string]*cached
	dirty  []*cached
	// ordered has the dirty entries by key. It is built by the first Scan, so
	// a table that is never scanned does not pay for it.
	ordered *btreemap.BTreeMap[string, *cached]
	expired map[string][]byte // the start of a range to delete, and its end
	size    int
	whole   bool // the cache has every entry
	buffer  []byte
}

type cached struct {
	Entry
	key     string
	size    int
	deleted bool
	dirty   bool
}

// Table returns the table with a name, which no other in the scope may have.
func (s *Scope) Table(name string) *Table {
	t := &Table{
		scope: s, prefix: slices.Concat(s.prefix, []byte(name), []byte{0}), whole: s.fresh,
		cache: map[string]*cached{}, expired: map[string][]byte{},
	}
	s.tables = append(s.tables, t)
	return t
}

// Get returns the entry at a key. Its values must not be changed.
func (t *Table) Get(key []byte) (Entry, bool) {
	if c, ok := t.cache[string(key)]; ok {
		return c.Entry, !c.deleted
	}
	if t.whole {
		return Entry{}, false
	}
	data, found, err := t.scope.reader.Get(store.State, t.storeKey(string(key)))
	if err != nil || !found {
		t.scope.fail(err)
		return Entry{}, false
	}
	entry := t.decode(data)
	t.remember(key, entry)
	return entry, true
}

// Put sets the entry at a key, and keeps its values.
func (t *Table) Put(key []byte, entry Entry) { t.touch(t.remember(key, entry)) }

// Delete removes the entry at a key, if there is one.
func (t *Table) Delete(key []byte) {
	c := t.remember(key, Entry{})
	c.deleted = true
	t.touch(c)
}

// Expire frees the keys from one up to another, at the next flush. They must
// not be read or written again.
func (t *Table) Expire(from, to []byte) { t.expired[string(from)] = slices.Clone(to) }

func (t *Table) remember(key []byte, entry Entry) *cached {
	c, ok := t.cache[string(key)]
	if !ok {
		c = &cached{key: string(key)}
		t.cache[c.key] = c
	}
	const overhead = 128
	size := overhead + len(key) + sizeOf(entry.Values)
	t.size += size - c.size
	c.Entry, c.size, c.deleted = entry, size, false
	return c
}

func (t *Table) touch(c *cached) {
	if c.dirty {
		return
	}
	c.dirty, t.dirty = true, append(t.dirty, c)
	if t.ordered != nil {
		t.ordered.ReplaceOrInsert(c.key, c)
	}
}

func (t *Table) storeKey(key string) []byte { return append(slices.Clip(t.prefix), key...) }

func (t *Table) flush(tx *store.Tx) {
	for _, c := range t.dirty {
		c.dirty = false
		t.buffer = append(append(t.buffer[:0], t.prefix...), c.key...)
		if keySize := len(t.buffer); c.deleted {
			tx.Delete(store.State, t.buffer)
			t.forget(c)
		} else {
			t.buffer = AppendValues(binary.AppendVarint(t.buffer, c.Time), c.Values)
			tx.Set(store.State, t.buffer[:keySize], t.buffer[keySize:])
		}
	}
	for from, to := range t.expired {
		tx.DeleteRange(store.State, store.Range{From: t.storeKey(from), To: t.storeKey(string(to))})
	}
	clear(t.expired)
	t.dirty, t.ordered = nil, nil
}

// evict drops entries at random, which costs nothing to keep track of.
func (t *Table) evict() {
	if t.size <= cacheBytes {
		return
	}
	t.whole = false
	for _, c := range t.cache {
		if t.forget(c); t.size <= cacheBytes/2 {
			return
		}
	}
}

func (t *Table) forget(c *cached) {
	delete(t.cache, c.key)
	t.size -= c.size
}

func (t *Table) decode(data []byte) Entry {
	time, n := binary.Varint(data)
	values, err := ReadValues(data[max(n, 0):])
	if err != nil || n <= 0 {
		t.scope.fail(errors.New("a query's stored state is damaged"))
	}
	return Entry{time, values}
}
