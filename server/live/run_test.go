package live

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/notebooks"
)

func command(status, message string) http.Handler {
	return entity(&ksql.Command{ID: "stream/S/create", Status: ksql.CommandStatus{Status: status, Message: message}})
}

func TestStatementsRunInOrderUntilOneFails(t *testing.T) {
	server := newMock(map[string]http.Handler{
		"CREATE": command("SUCCESS", "Stream created"),
		"SELECT": reply(header("`T` STRING"), row(`"x;'y"`), limitReached),
		"BAD":    refusal("no such thing"),
	})
	got := newBench(t, server).openTab().finish(Request{SQL: `
		SET 'a' = 'b'; -- don't; stop
		CREATE STREAM fresh (t STRING) WITH (k = 'v');
		INSERT INTO s VALUES ('x;''y'); /* ; */
		SELECT t FROM s EMIT CHANGES LIMIT 1;
		BAD;
		DROP STREAM s`})
	wantLines(t, got.lines(),
		"0 started session", "0 result a set to 'b'",
		"1 started ddl", "1 result Stream FRESH created", "catalog",
		"2 started insert", "2 result 1 row inserted into S",
		"3 started push", "3 header feed", `3 rows ["x;'y"]`, "3 ended limit",
		"4 started unknown", "catalog", "4 error no such thing",
		"5 skipped ddl", "done failed")
	wantLines(t, server.statements()[3:], "SELECT t FROM s EMIT CHANGES LIMIT 1; map[a:b]", "BAD; map[a:b]")
}

func TestACellOfCommentsDoesNothing(t *testing.T) {
	wantLines(t, newBench(t, newMock(nil)).openTab().finish(Request{SQL: "-- it's; all\n;"}).lines(), "done ok")
}

func TestAnEndlessQueryLetsTheCellGoOn(t *testing.T) {
	tab := newBench(t, newMock(nil)).openTab()
	run := tab.start(Request{SQL: streamPush + "INSERT INTO s VALUES (1);"})
	wantLines(t, tab.until(TypeLive).lines(),
		"0 started push", "0 header feed", "1 started insert", "1 result 1 row inserted into S", "live ok")
	tab.stop(run)
	wantLines(t, tab.until().lines(), "0 ended stopped", "done stopped")
}

func TestSettingsAboveAndParametersApply(t *testing.T) {
	server := newMock(nil)
	newBench(t, server).openTab().finish(Request{
		Above:  []string{"SET 'a' = '1'; SET 'b' = '2'; DROP STREAM s; DEFINE target = 's';", "SELEC broken; UNSET 'a';"},
		Params: []notebooks.Param{{Name: "who", Type: notebooks.Text, Value: "O'Hara ${target}"}},
		SQL:    "INSERT INTO ${target} VALUES (${who}); DEFINE target = 't'; INSERT INTO ${target} VALUES (1);",
	})
	wantLines(t, server.statements(), "INSERT INTO s VALUES ('O''Hara ${target}'); map[b:2]", "INSERT INTO t VALUES (1); map[b:2]")
}

func TestErrorsPointIntoTheCell(t *testing.T) {
	server := newMock(map[string]http.Handler{
		"SELECT":       refusal("Line: 2, Col: 13: no column NOPE"),
		"INSERT":       recording.Reply{Status: 400, Chunks: []string{`{"message":"bad","hint":"try","span":{"start":33,"end":37}}`}},
		"DESCRIBE `T`": table("K", "V"),
		"EXPLAIN":      refusal("Line: 2, Col: 13: from EXPLAIN"),
	})
	tab := newBench(t, server).openTab()
	for _, test := range []struct{ statement, at, message string }{
		{"SELECT\n${p}, '😀', nope FROM s;", "nope", "no column NOPE"},
		{"SELECT\n${p}, '😀', nope FROM t EMIT CHANGES;", "nope", "no column NOPE"},
		{"INSERT INTO s VALUES (${p}, 1, nope);", "nope", "bad"},
		{"SELECT '😀', ${none} FROM s;", "${none}", "the variable none is not defined"},
	} {
		cell := "-- 😀é\nDEFINE a = '😀'; " + test.statement
		got := tab.finish(Request{SQL: cell, Params: []notebooks.Param{{Name: "p", Type: notebooks.Text, Value: "é!!"}}})
		failure, units := got.first(TypeError).Error, utf16.Encode([]rune(cell))
		in := func(span *Span) string { return string(utf16.Decode(units[span.From:span.To])) }
		if in(got[2].Span) != test.statement || in(failure.Span) != test.at || !strings.HasSuffix(failure.Message, test.message) {
			t.Errorf("%s: got %q at %q in %q", test.statement, failure.Message, in(failure.Span), in(got[2].Span))
		}
	}
}

func TestALineInAMessageIsTheCells(t *testing.T) {
	server := newMock(map[string]http.Handler{"SHOW": refusal("line 1:6: Syntax Error")})
	got := newBench(t, server).openTab().finish(Request{SQL: "-- first\n\n  SHOW NOTHING;"})
	wantLines(t, got.lines(), "0 started show", "0 error line 3:8: Syntax Error", "done failed")
}

