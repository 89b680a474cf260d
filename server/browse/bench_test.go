package browse_test

import (
	"fmt"
	"testing"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
	"ksqlworkbench/ksql/topic/topictest"
	"ksqlworkbench/server/browse"
)

func BenchmarkTenMillionRecords(b *testing.B) {
	const records, partitions, batch = 10_000_000, 4, 50_000
	s := newSite(b, "")
	events := topictest.Create(b, s.engine.Log(), "events", partitions)
	for i := 0; i < records; {
		appended := make([]topic.Record, 0, batch)
		for ; len(appended) < batch; i++ {
			appended = append(appended, topic.Record{Partition: i % partitions, Time: int64(i), Value: fmt.Appendf(nil, `{"amount":%d,"status":"paid"}`, i%1000)})
		}
		check(b, events.Append(b.Context(), appended...))
	}
	browsed := s.open("events")
	selection := browse.Selection{Formats: formatsOf(b, browsed)}
	run := func(name string, request browse.Request, found int) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				equal(b, len(scan(b, browsed, request).Records), found)
			}
		})
	}
	run("the newest page", browse.Request{Selection: selection, Limit: 100}, 100)
	run("a seek by time", browse.Request{Selection: selection, Seek: &browse.Seek{Times: []int64{records / 2}, Exact: true}, Limit: 100}, 100)
	selection.Where = "amount < 0"
	run("a filter that matches nothing", browse.Request{Selection: selection, Limit: 100}, 0)
}

func BenchmarkFilterOnKafka(b *testing.B) {
	const partitions, batch, records = 50, 10_000, 500_000
	events := &browse.Topic{Topic: topictest.Create(b, kafkatest.Start(b).Log(), "events", partitions)}
	for first := 0; first < records; first += batch {
		var added []topic.Record
		for n := first; n < first+batch; n++ {
			added = append(added, topic.Record{Partition: n % partitions, Time: int64(n), Value: fmt.Appendf(nil, `{"n":%d,"note":"%060d"}`, n, n)})
		}
		check(b, events.Append(b.Context(), added...))
	}
	request := browse.Request{Selection: browse.Selection{Formats: browse.Formats{Key: browse.String, Value: browse.JSON}, Where: "n < 0"}, Limit: 1}
	for b.Loop() {
		check(b, events.Scan(b.Context(), request, func(browse.Progress) error { return nil }))
	}
	b.ReportMetric(records*float64(b.N)/b.Elapsed().Seconds(), "records/s")
}
