package live

import (
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
)

func fields(keys, values string) (all []ksql.Field) {
	for name := range strings.FieldsSeq(keys) {
		all = append(all, ksql.Field{Name: name, Role: "KEY"})
	}
	for name := range strings.FieldsSeq(values) {
		all = append(all, ksql.Field{Name: name})
	}
	return all
}

func table(keys, values string) http.Handler {
	return described(ksql.SourceDescription{Type: "TABLE", Fields: fields(keys, values)})
}

func explained(keys, columns string) http.Handler {
	return entity(&ksql.ExplainedQuery{Query: ksql.QueryDescription{Fields: fields(keys, columns)}})
}

func TestValuesKeepEveryDigit(t *testing.T) {
	server := newMock(map[string]http.Handler{"SELECT": reply(
		header("`K` STRING KEY, `N` BIGINT, `D` DECIMAL(10, 4), `p,q` STRUCT<`A` ARRAY<BIGINT>, `B` STRING>, `B` BOOLEAN"),
		row(`"null",9223372036854775807,14.7600,{"A":[9007199254740993],"B":"\"é"},true`),
		row(`"",null,null,null,false`), completed,
	)})
	got := newBench(t, server).openTab().finish(Request{SQL: "SELECT * FROM t;"})
	wantLines(t, got.lines(), "0 started pull", "0 header list",
		`0 rows ["null","9223372036854775807","14.7600","{\"A\":[9007199254740993],\"B\":\"\\\"é\"}","true"]`,
		`0 rows ["",null,null,null,"false"]`, "0 ended complete", "done ok")
	want := []Column{
		{Name: "K", Type: "STRING", Key: true}, {Name: "N", Type: "BIGINT"}, {Name: "D", Type: "DECIMAL(10, 4)"},
		{Name: "p,q", Type: "STRUCT<`A` ARRAY<BIGINT>, `B` STRING>"}, {Name: "B", Type: "BOOLEAN"},
	}
	if columns := got.first(TypeHeader).Header.Columns; !reflect.DeepEqual(columns, want) {
		t.Errorf("got %+v, want %+v", columns, want)
	}
}

func TestALongResultIsCutAndSaysSo(t *testing.T) {
	for rows, want := range map[int]Reason{maxListRows: ReasonComplete, maxListRows + 1: ReasonCut} {
		server := newMock(map[string]http.Handler{"SELECT": reply(header("`N` INTEGER"), strings.Repeat(row("1"), rows), completed)})
		got := newBench(t, server).openTab().finish(Request{SQL: "SELECT * FROM t;"})
		if shown := len(got.lines()) - 4; shown != maxListRows || got.first(TypeEnded).Ending.Reason != want {
			t.Errorf("of %d rows %d are shown, and it ends with %+v", rows, shown, got.first(TypeEnded).Ending)
		}
	}
}

func TestAListOfLargeRowsIsCut(t *testing.T) {
	large := row(`"` + strings.Repeat("x", maxListBytes/16) + `"`)
	server := newMock(map[string]http.Handler{"SELECT": reply(header("`T` STRING"), strings.Repeat(large, 17), completed)})
	got := newBench(t, server).openTab().finish(Request{SQL: "SELECT * FROM t;"}).first(TypeEnded).Ending
	if got.Reason != ReasonCut || !strings.Contains(got.Message, "first 16 rows") {
		t.Errorf("it ends with %+v", got)
	}
}

func TestRowsBeforeAFailureStand(t *testing.T) {
	for want, end := range map[string]string{
		"query was lost": completed,
		"incomplete":     `{"row":{"colu`,
		"it broke":       `{"errorMessage":{"error_code":50000,"message":"it broke"}}]`,
	} {
		server := newMock(map[string]http.Handler{streamPush: reply(header(streamSchema), row(`"a",1`), end)})
		got := newBench(t, server).openTab().finish(Request{SQL: streamPush})
		if len(got.first(TypeRows).Batch.Rows) != 1 || !strings.Contains(got.first(TypeError).Error.Message, want) || got.first(TypeDone).Status != StatusFailed {
			t.Errorf("got %q, want a row and %q", got.lines(), want)
		}
	}
}

func TestNoticesArriveWithNoRow(t *testing.T) {
	server := newMock(map[string]http.Handler{streamPush: held(header(streamSchema), `{"notice":{"kind":"skipped","message":"bad JSON","count":2}},`+"\n")})
	tab := newBench(t, server).openTab()
	tab.start(Request{SQL: streamPush})
	if got := *tab.until(TypeNotice).first(TypeNotice).Notice; got != (Notice{Kind: "skipped", Message: "bad JSON", Count: 2}) {
		t.Errorf("got %+v", got)
	}
}

