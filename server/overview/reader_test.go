package overview

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"ksqlworkbench/ksql"
)

func refusing(message string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusInternalServerError)
		fmt.Fprintf(w, `{"error_code":50000,"message":%q}`, message)
	}
}

func (b *bench) wantReads(wait time.Duration, want int) {
	b.Helper()
	b.pass(wait)
	var tabs sync.WaitGroup
	for range 8 {
		tabs.Go(func() { _, _ = b.Recent(b.Context()) })
	}
	tabs.Wait()
	if got := b.times("SHOW QUERIES;"); got != want {
		b.Errorf("after a further %s the server was read %d times, want %d", wait, got, want)
	}
}

func TestTabsShareReadsAndASlowServerGetsALongerRest(t *testing.T) {
	b := newBench(t, clicks)
	b.wantReads(0, 1)
	b.wantReads(b.rest/2, 1)
	b.answer("SHOW QUERIES;", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.pass(2 * time.Second)
		refusing("busy")(w, r)
	}))
	b.wantReads(b.rest/2, 2)
	b.wantReads(19*time.Second, 2)
	if _, err := b.Recent(t.Context()); err == nil || !strings.Contains(err.Error(), "busy") {
		t.Errorf("got %v", err)
	}
	b.wantReads(time.Second, 3)
}

func TestATabThatLeavesSpoilsNothingForTheNext(t *testing.T) {
	b := newBench(t, clicks)
	ctx, leave := context.WithCancel(t.Context())
	b.answer("SHOW QUERIES;", http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { leave(); <-r.Context().Done() }))
	if _, err := b.Recent(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	b.answer("SHOW QUERIES;", nil)
	_, err := b.Recent(t.Context())
	must(t, err)
}

func TestSourcesStandInForTopicsThatCannotBeListed(t *testing.T) {
	b := newBench(t, clicks)
	b.log = nil
	b.answer("SHOW TOPICS;", refusing("no broker at kafka://ada:hunter2@kafka"))
	o := b.after(0)
	wantJSON(t, o.Topics[0], `{"name":"clicks","partitions":2,"sources":["CLICKS"]}`)
	wantJSON(t, o.TopicsError, `"no broker at kafka://ada:[hidden]@kafka"`)
}

func (b *bench) report(q ksql.QueryDescription, hosts map[string]int) Query {
	b.answer("SHOW QUERIES;", entity(&ksql.QueryList{Queries: []ksql.RunningQuery{{ID: q.ID, StatusCount: hosts}}}))
	b.answer("SHOW QUERIES EXTENDED;", entity(&ksql.QueryDescriptionList{Queries: []ksql.QueryDescription{q}}))
	return b.after(time.Second).Queries[0]
}

func TestErrorsOutlastARecoveryAndHideSecrets(t *testing.T) {
	b := newBench(t, "")
	d := ksql.QueryDescription{ID: "Q", StatementText: "CREATE STREAM b AS SELECT f('db://ada:hunter2@host') FROM a;", State: "ERROR"}
	d.Errors = []ksql.QueryFault{{Timestamp: 1, Type: "USER", Message: "refused password=hunter2\n\tat Main"}}
	b.report(d, map[string]int{"ERROR": 1, "RUNNING": 2})
	q := b.report(d, map[string]int{"ERROR": 1, "RUNNING": 2})
	wantJSON(t, []any{q.State, q.SQL, q.ErrorCount, q.LastError},
		`["failed","CREATE STREAM b AS SELECT f('db://ada:[hidden]@host') FROM a;",1,"refused password=[hidden]"]`)

	d.State, d.Errors = "RUNNING", nil
	q = b.report(d, map[string]int{"RUNNING": 3})
	wantJSON(t, []any{q.State, q.Detail.Errors}, `["running",[{"at":1,"type":"USER","message":"refused password=[hidden]\n\tat Main"}]]`)

	for at := range int64(2 * keptFaults) {
		d.Errors = append(d.Errors, ksql.QueryFault{Timestamp: at})
	}
	d.Errors[len(d.Errors)-1].Message = strings.Repeat("é", 2*longestFault)
	kept := b.report(d, nil).Detail.Errors
	wantJSON(t, []any{len(kept), kept[0].At, len([]rune(kept[0].Message))}, "[20,39,8001]")
}

func TestWhatIsNoLag(t *testing.T) {
	b := newBench(t, "")
	offsets := func(committed, last int64) ksql.QueryDescription {
		at := ksql.TaskOffset{Partition: ksql.TopicPartition{Topic: "a"}, CommittedOffset: committed, EndOffset: last}
		return ksql.QueryDescription{ID: "Q", Sinks: []string{"B"}, Tasks: []ksql.QueryTask{{Offsets: []ksql.TaskOffset{at}}}}
	}
	for range 2 * behindAfter / time.Second {
		if q := b.report(offsets(8, 8), nil); q.BehindMillis != 0 {
			t.Fatal("the marker that ends a transaction has put the query behind")
		}
	}
	for n := range int64(2 * behindAfter / time.Second) {
		if q := b.report(offsets(1000*n, 1000*n+2500), nil); q.BehindMillis != 0 {
			t.Fatal("a query that keeps up with a busy topic is behind")
		}
	}

	read := ksql.TopicOffsets{Topic: "a", Partitions: []ksql.PartitionOffsets{{LogEndOffset: 500}}}
	sink := ksql.SourceDescription{Name: "B", QueryOffsets: []ksql.QueryOffsets{{Topics: []ksql.TopicOffsets{read}}}}
	b.answer("SHOW STREAMS EXTENDED;", entity(&ksql.SourceDescriptionList{Sources: []ksql.SourceDescription{sink}}))
	if q := b.report(offsets(-1, -1), nil); q.Lag != nil {
		t.Errorf("a partition with no commit has a lag of %d", *q.Lag)
	}
}

func TestConnectorState(t *testing.T) {
	for status, want := range map[string]State{
		"RUNNING (2/2 tasks RUNNING)": Running, "RUNNING (1/2 tasks RUNNING)": Failed, "WARNING (0/1 tasks RUNNING)": Failed,
		"FAILED": Failed, "PAUSED (0/1 tasks RUNNING)": Paused, "UNASSIGNED": Unresponsive,
	} {
		if got := connectorState(status); got != want {
			t.Errorf("%s: got %s, want %s", status, got, want)
		}
	}
}
