package state

// sweep frees what was deleted or has expired. If the rest would soon fill the table's share again, the oldest entries go as well.
func (t *Table) sweep(share int) {
	live := 0
	for c := range t.cache.cells() {
		live += t.worth(c)
	}
	excess := 0
	if t.size() > share && live > share-share/4 {
		excess = live - share/2
	}
	// A table that only grows has nothing to gain from being copied.
	if t.size() > share || live < t.size()-t.size()/8 {
		t.cache.sweep(func(c cell) bool {
			worth := t.worth(c)
			if excess -= worth; worth > 0 && excess >= 0 {
				t.horizon.raise(c.key())
			}
			return worth > 0 && excess < 0
		})
		t.ordered = orderedKeys{}
	}
	t.sweepAt = 2*t.size() + pageSize
}

// worth returns roughly the memory that it takes to keep a cell, or zero if it is of no more use.
func (t *Table) worth(c cell) int {
	key, _, size := c.parts()
	switch {
	case c.is(deleted) || t.expired.has(key):
		return 0
	case t.ordered.tree != nil:
		size += len(key) + orderedOverhead
	}
	return size + indexOverhead
}
