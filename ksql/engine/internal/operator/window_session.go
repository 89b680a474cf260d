package operator

import (
	"fmt"
	"math"

	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/types"
)

// sessions aggregates the rows of a key that follow each other within a gap.
type sessions struct {
	*grouping
	plan.WindowTiming
	partitioner *Partitioner
	byKey       *state.Timeline // at their end, with their start as the tie-breaker
	unemitted   *state.Table    // for EMIT FINAL: by partition, end, start and key
	clock       *state.Clock
	ledger      *ledger // only for EMIT FINAL
}

func newSessions(g *grouping, scope *state.Scope, name string, partitioner *Partitioner) *sessions {
	timing := *g.step.Timing
	s := &sessions{
		g, timing, partitioner,
		scope.Timeline(name, timing.Retention+1), scope.Table(name + "-unemitted"), scope.Clock(name + "-now"), nil,
	}
	if s.Final {
		s.ledger = newLedger(g.outlet, s.clock, partitioner.partitions)
		s.ledger.sessions = true
		s.ledger.restore(func(partition int, _ int64) {
			for _, item := range s.unemitted.Scan(partitionFrom(partition, 0), maxRestored) {
				id, window := s.holdOf(partition, item.Key)
				s.ledger.add(id, window, 0, 0)
			}
		})
	}
	return s
}

// holdOf takes a key of s.unemitted.
func (s *sessions) holdOf(partition int, key []byte) (holdID, Window) {
	window := Window{Start: state.ReadTime(key[12:]), End: state.ReadTime(key[4:])}
	return holdID{window.End + s.Size + s.Grace + 1, partition, string(key)}, window
}

// hold counts a row into its session, with those of the sessions that it joins.
func (s *sessions) hold(spot state.Spot, window Window, neighbours []state.Event) {
	rows := int64(1)
	for _, session := range neighbours {
		spot.Time, spot.Tie = session.At, session.Tie
		id, _ := s.holdOf(spot.Partition, unemittedKey(spot))
		rows += s.ledger.remove(id).held
	}
	spot.Time, spot.Tie = window.End, window.Start
	id, _ := s.holdOf(spot.Partition, unemittedKey(spot))
	s.ledger.add(id, window, rows, rows)
}

func (s *sessions) push(r *Row) error {
	key := s.keyOf(r.current())
	if key == nil {
		return s.dropUngrouped(r)
	}
	spot := state.Spot{Partition: s.partitioner.Of(key), Key: state.AppendKey(s.stateKey[:0], key)}
	s.stateKey = spot.Key
	before, now := s.clock.Advance(spot.Partition, r.Time)

	window, neighbours := s.around(spot, r.Time)
	if window.End < s.firstOpen(now) {
		s.dropLate(now)
		return nil
	}
	if s.Final {
		s.hold(spot, window, neighbours)
	}
	group := s.continued(nil, key)
	for _, neighbour := range neighbours {
		if err := s.absorb(group, spot, neighbour, window != Window{r.Time, r.Time}); err != nil {
			return err
		}
	}
	if err := s.fold(group, r.Values, false); err != nil {
		return err
	}
	if err := s.keep(spot, window, group); err != nil {
		return err
	}
	return s.emitClosed(spot.Partition, s.firstOpen(before), s.firstOpen(now))
}

// firstOpen returns the earliest end of a session that can still grow at a stream time.
func (s *sessions) firstOpen(now int64) int64 { return max(0, now-s.Grace-s.Size) }

// around returns the sessions within a gap of a time, and the window that spans them all.
func (s *sessions) around(spot state.Spot, time int64) (Window, []state.Event) {
	window := Window{time, time}
	var neighbours []state.Event
	for session := range s.byKey.Between(spot.Partition, spot.Key, time-s.Size, math.MaxInt64) {
		if session.Tie-s.Size <= time {
			neighbours = append(neighbours, session)
			window = Window{min(window.Start, session.Tie), max(window.End, session.At)}
		}
	}
	return window, neighbours
}

// absorb merges a session into a group. If it is being replaced, it is also taken back.
func (s *sessions) absorb(group []types.Value, spot state.Spot, session state.Event, replaced bool) (err error) {
	states := s.states(group)
	for i, other := range s.states(session.Values) {
		if states[i], err = s.step.Calls[i].Merge(states[i], other); err != nil {
			return fmt.Errorf("%s: %w", s.step.Calls[i].Text, err)
		}
	}
	if !replaced {
		return nil
	}
	spot.Time, spot.Tie = session.At, session.Tie
	s.byKey.Delete(spot)
	if s.Final {
		s.unemitted.Delete(unemittedKey(spot))
		return nil
	}
	return s.emitChange(Window{session.Tie, session.At}, session.At, session.Values, nil)
}

func (s *sessions) keep(spot state.Spot, window Window, group []types.Value) error {
	spot.Time, spot.Tie = window.End, window.Start
	s.byKey.Put(spot, state.Entry{Values: group})
	if s.Final {
		s.unemitted.Put(unemittedKey(spot), state.Entry{Values: group})
		return nil
	}
	return s.emitChange(window, window.End, nil, group)
}

func unemittedKey(spot state.Spot) []byte {
	return append(state.AppendTime(windowPrefix(nil, spot.Partition, spot.Time), spot.Tie), spot.Key...)
}

// emitClosed emits, for EMIT FINAL, the sessions that end from one time up to another.
func (s *sessions) emitClosed(partition int, from, to int64) error {
	if !s.Final || from == to {
		return nil
	}
	closed := store.Range{From: windowPrefix(nil, partition, from), To: windowPrefix(nil, partition, to)}
	for _, item := range s.unemitted.Scan(closed, state.All) {
		s.unemitted.Delete(item.Key)
		id, window := s.holdOf(partition, item.Key)
		s.ledger.emitted(id, window)
		if err := s.emitChange(window, window.End, nil, item.Values); err != nil {
			return err
		}
	}
	return nil
}
