package live

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/syntax"
)

const createS = "CREATE STREAM s (k STRING KEY, n INT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);"

// only keeps the messages of some types.
func (messages transcript) only(types ...MessageType) transcript {
	return slices.DeleteFunc(messages, func(m Message) bool { return !slices.Contains(types, m.Type) })
}

// answering runs a cell to its end, and gives each question the same answer.
func (b *tab) answering(answer Answer, sql string) (messages transcript) {
	b.t.Helper()
	for b.start(Request{SQL: sql}); ; {
		messages = append(messages, b.until(TypeAsk)...)
		last := messages[len(messages)-1]
		if last.Type == TypeDone {
			return messages.only(TypeAsk, TypeResult, TypeRows, TypeError, TypeSkipped, TypeDone)
		}
		b.answer(last, answer)
	}
}

func TestAScriptGivesOneResultEachUpToItsFirstError(t *testing.T) {
	got := newEngineBench(t, "").openTab().answering(AnswerNo,
		"SET 'auto.offset.reset' = 'earliest';"+createS+"INSERT INTO s VALUES ('a', 1); SELECT n FROM s EMIT CHANGES LIMIT 1; SELECT nope FROM s; DROP STREAM s;")
	wantLines(t, got.lines(), "0 result auto.offset.reset set to 'earliest'", "1 result Stream S created", "2 result 1 row inserted into S",
		`3 rows ["1"]`, "4 error stream S has no column NOPE", "5 skipped ddl", "done failed")
}

func TestACreateThatDiffersWaitsForAnAnswer(t *testing.T) {
	tab := newEngineBench(t, createS).openTab()
	wider := strings.Replace(createS, "INT", "BIGINT", 1) + "SET 'auto.offset.reset' = 'latest';"
	const goesOn = "1 result auto.offset.reset set to 'latest'"
	wantLines(t, tab.answering(AnswerNo, createS).lines(), "0 result Stream S is unchanged", "done ok")
	wantLines(t, tab.answering(AnswerNo, wider).lines(), "0 ask", "1 skipped session", "done unconfirmed")
	wantLines(t, tab.answering(AnswerSkip, wider).lines(), "0 ask", "0 result Stream S exists already, and was left as it is", goesOn, "done ok")
	wantLines(t, tab.answering(AnswerYes, wider).lines(), "0 ask", "0 result Stream S dropped and created again", goesOn, "done ok")
	wantLines(t, tab.answering(AnswerNo, "DROP STREAM s;"+createS).lines()[1:], "1 result Stream S created", "done ok")

	tab.start(Request{SQL: wider, Confirmed: true}) // That yes was to other questions.
	question := tab.until(TypeAsk).first(TypeAsk)
	tab.answer(Message{Run: question.Run, Ask: question.Ask + 1}, AnswerYes)
	tab.stop(question.Run)
	wantLines(t, tab.until().only(TypeResult, TypeDone).lines(), "done unconfirmed")
}

func TestRepeatingInsertsAsksOnceForTheCell(t *testing.T) {
	const one, two = "INSERT INTO s VALUES ('a', 1);", "INSERT INTO s VALUES ('b', 2);"
	const inserted, passed = " result 1 row inserted into S", " result Not inserted again into S"
	bench := newEngineBench(t, createS)
	wantLines(t, bench.openTab().answering(AnswerNo, one+one).lines(), "0"+inserted, "1"+inserted, "done ok")

	tab := bench.openTab()
	wantLines(t, tab.answering(AnswerNo, "insert into S values ('a',1)").lines(), "0 ask", "done unconfirmed")
	got := tab.answering(AnswerSkip, one+two+one)
	wantLines(t, got.lines(), "0 ask", "0"+passed, "1"+inserted, "2"+passed, "done ok")
	if repeat := got[0].Repeat; repeat.Repeated != 2 || repeat.New != 1 || !slices.Equal(repeat.Targets, []string{"S"}) {
		t.Errorf("got %+v", repeat)
	}
	wantLines(t, tab.answering(AnswerYes, one+two).lines(), "0 ask", "0"+inserted, "1"+inserted, "done ok")
	if rows := tab.answering(AnswerNo, "SELECT n FROM s;").only(TypeRows).lines(); len(rows) != 5 {
		t.Errorf("the stream holds %q", rows)
	}

	wantLines(t, tab.answering(AnswerNo, "DROP STREAM s;"+createS+one).lines()[2:], "2 ask", "done unconfirmed")
	tab.answering(AnswerNo, "INSERT INTO s VALUES ('c', 'not a number');")
	if got := tab.answering(AnswerNo, "INSERT INTO s VALUES ('c', 'not a number');"); got[0].Type != TypeError {
		t.Errorf("an insert that was refused counts as run: %q", got.lines())
	}
}

// The mock, like ksqlDB, does not tell one topic from the next of that name.
func TestDeletingATopicForgetsItsInserts(t *testing.T) {
	const insert = "INSERT INTO s VALUES (1);"
	tab := newBench(t, newMock(nil)).openTab()
	tab.finish(Request{SQL: insert})
	wantLines(t, tab.answering(AnswerNo, insert).lines(), "0 ask", "done unconfirmed")
	tab.start(Request{SQL: "DROP STREAM s DELETE TOPIC;" + insert, Confirmed: true})
	wantLines(t, tab.until(TypeAsk).only(TypeAsk, TypeDone).lines(), "done ok")
}

func TestAnOversizedStatementIsNotSent(t *testing.T) {
	server := newMock(nil)
	got := newBench(t, server).openTab().finish(Request{SQL: "SELECT '" + strings.Repeat("x", syntax.MaxStatementBytes) + "' FROM s;"})
	wantLines(t, got.only(TypeError).lines(), "0 error the statement is longer than the limit of 1 MiB")
	wantLines(t, server.statements())
}

func TestAnOversizedCellFailsByItself(t *testing.T) {
	tab := newBench(t, newMock(nil)).openTab()
	for sql, want := range map[string]string{
		strings.Repeat("x", maxRequestSize):                     "together larger than the limit of 8 MiB",
		strings.Repeat("DEFINE a = '1';", syntax.MaxSettings+1): "more SETs and DEFINEs than the limit",
	} {
		if got := tab.finish(Request{SQL: sql}).first(TypeError).Error.Message; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	wantLines(t, tab.finish(Request{SQL: "DEFINE a = '1';"}).only(TypeError, TypeDone).lines(), "done ok")
}

func TestAnInsertWhoseAnswerAProxyLostAsksBeforeItIsRepeated(t *testing.T) {
	e, err := engine.Open(engine.Config{})
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	api := restapi.New(e)
	tab := newBench(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte("INSERT")) {
			w.WriteHeader(http.StatusGatewayTimeout)
			return
		}
		api.ServeHTTP(w, r)
	})).openTab()
	const insert = "INSERT INTO s VALUES ('a', 1);"
	tab.answering(AnswerNo, createS+insert)
	wantLines(t, tab.answering(AnswerNo, insert).lines(), "0 ask", "done unconfirmed")
}
