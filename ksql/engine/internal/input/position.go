package input

import (
	"context"

	"ksqlworkbench/ksql/topic"
)

// Start returns the position of a topic's oldest records or, with latest, of the next to come.
func Start(ctx context.Context, t topic.Topic, latest bool) (Position, error) {
	description, err := t.Describe(ctx)
	position := Position{TopicID: t.ID()}
	for _, span := range description.Offsets {
		if latest {
			span.Start = span.End
		}
		position.Offsets = append(position.Offsets, span.Start)
	}
	return position, err
}

// Reached reports whether a position is at or past another, in every partition.
func (p Position) Reached(goal Position) bool {
	if p.TopicID != goal.TopicID {
		return false
	}
	for partition, offset := range goal.Offsets {
		if p.Offsets[partition] < offset {
			return false
		}
	}
	return true
}
