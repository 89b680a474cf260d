package operator

import (
	"slices"

	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/types"
)

// streamJoin pairs the rows of two streams that share a key and are close in time.
type streamJoin struct {
	*joiner
	plan.JoinSpan
	partitioner *Partitioner
	recent      [2]*state.Timeline
	// unmatched holds an outer side's rows until nothing can match them, by
	// partition, time, key and serial number. Its values are the window's bounds,
	// the key and then the row.
	unmatched [2]*state.Table
	clock     *state.Clock
	serials   *state.Clock // numbers each partition's rows, as several can have one key and time
	lonely    lonelyRows
	ledger    *ledger // of the unmatched, if they are held
}

func newStreamJoin(j *joiner, scope *state.Scope, name string, partitioner *Partitioner) *streamJoin {
	span := *j.step.Span
	retention := span.Before + span.After + span.Grace + 1
	s := &streamJoin{
		joiner: j, JoinSpan: span, partitioner: partitioner,
		recent:    [2]*state.Timeline{scope.Timeline(name+"-left", retention), scope.Timeline(name+"-right", retention)},
		unmatched: [2]*state.Table{scope.Table(name + "-left-unmatched"), scope.Table(name + "-right-unmatched")},
		clock:     scope.Clock(name + "-time"), serials: scope.Clock(name + "-serial"), lonely: lonelyRows{},
	}
	if s.HoldUnmatched && s.keeps != [2]bool{} {
		s.ledger = newLedger(j.outlet, s.clock, partitioner.partitions)
		s.ledger.restore(s.restoreHolds)
	}
	return s
}

func (j *streamJoin) inputs() (Push, Push) {
	return func(r *Row) error { return j.push(left, r) }, func(r *Row) error { return j.push(right, r) }
}

// reach returns how far back and ahead a row of one side can find a match.
func (j *streamJoin) reach(side int) (back, ahead int64) {
	if side == left {
		return j.Before, j.After
	}
	return j.After, j.Before
}

func (j *streamJoin) push(side int, r *Row) error {
	if r.Deleted {
		return j.dropTombstone()
	}
	switch j.watch.took(side, r.Key); {
	case !r.hasKey() && j.keeps[side]:
		return j.emitPair(r, pairOf(side, r.Values, nil), pair{})
	case !r.hasKey():
		return j.dropKeyless()
	}
	j.key = j.appendKey(j.key[:0], r)
	spot := state.Spot{Partition: j.partitioner.Of(r.Key), Key: j.key, Time: r.Time}
	_, spot.Tie = j.serials.Advance(spot.Partition, j.serials.Now(spot.Partition)+1)
	j.recent[side].Put(spot, state.Entry{Values: r.Values})

	before, now := j.clock.Advance(spot.Partition, r.Time)
	if err := j.releaseUnmatched(spot.Partition, before, now); err != nil {
		return err
	}
	matched, err := j.emitMatches(side, r, spot)
	if j.lonely.set(spot.Partition, spot.Tie, !matched && !j.keeps[side]); err != nil || matched {
		return err
	}
	return j.keepUnmatched(side, r, spot, now)
}

// appendKey leaves out the end of a time window, so that windows of two sizes meet by their start.
func (j *streamJoin) appendKey(dst []byte, r *Row) []byte {
	dst = state.AppendTime(state.AppendKey(dst, r.Key), r.Window.Start)
	if j.step.Window.Size == 0 {
		dst = state.AppendTime(dst, r.Window.End)
	}
	return dst
}

func (j *streamJoin) emitMatches(side int, r *Row, spot state.Spot) (matched bool, err error) {
	back, ahead := j.reach(side)
	for match := range j.recent[1-side].Between(spot.Partition, spot.Key, r.Time-back, r.Time+ahead) {
		matched = true
		j.found(1-side, state.Spot{Partition: spot.Partition, Key: spot.Key, Time: match.At, Tie: match.Tie})
		event := Row{Key: r.Key, Window: r.Window, Time: max(r.Time, match.At)}
		if err := j.emitPair(&event, pairOf(side, r.Values, match.Values), pair{}); err != nil {
			return true, err
		}
	}
	return matched, nil
}

// found notes that an earlier row has a match.
func (j *streamJoin) found(side int, spot state.Spot) {
	if j.HoldUnmatched && j.keeps[side] {
		key := unmatchedKey(spot)
		j.unmatched[side].Delete(key)
		id, _ := j.holdOf(side, spot.Partition, key)
		j.ledger.remove(id)
	} else if j.lonely.set(spot.Partition, spot.Tie, false) {
		j.dropped[noMatch]--
		j.losses[noMatch].takeBack(serialTag(spot))
	}
}

func (j *streamJoin) keepUnmatched(side int, r *Row, spot state.Spot, now int64) error {
	switch _, ahead := j.reach(side); {
	case !j.keeps[side]:
		if s := j.watch.alone(r.Key, false); s != nil {
			s.tag = serialTag(spot)
		}
		return nil
	case !j.HoldUnmatched || r.Time+ahead < now:
		j.watch.alone(r.Key, true)
		return j.emitPair(r, pairOf(side, r.Values, nil), pair{})
	default:
		bounds := []types.Value{types.NewBigint(r.Window.Start), types.NewBigint(r.Window.End)}
		key := unmatchedKey(spot)
		j.unmatched[side].Put(key, state.Entry{Time: r.Time, Values: slices.Concat(bounds, r.Key, r.Values)})
		id, window := j.holdOf(side, spot.Partition, key)
		j.ledger.add(id, window, 1, 1)
		return nil
	}
}

func serialTag(spot state.Spot) string { return string(windowPrefix(nil, spot.Partition, spot.Tie)) }
