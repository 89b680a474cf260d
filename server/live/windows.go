package live

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

const (
	// defaultRetention is how long a table keeps windows if its statement does not say.
	defaultRetention = 24 * time.Hour
	// maxPulledKeys bounds both the rows of the pull, and the keys remembered meanwhile.
	maxPulledKeys = 100_000
)

// windows makes a push query on a windowed table show what the table holds.
//
// The table's state drops windows by stream time and its topic by the clock,
// and neither sends a delete. So old windows are aged out here, and a pull query
// adds those that only the state still has.
type windows struct {
	retention int64 // in milliseconds
	session   *ksql.Session
	pull      string // empty if the query does not ask for the whole table

	Sink
	mu     sync.Mutex
	newest int64
	// pushed holds the keys that the push query has given, until the pull ends.
	pushed map[string]bool
}

// windowedBy returns the SELECT whose WINDOW clause a query's rows come from: its own, or that of its source. It may be nil.
func windowedBy(query *syntax.Select, source ksql.SourceDescription) *syntax.Select {
	if len(query.GroupBy) == 0 && source.WindowType != "" {
		create, _ := Parse(source.Statement).(*syntax.CreateSource)
		query = cmp.Or(create, new(syntax.CreateSource)).As
	}
	if query == nil || query.Window == nil {
		return nil
	}
	return query
}

func (h *Header) describeWindows(by *syntax.Select) {
	if by == nil {
		return
	}
	if h.Final = by.Emit == syntax.EmitFinal; by.Window.Type == syntax.Session {
		h.SessionGap = by.Window.Size.Millis()
	}
}

// windowsOf returns nil unless a keyed query reads one windowed table that a query maintains.
func (p *push) windowsOf(q *query) *windows {
	by := windowedBy(p.tree, p.sources[0])
	if by == nil || by == p.tree {
		return nil // A table with no query is only a topic, and the push query shows all of that.
	}
	parts := q.encoder.plan.Parts
	q.encoder.window = &parts[len(parts)-2]
	if by.Window.Type == syntax.Session {
		q.encoder.window = &parts[len(parts)-1] // A session lives on while it grows.
	}
	w := &windows{retention: retentionOf(by.Window), session: p.session}
	if q.header.From == earliest && !q.limited {
		w.pull, w.pushed = asPull(q.encoder.plan.Text), map[string]bool{}
	}
	return w
}

func retentionOf(window *syntax.Window) int64 {
	if window.Retention != nil {
		return window.Retention.Millis()
	}
	var open int64
	for _, span := range []*syntax.Duration{window.Size, window.Grace} {
		if span != nil {
			open += span.Millis()
		}
	}
	return max(open, defaultRetention.Milliseconds())
}

// asPull cuts the closing EMIT clause off a push query that has no LIMIT.
func asPull(text string) string {
	end := len(text)
	for t := range syntax.Scan(text) {
		if t.Is("EMIT") {
			end = t.Start
		}
	}
	return text[:end]
}

// around returns the sink for the push query's rows.
func (w *windows) around(out Sink) Sink {
	w.Sink = out
	return w
}

func (w *windows) Put(row Row, _ int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.pushed != nil && len(w.pushed) < maxPulledKeys {
		w.pushed[row.Key] = true
	}
	w.pass(row)
}

// putPulled drops a row that the push query may have a newer version of. It
// reports false once that can no longer be told.
func (w *windows) putPulled(row Row) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.pushed) == maxPulledKeys {
		return false
	}
	if !w.pushed[row.Key] {
		w.pass(row)
	}
	return true
}

func (w *windows) pass(row Row) {
	w.newest = max(w.newest, row.Window)
	w.Sink.Put(row, max(w.newest-w.retention+1, 0))
}

// startPull pulls in the background. The function that it returns ends that, and waits.
func (w *windows) startPull(ctx context.Context, e encoder, log *slog.Logger) (stop func()) {
	if w.pull == "" {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var pulling sync.WaitGroup
	pulling.Go(func() {
		if err := contain(log, func() error { return w.pullOnce(ctx, e) }); err != nil && ctx.Err() == nil {
			w.Notify(Notice{Kind: "partial", Message: fmt.Sprintf("Windows that have left the table's topic may be missing: %v", err)})
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.pushed = nil
	})
	return func() { cancel(); pulling.Wait() }
}

func (w *windows) pullOnce(ctx context.Context, e encoder) error {
	rows, err := w.session.Query(ctx, w.pull)
	if err != nil {
		return fmt.Errorf("a pull query for them failed: %w", err)
	}
	defer rows.Close()
	if len(rows.Schema()) != len(e.plan.Columns) {
		return fmt.Errorf("a pull query for them gave %d columns, not %d", len(rows.Schema()), len(e.plan.Columns))
	}
	for n := 0; rows.Next(); n++ {
		if n == maxPulledKeys || !w.putPulled(e.encode(rows.Row())) {
			return fmt.Errorf("the table has more than %d rows", maxPulledKeys)
		}
	}
	return rows.Err()
}
