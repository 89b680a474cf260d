package overview

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"ksqlworkbench/ksql"
)

// positionsOf joins ksqlDB's two accounts of how far a query has read. That of
// its sink comes from Kafka, and is current even when the query is stuck. That
// of its tasks also covers repartition topics, and queries that have no sink.
func positionsOf(d ksql.QueryDescription, sink *ksql.SourceDescription) []Position {
	positions, uncommitted := map[ksql.TopicPartition]Position{}, map[ksql.TopicPartition]bool{}
	for _, task := range d.Tasks {
		for _, o := range task.Offsets {
			if o.CommittedOffset < 0 {
				uncommitted[o.Partition] = true
			} else if o.EndOffset >= 0 || o.CommittedOffset == 0 {
				positions[o.Partition] = newPosition(o.Partition, o.CommittedOffset, o.EndOffset+1)
			}
		}
	}
	for _, read := range offsetsOf(d, sink) {
		for _, p := range read.Partitions {
			at := ksql.TopicPartition{Topic: read.Topic, Partition: p.Partition}
			// With no commit it reads 0, even if the query began at the end.
			if p.ConsumerOffset > 0 || !uncommitted[at] || p.LogEndOffset == p.LogStartOffset {
				positions[at] = newPosition(at, max(p.ConsumerOffset, p.LogStartOffset), p.LogEndOffset)
			}
		}
	}
	return slices.SortedFunc(maps.Values(positions), func(a, b Position) int {
		return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Partition, b.Partition))
	})
}

func offsetsOf(d ksql.QueryDescription, sink *ksql.SourceDescription) []ksql.TopicOffsets {
	if sink != nil {
		for _, query := range sink.QueryOffsets {
			if query.GroupID == d.ConsumerGroupID {
				return query.Topics
			}
		}
	}
	return nil
}

// newPosition allows for offsets that were not read at the same moment.
func newPosition(at ksql.TopicPartition, next, end int64) Position {
	end = max(end, next)
	return Position{Topic: at.Topic, Partition: at.Partition, Next: next, End: end, Lag: end - next}
}

func (p Position) key(source string) string { return source + "/" + strconv.Itoa(p.Partition) }
