package engine_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ksqlworkbench/ksql/engine"
)

const (
	slowRows = 200
	slowCall = time.Second
)

// slowLog makes a call of print take time, which in a bubble costs none.
type slowLog struct{}

func (slowLog) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "dawdle") {
		time.Sleep(slowCall)
	}
	return len(line), nil
}

// withSlowFunction gives a test the function SCALE, and a backlog in the stream NUMBERS and the table LATEST.
func withSlowFunction(t *testing.T, test func(*testing.T, *rig)) {
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(slowLog{}, nil)))
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, engine.Config{Functions: newFunctionFile(t, "print('dawdle') or n").dir})
		r.exec(`CREATE STREAM numbers (k INT KEY, n INT) WITH (KAFKA_TOPIC='numbers', VALUE_FORMAT='JSON', PARTITIONS=1);
			CREATE TABLE latest AS SELECT k, LATEST_BY_OFFSET(n) AS n FROM numbers GROUP BY k;`)
		for n := range slowRows {
			r.exec(fmt.Sprintf("INSERT INTO numbers VALUES (%d, %[1]d);", n))
		}
		r.check(r.Drain(t.Context()))
		test(t, r)
	})
}

func wantWithinCalls(t *testing.T, calls int, stop func()) {
	t.Helper()
	start := time.Now()
	stop()
	if waited := time.Since(start); waited == 0 || waited > time.Duration(calls)*slowCall {
		t.Errorf("stopping waited %s, want part of %d calls", waited, calls)
	}
}

func TestASlowFunctionHoldsUpAPersistentQueryForOneCall(t *testing.T) {
	for name, stop := range map[string]func(*rig){
		"pause":    func(r *rig) { r.exec("PAUSE ALL;") },
		"shutdown": func(r *rig) { r.check(r.Close()) },
	} {
		t.Run(name, func(t *testing.T) {
			withSlowFunction(t, func(t *testing.T, r *rig) {
				r.exec("CREATE STREAM scaled AS SELECT k, scale(n) AS n FROM numbers;")
				time.Sleep(slowCall * 5 / 2)
				wantWithinCalls(t, 1, func() { stop(r) })
			})
		})
	}
}

func TestASlowFunctionHoldsUpAReaderForAFewCalls(t *testing.T) {
	for sql, calls := range map[string]int{
		"SELECT scale(n) FROM numbers EMIT CHANGES;": 1,
		"SELECT scale(n) FROM latest;":               16,
	} {
		t.Run(sql, func(t *testing.T) {
			withSlowFunction(t, func(t *testing.T, r *rig) {
				cursor := r.start(sql)
				ctx, cancel := context.WithTimeout(t.Context(), slowCall/2)
				defer cancel()
				wantWithinCalls(t, calls, func() { _, _ = readAll(ctx, cursor) })
			})
		})
	}
}

func TestASlowQueryStopsBetweenTheRowsOfOneRecord(t *testing.T) {
	for name, query := range map[string]string{
		"explode": "SELECT k, scale(EXPLODE(GENERATE_SERIES(1, 100))) AS n FROM numbers",
		"hops":    "SELECT k, scale(MAX(n)) AS n FROM numbers WINDOW HOPPING (SIZE 100 SECONDS, ADVANCE BY 1 SECOND) GROUP BY k",
	} {
		t.Run(name, func(t *testing.T) {
			withSlowFunction(t, func(t *testing.T, r *rig) {
				cursor := r.start(query + " EMIT CHANGES;")
				ctx, cancel := context.WithTimeout(t.Context(), slowCall/2)
				defer cancel()
				wantWithinCalls(t, 1, func() { _, _ = readAll(ctx, cursor) })
				if batch, err := cursor.Next(t.Context()); err == nil {
					t.Errorf("the query went on without the rest of its record: %+v", batch)
				}
			})
		})
	}
}

func TestASlowQueryStopsBetweenTheMatchesOfOneRecord(t *testing.T) {
	withSlowFunction(t, func(t *testing.T, r *rig) {
		r.exec("CREATE STREAM probes (k INT KEY, n INT) WITH (KAFKA_TOPIC='probes', VALUE_FORMAT='JSON', PARTITIONS=1);")
		for range 10 {
			r.exec("INSERT INTO numbers VALUES (-1, 0);")
		}
		time.Sleep(time.Second) // So the probe is read last, and meets all ten.
		r.exec("INSERT INTO probes VALUES (-1, 0);")
		cursor := r.start("SELECT scale(a.n) FROM numbers a JOIN probes b WITHIN 1 MINUTE GRACE PERIOD 1 MINUTE ON a.k = b.k EMIT CHANGES;")
		ctx, cancel := context.WithTimeout(t.Context(), slowCall/2)
		defer cancel()
		wantWithinCalls(t, 1, func() { _, _ = readAll(ctx, cursor) })
	})
}

func TestAPauseInTheMiddleOfARecordLosesNoRow(t *testing.T) {
	withSlowFunction(t, func(t *testing.T, r *rig) {
		r.exec("CREATE STREAM scaled AS SELECT k, scale(EXPLODE(GENERATE_SERIES(1, 4))) AS n FROM numbers WHERE k = 0;")
		time.Sleep(slowCall * 3 / 2)
		wantWithinCalls(t, 1, func() { r.exec("PAUSE ALL;") })
		r.exec("RESUME ALL;")
		r.check(r.Drain(t.Context()))
		rows, err := readAll(t.Context(), r.start("SELECT n FROM scaled;"))
		r.check(err)
		equalLines(t, rows, "N=1", "N=2", "N=3", "N=4")
	})
}