func TestPrintIsAFeedOfValidText(t *testing.T) {
	server := newMock(map[string]http.Handler{"PRINT": reply("rowtime: 1, value: \"\xff\n2\", partition: 0\n")})
	got := newBench(t, server).openTab().finish(Request{SQL: "PRINT 't' LIMIT 1; SHOW TOPICS;", From: earliest})
	wantLines(t, got.lines()[:4], "0 started print", "0 header feed", `0 rows [null,null,null,"rowtime: 1, value: \"�\n2\", partition: 0"]`, "0 ended limit")
	wantLines(t, server.statements(), "PRINT 't' FROM BEGINNING  LIMIT 1; map[auto.offset.reset:earliest]", "SHOW TOPICS;")
}

func TestPrintHasAColumnForEachPartOfARecord(t *testing.T) {
	for line, want := range map[string]string{
		`rowtime: 1970/01/01 00:00:01.500 Z, key: a, b, value: {"n":1}, partition: 2`:     `["1500","2","a, b","{\"n\":1}"]`,
		"rowtime: 1970/01/01 02:00:00.000 +02, key: , value: <null>, partition: 0":        `["0","0","",null]`,
		"rowtime: N/A, key: <null>, value: x, value: y, partition: 1\nmore, partition: 3": `[null,"3",null,"x, value: y, partition: 1\nmore"]`,
		"rowtime: noon, key: a, value: b, partition: 0":                                   `[null,null,null,"rowtime: noon, key: a, value: b, partition: 0"]`,
	} {
		wantLines(t, []string{encodeLine(line).Values.String()}, want)
	}
}

func TestADeleteFindsItsRowThoughAnotherValueHasTheKeysName(t *testing.T) {
	server := newMock(map[string]http.Handler{
		"DESCRIBE `T`": table("ID", "V"),
		"EXPLAIN":      explained("ID", "ID"),
		"SELECT v AS id, AS_VALUE(ID) AS KEY_1 FROM": reply(header("`ID` INTEGER, `KEY_1` STRING"),
			row(`1,"j"`), row(`1,"k"`), row(`2,"k"`), tombstone(`"j",null`), limitReached),
	})
	got := newBench(t, server).openTab().finish(Request{SQL: "SELECT v AS id FROM t EMIT CHANGES LIMIT 4;"})
	wantLines(t, grid{}.apply(got...).lines(), `["2","k"]`)
	want := &Header{QueryID: "transient_1", Sources: []string{"T"}, View: ViewKeyed, From: earliest, Columns: []Column{
		{Name: "ID", Type: "INTEGER"}, {Name: "KEY_1", Type: "STRING", Key: true, Hidden: true},
	}}
	if header := got.first(TypeHeader).Header; !reflect.DeepEqual(header, want) {
		t.Errorf("got %+v, want %+v", header, want)
	}
}

func TestWhatCannotBeKeyedShowsChangesAndSaysWhy(t *testing.T) {
	const written, keyed = "SELECT v FROM t", "SELECT v, AS_VALUE"
	for want, replies := range map[string]map[string]http.Handler{
		"DESCRIBE failed: denied": {"DESCRIBE `T`": refusal("denied")},
		"EXPLAIN failed: denied":  {"EXPLAIN": refusal("denied\nStatement: …")},
		"with its keys added: no": {keyed: refusal("no")},
		"not those that EXPLAIN":  {keyed: held(header("`V` INTEGER, `T_ID` STRING"))},
		"gave no description":     {"EXPLAIN": reply("[]")},
	} {
		server := newMock(map[string]http.Handler{
			"DESCRIBE `T`": table("ID", "V"), "EXPLAIN": explained("ID", "V"),
			written: reply(header("`V` INTEGER"), tombstone("null"), limitReached),
		})
		maps.Copy(server.replies, replies)
		got := newBench(t, server).openTab().finish(Request{SQL: written + " EMIT CHANGES LIMIT 1;"})
		header := got.first(TypeHeader).Header
		if header.View != ViewChanges || !strings.Contains(header.WhyNotKeyed, want) || !got.first(TypeRows).Batch.Rows[0].Deleted {
			t.Errorf("got %+v and %q, want %q", header, got.lines(), want)
		}
		eventually(t, "no query is left open", func() bool { return server.open.Load() == 0 })
	}
}

func TestWhereAQueryStarts(t *testing.T) {
	const setEarliest, count = "SET 'ksql.streams.auto.offset.reset' = 'earliest';", "SELECT k, COUNT(*) AS n FROM s GROUP BY k"
	tests := []struct {
		query, above, from string
		want, sent         string
		countsSince        bool
	}{
		{query: "SELECT * FROM s", want: latest},
		{query: "SELECT * FROM t", want: earliest},
		{query: "SELECT * FROM s", above: setEarliest, want: earliest, sent: " map[ksql.streams.auto.offset.reset:earliest]"},
		{query: "SELECT * FROM s", above: setEarliest, from: latest, want: latest, sent: " map[auto.offset.reset:latest]"},
		{query: "SELECT * FROM s JOIN t ON s.k = t.k", above: setEarliest, from: latest, want: latest},
		{query: count, want: latest, countsSince: true},
		{query: count, from: earliest, want: earliest, sent: " map[auto.offset.reset:earliest]"},
	}
	for _, test := range tests {
		server := newMock(map[string]http.Handler{"DESCRIBE `T`": table("K", "N"), "EXPLAIN": explained("K", "K N"), "SELECT": held(header(streamSchema))})
		text, above := test.query+" EMIT CHANGES;", []string{test.above}
		header := newBench(t, server).openTab().run(Request{SQL: text, Above: above, From: test.from}).first(TypeHeader).Header
		sent := server.statements()
		if header.From != test.want || (header.CountsSince > 0) != test.countsSince || sent[len(sent)-1] != text+test.sent {
			t.Errorf("%+v: got %+v after sending %q", test, header, sent)
		}
		preview := NewPreview([]string{"T"})
		preview.Next(test.above)
		if got := preview.Next("SHOW TABLES;" + text)[1].Opening.DefaultFrom; test.from == "" && got != test.want {
			t.Errorf("%+v: the default is said to be %s", test, got)
		}
	}
}

