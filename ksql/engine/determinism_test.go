package engine_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/topic"
)

const mixedSources = `
CREATE STREAM a (k STRING KEY, v INT) WITH (KAFKA_TOPIC='a', VALUE_FORMAT='JSON', PARTITIONS=2);
CREATE STREAM b (k STRING KEY, v INT) WITH (KAFKA_TOPIC='b', VALUE_FORMAT='JSON', PARTITIONS=2);
CREATE TABLE t (k STRING PRIMARY KEY, v INT) WITH (KAFKA_TOPIC='t', VALUE_FORMAT='JSON', PARTITIONS=2);
CREATE TABLE u (k STRING PRIMARY KEY, v INT) WITH (KAFKA_TOPIC='u', VALUE_FORMAT='JSON', PARTITIONS=2);`

// statefulQueries has one of each operator that remembers something.
var statefulQueries = []string{
	"TABLE out AS SELECT v, COLLECT_LIST(k) FROM a GROUP BY v HAVING COUNT(*) % 3 > 0",
	"TABLE out AS SELECT k, SUM(v) FROM a WINDOW HOPPING (SIZE 40 SECONDS, ADVANCE BY 20 SECONDS, GRACE PERIOD 15 SECONDS) GROUP BY k",
	"TABLE out AS SELECT k, SUM(v) FROM a WINDOW TUMBLING (SIZE 30 SECONDS) GROUP BY k EMIT FINAL",
	"TABLE out AS SELECT k, COLLECT_LIST(v) FROM a WINDOW SESSION (20 SECONDS, GRACE PERIOD 30 SECONDS) GROUP BY k",
	"TABLE out AS SELECT k, SUM(v) FROM a WINDOW SESSION (20 SECONDS) GROUP BY k EMIT FINAL",
	"TABLE out AS SELECT v, COUNT(*) FROM t WHERE v > 0 GROUP BY v",
	"STREAM out AS SELECT * FROM a LEFT JOIN t ON a.k = t.k",
	"STREAM out AS SELECT * FROM a FULL JOIN b WITHIN 20 SECONDS GRACE PERIOD 10 SECONDS ON a.v = b.v",
	"STREAM out AS SELECT * FROM a JOIN b WITHIN (10 SECONDS, 30 SECONDS) ON a.k = b.k JOIN t ON a.k = t.k",
	"TABLE out AS SELECT * FROM t FULL JOIN u ON t.k = u.k",
	"TABLE out AS SELECT * FROM t LEFT JOIN u ON CAST(t.v AS STRING) = u.k",
}

// drawRecords makes records whose times mostly rise, with tombstones and bad records among them.
func drawRecords(t *rapid.T, label string) []topic.Record {
	records := make([]topic.Record, rapid.IntRange(5, 25).Draw(t, label))
	for i := range records {
		key := fmt.Append(nil, rapid.IntRange(0, 3).Draw(t, "key"))
		value := rapid.SampledFrom([][]byte{[]byte(`{"v":0}`), []byte(`{"v":1}`), []byte(`{"v":2}`), []byte(`{"v":3}`), []byte(`{`), nil}).Draw(t, "value")
		seconds := 10*int64(i) + 5*rapid.Int64Range(0, 12).Draw(t, "delay")
		records[i] = topic.Record{Partition: topic.PartitionOf(key, 2), Key: key, Value: value, Time: 1000 * seconds}
	}
	return records
}

func TestBatchSizeAndRestartsChangeNoResult(t *testing.T) {
	t.Parallel()
	for _, query := range statefulQueries {
		t.Run(query, func(t *testing.T) {
			outputs := 0
			rapid.Check(t, func(t *rapid.T) {
				whole, pieces := newRig(t, engine.Config{Stepped: true}), newRig(t, engine.Config{Stepped: true})
				whole.exec(mixedSources)
				pieces.exec(mixedSources)
				for _, name := range []string{"a", "b", "t", "u"} {
					records := drawRecords(t, name)
					whole.produce(name, records...)
					pieces.produce(name, records...)
				}
				whole.exec("CREATE " + query + ";")
				for whole.step(engine.DefaultBatchSize) {
				}
				pieces.exec("CREATE " + query + ";")
				for pieces.step(rapid.SliceOfN(rapid.IntRange(1, 6), 1, 4).Draw(t, "batches")...) {
					if rapid.IntRange(0, 4).Draw(t, "restart") == 4 {
						pieces.restart()
					}
				}
				equalLines(t, pieces.changes("OUT"), whole.changes("OUT")...)
				if whole.Catalog().Sources["OUT"].IsTable() {
					equalLines(t, pieces.query("SELECT * FROM out;"), whole.query("SELECT * FROM out;")...)
				}
				outputs += len(whole.changes("OUT"))
			})
			if outputs == 0 {
				t.Error("the query never wrote a row")
			}
		})
	}
}

// step opens the only query from what it has stored, runs batches of some
// sizes, and reports whether the last one found a record.
func (r *rig) step(sizes ...int) bool {
	r.t.Helper()
	processed, err := r.StepOnlyQuery(sizes)
	r.check(err)
	return processed > 0
}
