package broadcast

import (
	"cmp"
	"slices"

	"ksqlworkbench/server/live"
)

// limits bound a channel's memory. Tests lower them.
type limits struct {
	// Past rows or bytes, a journal lets go of the rows that changed longest ago.
	rows, bytes int
	// deleteBytes is for the deletes that are kept for viewers who have yet to hear of them.
	deleteBytes int
	// batchBytes is about the most that a batch holds, and so the most that a stalled viewer keeps alive.
	batchBytes int
}

var defaultLimits = limits{rows: 10_000, bytes: 4 << 20, deleteBytes: 1 << 20, batchBytes: 32 << 10}

// entryOverhead is about what an entry takes beside its row's text.
const entryOverhead = 128

// A journal is a reading's changes in their order, less those that a later one
// has undone. Read from any place, it takes a viewer there to the present.
type journal struct {
	start  Start
	keyed  bool
	limits limits

	entries []*entry
	byKey   map[string]*entry
	// head is the N of the last change.
	head int64
	// rows and bytes measure the entries that are rows, and deleteBytes those that are deletes.
	rows, bytes, deleteBytes int

	oldest, evicted int64
	expireBefore    int64
	// forgotten is the N of the last delete that has been let go. A viewer who is before it may hold the row.
	forgotten int64
}

type entry struct {
	Row
	undone bool
}

func newJournal(start Start, limits limits) *journal {
	return &journal{start: start, limits: limits, keyed: start.Header.View == live.ViewKeyed, byKey: map[string]*entry{}}
}

// add takes a batch, after which the windows before expireBefore are gone.
func (j *journal) add(rows []live.Row, expireBefore int64) {
	for _, row := range rows {
		j.put(row)
	}
	if expireBefore > j.expireBefore || expireBefore > 0 && slices.ContainsFunc(rows, j.hasExpired) {
		j.expire(expireBefore)
	}
	j.evict()
	if j.deleteBytes > j.limits.deleteBytes {
		j.forgetDeletes()
	}
	if len(j.entries) > 2*max(len(j.byKey), j.rows) {
		j.entries = slices.DeleteFunc(j.entries, func(e *entry) bool { return e.undone })
	}
}

func (j *journal) put(row live.Row) {
	e := &entry{Row: Row{Row: row, N: j.head + 1}}
	if j.keyed {
		old := j.byKey[row.Key]
		if row.Deleted && (old == nil || old.Deleted) {
			return
		}
		if old != nil {
			j.undo(old)
		}
		if j.byKey[row.Key] = e; row.Deleted {
			e.Values = ""
		}
	}
	j.head, j.entries = e.N, append(j.entries, e)
	j.count(e, +1)
}

func (j *journal) isDelete(e *entry) bool { return j.keyed && e.Deleted }

func (j *journal) count(e *entry, sign int) {
	if j.isDelete(e) {
		j.deleteBytes += sign * (e.Size() + entryOverhead)
	} else {
		j.rows, j.bytes = j.rows+sign, j.bytes+sign*e.Size()
	}
}

func (j *journal) undo(e *entry) {
	if !e.undone {
		j.count(e, -1)
		delete(j.byKey, e.Key)
		*e = entry{Row: Row{N: e.N}, undone: true}
	}
}

func (j *journal) hasExpired(row live.Row) bool { return row.Window < j.expireBefore }

func (j *journal) expire(before int64) {
	j.expireBefore = before
	for _, e := range j.entries {
		if j.hasExpired(e.Row.Row) {
			j.undo(e)
		}
	}
}

// evict needs no delete: every batch tells viewers which row is the oldest.
func (j *journal) evict() {
	for j.rows > j.limits.rows || j.bytes > j.limits.bytes && j.rows > 1 {
		e := j.entries[0]
		if !e.undone && !j.isDelete(e) {
			j.evicted++
		}
		j.undo(e)
		j.oldest, j.entries[0], j.entries = e.N+1, nil, j.entries[1:]
	}
}

func (j *journal) forgetDeletes() {
	for _, e := range j.entries {
		if j.deleteBytes > j.limits.deleteBytes/2 && j.isDelete(e) {
			j.forgotten = e.N
			j.undo(e)
		}
	}
}

// after returns the entries that follow a place. Some may be undone.
func (j *journal) after(place int64) []*entry {
	i, _ := slices.BinarySearchFunc(j.entries, place+1, func(e *entry, n int64) int { return cmp.Compare(e.N, n) })
	return j.entries[i:]
}
