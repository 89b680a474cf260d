package live

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

func TestSpansAndTimes(t *testing.T) {
	now := time.Date(2026, 10, 14, 12, 0, 0, 0, time.UTC)
	for from, want := range map[string]string{
		"15m": "14 11:45:00", "90s": "14 11:58:30", "2h": "14 10:00:00", "7d": "07 12:00:00",
		"2026-10-01T10:30:15.5+05:30": "01 05:00:15", "2026-10-01T10:30Z": "01 10:30:00", "2026-10-01T10:30": "01 10:30:00", "2026-10-01": "01 00:00:00",
		"0m": "", "-5m": "", "15": "", "15M": "", "999999d": "", "2026-02-30": "", "1 OR 1=1": "",
	} {
		if since, ok := parseSince(from, now); ok != (want != "") || ok && since.UTC().Format("02 15:04:05") != want || (CheckFrom(from) == nil) != ok {
			t.Errorf("%s: got %v, %v", from, since, ok)
		}
	}
}

// ages has rows of an hour ago and of a minute ago.
func ages() string {
	old, recent := time.Now().Add(-time.Hour).UnixMilli(), time.Now().Add(-time.Minute).UnixMilli()
	return createS + strings.ReplaceAll(createS, "s", "o") + fmt.Sprintf(`
		CREATE TABLE t (k STRING PRIMARY KEY, name STRING) WITH (KAFKA_TOPIC='t', VALUE_FORMAT='JSON', PARTITIONS=1);
		INSERT INTO t (ROWTIME, k, name) VALUES (1, 'a', 'Ann');
		INSERT INTO s (ROWTIME, k, n) VALUES (%d, 'a', 1); INSERT INTO o (ROWTIME, k, n) VALUES (%[1]d, 'a', 10);
		INSERT INTO s (ROWTIME, k, n) VALUES (%d, 'a', 2);`, old, recent)
}

func TestAQueryStartsFromATime(t *testing.T) {
	bench := newEngineBench(t, ages())
	for sql, want := range map[string]string{
		"SELECT n FROM s -- all\n":                                                `["2"]`,
		"SELECT n FROM s x WHERE(n = 1) OR (n = 2)":                               `["2"]`,
		"SELECT name, n FROM s JOIN t ON (s.k = t.k)":                             `["Ann","2"]`,
		"SELECT s.n, o.n FROM o JOIN s WITHIN 1 DAY ON s.k = o.k":                 `["2","10"]`,
		"SELECT k, SUM(n) FROM s GROUP BY k":                                      `["a","2"]`,
		"SELECT SUM(n) FROM s WINDOW TUMBLING (SIZE 99999 DAYS) GROUP BY k -- \n": `["2","a","0","8639913600000"]`,
	} {
		got := bench.openTab().finish(Request{SQL: sql + " EMIT CHANGES LIMIT 1;", From: "15m"})
		header := got.first(TypeHeader).Header
		since, err := time.Parse(time.RFC3339, header.From)
		if err != nil || time.Since(since) < 15*time.Minute || (header.CountsSince/1000 == since.Unix()) != strings.Contains(sql, "GROUP") {
			t.Errorf("%s: got %+v", sql, header)
		}
		wantLines(t, got.only(TypeRows).lines(), "0 rows "+want)
	}
}

func TestWhatCannotStartFromATimeSaysWhereAndWhy(t *testing.T) {
	tab := newEngineBench(t, ages()).openTab()
	for _, test := range []struct{ sql, at, message string }{
		{"SELECT * FROM t EMIT CHANGES;", "t", "a query on a table cannot start from a time"},
		{"PRINT s;", "s", "PRINT cannot start from a time"},
		{"SELECT n FROM s WHERE n > 1 AND nope EMIT CHANGES;", "nope", "no column NOPE"},
		{"SELECT COUNT(*) FROM s GROUP BY nope EMIT CHANGES;", "nope", "no column NOPE"},
		{"SELECT n FROM s JOIN nope ON s.k = nope.k EMIT CHANGES;", "nope", "no stream or table NOPE"},
		{"SELECT n FROM s WHERE > EMIT CHANGES;", ">", "only a query that the workbench can parse"},
	} {
		cell := "SHOW TYPES;\n" + test.sql
		failure := tab.finish(Request{SQL: cell, From: "15m"}).first(TypeError).Error
		if !strings.Contains(failure.Message, test.message) || failure.Span == nil || cell[failure.Span.From:failure.Span.To] != test.at {
			t.Errorf("%s: got %q at %v", test.sql, failure.Message, failure.Span)
		}
	}
}

func TestATableShowsItsStateAndThenFollows(t *testing.T) {
	bench := newEngineBench(t, `CREATE TABLE t (k STRING PRIMARY KEY, n INT) WITH (KAFKA_TOPIC='t', VALUE_FORMAT='JSON', PARTITIONS=1);
		INSERT INTO t VALUES ('a', 1); INSERT INTO t VALUES ('a', 2);`)
	viewer, writer, shown := bench.openTab(), bench.openTab(), grid{}
	viewer.start(Request{SQL: "SELECT * FROM t EMIT CHANGES;"})
	writer.finish(Request{SQL: "INSERT INTO t VALUES ('b', 1);"}) // While the query opens.
	shown.await(viewer, `["a","2"]`, `["b","1"]`)
	writer.finish(Request{SQL: "INSERT INTO t VALUES ('a', 3);"})
	shown.await(viewer, `["a","3"]`, `["b","1"]`)
}

func TestPrintKeepsItsFormatsOutOfTheFeed(t *testing.T) {
	got := newEngineBench(t, ages()).openTab().finish(Request{SQL: "PRINT s LIMIT 2;", From: earliest})
	notice := got.first(TypeNotice).Notice
	if rows := got.only(TypeRows).lines(); len(rows) != 2 || notice.Kind != "format" || !strings.HasPrefix(notice.Message, "Key format: ") {
		t.Errorf("got %q and %+v", rows, notice)
	}
}

func TestBacklog(t *testing.T) {
	session := newEngineBench(t, ages()).connection("test").Client.NewSession()
	for _, test := range []struct {
		reads Reads
		want  string
	}{
		{Reads{Sources: []string{"S", "T"}}, "3 true"},
		{Reads{Topic: "s"}, "2 true"},
		{Reads{Sources: []string{"S", "NOPE"}}, "0 false"},
		{Reads{Topic: "nope"}, "0 false"},
	} {
		if got := fmt.Sprint(test.reads.Backlog(t.Context(), session)); got != test.want {
			t.Errorf("%+v: got %s", test.reads, got)
		}
	}
}

func TestBacklogOfKsqlDBIsKnownOnlyFromLag(t *testing.T) {
	replies := map[string]http.Handler{}
	for _, step := range recording.Load(t, filepath.Join(recording.Folder(t), "catalog", "describe-extended.json")).Steps {
		if step.Request != nil {
			name := strings.Trim(strings.Fields(step.Request.SQL())[1], ";")
			replies["DESCRIBE `"+strings.ToUpper(name)+"`"] = step.Reply
		}
	}
	replies["DESCRIBE `WIN` EXTENDED"] = replies["DESCRIBE `AGG`"] // Both read S, and only this was recorded with its lag.
	client := ksql.NewInProcess(newMock(replies))
	defer client.Close()
	for name, want := range map[string]string{"S": "3 true", "T": "0 false"} {
		if got := fmt.Sprint(Reads{Sources: []string{name}}.Backlog(t.Context(), client.NewSession())); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
