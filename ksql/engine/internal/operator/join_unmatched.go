package operator

import (
	"slices"

	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/store"
)

func unmatchedKey(spot state.Spot) []byte {
	return state.AppendTime(append(windowPrefix(nil, spot.Partition, spot.Time), spot.Key...), spot.Tie)
}

// releaseUnmatched emits, in the order of time, the rows whose chance of a match
// ended as stream time moved on.
func (j *streamJoin) releaseUnmatched(partition int, before, now int64) error {
	if !j.HoldUnmatched || before == now {
		return nil
	}
	type lone struct {
		side int
		state.Entry
	}
	var due []lone
	for _, side := range []int{right, left} {
		if !j.keeps[side] {
			continue
		}
		_, ahead := j.reach(side)
		bound := func(time int64) []byte { return windowPrefix(nil, partition, max(0, time-ahead-j.Grace)) }
		for _, item := range j.unmatched[side].Scan(store.Range{From: bound(before), To: bound(now)}, state.All) {
			j.unmatched[side].Delete(item.Key)
			j.ledger.emitted(j.holdOf(side, partition, item.Key))
			due = append(due, lone{side, item.Entry})
		}
	}
	slices.SortStableFunc(due, func(a, b lone) int { return int(a.Time - b.Time) })
	for _, row := range due {
		window, key, values := Window{row.Values[0].Int(), row.Values[1].Int()}, row.Values[2:3], row.Values[3:]
		if err := j.emitPair(&Row{Key: key, Window: window, Time: row.Time}, pairOf(row.side, values, nil), pair{}); err != nil {
			return err
		}
	}
	return nil
}

// holdOf takes an unmatchedKey. Its window is the time in which a match may still come.
func (j *streamJoin) holdOf(side, partition int, key []byte) (holdID, Window) {
	_, ahead := j.reach(side)
	time := state.ReadTime(key[4:])
	return holdID{time + ahead + j.Grace + 1, partition, string(key)}, Window{time, time + ahead}
}

func (j *streamJoin) restoreHolds(partition int, _ int64) {
	for side, unmatched := range j.unmatched {
		for _, item := range unmatched.Scan(partitionFrom(partition, 0), maxRestored) {
			id, window := j.holdOf(side, partition, item.Key)
			j.ledger.add(id, window, 0, 0)
		}
	}
}
