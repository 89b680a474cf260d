package state

import (
	"bytes"
	"slices"

	"ksqlworkbench/ksql/store"
)

// A horizon is the greatest key that a table has only in the store. Whatever lies beyond it
// is in the cache or nowhere, so a new window or a rising id is found missing without a read.
//
// Keys that begin with a partition rise in each by itself, and so have a horizon for each.
type horizon struct {
	width int               // of the partition in a key, or zero
	last  map[string][]byte // by partition
}

// ByPartition says that every key begins as [AppendPartition] begins it. Call it before the table is used.
func (t *Table) ByPartition() *Table {
	t.horizon.width = partitionSize
	return t
}

func (h *horizon) covers(key []byte) bool {
	last, ok := h.last[string(key[:h.width])]
	return ok && bytes.Compare(key, last) <= 0
}

func (h *horizon) raise(key []byte) {
	if h.covers(key) {
		return
	}
	if h.last == nil {
		h.last = map[string][]byte{}
	}
	h.last[string(key[:h.width])] = bytes.Clone(key)
}

// findHorizon raises it to the last of the stored keys.
func (t *Table) findHorizon() {
	for rest := store.Prefix(t.prefix); ; {
		key, found, err := t.scope.reader.Last(store.State, rest)
		if t.scope.fail(err); !found {
			return
		}
		t.horizon.raise(key[len(t.prefix):])
		rest.To = slices.Clip(key[:len(t.prefix)+t.horizon.width])
	}
}
