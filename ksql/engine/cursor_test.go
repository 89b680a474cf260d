package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/topic"
)

const clicks = `CREATE STREAM clicks (page STRING KEY, n INT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', PARTITIONS=1);`

func click(page string, n int) string {
	return fmt.Sprintf("INSERT INTO clicks VALUES ('%s', %d);", page, n)
}

func (r *rig) rest(cursor *engine.Cursor) []string {
	r.t.Helper()
	lines, err := readAll(r.t.Context(), cursor)
	r.check(err)
	return lines
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want one with %q", err, text)
	}
}

func TestPushQueryIsPositionedWhenItStarts(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(clicks + `CREATE TABLE pages (page STRING PRIMARY KEY, n INT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON');`)
	r.exec(click("old", 1) + `UNSET 'auto.offset.reset';`)
	stream, table := r.start("SELECT * FROM clicks EMIT CHANGES LIMIT 1;"), r.start("SELECT * FROM pages EMIT CHANGES LIMIT 2;")
	r.exec(click("new", 2))
	equalLines(t, r.rest(stream), "PAGE=new N=2")
	equalLines(t, r.rest(table), "PAGE=old N=1", "PAGE=new N=2")
}

func TestPullQueryOnAStreamEndsWhereTheStreamDid(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(clicks + click("a", 1))
	cursor := r.start("SELECT * FROM clicks;")
	r.exec(click("b", 2))
	equalLines(t, r.rest(cursor), "PAGE=a N=1")
}

func TestPullQuerySeesWhatWasAcknowledged(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(clicks + `CREATE STREAM doubled AS SELECT page, n * 2 AS n FROM clicks;
		CREATE TABLE totals AS SELECT page, SUM(n) AS total FROM doubled GROUP BY page;`)
	for i := 1; i <= 50; i++ {
		r.exec(click("a", 1))
		equalLines(t, r.query("SELECT total FROM totals WHERE page = 'a';"), fmt.Sprint("TOTAL=", 2*i))
	}
}

func TestPullQuerySaysWhenItIsBehind(t *testing.T) {
	r := newRig(t, engine.Config{})
	id := r.exec(clicks + `CREATE TABLE totals AS SELECT page, SUM(n) AS total FROM clicks GROUP BY page;`).QueryID
	r.exec(click("a", 1))
	equalLines(t, r.query("SELECT total FROM totals;"), "TOTAL=1")
	r.exec("PAUSE ALL;" + click("a", 1))
	r.restart()
	equalLines(t, r.query("SELECT total FROM totals;"), "behind: The query "+id+" has not caught up, so the newest changes may be missing.", "TOTAL=1")
	r.exec("RESUME " + id + ";")
	equalLines(t, r.query("SELECT total FROM totals;"), "TOTAL=2")
}

func TestTableScanCrossesPages(t *testing.T) {
	const keys = 2500
	r := newRig(t, engine.Config{})
	r.exec(clicks + `CREATE TABLE totals AS SELECT page, SUM(n) AS total FROM clicks GROUP BY page;`)
	var records []topic.Record
	var want []string
	for i := range keys {
		records = append(records, topic.Record{Key: fmt.Appendf(nil, "%04d", i), Value: []byte(`{"n":1}`)})
		want = append(want, fmt.Sprintf("PAGE=%04d", i))
	}
	r.produce("clicks", records...)
	equalLines(t, r.settledRows("SELECT page FROM totals;"), want...)

	cursor := r.start("SELECT page FROM totals;")
	_, err := cursor.Next(t.Context())
	r.check(err)
	r.exec("DROP TABLE totals;")
	_, err = readAll(t.Context(), cursor)
	wantError(t, err, "ended while it was being read")
}

