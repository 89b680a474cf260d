package operator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/RaduBerinde/btreemap"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine/internal/state"
)

const (
	// maxHolds bounds a ledger. The rows of further windows count as passed on at once.
	maxHolds = 1 << 16
	// maxRestored is how many windows of each partition a ledger learns of from stored state.
	maxRestored  = 256
	shownWindows = 4
)

// ledger counts the rows that wait for windows to close. It is in memory only,
// so it knows a window from before a restart, but not how many rows that has.
type ledger struct {
	out        outlet
	clock      *state.Clock
	partitions int
	sessions   bool
	open       *btreemap.BTreeMap[holdID, *hold]
	closed     []ksql.WindowCounts
	held       int64
}

// holdID names a window of one partition, or with a key a session or a row of a join.
type holdID struct {
	closesAt  int64
	partition int
	key       string
}

type hold struct {
	Window
	// A row is taken by each of its hopping windows, and held only by the first.
	taken, held int64
	first       ksql.Sample
}

func newLedger(out outlet, clock *state.Clock, partitions int) *ledger {
	l := &ledger{out: out, clock: clock, partitions: partitions, open: btreemap.New[holdID, *hold](16, func(a, b holdID) int {
		return cmp.Or(cmp.Compare(a.closesAt, b.closesAt), a.partition-b.partition, strings.Compare(a.key, b.key))
	})}
	out.detail(l.describe)
	return l
}

// restore calls a function with each partition that has stored state, and its stream time.
func (l *ledger) restore(each func(partition int, now int64)) {
	for partition := range l.partitions {
		if now := l.clock.Now(partition); now >= 0 {
			each(partition, now)
		}
	}
}

func (l *ledger) add(id holdID, window Window, taken, held int64) {
	_, h, found := l.open.Get(id)
	if !found {
		if l.open.Len() == maxHolds {
			return
		}
		h = &hold{Window: window}
		l.open.ReplaceOrInsert(id, h)
	}
	if h.taken == 0 && taken > 0 {
		h.first = l.out.place()
	}
	h.taken, h.held, l.held = h.taken+taken, h.held+held, l.held+held
}

// remove forgets a window, and returns what it had.
func (l *ledger) remove(id holdID) hold {
	_, h, found := l.open.Delete(id)
	if !found {
		return hold{}
	}
	l.held -= h.held
	return *h
}

// emitted notes that a window has closed and gives a row.
func (l *ledger) emitted(id holdID, window Window) {
	l.closed = merged(l.closed, ksql.WindowCounts{Start: window.Start, End: window.End, ClosesAt: id.closesAt, Taken: l.remove(id).taken, Emitted: 1})
	l.closed = slices.Delete(l.closed, 0, max(0, len(l.closed)-shownWindows))
}

// lost notes that a window has closed and gives nothing.
func (l *ledger) lost(id holdID) {
	if h := l.remove(id); h.held > 0 {
		l.out.dropped[expired] += h.held
		l.out.losses[expired].keep(h.first).Cause = "its window was past its retention when it closed"
	}
}

func merged(windows []ksql.WindowCounts, w ksql.WindowCounts) []ksql.WindowCounts {
	i := slices.IndexFunc(windows, func(other ksql.WindowCounts) bool { return other.Start == w.Start && other.End == w.End })
	if i < 0 {
		return append(windows, w)
	}
	windows[i].Taken, windows[i].Emitted = windows[i].Taken+w.Taken, windows[i].Emitted+w.Emitted
	return windows
}

func (l *ledger) describe(a *ksql.StepActivity) {
	w := &ksql.WindowActivity{Closed: slices.Clone(l.closed), Sessions: l.sessions, Partitions: l.partitions}
	if first, _, found := l.open.Min(); found {
		w.Partition = first.partition
	}
	w.StreamTime = l.clock.Now(w.Partition)
	for id, h := range l.open.Ascend(btreemap.Min[holdID](), btreemap.Max[holdID]()) {
		if w.Open = merged(w.Open, ksql.WindowCounts{Start: h.Start, End: h.End, ClosesAt: id.closesAt, Taken: h.taken}); len(w.Open) > shownWindows {
			w.Open = w.Open[:shownWindows]
			break
		}
		if h.held > 0 && len(w.Samples) < keptSamples {
			w.Samples = append(w.Samples, h.first)
		}
	}
	a.Held, a.Windows = l.held, w
}
