package browse

import (
	"cmp"
	"container/heap"
	"context"
	"fmt"
	"sync"

	"ksqlworkbench/ksql/topic"
)

// readAhead is about how much a walk holds of all partitions together, but it holds a record of each.
var readAhead = topic.Limit{Records: 8192, Bytes: 8 << 20}

const (
	firstReach   = 256 // of all partitions together
	callsAtATime = 16
	leastPerLane = 8
)

// A Cut has an offset for each partition. The records below it are older than
// the cut, and the rest newer. As a page lies between two cuts, pages join with
// no gap and no repeat, whatever the records' times.
type Cut []int64

// A Place is where one record is.
type Place struct {
	Partition int   `json:"partition"`
	Offset    int64 `json:"offset"`
}

// A Range is the records on one side of a cut, from the nearest on.
type Range struct {
	// ID, if it is not empty, is that of the topic which the cuts are from.
	ID string `json:"id"`
	// Partition is nil for all of them.
	Partition *int `json:"partition"`
	Newer     bool `json:"newer"`
	// From and Until are the topic's two ends if they are nil.
	From  Cut `json:"from"`
	Until Cut `json:"until"`
}

func (r Range) includes(partition int) bool { return r.Partition == nil || *r.Partition == partition }

// A walk merges the partitions of a range by time, and keeps the order of each.
type walk struct {
	from    Cut     // where it began
	lanes   []*lane // by partition
	ready   laneHeap
	current topic.Record
}

// bounds returns the cuts between which a range lies now.
func (t *Topic) bounds(ctx context.Context, r Range) (from, until Cut, err error) {
	if r.ID != "" && r.ID != t.ID() {
		return nil, nil, fmt.Errorf("topic %q %w, and another has its name", t.Name(), topic.ErrDeleted)
	}
	for _, cut := range []Cut{r.From, r.Until} {
		if cut != nil && len(cut) != t.Partitions() {
			return nil, nil, mistake("The topic has %d partitions, not %d. Reload the page.", t.Partitions(), len(cut))
		}
	}
	state, err := StateOf(ctx, t)
	if err := cmp.Or(err, t.checkPartition(r.Partition)); err != nil {
		return nil, nil, err
	}
	low, high := r.Until, r.From
	if r.Newer {
		low, high = high, low
	}
	for p := range state.Ends {
		if low != nil {
			state.Starts[p] = min(max(low[p], state.Starts[p]), state.Ends[p])
		}
		if high != nil {
			state.Ends[p] = min(max(high[p], state.Starts[p]), state.Ends[p])
		}
	}
	if r.Newer {
		return state.Starts, state.Ends, nil
	}
	return state.Ends, state.Starts, nil
}

func (t *Topic) walk(ctx context.Context, r Range) (*walk, error) {
	from, until, err := t.bounds(ctx, r)
	if err != nil {
		return nil, err
	}
	sharing := len(from)
	if r.Partition != nil {
		sharing = 1
	}
	budget := topic.Limit{Records: max(leastPerLane, readAhead.Records/sharing), Bytes: max(1, readAhead.Bytes/sharing)}
	w := &walk{from: from, ready: laneHeap{newer: r.Newer}}
	for p := range from {
		if !r.includes(p) {
			until[p] = from[p]
		}
		w.lanes = append(w.lanes, &lane{
			topic: t.Topic, partition: p, at: from[p], until: until[p], budget: budget, reach: int64(max(leastPerLane, firstReach/sharing)),
		})
	}
	if err := t.eachPartition(func(p int) error { return w.lanes[p].fill(ctx) }); err != nil {
		return nil, err
	}
	for _, l := range w.lanes {
		if len(l.queue) > 0 {
			heap.Push(&w.ready, l)
		}
	}
	return w, nil
}

// eachPartition makes several calls at a time, because each may be a round trip.
func (t *Topic) eachPartition(call func(partition int) error) error {
	errs := make([]error, t.Partitions())
	var callers sync.WaitGroup
	for first := range min(callsAtATime, len(errs)) {
		callers.Go(func() {
			for p := first; p < len(errs); p += callsAtATime {
				errs[p] = call(p)
			}
		})
	}
	callers.Wait()
	return cmp.Or(errs...)
}

func (w *walk) more() bool { return w.ready.Len() > 0 }

// next returns a record that is valid until the next call. There must be more.
func (w *walk) next(ctx context.Context) (*topic.Record, error) {
	l := w.ready.lanes[0]
	w.current = l.take()
	if err := l.fill(ctx); err != nil {
		return nil, err
	}
	if len(l.queue) > 0 {
		heap.Fix(&w.ready, 0)
	} else {
		heap.Pop(&w.ready)
	}
	return &w.current, nil
}

// position returns where another walk would go on, and how many offsets it would have left.
func (w *walk) position() (cut Cut, left int64) {
	for _, l := range w.lanes {
		cut, left = append(cut, l.at), left+max(l.at-l.until, l.until-l.at)
	}
	return cut, left
}

// A laneHeap takes the higher partition for the newer, where times are equal.
type laneHeap struct {
	lanes []*lane
	newer bool
}

func (h *laneHeap) Len() int      { return len(h.lanes) }
func (h *laneHeap) Swap(i, j int) { h.lanes[i], h.lanes[j] = h.lanes[j], h.lanes[i] }
func (h *laneHeap) Push(l any)    { h.lanes = append(h.lanes, l.(*lane)) }

func (h *laneHeap) Less(i, j int) bool {
	a, b := h.lanes[i], h.lanes[j]
	older := cmp.Or(cmp.Compare(a.head(), b.head()), a.partition-b.partition) < 0
	return older == h.newer
}

func (h *laneHeap) Pop() any {
	last := h.lanes[len(h.lanes)-1]
	h.lanes = h.lanes[:len(h.lanes)-1]
	return last
}
