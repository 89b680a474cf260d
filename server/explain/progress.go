package explain

import (
	"strings"

	"ksqlworkbench/ksql"
)

// Progress is how far a query has come. What a server does not report is left out.
type Progress struct {
	// Since is when the counts began, in epoch milliseconds.
	Since int64 `json:"since,omitempty"`
	// Ended is set for a push or pull query whose last counts are still known.
	Ended bool `json:"ended,omitempty"`
	// Steps has the counts by Step.Name. A step that has none passes on what it is given.
	Steps map[string]Counts `json:"steps,omitempty"`
	// Lags has the records still to read by Step.Topic, and by each of Step.InternalTopics.
	Lags map[string]int64 `json:"lags,omitempty"`
}

// Counts says what became of the rows that a step was given.
type Counts struct {
	Taken   int64 `json:"taken"`
	Emitted int64 `json:"emitted"`
	// Held counts the rows that wait for a window to close.
	Held  int64                     `json:"held,omitempty"`
	Drops map[ksql.DropReason]int64 `json:"drops,omitempty"`
}

// ProgressOf reads the description of a query that has been started.
func ProgressOf(query ksql.QueryDescription) Progress {
	p := Progress{Lags: lagsOf(query), Steps: map[string]Counts{}}
	if query.Activity == nil {
		return p
	}
	p.Since, p.Ended = query.Activity.Since, query.Activity.Ended
	for _, step := range query.Activity.Steps {
		counts := Counts{Taken: step.Taken, Emitted: step.Emitted, Held: step.Held, Drops: map[ksql.DropReason]int64{}}
		for _, drop := range step.Drops {
			counts.Drops[drop.Reason] = drop.Count
		}
		p.Steps[step.Step] = counts
	}
	return p
}

// lagsOf leaves out a topic of which any partition's progress is unknown.
func lagsOf(query ksql.QueryDescription) map[string]int64 {
	lags, unknown := map[string]int64{}, map[string]bool{}
	for _, task := range query.Tasks {
		for _, offset := range task.Offsets {
			topic := offset.Partition.Topic
			if query.ConsumerGroupID != query.ID { // Kafka Streams puts its application's id before an internal topic's name.
				topic = strings.TrimPrefix(topic, query.ConsumerGroupID+"-")
			}
			lags[topic] += max(0, offset.EndOffset+1-offset.CommittedOffset)
			unknown[topic] = unknown[topic] || offset.CommittedOffset < 0
		}
	}
	for topic := range lags {
		if unknown[topic] {
			delete(lags, topic)
		}
	}
	return lags
}
