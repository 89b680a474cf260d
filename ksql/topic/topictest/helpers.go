package topictest

import (
	"testing"

	"ksqlworkbench/ksql/topic"
)

// Create makes a plain topic, or ends the test.
func Create(t testing.TB, log topic.Log, name string, partitions int) topic.Topic {
	t.Helper()
	created, err := log.Create(t.Context(), name, topic.Config{Partitions: partitions, Replicas: 1})
	must(t, err)
	return created
}

// ReadAll returns the records of a partition, or ends the test.
func ReadAll(t testing.TB, from topic.Topic, partition int) []topic.Record {
	t.Helper()
	var all []topic.Record
	for offset := int64(0); ; {
		more, next, err := from.Read(t.Context(), all, partition, offset, topic.Limit{Records: 100, Bytes: 1 << 20})
		must(t, err)
		if len(more) == len(all) {
			return all
		}
		all, offset = more, next
	}
}

// Offsets returns the offset of each record.
func Offsets(records []topic.Record) (offsets []int64) {
	for _, r := range records {
		offsets = append(offsets, r.Offset)
	}
	return offsets
}
