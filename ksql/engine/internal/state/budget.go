package state

import "sync/atomic"

// How much memory the caches may hold between batches.
const (
	budgetBytes     = 192 << 20 // all of an engine's, besides the least that each has
	leastCacheBytes = 512 << 10
	// unflushedBytes is how much of a table may wait for a flush, which makes several copies of it.
	unflushedBytes = 32 << 20
)

// A Budget shares memory among the caches of many scopes. A table may take two thirds of what the others
// leave, so those that are busy come to equal shares, and one that is idle leaves room for the next.
// The zero Budget is ready, and is safe for concurrent use.
type Budget struct{ used atomic.Int64 }

// Open returns the state stored under an id, for the one query that changes it. Close the scope.
func (b *Budget) Open(reader Reader, id uint64) *Scope {
	s := newScope(reader, id)
	s.budget = b
	return s
}

// Close gives the scope's memory back to its budget.
func (s *Scope) Close() {
	for _, t := range s.tables {
		s.budget.used.Add(int64(-t.charged))
		t.charged = 0
	}
}

// share charges the table's size to the budget, and returns how large it may be.
func (t *Table) share() int {
	size := t.size()
	others := int(t.scope.budget.used.Add(int64(size-t.charged))) - size
	share := min(max((budgetBytes-others)/3*2, leastCacheBytes), t.scope.cacheBytes)
	t.charged, t.askAt = size, min(size+pageSize, share)
	return share
}

// overShare asks the budget only as the table grows by a page, or once it is too large.
func (t *Table) overShare() bool { return t.size() > t.askAt && t.size() > t.share() }
