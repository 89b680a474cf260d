package state

import (
	"slices"

	"ksqlworkbench/ksql/types"
)

// heldEntries are large ones that stay decoded for a while. A group that
// collects a list would otherwise be decoded and encoded whole for each row.
type heldEntries struct {
	entries map[string]*heldEntry
	bytes   int
	updates int
}

type heldEntry struct {
	Entry
	size int
}

const (
	leastHeld = 512 // bytes
	// mostUpdates ends a hold, since a string in it can keep alive far more than its size.
	mostUpdates = 16 << 10
)

// Update is Put for an entry that will soon be read and put again. It may keep the values, but not their slice.
func (t *Table) Update(key []byte, entry Entry) {
	size := types.SizeOf(entry.Values)
	if size < leastHeld {
		t.Put(key, entry)
		return
	}
	h := t.held.entries[string(key)]
	if h == nil {
		if t.held.entries == nil {
			t.held.entries = map[string]*heldEntry{}
		}
		h = new(heldEntry)
		t.held.entries[string(key)] = h
	}
	t.held.bytes += size - h.size
	*h = heldEntry{Entry{entry.Time, slices.Clone(entry.Values)}, size}
	if t.held.updates++; t.held.updates == mostUpdates || t.held.bytes > unflushedBytes {
		t.release()
	}
}

// release puts the held entries into the cache.
func (t *Table) release() {
	entries := t.held.entries
	t.held = heldEntries{}
	for key, h := range entries {
		t.Put([]byte(key), h.Entry)
	}
}

func (h *heldEntries) forget(key []byte) {
	if held := h.entries[string(key)]; held != nil {
		h.bytes -= held.size
		delete(h.entries, string(key))
	}
}
