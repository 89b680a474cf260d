package operator

import (
	"cmp"
	"fmt"

	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/types"
)

// timeWindows aggregates in tumbling and hopping windows. It keeps the open
// ones, by partition, start and key, so those that close are one range.
type timeWindows struct {
	*grouping
	plan.WindowTiming
	partitioner *Partitioner
	scope       *state.Scope
	open        *state.Table
	clock       *state.Clock
	report      func(error)
	ledger      *ledger // only for EMIT FINAL
}

func newTimeWindows(g *grouping, scope *state.Scope, name string, partitioner *Partitioner, report func(error)) *timeWindows {
	w := &timeWindows{g, *g.step.Timing, partitioner, scope, scope.Table(name).ByPartition(), scope.Clock(name + "-time"), report, nil}
	if w.Final {
		w.ledger = newLedger(g.outlet, w.clock, partitioner.partitions)
		w.ledger.restore(w.restoreHolds)
	}
	return w
}

func (w *timeWindows) holdOf(partition int, start int64) (holdID, Window) {
	return holdID{closesAt: start + w.Size + w.Grace, partition: partition}, Window{start, start + w.Size}
}

func (w *timeWindows) restoreHolds(partition int, now int64) {
	from := w.firstOpen(now)
	for range maxRestored {
		items := w.open.Scan(partitionFrom(partition, from), 1)
		if len(items) == 0 {
			return
		}
		id, window := w.holdOf(partition, state.ReadTime(items[0].Key[4:]))
		w.ledger.add(id, window, 0, 0)
		from = window.Start + 1
	}
}

func (w *timeWindows) push(r *Row) error {
	key := w.keyOf(r.current())
	if key == nil {
		return w.dropUngrouped(r)
	}
	partition := w.partitioner.Of(key)
	before, now := w.clock.Advance(partition, r.Time)
	first := max(w.firstStartAfter(r.Time), w.firstOpen(now))
	if first > r.Time {
		w.dropLate(now)
	}
	for start, held := first, int64(1); start <= r.Time; start, held = start+w.Advance, 0 {
		if w.Final {
			id, window := w.holdOf(partition, start)
			w.ledger.add(id, window, 1, held)
		}
		if err := cmp.Or(w.add(r, key, partition, start), w.scope.Err()); err != nil {
			return err
		}
	}
	return w.close(partition, before, now)
}

// firstStartAfter returns the start of the first window that ends after a time.
func (w *timeWindows) firstStartAfter(time int64) int64 {
	return max(0, time-w.Size+w.Advance) / w.Advance * w.Advance
}

// firstOpen returns the start of the first window that still takes rows at a stream time.
func (w *timeWindows) firstOpen(now int64) int64 { return w.firstStartAfter(now - w.Grace) }

func windowPrefix(dst []byte, partition int, start int64) []byte {
	return state.AppendTime(state.AppendPartition(dst, partition), start)
}

// partitionFrom is the keys of a partition from some time on.
func partitionFrom(partition int, time int64) store.Range {
	return store.Range{From: windowPrefix(nil, partition, time), To: state.AppendPartition(nil, partition+1)}
}

func (w *timeWindows) add(r *Row, key []types.Value, partition int, start int64) error {
	w.stateKey = state.AppendKey(windowPrefix(w.stateKey[:0], partition, start), key)
	old, entry, err := w.update(w.open, key, r.Time, nil, r.Values)
	if err != nil || w.Final {
		return err
	}
	return w.emitChange(Window{start, start + w.Size}, entry.Time, old, entry.Values)
}

// close is done with the windows that close as stream time moves on.
func (w *timeWindows) close(partition int, before, now int64) error {
	from, to := w.firstOpen(before), w.firstOpen(now)
	if from == to {
		return nil
	}
	closed := store.Range{From: windowPrefix(nil, partition, from), To: windowPrefix(nil, partition, to)}
	if w.Final {
		for item := range w.open.Each(closed) {
			if err := w.emitFinal(partition, state.ReadTime(item.Key[4:]), item.Entry, now); err != nil {
				return err
			}
		}
	}
	// Deleting a range has a cost of its own, so short windows go a minute's worth at a time.
	const minute = 60_000
	if from/minute != to/minute {
		w.open.Expire(windowPrefix(nil, partition, 0), closed.To)
	}
	return nil
}

// emitFinal loses a window that a jump in time has closed and put past its
// retention at once, as ksqlDB does.
func (w *timeWindows) emitFinal(partition int, start int64, group state.Entry, now int64) error {
	id, window := w.holdOf(partition, start)
	if newest := now / w.Advance * w.Advance; start >= newest-w.Retention {
		w.ledger.emitted(id, window)
		return w.emitChange(window, group.Time, nil, group.Values)
	}
	w.report(fmt.Errorf("before EMIT FINAL could give the window that starts at %d, time jumped to %d, past its retention of %d ms. "+
		"ksqlDB loses such a window too; a longer RETENTION keeps it", start, now, w.Retention))
	w.ledger.lost(id)
	return nil
}
