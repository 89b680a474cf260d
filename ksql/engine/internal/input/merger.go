// Package input reads the topics of a query as one sequence of records.
//
// Of the records that are there, the one with the earliest time comes next, and
// a table's on a tie. That order depends only on the records and the offsets,
// so neither the size of a batch nor a restart can change it.
package input

import (
	"cmp"
	"container/heap"
	"context"
	"errors"
	"slices"

	"ksqlworkbench/ksql/engine/internal/operator"
	"ksqlworkbench/ksql/engine/internal/record"
	"ksqlworkbench/ksql/topic"
)

// Input is one topic to read.
type Input struct {
	Topic topic.Topic
	Table bool
	// Bounded ends it with the records that are there at the first poll.
	Bounded bool
	// Time returns the time by which a record is merged.
	Time func(*topic.Record) (int64, error)
	// Readers, if there are any, decode a backlog before its turn.
	Readers *record.Readers
	// Foresee is shown those rows in small groups, each just before its turn.
	Foresee func([]operator.Row)
	// Expired is told how many offsets were lost to retention before they could be read.
	Expired func(count int64)
	// Shrunk is told once of a partition whose end has gone back, to below the offset to read next.
	// It is not read again from there: a broker that lags looks the same, and records would repeat.
	Shrunk func(partition int, end, next int64)
	// Reopen finds the topic again, once it has gained partitions.
	Reopen func(context.Context) (topic.Topic, error)
}

// Merger reads inputs in the order of time. It belongs to one goroutine.
// An error loses no record: it has nothing ready until a Poll succeeds, and then goes on.
type Merger struct {
	sources []*source
	ready   feedHeap // the feeds that have a record
	crew    crew
	crowd   *Crowd
	wake    chan struct{}
}

// New starts to read each input from a position. An input starts at its
// beginning if its position is that of another topic. Close the merger.
func (c *Crowd) New(inputs []Input, from []Position) *Merger {
	c.mergers.Add(1)
	m := &Merger{crowd: c, wake: make(chan struct{}, 1)}
	m.crew.ctx, m.crew.dismiss = context.WithCancel(context.Background())
	for i, in := range inputs {
		s := &source{Input: in, index: i, ordered: len(inputs) > 1, wake: m.wake, crew: &m.crew, crowd: c}
		s.listen()
		for partition, offset := range from[i].Offsets {
			if from[i].TopicID == in.Topic.ID() && partition < len(s.feeds) {
				s.feeds[partition].offset = offset
			}
		}
		m.sources = append(m.sources, s)
	}
	return m
}

// Close stops reading, and listening for new records.
func (m *Merger) Close() {
	for _, s := range m.sources {
		s.stop()
	}
	m.crew.dismiss()
	m.crew.working.Wait()
	if m.crowd != nil {
		m.crowd.mergers.Add(-1)
		m.crowd = nil
	}
}

// Wake receives when there may be something new to Poll for.
func (m *Merger) Wake() <-chan struct{} { return m.wake }

// Poll lets Peek see the records that are there now.
func (m *Merger) Poll(ctx context.Context) error {
	m.ready = m.ready[:0]
	// Tables go last, so that a stream's record is never seen without an earlier change to a table.
	for _, tables := range []bool{false, true} {
		for _, s := range m.sources {
			if s.Table != tables {
				continue
			}
			if err := m.poll(ctx, s); err != nil {
				return m.stall(ctx, err)
			}
		}
	}
	heap.Init(&m.ready)
	return nil
}

func (m *Merger) poll(ctx context.Context, s *source) error {
	if err := s.widen(ctx); err != nil {
		return err
	}
	for _, f := range s.feeds {
		ok, err := f.load(ctx)
		if err != nil {
			return err
		}
		if ok {
			m.ready = append(m.ready, f)
		}
	}
	return nil
}

// stall lets no feed get ahead of one that has failed.
func (m *Merger) stall(ctx context.Context, err error) error {
	if m.ready = m.ready[:0]; errors.Is(err, topic.ErrGrown) {
		return m.Poll(ctx)
	}
	return err
}

// Peek returns the next record, its row if that has been decoded, and the index of its input.
// They are valid until Pop. The record is nil once all that Poll saw has been read.
func (m *Merger) Peek() (input int, r *topic.Record, row *operator.Row) {
	if len(m.ready) == 0 {
		return 0, nil, nil
	}
	f := m.ready[0]
	r, row = f.page.at(f.head)
	return f.index, r, row
}

// Pop moves past the record that Peek returned, also if it then fails to find the next.
func (m *Merger) Pop(ctx context.Context) error {
	f := m.ready[0]
	f.pop()
	switch more, err := f.load(ctx); {
	case err != nil:
		return m.stall(ctx, err)
	case !more:
		heap.Pop(&m.ready)
	case m.ready.overtaken():
		heap.Fix(&m.ready, 0)
	}
	return nil
}

// Positions returns where a new merger would carry on.
func (m *Merger) Positions() []Position {
	positions := make([]Position, len(m.sources))
	for i, s := range m.sources {
		positions[i].TopicID = s.Topic.ID()
		for _, f := range s.feeds {
			positions[i].Offsets = append(positions[i].Offsets, f.offset)
		}
	}
	return positions
}

type feedHeap []*feed

func (h feedHeap) Len() int      { return len(h) }
func (h feedHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *feedHeap) Push(f any)   { *h = append(*h, f.(*feed)) }

func (h feedHeap) Less(i, j int) bool {
	a, b := h[i], h[j]
	switch {
	case a.time != b.time:
		return a.time < b.time
	case a.Table != b.Table:
		return a.Table
	default:
		return cmp.Or(a.index-b.index, a.partition-b.partition) < 0
	}
}

// overtaken reports whether the first feed should no longer be.
func (h feedHeap) overtaken() bool { return len(h) > 1 && h.Less(1, 0) || len(h) > 2 && h.Less(2, 0) }

func (h *feedHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = slices.Delete(*h, len(*h)-1, len(*h))
	return last
}
