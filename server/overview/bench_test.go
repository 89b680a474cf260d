package overview

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
)

// BenchmarkRead reads 5,000 topics, 1,000 sources and 200 queries from the engine, and encodes them for a page.
func BenchmarkRead(tb *testing.B) {
	var script strings.Builder
	for i := range 800 {
		fmt.Fprintf(&script, "CREATE STREAM s%d (k STRING KEY, n INT, t STRING) WITH (KAFKA_TOPIC='s%[1]d', VALUE_FORMAT='JSON', PARTITIONS=4);", i)
	}
	for i := range 200 {
		fmt.Fprintf(&script, "CREATE TABLE t%d AS SELECT k, COUNT(*) AS n FROM s%[1]d GROUP BY k;", i)
	}
	b := newBench(tb, script.String())
	for i := range 4000 {
		_, err := b.engine.Log().Create(tb.Context(), fmt.Sprint("topic-", i), topic.Config{Partitions: 4, Replicas: 1})
		must(tb, err)
	}
	var text []byte
	for tb.Loop() {
		text, _ = json.Marshal(b.after(time.Second))
	}
	tb.ReportMetric(float64(len(text))/1000, "kB")
}

// BenchmarkClusterTopics lists the 5,000 topics of a cluster on loopback, with their offsets.
func BenchmarkClusterTopics(b *testing.B) {
	names := make([]string, 5000)
	for i := range names {
		names[i] = fmt.Sprint("topic-", i)
	}
	r := overCluster(b, kafkatest.Start(b, kfake.SeedTopics(4, names...)).Log())
	b.Run("overview", func(b *testing.B) {
		for b.Loop() {
			o, err := r.Fresh(b.Context())
			if must(b, err); o.Topics[len(names)].Records == nil {
				b.Fatal("a topic has no count")
			}
		}
	})
	b.Run("SHOW TOPICS", func(b *testing.B) {
		for b.Loop() {
			list, err := ksql.Ask[*ksql.TopicList](b.Context(), r.client.NewSession(), "SHOW TOPICS;")
			if must(b, err); list.Topics[len(names)].Log == nil {
				b.Fatal("a topic has no count")
			}
		}
	})
}
