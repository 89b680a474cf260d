package state

import (
	"encoding/binary"
	"errors"
	"slices"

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

	cache   cache
	horizon horizon
	loaded  bool
	unread  bool // by this scope, so the cache only gathers the changes between flushes
	// changed has the places of the dirty cells, and changedBytes roughly their size.
	changed      []place
	changedBytes int
	ordered      orderedKeys
	expired      expiredRanges
	// These are sizes of the cache.
	sweepAt, askAt, charged int

	held     heldEntries
	expected []uint64 // hashes
	queue    []queuedChange
	queued   []byte

	// Scratch space.
	buffer []byte
	values []types.Value
	reader ValueReader
}

// Table returns the table with a name, which no other in the scope may have.
func (s *Scope) Table(name string) *Table {
	t := &Table{scope: s, prefix: slices.Concat(s.prefix, []byte(name), []byte{0})}
	s.tables = append(s.tables, t)
	return t
}

// WriteOnly says that the table is for other scopes to read, so that nothing of it need stay in memory.
func (t *Table) WriteOnly() { t.unread = true }

// remembers reports whether the table keeps what it reads and writes, and so knows its horizon.
func (t *Table) remembers() bool { return !t.unread && !t.scope.glance }

// whole reports whether the cache has every entry.
func (t *Table) whole() bool { return t.remembers() && len(t.horizon.last) == 0 }

// mayBeStored is for a key that the cache lacks.
func (t *Table) mayBeStored(key []byte) bool { return !t.remembers() || t.horizon.covers(key) }

// load takes in the stored entries at first use. If they all fit, no later read goes to the store.
func (t *Table) load() {
	if t.loaded || !t.remembers() {
		return
	}
	t.loaded = true
	t.scope.fail(t.scope.reader.Scan(store.State, store.Prefix(t.prefix), func(key, value []byte) error {
		if t.cache.put(key[len(t.prefix):], value); 2*t.size() > t.askAt && 2*t.size() > t.share() {
			t.findHorizon()
			return store.ErrStop
		}
		return nil
	}))
}

func (t *Table) size() int { return t.cache.size() + t.ordered.bytes + t.held.bytes }

// Get returns the entry at a key. The slice of its values is valid until the next Get.
func (t *Table) Get(key []byte) (Entry, bool) {
	if h := t.held.entries[string(key)]; h != nil {
		return h.Entry, true
	}
	data, found := t.find(key)
	if !found {
		return Entry{}, false
	}
	entry := t.decode(t.values, data)
	t.values = entry.Values
	return entry, true
}

func (t *Table) find(key []byte) (data []byte, found bool) {
	t.load()
	if c := t.cache.find(key); c != nil {
		return c.value(), !c.is(deleted)
	}
	if !t.mayBeStored(key) {
		return nil, false
	}
	data, found, err := t.scope.reader.Get(store.State, t.storeKey(key))
	if t.scope.fail(err); found && !t.scope.glance {
		t.cache.put(key, data)
	}
	return data, found
}

// Put sets the entry at a key. It keeps neither argument.
func (t *Table) Put(key []byte, entry Entry) {
	t.buffer = AppendValues(binary.AppendVarint(t.buffer[:0], entry.Time), entry.Values)
	t.change(key, t.buffer, 0)
}

// Delete removes the entry at a key, if there is one.
func (t *Table) Delete(key []byte) { t.change(key, nil, deleted) }

func (t *Table) change(key, value []byte, marks byte) {
	if t.held.forget(key); t.unread {
		t.enqueue(key, value, marks)
	} else {
		t.apply(key, value, marks)
	}
}

func (t *Table) apply(key, value []byte, marks byte) {
	t.load()
	p, before, existed := t.cache.put(key, value)
	if !existed && !t.mayBeStored(key) {
		before = unsaved
	}
	c := t.cache.at(p)
	if !c.is(dirty) {
		t.changed, t.changedBytes = append(t.changed, p), t.changedBytes+len(t.prefix)+len(key)+len(value)
		if t.changedBytes > MaxChange+unflushedBytes { // Earlier records may have filled the batch.
			t.scope.fail(errTooMuchChange)
		}
	}
	c.unmark(deleted)
	c.mark(marks | dirty | before&unsaved)
	if marks == deleted {
		t.ordered.remove(key)
	} else if before&(dirty|deleted) != dirty {
		t.ordered.add(key)
	}
}

// Expire frees the keys from one up to another, at the next flush. They must
// not be read or written again. Two such ranges begin alike, or do not overlap.
func (t *Table) Expire(from, to []byte) { t.expired.add(from, to) }

// storeKey is valid until the buffer is next used.
func (t *Table) storeKey(key []byte) []byte {
	t.buffer = append(append(t.buffer[:0], t.prefix...), key...)
	return t.buffer
}

func (t *Table) storeRange(r store.Range) store.Range {
	if r.To == nil {
		return store.Range{From: slices.Concat(t.prefix, r.From), To: store.Prefix(t.prefix).To}
	}
	return store.Range{From: slices.Concat(t.prefix, r.From), To: slices.Concat(t.prefix, r.To)}
}

func (t *Table) flush(tx *store.Tx) {
	t.release()
	t.dequeue()
	for _, c := range t.cache.each(t.cache.sort(t.changed)) {
		switch key := c.key(); {
		case c.is(moved), c.is(deleted) && c.is(unsaved), t.expired.has(key):
		case c.is(deleted):
			tx.Delete(store.State, t.storeKey(key))
		default:
			tx.Set(store.State, t.storeKey(key), c.value())
		}
		c.unmark(dirty | unsaved)
	}
	for r := range t.expired.takeNew() {
		tx.DeleteRange(store.State, t.storeRange(r))
	}
	t.changed, t.changedBytes = t.changed[:0], 0
	if t.unread {
		t.cache.empty()
	} else if share := t.share(); t.size() > min(t.sweepAt, share) {
		t.sweep(share)
	}
	if !t.whole() {
		t.ordered = orderedKeys{}
	}
	t.share() // Others can have what was freed.
}

var errDamagedState = errors.New("a query's stored state is damaged")

// decode reuses the slice that it is given, which may be nil.
func (t *Table) decode(values []types.Value, data []byte) Entry {
	time, n := binary.Varint(data)
	values, err := t.reader.Read(values, data[max(n, 0):])
	if err != nil || n <= 0 {
		t.scope.fail(errDamagedState)
	}
	return Entry{time, values}
}
