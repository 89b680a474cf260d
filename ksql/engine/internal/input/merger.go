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
	"slices"

	"ksqlworkbench/ksql/topic"
)

// Input is one topic to read.
type Input struct {
	Topic topic.Topic
	Table bool
	// Time returns the time by which a record is merged.
	Time func(*topic.Record) int64
}

// Position says how far an input has been read.
type Position struct {
	TopicID string
	Offsets []int64 // the next to read, by partition
}

// Merger reads inputs in the order of time. It belongs to one goroutine.
type Merger struct {
	inputs  []Input
	feeds   [][]*feed // by input and partition
	ready   feedHeap  // those that have a record
	current topic.Record
	wake    chan struct{}
	stops   []func()
}

// New starts to read each input from a position. An input starts at its
// beginning if its position is that of another topic. Close the merger.
func New(inputs []Input, from []Position) *Merger {
	m := &Merger{inputs: inputs, feeds: make([][]*feed, len(inputs)), wake: make(chan struct{}, 1)}
	for i, in := range inputs {
		m.stops = append(m.stops, in.Topic.Notify(m.wake))
		for partition := range in.Topic.Partitions() {
			f := &feed{Input: in, index: i, partition: partition, ordered: len(inputs) > 1 || in.Topic.Partitions() > 1}
			if from[i].TopicID == in.Topic.ID() {
				f.offset = from[i].Offsets[partition]
			}
			m.feeds[i] = append(m.feeds[i], f)
		}
	}
	return m
}

// Close stops listening for new records.
func (m *Merger) Close() {
	for _, stop := range m.stops {
		stop()
	}
}

// Wake receives when there may be something new to Poll for.
func (m *Merger) Wake() <-chan struct{} { return m.wake }

// Poll lets Next see the records that are there now. It returns how many
// offsets were lost to retention before they could be read.
func (m *Merger) Poll(ctx context.Context) (expired int64, err error) {
	m.ready = m.ready[:0]
	// Tables go last, so that a stream's record is never seen without an earlier change to a table.
	for _, tables := range []bool{false, true} {
		for i, in := range m.inputs {
			if in.Table != tables {
				continue
			}
			lost, err := m.poll(ctx, i)
			if expired += lost; err != nil {
				return expired, err
			}
		}
	}
	heap.Init(&m.ready)
	return expired, nil
}

func (m *Merger) poll(ctx context.Context, input int) (expired int64, err error) {
	description, err := m.inputs[input].Topic.Describe(ctx)
	if err != nil {
		return 0, err
	}
	for partition, f := range m.feeds[input] {
		expired += f.widen(description.Offsets[partition])
		ok, err := f.load(ctx)
		if err != nil {
			return 0, err
		}
		if ok {
			m.ready = append(m.ready, f)
		}
	}
	return expired, nil
}

// Next returns a record and the index of its input. The record is valid until
// the next call, and nil once all that Poll saw has been read.
func (m *Merger) Next(ctx context.Context) (input int, r *topic.Record, err error) {
	if len(m.ready) == 0 {
		return 0, nil, nil
	}
	f := m.ready[0]
	m.current = f.pop()
	more, err := f.load(ctx)
	if more {
		heap.Fix(&m.ready, 0)
	} else {
		heap.Pop(&m.ready)
	}
	return f.index, &m.current, err
}

// Positions returns where a new merger would carry on.
func (m *Merger) Positions() []Position {
	positions := make([]Position, len(m.inputs))
	for i, in := range m.inputs {
		positions[i].TopicID = in.Topic.ID()
		for _, f := range m.feeds[i] {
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
	if a.time == b.time && a.Table != b.Table {
		return a.Table
	}
	return cmp.Or(cmp.Compare(a.time, b.time), a.index-b.index, a.partition-b.partition) < 0
}

func (h *feedHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = slices.Delete(*h, len(*h)-1, len(*h))
	return last
}
