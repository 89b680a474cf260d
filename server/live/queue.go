package live

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// A queue holds as many rows as the page's grid, so a feed skips only rows that
// the grid would have dropped at once.
const (
	maxQueuedRows  = 10_000
	maxQueuedBytes = 8 << 20
)

// overflow is what a full queue does with another row.
type overflow int

const (
	wait       overflow = iota // hold the query back
	skipOldest                 // drop a row, and count it
	mergeByKey                 // keep each key's newest row, and wait if that frees too little
)

// queue stands between a query and one viewer.
type queue struct {
	overflow overflow
	closed   chan struct{}

	mu      sync.Mutex
	changed sync.Cond
	batch   Batch
	bytes   int
	notices map[string]Notice // the newest of each kind
}

func newQueue(overflow overflow) *queue {
	q := &queue{overflow: overflow, closed: make(chan struct{}), notices: map[string]Notice{}}
	q.changed.L = &q.mu
	return q
}

func (q *queue) Put(row Row, expireBefore int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.makeRoom()
	q.batch.Rows, q.batch.ExpireBefore = append(q.batch.Rows, row), expireBefore
	if q.bytes += row.Size(); len(q.batch.Rows) == 1 {
		q.changed.Broadcast()
	}
}

// fullness is the share of a queue that some rows take.
func fullness(rows, bytes int) float64 {
	return max(float64(rows)/maxQueuedRows, float64(bytes)/maxQueuedBytes)
}

func (q *queue) fullerThan(share float64) bool { return fullness(len(q.batch.Rows), q.bytes) >= share }

func (q *queue) makeRoom() {
	if !q.fullerThan(1) {
		return
	}
	if q.overflow == skipOldest {
		q.skip()
		return
	}
	if q.overflow == mergeByKey {
		q.merge()
	}
	// Going on with little room would mean a merge for every few rows.
	for q.fullerThan(0.5) {
		q.changed.Wait()
	}
}

func (q *queue) skip() {
	for q.fullerThan(1) {
		q.bytes -= q.batch.Rows[0].Size()
		q.batch.Rows[0] = Row{}
		q.batch.Rows = q.batch.Rows[1:]
		q.batch.Skipped++
	}
}

func (q *queue) merge() {
	newest := make(map[string]int)
	for i, row := range q.batch.Rows {
		newest[row.Key] = i
	}
	kept := q.batch.Rows[:0]
	for i, row := range q.batch.Rows {
		if newest[row.Key] == i {
			kept = append(kept, row)
		} else {
			q.bytes -= row.Size()
			q.batch.Merged++
		}
	}
	clear(q.batch.Rows[len(kept):])
	q.batch.Rows = kept
}

func (q *queue) Notify(notice Notice) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.notices[notice.Kind] = notice
	q.changed.Broadcast()
}

// close says that nothing more will be put.
func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	close(q.closed)
	q.changed.Broadcast()
}

func (q *queue) isOpen() bool {
	select {
	case <-q.closed:
		return false
	default:
		return true
	}
}

// take waits for something to send, and empties the queue. It must be called
// until more is false, or Put could wait for ever.
func (q *queue) take() (batch Batch, notices []Notice, more bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.batch.Rows) == 0 && len(q.notices) == 0 && q.isOpen() {
		q.changed.Wait()
	}
	batch, notices = q.batch, slices.Collect(maps.Values(q.notices))
	q.batch, q.bytes = Batch{}, 0
	clear(q.notices)
	q.changed.Broadcast()
	return batch, notices, q.isOpen()
}

// rest returns how long the browser is left alone after a batch. It grows with
// the batch, so a trickle of rows is shown at once and a flood is still bounded.
func (b Batch) rest(afterFull time.Duration) time.Duration {
	const leastShare = 0.1
	bytes := 0
	for _, row := range b.Rows {
		bytes += row.Size()
	}
	return time.Duration(float64(afterFull) * min(max(fullness(len(b.Rows), bytes), leastShare), 1))
}

// pause lets the next batch gather, unless it is the last.
func (q *queue) pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-q.closed:
	case <-ctx.Done():
	}
}
