package kafka_test

import (
	"slices"
	"testing"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
	"ksqlworkbench/ksql/topic/topictest"
)

func BenchmarkReadFromTheStart(b *testing.B) {
	const records = 200_000
	cluster := kafkatest.Start(b)
	must(b, topictest.Create(b, cluster.Log(), "events", 1).Append(b.Context(), slices.Repeat([]topic.Record{{Value: make([]byte, 100)}}, records)...))
	var buffer []topic.Record
	for b.Loop() {
		log, err := kafka.Open(kafka.Config{Brokers: cluster.Brokers}) // With nothing cached.
		must(b, err)
		events, err := log.Topic(b.Context(), "events")
		for offset := int64(0); err == nil && offset < records; {
			buffer, offset, err = events.Read(b.Context(), buffer[:0], 0, offset, topic.Limit{Records: 4096, Bytes: 4 << 20})
		}
		must(b, err)
		must(b, log.Close())
	}
	b.ReportMetric(records*float64(b.N)/b.Elapsed().Seconds(), "records/s")
}

func BenchmarkReadAtAWatchedEnd(b *testing.B) {
	cluster := kafkatest.Start(b)
	events := topictest.Create(b, cluster.Log(), "events", 1)
	watch(b, cluster, events)
	for b.Loop() {
		if _, _, err := events.Read(b.Context(), nil, 0, 0, topic.Limit{}); err != nil {
			b.Fatal(err)
		}
	}
}
