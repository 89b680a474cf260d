package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

func (r *rig) awaitFailure(query int) engine.Fault {
	r.t.Helper()
	eventually(r.t, "the query fails", func() bool { return r.Queries()[query].Status == engine.Failed })
	return r.Queries()[query].Faults[0]
}

func TestFailingRecordStopsItsQueryAfterTheRecordsBeforeIt(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(`CREATE STREAM events (ts BIGINT) WITH (KAFKA_TOPIC='events', VALUE_FORMAT='DELIMITED', PARTITIONS=1, TIMESTAMP='ts');
		INSERT INTO events VALUES (1); INSERT INTO events VALUES (2); INSERT INTO events VALUES (-3); INSERT INTO events VALUES (4);
		CREATE STREAM lenient AS SELECT * FROM events;
		SET 'ksql.timestamp.throw.on.invalid' = 'true';
		CREATE STREAM strict AS SELECT * FROM events;
		UNSET 'ksql.timestamp.throw.on.invalid';`)
	if fault := r.awaitFailure(1); !strings.Contains(fault.Message, "offset 2 of partition 0 of events") {
		t.Errorf("the fault is %q", fault.Message)
	}
	equalLines(t, r.changes("STRICT"), "STRICT @1 TS=1", "STRICT @2 TS=2")
	if strict := r.Queries()[1]; strict.Offsets[0][0] != 2 || len(strict.Activity.Steps) == 0 || strict.Activity.Steps[0].Emitted != 2 {
		t.Errorf("it is said to be at %v, after %+v", strict.Offsets, strict.Activity.Steps)
	}
	equalLines(t, r.query("SELECT * FROM lenient;"), "TS=1", "TS=2", "TS=4")
}

func TestPanicFailsOneQueryAlone(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(clicks + `CREATE STREAM doomed AS SELECT * FROM clicks; CREATE STREAM sound AS SELECT * FROM clicks; PAUSE ALL;`)
	cursor := r.start("SELECT * FROM clicks EMIT CHANGES;")
	for _, query := range []int{0, 2} {
		r.Queries()[query].Plan.Root.Columns[0] = func([]types.Value) types.Value { panic("a bug") }
	}
	r.exec("RESUME ALL;" + click("a", 1))
	_, err := readAll(t.Context(), cursor)
	wantError(t, err, "internal error: a bug")
	if fault := r.awaitFailure(0); fault.Message != "internal error: a bug" {
		t.Errorf("the fault is %q", fault.Message)
	}
	equalLines(t, r.query("SELECT * FROM sound;"), "PAGE=a N=1")
}

func TestPersistentQueryIsPositionedDurably(t *testing.T) {
	r := newRig(t, engine.Config{Stepped: true}) // So that the query cannot commit before the restart.
	r.exec(clicks + click("before", 1) + `UNSET 'auto.offset.reset'; CREATE STREAM copy AS SELECT * FROM clicks;` + click("after", 2))
	r.config.Stepped = false
	r.restart()
	equalLines(t, r.query("SELECT * FROM copy;"), "PAGE=after N=2")
}

func TestNewQueryLetsItsUpstreamDrain(t *testing.T) {
	const keys = 3000
	r := newRig(t, engine.Config{})
	r.batchSize = 50
	r.restart()
	r.exec(clicks + `CREATE STREAM visits (page STRING KEY, n INT) WITH (KAFKA_TOPIC='visits', VALUE_FORMAT='JSON', PARTITIONS=1);`)
	var records []topic.Record
	for i := range keys {
		records = append(records, topic.Record{Key: fmt.Append(nil, i), Value: []byte(`{"n":1}`)})
	}
	r.produce("clicks", records...)
	r.produce("visits", records[keys-1])
	r.exec(`CREATE TABLE pages AS SELECT page, COUNT(*) AS total FROM clicks GROUP BY page;
		CREATE STREAM joined AS SELECT visits.page AS page, total FROM visits JOIN pages ON visits.page = pages.page;`)
	equalLines(t, r.settledRows("SELECT * FROM joined;"), "PAGE=2999 TOTAL=1")
}

func TestKeysArePlacedAsKafkaPlacesThem(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(`CREATE STREAM clicks (page STRING KEY, n INT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', PARTITIONS=5);
		CREATE TABLE windows AS SELECT page, COUNT(*) AS n FROM clicks WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY page;`)
	for page := range strings.FieldsSeq("a b c d e f g") {
		r.exec(click(page, 1))
	}
	r.settledRows("SELECT * FROM windows;")
	records := append(r.records("clicks"), r.records("WINDOWS")...)
	for _, record := range records {
		if want := topic.PartitionOf(record.Key[:1], 5); record.Partition != want {
			t.Errorf("the key %q is in partition %d, want %d", record.Key, record.Partition, want)
		}
	}
	if len(records) != 14 {
		t.Errorf("there are %d records", len(records))
	}
}

func TestStreamTimeIsKeptPerPartition(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(`CREATE STREAM clicks (page STRING KEY, n INT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', PARTITIONS=2);
		CREATE TABLE windows AS SELECT page, COUNT(*) AS n FROM clicks WINDOW TUMBLING (SIZE 1 SECOND, GRACE PERIOD 0 SECONDS) GROUP BY page;`)
	if a, b, d := topic.PartitionOf([]byte("a"), 2), topic.PartitionOf([]byte("b"), 2), topic.PartitionOf([]byte("d"), 2); a != b || a == d {
		t.Fatal("a and b must share a partition, and d have the other")
	}
	for _, values := range []string{"9000, 'a'", "0, 'b'", "0, 'd'"} {
		r.exec("INSERT INTO clicks (ROWTIME, page) VALUES (" + values + ");")
		r.settledRows("SELECT * FROM windows;")
	}
	equalLines(t, r.settledRows("SELECT page FROM windows;"), "PAGE=a", "PAGE=d")
}

func TestProcessingLogIsNotFlooded(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(clicks)
	r.produce("clicks", slices.Repeat([]topic.Record{{Value: []byte("{")}}, 250)...)
	if lines := r.query("SELECT * FROM clicks;"); len(lines) != 1 || !strings.HasPrefix(lines[0], "skipped: ") {
		t.Errorf("got %q", lines)
	}
	entries := r.query("SELECT message->recordProcessingError->errorMessage AS m FROM ksql_processing_log;")
	if len(entries) != 101 || entries[100] != "M=150 more errors in this batch are not listed" {
		t.Errorf("got %d entries, the last being %q", len(entries), entries[len(entries)-1])
	}
}
