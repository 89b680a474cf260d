package state

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"ksqlworkbench/ksql/store"
)

// All is the limit of a scan that has none.
const All = math.MaxInt

// Timeline holds entries by key and time, and forgets them a retention after
// stream time has passed them.
//
// Time is cut into segments of half the retention, and a key in the store is
// the partition, the segment, the key, the time and a tie-breaker. So a look-up
// reads at most three ranges, and expiry deletes one.
type Timeline struct {
	table              *Table
	clock              *Clock
	retention, segment int64
	buffer             []byte
}

// Spot is an entry's place in a Timeline.
type Spot struct {
	Partition int
	Key       []byte // must not be the start of another key
	Time, Tie int64
}

// Event is an entry of a Timeline.
type Event struct {
	Entry
	At, Tie int64
}

// Timeline returns the timeline with a name. Its retention is part of its layout.
func (s *Scope) Timeline(name string, retention int64) *Timeline {
	const leastSegment = 60_000
	return &Timeline{s.Table(name).ByPartition(), s.Clock(name + "-time"), retention, max(retention/2, leastSegment), nil}
}

// WriteOnly is as for a [Table].
func (l *Timeline) WriteOnly() { l.table.WriteOnly() }

func (l *Timeline) segmentKey(partition int, segment int64) []byte {
	return AppendTime(AppendPartition(nil, partition), segment)
}

// key is valid until the next call.
func (l *Timeline) key(s Spot) []byte {
	segment := AppendTime(AppendPartition(l.buffer[:0], s.Partition), s.Time/l.segment)
	l.buffer = AppendTime(AppendTime(append(segment, s.Key...), s.Time), s.Tie)
	return l.buffer
}

// oldest returns the earliest time that is still kept at a stream time.
func (l *Timeline) oldest(now int64) int64 { return max(0, now-max(l.retention, 1)+1) }

// Put adds or replaces an entry, unless its time has expired.
func (l *Timeline) Put(s Spot, entry Entry) {
	before, now := l.clock.Advance(s.Partition, s.Time)
	if s.Time >= l.oldest(now) {
		l.table.Put(l.key(s), entry)
	}
	if kept := l.oldest(now) / l.segment; now > before && kept > l.oldest(before)/l.segment {
		l.table.Expire(l.segmentKey(s.Partition, 0), l.segmentKey(s.Partition, kept))
	}
}

// Delete removes an entry.
func (l *Timeline) Delete(s Spot) { l.table.Delete(l.key(s)) }

// Between yields a key's events from one time to another, both included, in order.
func (l *Timeline) Between(partition int, key []byte, from, to int64) iter.Seq[Event] {
	now := l.clock.Now(partition)
	from, to = max(from, l.oldest(now)), min(to, now)
	return func(yield func(Event) bool) {
		for segment := from / l.segment; from <= to && segment <= to/l.segment; segment++ {
			prefix := slices.Clip(append(l.segmentKey(partition, segment), key...))
			for item := range l.table.Each(store.Range{From: AppendTime(prefix, from), To: AppendTime(prefix, to+1)}) {
				if !yield(eventOf(item)) {
					return
				}
			}
		}
	}
}

// Page reads on through all keys from a cursor, which is nil at first. It
// returns a nil cursor at the end.
func (l *Timeline) Page(cursor []byte, limit int) (events []Event, next []byte) {
	items, next := l.table.Page(cursor, limit)
	for _, item := range items {
		partition := int(binary.BigEndian.Uint32(item.Key))
		if event := eventOf(item); event.At >= l.oldest(l.clock.Now(partition)) {
			events = append(events, event)
		}
	}
	return events, next
}

func eventOf(item Item) Event {
	tail := item.Key[len(item.Key)-16:]
	return Event{Entry: item.Entry, At: ReadTime(tail), Tie: ReadTime(tail[8:])}
}