const windowedSchema = "`ID` STRING, `WINDOWSTART` BIGINT, `WINDOWEND` BIGINT, `N` BIGINT"

func windowedTable(window string, push, pull http.Handler) *mock {
	return newMock(map[string]http.Handler{
		"DESCRIBE `W`": described(ksql.SourceDescription{
			Type: "TABLE", WindowType: "TUMBLING", Fields: fields("ID", "N"),
			Statement: fmt.Sprintf("CREATE TABLE W AS SELECT ID, COUNT(*) N FROM S WINDOW %s GROUP BY ID EMIT CHANGES;", window),
		}),
		"EXPLAIN":              explained("ID", "ID WINDOWSTART WINDOWEND N"),
		"SELECT * FROM w EMIT": push,
		"SELECT * FROM w":      pull,
	})
}

func TestAWindowedTablePullsTheWindowsThatItsTopicHasLost(t *testing.T) {
	pushed := make(chan struct{})
	server := windowedTable("SESSION (1 SECOND)",
		held(header(windowedSchema), tombstone(`"gone",0,10,null`), row(`"new",0,10,2`)),
		http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			<-pushed
			reply(header(windowedSchema), row(`"gone",0,10,1`), row(`"new",0,10,1`), row(`"old",0,10,7`), completed).ServeHTTP(w, r)
		}))
	tab, shown := newBench(t, server).openTab(), grid{}
	tab.start(Request{SQL: "SELECT * FROM w EMIT CHANGES;"})
	shown.await(tab, `["new","0","10","2"]`)
	close(pushed)
	shown.await(tab, `["new","0","10","2"]`, `["old","0","10","7"]`)
}

func TestAFailedPullIsReportedAndThePushGoesOn(t *testing.T) {
	server := windowedTable("TUMBLING (SIZE 1 SECOND)", held(header(windowedSchema)), refusal("table scans are off"))
	tab := newBench(t, server).openTab()
	run := tab.start(Request{SQL: "SELECT * FROM w EMIT CHANGES;"})
	if notice := tab.until(TypeNotice).first(TypeNotice).Notice; notice.Kind != "partial" || !strings.Contains(notice.Message, "scans are off") {
		t.Errorf("got %+v", notice)
	}
	tab.stop(run)
	if got := tab.until().first(TypeDone).Status; got != StatusStopped {
		t.Errorf("got %s", got)
	}
}

func TestWindowsAgeOutAsTheTableDropsThem(t *testing.T) {
	const day = 86_400_000
	for window, kept := range map[string]string{
		"TUMBLING (SIZE 1 SECOND)":                      "bc",
		"TUMBLING (SIZE 1 SECOND, RETENTION 1 HOUR)":    "c",
		"TUMBLING (SIZE 1 SECOND, GRACE PERIOD 2 DAYS)": "abc",
	} {
		push := reply(header(windowedSchema), row(`"a",0,1000,1`), row(`"b",1000,2000,1`), row(fmt.Sprintf(`"c",%d,%d,1`, day, day+1000)), limitReached)
		got := newBench(t, windowedTable(window, push, nil)).openTab().finish(Request{SQL: "SELECT * FROM w EMIT CHANGES LIMIT 3;"})
		ids := ""
		for _, line := range (grid{}).apply(got...).lines() {
			ids += line[2:3]
		}
		if ids != kept {
			t.Errorf("%s keeps %s, want %s", window, ids, kept)
		}
	}
}

func TestALongSessionAgesByItsEnd(t *testing.T) {
	push := reply(header(windowedSchema), row(`"a",0,5000,1`), row(`"b",1,2,1`), row(`"c",6000,6000,1`), limitReached)
	server := windowedTable("SESSION (1 SECOND, RETENTION 2 SECONDS)", push, nil)
	got := newBench(t, server).openTab().finish(Request{SQL: "SELECT * FROM w EMIT CHANGES LIMIT 3;"})
	wantLines(t, grid{}.apply(got...).lines(), `["a","0","5000","1"]`, `["c","6000","6000","1"]`)
}
