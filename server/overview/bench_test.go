package overview

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"ksqlworkbench/ksql/topic"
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
