package browse

import (
	"cmp"
	"context"

	"ksqlworkbench/ksql/topic"
)

// maxPartitions is the most that a topic is created with.
const maxPartitions = 1000

// Cleanup is the part of a [topic.Config] that can change.
type Cleanup struct {
	Compacted       bool  `json:"compacted"`
	RetentionMillis int64 `json:"retentionMs"`
}

// Apply gives a topic this cleanup.
func (c Cleanup) Apply(ctx context.Context, t topic.Topic) error {
	if c.RetentionMillis < 0 {
		return mistake("A retention cannot be negative.")
	}
	return t.SetCleanup(ctx, c.Compacted, c.RetentionMillis)
}

// A NewTopic is one that a user asks for.
type NewTopic struct {
	Name       string `json:"name"`
	Partitions int    `json:"partitions"`
	Replicas   int    `json:"replicas"`
	Cleanup
}

// Create makes the topic.
func (n NewTopic) Create(ctx context.Context, log topic.Log) error {
	config := topic.Config{Partitions: n.Partitions, Replicas: n.Replicas, Compacted: n.Compacted, RetentionMillis: n.RetentionMillis}
	if err := cmp.Or(topic.ValidateName(n.Name), config.Validate()); err != nil {
		return Mistake(err.Error())
	}
	if n.Partitions > maxPartitions {
		return mistake("A new topic can have at most %d partitions.", maxPartitions)
	}
	_, err := log.Create(ctx, n.Name, config)
	return err
}
