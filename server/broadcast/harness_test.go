package broadcast

import (
	"context"
	"encoding/json"
	"flag"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/server/live"
	"ksqlworkbench/server/overview"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line is read later, and wins.
	goleak.VerifyTestMain(m)
}

// patience only keeps a failing test from hanging.
const patience = time.Minute

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// A gate stands between the hub and an engine, as a network or a proxy would.
type gate struct {
	engine http.Handler

	mu sync.Mutex
	// intercept, if it is set, may answer in the engine's place.
	intercept  func(http.ResponseWriter, *http.Request) bool
	queries    map[*http.Request]context.CancelFunc
	most, ever int
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	intercept := g.intercept
	g.mu.Unlock()
	if intercept != nil && intercept(w, r) {
		return
	}
	if r.URL.Path == "/query-stream" {
		ctx, cut := context.WithCancel(r.Context())
		r = r.WithContext(ctx)
		g.change(func() { g.queries[r] = cut; g.most, g.ever = max(g.most, len(g.queries)), g.ever+1 })
		defer g.change(func() { cut(); delete(g.queries, r) })
	}
	g.engine.ServeHTTP(w, r)
}

func (g *gate) change(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
}

func (g *gate) answer(intercept func(http.ResponseWriter, *http.Request) bool) {
	g.change(func() { g.intercept = intercept })
}

func (g *gate) cutQueries() {
	g.change(func() {
		for _, cut := range g.queries {
			cut()
		}
	})
}

func (g *gate) goDown() {
	g.answer(func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(http.StatusBadGateway); return true })
	g.cutQueries()
}

// counts are of the queries that are open, were at most at one time, and have ever been.
func (g *gate) counts() (open, most, ever int) {
	g.change(func() { open, most, ever = len(g.queries), g.most, g.ever })
	return open, most, ever
}

type bench struct {
	*Hub
	t      *testing.T
	gate   *gate
	direct *ksql.Client
}

const (
	createClicks = "CREATE STREAM clicks (k STRING KEY, n BIGINT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', PARTITIONS=1);"
	createSums   = "CREATE TABLE sums AS SELECT k, SUM(n) AS total FROM clicks GROUP BY k HAVING SUM(n) > 0;"
	watchClicks  = "SELECT k, n FROM clicks EMIT CHANGES;"
	watchSums    = "SELECT k, total FROM sums EMIT CHANGES;"
)

func newBench(t *testing.T, script string, adjust ...func(*Timing)) *bench {
	e, err := engine.Open(engine.Config{})
	must(t, err)
	api := restapi.New(e)
	b := &bench{t: t, gate: &gate{engine: api, queries: map[*http.Request]context.CancelFunc{}}, direct: ksql.NewInProcess(api)}
	client := ksql.NewInProcess(b.gate)
	const ms = time.Millisecond
	timing := Timing{Tick: 2 * ms, FirstRetry: 4 * ms, LastRetry: 20 * ms, Check: 10 * ms, Patience: patience, Lull: patience}
	for _, change := range adjust {
		change(&timing)
	}
	b.Hub = NewHub(Config{Client: client, Overviews: overview.NewReader(client, nil, 0), Log: slog.New(slog.DiscardHandler), Timing: timing})
	t.Cleanup(func() {
		b.Close()
		client.Close()
		b.direct.Close()
		must(t, e.Close())
	})
	b.execute(script)
	return b
}

func (b *bench) execute(script string) {
	b.t.Helper()
	_, err := b.direct.Execute(b.t.Context(), script)
	must(b.t, err)
}

// query returns a cell's last SELECT.
func (b *bench) query(cell, from string) Query {
	selects := live.NewSelects(b.Client, nil, false).Next(cell, from)
	return Query{Select: selects[len(selects)-1]}
}

func (b *bench) tune(query Query) *viewer {
	receiver, err := b.Tune(query, "wall.md", false)
	must(b.t, err)
	return &viewer{Receiver: receiver, t: b.t}
}

func (b *bench) watch(cell, from string) *viewer { return b.tune(b.query(cell, from)) }

// A viewer folds updates as the page does.
type viewer struct {
	*Receiver
	t interface {
		Helper()
		Fatalf(string, ...any)
	}
	start          Start
	rows           map[int64]Row // by N
	status         Status
	last           Update
	starts, heard  int
	skipped, place int64
}

// step takes one update, and reports whether there was any.
func (v *viewer) step() bool {
	data := v.Next()
	if data == nil {
		return false
	}
	var u Update
	if err := json.Unmarshal(data, &u); err != nil {
		v.t.Fatalf("%s: %v", data, err)
	}
	if u.Status != nil {
		v.status = *u.Status
		return true
	}
	if v.last = u; u.Start != nil {
		v.start, v.rows, v.place, v.starts = *u.Start, map[int64]Row{}, 0, v.starts+1
	}
	for _, row := range u.Rows {
		v.put(row)
	}
	maps.DeleteFunc(v.rows, func(n int64, row Row) bool { return n < u.Oldest || row.Window < u.ExpireBefore })
	v.heard, v.skipped = v.heard+len(u.Rows), v.skipped+u.Skipped
	return true
}

func (v *viewer) put(row Row) {
	if row.N <= v.place {
		v.t.Fatalf("change %d came after %d", row.N, v.place)
	}
	if v.place = row.N; row.Key != "" {
		maps.DeleteFunc(v.rows, func(_ int64, old Row) bool { return old.Key == row.Key })
	}
	if !row.Deleted || row.Key == "" {
		v.rows[row.N] = row
	}
}

func (v *viewer) drain() {
	for v.step() {
		continue
	}
}

// lines has the values that are not hidden, in the order that they last changed.
func (v *viewer) lines() []string {
	lines := []string{}
	for _, n := range slices.Sorted(maps.Keys(v.rows)) {
		var values []string
		_ = json.Unmarshal([]byte(v.rows[n].Values.String()), &values) // NULL is left empty.
		shown := slices.DeleteFunc(slices.Clone(v.start.Header.Columns), func(c live.Column) bool { return c.Hidden })
		lines = append(lines, strings.Join(values[:len(shown)], " "))
	}
	return lines
}

// until stops at the first update after which something holds.
func (v *viewer) until(what string, holds func() bool) {
	v.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); {
		if !v.step() {
			time.Sleep(time.Millisecond)
		}
		if time.Now().After(deadline) {
			v.t.Fatalf("gave up waiting until %s: the status is %+v, and the rows %.20q", what, v.status, v.lines())
		}
	}
}

func (v *viewer) reach(phase Phase) *viewer {
	v.t.Helper()
	v.until("it is "+string(phase), func() bool { return v.status.Phase == phase })
	return v
}

func (v *viewer) show(lines ...string) {
	v.t.Helper()
	v.until("it shows "+strings.Join(lines, ", "), func() bool { return slices.Equal(v.lines(), lines) })
}

func (v *viewer) want(lines ...string) {
	v.t.Helper()
	if !slices.Equal(v.lines(), lines) {
		v.t.Fatalf("it shows %q, want %q", v.lines(), lines)
	}
}
