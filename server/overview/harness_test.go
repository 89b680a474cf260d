package overview

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/restapi"
)

const clicks = "CREATE STREAM clicks (k STRING KEY, n INT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', PARTITIONS=2);"

// bench is a Reader with a clock of its own, on an engine whose answers can be replaced.
type bench struct {
	testing.TB
	*Reader
	engine *engine.Engine

	mu      sync.Mutex
	clock   time.Time
	asked   []string
	answers map[string]http.Handler // by statement
}

func newBench(tb testing.TB, setup string) *bench {
	e, err := engine.Open(engine.Config{})
	must(tb, err)
	b := &bench{TB: tb, engine: e, clock: time.UnixMilli(1_800_000_000_000), answers: map[string]http.Handler{}}
	api := restapi.New(e)
	client := ksql.NewInProcess(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { b.handlerFor(r, api).ServeHTTP(w, r) }))
	tb.Cleanup(func() { client.Close(); must(tb, e.Close()) })
	b.Reader = NewReader(client, e.Log(), time.Second)
	b.now = func() time.Time { return b.pass(0) }
	b.execute(setup)
	return b
}

func (b *bench) handlerFor(r *http.Request, api http.Handler) http.Handler {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	sql := recording.Request{Body: string(body)}.SQL()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.asked = append(b.asked, sql)
	if answer := b.answers[sql]; answer != nil {
		return answer
	}
	return api
}

func (b *bench) answer(sql string, with http.Handler) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.answers[sql] = with
}

func entity(e ksql.Entity) http.HandlerFunc {
	body, _ := json.Marshal(ksql.Entities{e})
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }
}

func (b *bench) times(sql string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(b.asked), func(asked string) bool { return asked != sql }))
}

func (b *bench) pass(d time.Duration) time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.clock = b.clock.Add(d)
	return b.clock
}

func (b *bench) execute(sql string) {
	b.Helper()
	_, err := b.client.Execute(b.Context(), sql)
	must(b, err)
}

// drain returns once the queries that fill a stream have caught up, since a pull query waits for them.
func (b *bench) drain(stream string) {
	b.Helper()
	rows, err := b.client.Query(b.Context(), "SELECT * FROM "+stream+";")
	must(b, err)
	defer rows.Close()
	for rows.Next() {
	}
	must(b, rows.Err())
}

func (b *bench) after(d time.Duration) *Overview {
	b.Helper()
	b.pass(d)
	o, err := b.Fresh(b.Context())
	must(b, err)
	return o
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantJSON(tb testing.TB, got any, want string) {
	tb.Helper()
	text, err := json.Marshal(got)
	must(tb, err)
	var compact bytes.Buffer
	must(tb, json.Compact(&compact, []byte(want)))
	if string(text) != compact.String() {
		tb.Errorf("got\n\t%s\nwant\n\t%s", text, &compact)
	}
}
