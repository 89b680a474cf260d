package importer_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"ksqlworkbench/ksql/importer"
)

const createEvents = "CREATE STREAM events (k STRING KEY, n INT) WITH (KAFKA_TOPIC='events', VALUE_FORMAT='JSON', PARTITIONS=1);"

// events has n on line n+2.
func events(rows int) string {
	var file strings.Builder
	file.WriteString("k,n\n")
	for n := range rows {
		fmt.Fprintf(&file, "a,%d\n", n)
	}
	return file.String()
}

// likeKsqlDB ignores the engine's additions, and shows each INSERT statement to answer, which may take it over.
func likeKsqlDB(answer func(w http.ResponseWriter) bool) func(http.Handler) http.Handler {
	return func(api http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("X-Workbench-Records")
			if r.URL.Path == "/ksql" {
				body, _ := io.ReadAll(r.Body)
				if r.Body = io.NopCloser(strings.NewReader(string(body))); strings.Contains(string(body), "INSERT") && answer(w) {
					return
				}
			}
			api.ServeHTTP(w, r)
		})
	}
}

func TestRowTimesAndNullKeys(t *testing.T) {
	var inserts atomic.Int32
	counting := likeKsqlDB(func(http.ResponseWriter) bool { return inserts.Add(1) < 0 })
	for name, wrappers := range map[string][]func(http.Handler) http.Handler{"embedded": nil, "ksqlDB": {counting}} {
		t.Run(name, func(t *testing.T) {
			client := connect(t, createEvents, wrappers...)
			run(t, job(t, client, "events", "a.csv", "k,n,at\n${x}',1,1970-01-01 00:00:01\n,2,1970-01-01 00:00:02\n", "timestamp=at"))
			wantRows(t, client, "SELECT ROWTIME, * FROM events;", "1000|${x}'|1", "2000|NULL|2")
			run(t, job(t, client, "events", "a.csv", "n\n3\n"))
			run(t, job(t, client, "events", "a.csv", "k,n\nb,4\n"))
			wantRows(t, client, "SELECT * FROM events WHERE ROWTIME > 2000;", "NULL|3", "b|4")
		})
	}
	if got := inserts.Load(); got != 3 {
		t.Errorf("ksqlDB got %d INSERT statements, want one for each of the 3 rows that need it", got)
	}
}

func TestAProxyWithoutHTTP2GetsStatements(t *testing.T) {
	client := connect(t, createEvents, func(api http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.ProtoMajor = 1
			api.ServeHTTP(w, r)
		})
	})
	var note string
	im := job(t, client, "events", "a.csv", events(3))
	im.OnProgress = func(progress importer.Progress) { note = progress.Note }
	run(t, im)
	wantRows(t, client, "SELECT * FROM events;", "a|0", "a|1", "a|2")
	wantText(t, note, "only over HTTP/2")
}

func TestStopLeavesAnExactCountToGoOnFrom(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	client := connect(t, createEvents, func(api http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/inserts-stream" {
				r.Body = &tripwire{ReadCloser: r.Body, left: 20_000, trip: stop}
			}
			api.ServeHTTP(w, r)
		})
	})
	file := events(12_000)
	plan, err := job(t, client, "events", "a.csv", file).Check(ctx)
	check(t, err)
	outcome, err := plan.Write(ctx)
	stored := len(query(t, client, "SELECT n FROM events;"))
	if !errors.Is(err, importer.ErrStopped) || stored == 0 || outcome.Written != stored || outcome.Unsure != 0 {
		t.Fatalf("the outcome is %+v (%v), and %d rows are in", outcome, err, stored)
	}
	run(t, job(t, client, "events", "a.csv", file, fmt.Sprint("skip=1-", outcome.NextLine-1)))
	if got := "k,n\n" + strings.ReplaceAll(strings.Join(query(t, client, "SELECT * FROM events;"), "\n"), "|", ",") + "\n"; got != file {
		t.Error("the stream does not have each of the file's rows once")
	}
}

// A tripwire calls trip once so many bytes have been read.
type tripwire struct {
	io.ReadCloser
	left int
	trip func()
}

func (w *tripwire) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	if w.left -= n; w.left < 0 {
		w.trip()
	}
	return n, err
}

func TestABrokenStreamSaysWhatIsIn(t *testing.T) {
	ok := func(seq int) string { return fmt.Sprintf(`{"seq":%d,"status":"ok"}`+"\n", seq) }
	for _, c := range []struct{ acks, cause, want string }{
		{ok(1) + ok(0) + ok(3), "broke off", "Of 5 rows, the stream EVENTS has the first 2 rows. The server has not confirmed 3 rows after that, which it may have too. The rest start on line 4."},
		{ok(0) + `{"seq":3,"status":"error","message":"too large"}`, "the server refused row 4: too large", "has the first 3 rows. The server has not confirmed 1 row after that, which it may have too. The rest start on line 5."},
		{"", "broke off", "None of the 5 rows is known to be in"},
	} {
		var requests atomic.Int32
		client := connect(t, createEvents, func(api http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/inserts-stream" {
					api.ServeHTTP(w, r)
					return
				}
				requests.Add(1)
				w.(http.Flusher).Flush()
				for lines, n := bufio.NewScanner(r.Body), 0; n < 6 && lines.Scan(); {
					n++
				}
				fmt.Fprint(w, c.acks)
			})
		})
		plan, err := job(t, client, "events", "a.csv", events(5)).Check(t.Context())
		check(t, err)
		outcome, err := plan.Write(t.Context())
		wantError(t, err, c.cause)
		if wantText(t, outcome.String(), c.want); requests.Load() != 1 {
			t.Errorf("the rows were sent in %d requests", requests.Load())
		}
	}
}

func TestAFailedStatementIsNotSentAgain(t *testing.T) {
	for status, unsure := range map[int]int{http.StatusForbidden: 0, http.StatusGatewayTimeout: 1} {
		var inserts atomic.Int32
		client := connect(t, createEvents, likeKsqlDB(func(w http.ResponseWriter) bool {
			third := inserts.Add(1) == 3
			if third {
				w.WriteHeader(status)
			}
			return third
		}))
		plan, err := job(t, client, "events", "a.csv", "n\n1\n2\n3\n4\n").Check(t.Context())
		check(t, err)
		outcome, err := plan.Write(t.Context())
		if err == nil || outcome.Written != 2 || outcome.Unsure != unsure || outcome.NextLine != 4 || inserts.Load() != 3 {
			t.Errorf("after status %d the outcome is %+v (%v), with %d INSERT statements", status, outcome, err, inserts.Load())
		}
	}
}
