// Package browse shows the records of a topic to a person, and writes the one
// that a person types.
//
// It needs only a [topic.Topic], whose offsets can have gaps and whose times can
// fall. Memory does not grow with how far it reads. A Topic is safe for concurrent use.
package browse

import (
	"context"
	"fmt"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
)

// A Topic is a topic with what is needed to understand its bytes.
type Topic struct {
	topic.Topic
	// Registry is nil if there is none.
	Registry registry.Registry
	// Sources are all of the connection's streams and tables, as DESCRIBE gives them.
	Sources map[string]*plan.Source
}

// A Mistake is an error in what was asked for.
type Mistake string

func (m Mistake) Error() string { return string(m) }

func mistake(format string, args ...any) error { return Mistake(fmt.Sprintf(format, args...)) }

func (t *Topic) place() serde.Place { return serde.Place{Registry: t.Registry, Topic: t.Name()} }

func (t *Topic) checkPartition(partition *int) error {
	if partition != nil && (*partition < 0 || *partition >= t.Partitions()) {
		return mistake("The topic has no partition %d: its last is %d.", *partition, t.Partitions()-1)
	}
	return nil
}

// Record returns the record at an offset, or fails with [topic.ErrNotFound].
func (t *Topic) Record(ctx context.Context, at Place) (*topic.Record, error) {
	if err := t.checkPartition(&at.Partition); err != nil {
		return nil, err
	}
	records, _, err := t.Read(ctx, nil, at.Partition, at.Offset, topic.Limit{})
	if err != nil {
		return nil, err
	}
	if len(records) == 0 || records[0].Offset != at.Offset {
		return nil, fmt.Errorf("the record at offset %d of partition %d %w", at.Offset, at.Partition, topic.ErrNotFound)
	}
	return &records[0], nil
}
