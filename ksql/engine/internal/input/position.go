package input

import (
	"context"
	"slices"

	"ksqlworkbench/ksql/topic"
)

// Position says how far an input has been read.
type Position struct {
	TopicID string
	Offsets []int64 // the next to read, by partition
}

// Start returns the position of a topic's oldest records or, with latest, of the next to come.
func Start(ctx context.Context, t topic.Topic, latest bool) (Position, error) {
	description, err := t.Describe(ctx)
	return StartOf(t, description, latest), err
}

// StartOf is Start for a topic that has been described.
func StartOf(t topic.Topic, description topic.Description, latest bool) Position {
	position := Position{TopicID: t.ID()}
	for _, span := range description.Offsets {
		if latest {
			span.Start = span.End
		}
		position.Offsets = append(position.Offsets, span.Start)
	}
	return position
}

// Equal reports whether two positions are the same.
func (p Position) Equal(other Position) bool {
	return p.TopicID == other.TopicID && slices.Equal(p.Offsets, other.Offsets)
}

// Reached reports whether a position is at or past another, in every partition.
func (p Position) Reached(goal Position) bool {
	if p.TopicID != goal.TopicID || len(p.Offsets) < len(goal.Offsets) {
		return false
	}
	for partition, offset := range goal.Offsets {
		if p.Offsets[partition] < offset {
			return false
		}
	}
	return true
}