func TestPushQueryEnds(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*rig, *engine.Cursor)
		want string // an error, or none if it completes
	}{
		"terminate": {end: func(r *rig, c *engine.Cursor) { r.exec("TERMINATE " + c.ID + ";") }},
		"close":     {end: func(r *rig, c *engine.Cursor) { r.CloseQuery(c.ID) }},
		"reset":     {func(r *rig, _ *engine.Cursor) { r.check(r.Reset(t.Context())) }, "was reset"},
		"shut down": {func(r *rig, _ *engine.Cursor) { r.restart() }, "has stopped"},
		"no topic":  {func(r *rig, _ *engine.Cursor) { r.exec("DROP STREAM clicks DELETE TOPIC;") }, "was deleted"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, engine.Config{})
			r.exec(clicks)
			cursor := r.start("SELECT * FROM clicks EMIT CHANGES;")
			ended := make(chan error)
			go func() {
				_, err := readAll(t.Context(), cursor)
				ended <- errors.Join(err, cursor.Close())
			}()
			if queries := r.Queries(); len(queries) != 1 || queries[0].ID != cursor.ID {
				t.Errorf("the running queries are %v", queries)
			}
			c.end(r, cursor)
			if err := <-ended; c.want == "" {
				r.check(err)
			} else {
				wantError(t, err, c.want)
			}
			if queries := r.Queries(); len(queries) != 0 {
				t.Errorf("still running: %v", queries)
			}
		})
	}
}

func TestWaitingForRowsCanBeGivenUpAndResumed(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(clicks)
	cursor := r.start("SELECT * FROM clicks EMIT CHANGES LIMIT 1;")
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := cursor.Next(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	r.exec(click("a", 1))
	equalLines(t, r.rest(cursor), "PAGE=a N=1")
}

func TestPushQueriesAreLimited(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(clicks)
	const sql = "SELECT * FROM clicks EMIT CHANGES;"
	var last *engine.Cursor
	for range 100 {
		last = r.start(sql)
	}
	_, err := r.Query(t.Context(), r.parse(sql)[0])
	wantError(t, err, "limit of 100 push queries")
	r.check(last.Close())
	r.start(sql)
}

func TestPushQueryOutgrowsMemory(t *testing.T) {
	const keys = 400 // With their padding, more than a table's share of memory.
	r := newRig(t, engine.Config{})
	r.exec(`CREATE STREAM wide (id STRING KEY, padding STRING) WITH (KAFKA_TOPIC='wide', VALUE_FORMAT='DELIMITED', PARTITIONS=1);`)
	for _, padding := range []string{strings.Repeat("x", 100_000), "y"} {
		for i := range keys {
			r.produce("wide", topic.Record{Key: fmt.Append(nil, i), Value: []byte(padding)})
		}
	}
	cursor := r.start(fmt.Sprintf("SELECT LEN(MIN(padding)) AS first, COUNT(*) AS n FROM wide GROUP BY id EMIT CHANGES LIMIT %d;", 2*keys))
	equalLines(t, slices.Compact(r.rest(cursor)), "FIRST=100000 N=1", "FIRST=100000 N=2")
	if r.storedState() == 0 {
		t.Fatal("no state went to the store")
	}
	r.check(cursor.Close())
	if left := r.storedState(); left != 0 {
		t.Fatalf("%d entries outlived the query", left)
	}
}

func TestPrint(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(clicks)
	for n := range 5 {
		r.produce("clicks", topic.Record{Time: int64(n), Value: fmt.Appendf(nil, `{"n":%d}`, n)})
	}
	printer, err := r.Print(t.Context(), r.parse("PRINT clicks FROM BEGINNING INTERVAL 2 LIMIT 2;")[0])
	r.check(err)
	defer printer.Close()
	out, err := printer.Next(t.Context())
	r.check(err)
	equalLines(t, out.Records,
		`rowtime: 1970/01/01 00:00:00.000 Z, key: <null>, value: {"n":0}, partition: 0`,
		`rowtime: 1970/01/01 00:00:00.002 Z, key: <null>, value: {"n":2}, partition: 0`)
	if out.End != engine.LimitReached || len(out.Formats) != 2 {
		t.Errorf("got %+v", out)
	}
	_, err = r.Print(t.Context(), r.parse("PRINT CLICKS;")[0])
	if refusal, _ := errors.AsType[*engine.Error](err); refusal == nil || !strings.Contains(refusal.Hint, "did you mean clicks?") {
		t.Errorf("got %#v", err)
	}
}

func TestPushQuerySaysWhenEmitFinalLosesAWindow(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(clicks)
	for _, time := range []int64{0, 2000, 3000} {
		r.produce("clicks", topic.Record{Time: time, Key: []byte("a"), Value: []byte("{}")})
	}
	lines := r.query("SELECT WINDOWSTART, COUNT(*) AS n FROM clicks WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY page EMIT FINAL LIMIT 1;")
	if len(lines) != 2 || !strings.HasPrefix(lines[0], "lost: ") || lines[1] != "WINDOWSTART=2000 N=1" {
		t.Errorf("got %q", lines)
	}
}