func TestRefusedRequests(t *testing.T) {
	server := newMock(nil)
	tab := newBench(t, server).openTab()
	for want, request := range map[string]Request{
		`no connection named "gone"`: {Connection: "gone"},
		`cannot start from "soon"`:   {From: "soon"},
		"in a cell above":            {Above: []string{"SET 'a';"}},
		"the limit is 10000":         {SQL: strings.Repeat("A;", maxStatements)},
	} {
		request.SQL += "SHOW TABLES;"
		if got := tab.finish(request).lines(); len(got) != 2 || !strings.Contains(got[0], want) || got[1] != "done failed" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	wantLines(t, server.statements())
}

func TestDeletingAsksBeforeAnythingRuns(t *testing.T) {
	server := newMock(nil)
	tab := newBench(t, server).openTab()
	request := Request{SQL: "INSERT INTO s VALUES (1); DEFINE x = 'orders'; DROP STREAM ${x} DELETE TOPIC;"}
	asked := []string{"2 confirm Run DROP STREAM ORDERS and delete its topic? Every record in the topic will be lost.", "done unconfirmed"}
	wantLines(t, tab.finish(request).lines(), asked...)
	wantLines(t, server.statements())

	tab.finish(Request{SQL: request.SQL, Confirmed: true})
	wantLines(t, tab.finish(request).lines(), asked...)
	wantLines(t, server.statements(), "INSERT INTO s VALUES (1);", "DROP STREAM orders DELETE TOPIC;")
}

func TestEachTabsFirstWriteToAClusterAsks(t *testing.T) {
	bench := newBench(t, newMock(nil), func(c *Connection, _ *timing) { c.AskBeforeWrite = true })
	first, second := bench.openTab(), bench.openTab()
	const writes = "INSERT INTO s VALUES (1); INSERT INTO s VALUES (2);"
	asked := []string{"0 confirm Run INSERT INTO S on test (http://in-process)? This is the first change to that cluster from here.", "done unconfirmed"}

	first.finish(Request{SQL: "SHOW TABLES;", Confirmed: true}) // There was nothing to say yes to.
	wantLines(t, first.finish(Request{SQL: writes}).lines(), asked...)
	for _, confirmed := range []bool{true, false} {
		if got := first.finish(Request{SQL: fmt.Sprintf("INSERT INTO s VALUES (%v);", confirmed), Confirmed: confirmed}); got.first(TypeDone).Status != StatusOK {
			t.Errorf("got %q", got.lines())
		}
	}
	wantLines(t, second.finish(Request{SQL: writes}).lines(), asked...)
}

func TestReadOnlySendsNoWrite(t *testing.T) {
	server := newMock(nil)
	tab := newBench(t, server, func(c *Connection, _ *timing) { c.ReadOnly = true }).openTab()
	for _, request := range []Request{
		{SQL: "SHOW TABLES; DROP STREAM s DELETE TOPIC; SHOW STREAMS;"},
		{SQL: "INSERT INTO s VALUES (1);", Confirmed: true},
		{SQL: "SELECT * FROM s UNION SELECT * FROM s;"},
		{SQL: "SHOW TOPICS;", Above: []string{"SET 'ksql.service.id' = 'x';"}},
	} {
		if got := tab.finish(request).first(TypeError).Error.Message; !strings.Contains(got, "read-only") {
			t.Errorf("%s: got %q", request.SQL, got)
		}
	}
	wantLines(t, server.statements(), "SHOW TABLES;")
}

func TestAQueuedCommandHoldsTheNextAndIsSentOnce(t *testing.T) {
	server := newMock(map[string]http.Handler{
		"CREATE":      command("QUEUED", "Statement written to command topic"),
		"GET /status": reply(`{"status":"SUCCESS","message":"Type registered."}`),
	})
	got := newBench(t, server).openTab().finish(Request{SQL: "CREATE TYPE a AS INT; SHOW TYPES;"})
	wantLines(t, got.lines()[:5], "0 started ddl", "0 waiting", "0 result Type registered", "catalog", "1 started show")
	wantLines(t, server.statements(), "SHOW TYPES;", "CREATE TYPE a AS INT;", "GET /status/stream/S/create", "SHOW TYPES;")
}

func TestASilentServerShowsAsWaitingAndCanBeStopped(t *testing.T) {
	server := newMock(map[string]http.Handler{"INSERT": recording.Reply{End: recording.Cut}})
	tab := newBench(t, server, func(_ *Connection, d *timing) { d.waiting = time.Millisecond }).openTab()
	run := tab.start(Request{SQL: "INSERT INTO s VALUES (1); SHOW TABLES;"})
	wantLines(t, tab.until(TypeWaiting).lines(), "0 started insert", "0 waiting")
	tab.stop(run)
	got := tab.until()
	wantLines(t, got.lines(), "0 ended stopped", "1 skipped show", "done stopped")
	if message := got[0].Ending.Message; !strings.Contains(message, "may still") {
		t.Errorf("got %q, want a warning that the insert may happen", message)
	}
}

func TestConnectorPasswordsReachNoPage(t *testing.T) {
	const secret = "hunter2, or so"
	server := newMock(map[string]http.Handler{
		"CREATE SOURCE": entity(&ksql.CreatedConnector{Info: ksql.ConnectorInfo{Name: "C", Config: map[string]string{"db.password": secret}}}),
		"CREATE SINK":   refusal("Connector config {name=C, db.password=" + secret + "} contains no connector type"),
	})
	got := newBench(t, server).openTab().finish(Request{
		SQL: "CREATE SOURCE CONNECTOR c WITH ('db.password' = '${p}'); CREATE SINK CONNECTOR c WITH ('db.password' = '${p}');", Above: []string{"DEFINE p = '" + secret + "';"},
	})
	wantLines(t, got.lines(), "0 started connector", "0 result Connector C created", "catalog",
		"1 started connector", "catalog", "1 error Connector config {name=C, db.password=[hidden]} contains no connector type", "done failed")
	if tables := got.first(TypeResult).Result.Tables; tables != nil {
		t.Errorf("got the tables %v", tables)
	}
}
