package kafka

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"ksqlworkbench/ksql/topic"
)

// surveysAtATime is more than one, so that a long list does not hold up the queries.
const surveysAtATime = 2

// Describe implements [topic.Topic]. Its offsets are never older than the call.
// Calls that are made together share their requests, whatever their topics.
func (t *Topic) Describe(ctx context.Context) (d topic.Description, err error) {
	err = t.persist(ctx, func() error {
		d, err = t.log.surveyor.describe(ctx, t)
		return err
	})
	return d, failed("describe", t.name, err)
}

// A surveyor gathers the topics that are asked for while earlier surveys are under way.
type surveyor struct {
	log   *Log
	slots chan struct{}

	mu   sync.Mutex
	next *survey
}

// A survey describes some topics with one request of each kind to each broker.
type survey struct {
	topics map[*Topic]struct{}
	done   chan struct{}

	found        findings
	err          error
	starts, ends offsetsByTopic
	settingsErrs map[*Topic]error
}

func newSurveyor(l *Log) *surveyor {
	return &surveyor{log: l, slots: make(chan struct{}, surveysAtATime)}
}

func (s *surveyor) describe(ctx context.Context, t *Topic) (topic.Description, error) {
	joined := s.join(t)
	select {
	case <-joined.done:
		return joined.describe(t)
	case <-s.log.open.Done():
		return topic.Description{}, errClosed
	case <-ctx.Done():
		return topic.Description{}, ctx.Err()
	}
}

func (s *surveyor) join(t *Topic) *survey {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = &survey{topics: map[*Topic]struct{}{}, done: make(chan struct{})}
		s.log.start(s.runNext)
	}
	s.next.topics[t] = struct{}{}
	return s.next
}

func (s *surveyor) runNext() {
	s.slots <- struct{}{}
	defer func() { <-s.slots }()
	s.mu.Lock()
	next := s.next
	s.next = nil
	s.mu.Unlock()
	next.run(s.log)
}

func (s *survey) run(l *Log) {
	defer close(s.done)
	ctx, topics := context.Background(), slices.Collect(maps.Keys(s.topics))
	names := make([]string, len(topics))
	for i, t := range topics {
		names[i] = t.name
	}
	var requests sync.WaitGroup
	requests.Go(func() { s.found, s.err = l.lookUp(ctx, names) })
	requests.Go(func() { s.starts = l.listOffsets(ctx, topics, earliest, readCommitted) })
	requests.Go(func() { s.ends = l.listOffsets(ctx, topics, latest, readCommitted) })
	requests.Go(func() { s.settingsErrs = l.renewSettings(ctx, topics) })
	requests.Wait()
}

func (s *survey) describe(t *Topic) (topic.Description, error) {
	starts, ends := s.starts[t.name], s.ends[t.name]
	if err := cmp.Or(t.alive(), s.err, s.found[t.name].err, starts.err, ends.err, s.settingsErrs[t]); err != nil {
		return topic.Description{}, err
	}
	offsets := make([]topic.Span, t.partitions)
	for p := range offsets {
		offsets[p] = topic.Span{Start: starts.offsets[p], End: max(starts.offsets[p], ends.offsets[p])}
		t.observe(p, offsets[p].End)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for p, span := range offsets {
		t.states[p].start = span.Start
	}
	d := t.settings.description()
	d.Partitions, d.Replicas, d.Offsets, d.Sparse = t.partitions, t.replicas, offsets, true
	return d, nil
}
