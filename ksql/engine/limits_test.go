package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/topic"
)

// withLongText has a stream whose one row has a megabyte, which the rows that are made of it share.
func withLongText(t *testing.T) *rig {
	r := newRig(t, engine.Config{})
	r.exec(`CREATE STREAM s (k STRING KEY, t STRING) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='DELIMITED', PARTITIONS=1);
		INSERT INTO s (ROWTIME, k, t) VALUES (1000000000, 'a', RPAD('', 1000000, 'x'));`)
	return r
}

func (r *rig) countRows(sql string) (rows, largestBatch int, err error) {
	for cursor := r.start(sql); ; {
		batch, err := cursor.Next(r.t.Context())
		if rows, largestBatch = rows+len(batch.Rows), max(largestBatch, len(batch.Rows)); err != nil || batch.End != engine.NotEnded {
			return rows, largestBatch, err
		}
	}
}

func TestWhatOneRecordBecomesIsLimited(t *testing.T) {
	r := withLongText(t)
	const hopping = " FROM s WINDOW HOPPING (SIZE 1000 SECONDS, ADVANCE BY 1 SECOND) GROUP BY k EMIT FINAL;"
	for sql, want := range map[string]string{
		"SELECT t, EXPLODE(GENERATE_SERIES(1, 1000)) FROM s;":              "one record gives more rows than the limit",
		"SELECT ARRAY[t]" + strings.Repeat(", ARRAY[t]", 200) + " FROM s;": "a row is larger than the limit",
		"SELECT k, MAX(t)" + hopping:                                       "one record changes more of the query's state than the limit",
	} {
		_, _, err := r.countRows(sql)
		wantError(t, err, want)
	}
	if rows, _, err := r.countRows("SELECT t, EXPLODE(GENERATE_SERIES(1, 200)) FROM s;"); rows != 200 || err != nil {
		t.Errorf("below the limit: got %d rows, %v", rows, err)
	}
}

func TestAPersistentQueryWritesNothingOfARecordThatGivesTooMuch(t *testing.T) {
	r := withLongText(t)
	r.exec("CREATE STREAM many AS SELECT k, CAST(EXPLODE(GENERATE_SERIES(1, 1000)) AS STRING) + t AS t FROM s;")
	if fault := r.awaitFailure(0); !strings.Contains(fault.Message, "one record gives more rows than the limit") || len(r.records("MANY")) > 0 {
		t.Errorf("the fault is %q, and %d records were written", fault.Message, len(r.records("MANY")))
	}
}

func TestABatchOfLargeRowsHasFew(t *testing.T) {
	r := withLongText(t)
	for key := range 9 {
		r.produce("s", topic.Record{Key: fmt.Append(nil, key), Value: []byte(strings.Repeat("x", 1e6))})
	}
	r.exec("CREATE SOURCE TABLE latest (k STRING PRIMARY KEY, t STRING) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='DELIMITED');")
	for _, from := range []string{"s", "latest", "latest WHERE k IN ('a', '0', '1', '2', '3', '4', '5', '6', '7', '8')"} {
		if rows, largest, err := r.countRows("SELECT t FROM " + from + ";"); rows != 10 || largest > 2 || err != nil {
			t.Errorf("from %s: got %d rows, %d in one batch, and %v", from, rows, largest, err)
		}
	}
}

func TestWhatAScriptBecomesIsLimited(t *testing.T) {
	_, err := engine.Parse(strings.Repeat("DEFINE a = '1';", 1001), engine.Session{})
	wantError(t, err, "more DEFINEs and UNDEFINEs than the limit")

	r := withLongText(t)
	r.exec("CREATE TYPE t0 AS INT;")
	for i := range 13 {
		r.exec(fmt.Sprintf("CREATE TYPE t%d AS STRUCT<a t%[2]d, b t%[2]d>;", i+1, i))
	}
	_, err = r.Execute(t.Context(), r.parse("CREATE TYPE more AS ARRAY<t13>;")[0])
	wantError(t, err, "more parts than the limit")
	_, err = r.Query(t.Context(), r.parse("SELECT *" + strings.Repeat(", *", 5000) + " FROM s;")[0])
	wantError(t, err, "more columns than the limit")
}

func TestPrintsAreLimited(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(clicks)
	statement := r.parse("PRINT clicks;")[0]
	open := func() *engine.Printer {
		printer, err := r.Print(t.Context(), statement)
		r.check(err)
		return printer
	}
	for range 99 {
		defer open().Close()
	}
	last := open()
	if _, err := r.Print(t.Context(), statement); err == nil || !strings.Contains(err.Error(), "limit of 100 PRINTs") {
		t.Errorf("one more gave %v", err)
	}
	last.Close()
	open().Close()
}
