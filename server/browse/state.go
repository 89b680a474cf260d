package browse

import (
	"context"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/topic"
)

// State is a topic's settings and offsets at one moment.
type State struct {
	ID string `json:"id"`
	Cleanup
	// Starts is below each partition's oldest record, and Ends above its newest.
	Starts Cut `json:"starts"`
	Ends   Cut `json:"ends"`

	// AtMost says that some offsets may have no record.
	AtMost bool `json:"atMost,omitempty"`
	// RetentionBytes and CleanupHidden are as in [topic.Description].
	RetentionBytes int64 `json:"retentionBytes,omitempty"`
	CleanupHidden  bool  `json:"cleanupHidden,omitempty"`
	// OnCluster says that other programs share the topic, and so that it can have consumer groups.
	OnCluster bool `json:"onCluster,omitempty"`
	// Place is empty unless the connection has two. It can then neither delete nor configure the cluster's topics.
	Place ksql.TopicPlace `json:"place,omitempty"`
}

// StateOf describes a topic.
func StateOf(ctx context.Context, t topic.Topic) (State, error) {
	d, err := t.Describe(ctx)
	state := State{ID: t.ID(), Cleanup: Cleanup{d.Compacted, d.RetentionMillis}, RetentionBytes: d.RetentionBytes, CleanupHidden: d.CleanupHidden}
	_, state.AtMost = d.Records()
	_, state.OnCluster = t.(topic.Consumed)
	if placed, ok := t.(ksql.Placed); ok {
		state.Place, _ = placed.Place()
	}
	for _, span := range d.Offsets {
		state.Starts, state.Ends = append(state.Starts, span.Start), append(state.Ends, span.End)
	}
	return state, err
}
