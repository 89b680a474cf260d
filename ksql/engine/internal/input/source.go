package input

import (
	"context"
	"errors"
	"fmt"

	"ksqlworkbench/ksql/topic"
)

// source reads one input, with a feed for each partition.
type source struct {
	Input
	index     int
	ordered   bool // there are feeds to merge
	described bool
	feeds     []*feed
	wake      chan<- struct{}
	stop      func()
	crew      *crew
	crowd     *Crowd
}

// share returns what part of the memory for one input is a feed's.
func (s *source) share() int { return len(s.feeds) * s.crowd.parts() }

// listen gives a feed to each partition that has none, and asks to hear of new records.
func (s *source) listen() {
	s.stop = s.Topic.Notify(s.wake)
	for partition := len(s.feeds); partition < s.Topic.Partitions(); partition++ {
		s.feeds = append(s.feeds, &feed{source: s, partition: partition, page: new(page), spare: new(page)})
	}
	s.ordered = s.ordered || len(s.feeds) > 1
}

// widen moves the feeds' ends to those of their partitions.
func (s *source) widen(ctx context.Context) error {
	description, err := s.Topic.Describe(ctx)
	for errors.Is(err, topic.ErrGrown) {
		if err = s.grow(ctx); err == nil {
			description, err = s.Topic.Describe(ctx)
		}
	}
	if err != nil || s.Bounded && s.described {
		return err
	}
	for partition, f := range s.feeds {
		span := description.Offsets[partition]
		if span.End < f.offset && !f.shrunk {
			s.Shrunk(partition, span.End, f.offset)
		}
		f.shrunk = span.End < f.offset
		if f.end = span.End; f.empty() && f.ahead == nil {
			f.expire(span.Start)
		}
	}
	s.described = true
	return nil
}

func (s *source) grow(ctx context.Context) error {
	grown, err := s.Reopen(ctx)
	if err != nil {
		return err
	}
	if grown.ID() != s.Topic.ID() {
		return fmt.Errorf("topic %q %w", grown.Name(), topic.ErrDeleted)
	}
	s.stop()
	s.Topic = grown
	s.listen()
	return nil
}
