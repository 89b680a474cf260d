package engine_test

import (
	"fmt"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
)

// BenchmarkPersistentQuery runs one query over a backlog of JSON records, on disk and synced.
func BenchmarkPersistentQuery(b *testing.B) {
	for _, query := range []struct{ name, sql string }{
		{"filter", "STREAM out AS SELECT k, v * 2 FROM a WHERE v % 2 = 0"},
		{"filter none", "STREAM out AS SELECT k, v FROM a WHERE v < 0"},
		{"window", "TABLE out AS SELECT k, SUM(v) FROM a WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY k"},
		{"emit final", "TABLE out AS SELECT k, SUM(v) FROM a WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY k EMIT FINAL"},
		{"session", "TABLE out AS SELECT k, SUM(v) FROM a WINDOW SESSION (1 MINUTE) GROUP BY k"},
		{"list", "TABLE out AS SELECT v % 10, ARRAY_LENGTH(COLLECT_LIST(k)) FROM a GROUP BY v % 10"},
		{"table join", "STREAM out AS SELECT * FROM a JOIN t ON a.k = t.k"},
		{"stream join", "STREAM out AS SELECT * FROM a JOIN b WITHIN 1 SECOND GRACE PERIOD 1 SECOND ON a.k = b.k"},
	} {
		b.Run(query.name, func(b *testing.B) {
			const keys = 1000
			r := newRigOn(b, vfs.Default, engine.Config{Dir: b.TempDir(), Stepped: true})
			r.exec(mixedSources + "CREATE " + query.sql + ";")
			records := make([]topic.Record, max(b.N, keys))
			for i := range records {
				records[i] = topic.Record{Time: int64(i), Key: fmt.Append(nil, i%keys), Value: fmt.Appendf(nil, `{"v":%d,"page":"Page_%d"}`, i, i%90)}
			}
			r.produce("t", records[:keys]...)
			r.produce("b", records[:keys]...)
			r.produce("a", records[:b.N]...)
			b.ResetTimer()
			r.check(r.Drain(b.Context()))
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "records/s")
		})
	}
}

// BenchmarkQueryOverKafka runs the filter over a backlog in a broker that shares the process.
func BenchmarkQueryOverKafka(b *testing.B) {
	const partitions = 4
	cluster := kafkatest.Start(b, kfake.SeedTopics(partitions, "a"))
	r := newRigOn(b, vfs.Default, engine.Config{Dir: b.TempDir(), Cluster: cluster.Log()})
	records := make([]*kgo.Record, b.N)
	for i := range records {
		records[i] = &kgo.Record{Topic: "a", Partition: int32(i % partitions), Key: fmt.Append(nil, i%1000), Value: fmt.Appendf(nil, `{"v":%d,"page":"Page_%d"}`, i, i%90)}
	}
	r.check(cluster.Client().ProduceSync(b.Context(), records...).FirstErr())
	b.ResetTimer()
	r.exec(`CREATE STREAM a (k STRING KEY, v INT) WITH (KAFKA_TOPIC='a', VALUE_FORMAT='JSON'); CREATE STREAM out AS SELECT k, v * 2 FROM a WHERE v % 2 = 0;`)
	r.check(r.Drain(b.Context()))
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "records/s")
}
