package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/engine/internal/operator"
	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// shownKeys is how many keys explain a look-up that finds nothing.
const shownKeys = 5

// tableRows is a pull query on a table. It reads the view that the table's query
// has committed, a page at a time, so a slow reader holds on to nothing.
type tableRows struct {
	engine   *Engine
	writer   *catalog.Query
	pipeline *operator.Pipeline
	lookups  [][]types.Value // the keys still to read, or nil for a scan
	page     []byte          // where a scan goes on
	pageSize int

	since  int64
	sought ksql.SourceActivity
	found  bool
}

func (c *Cursor) readTable(from *syntax.Relation) (*tableRows, error) {
	table := c.query.Scans[0].Source
	writers := c.engine.now.Load().Writers(table.Name)
	if len(writers) == 0 {
		return nil, syntax.Errorf(from.Source, "no query keeps the rows of the %s, so a pull query cannot read it", table).
			WithHint(fmt.Sprintf("add EMIT CHANGES, or query a copy: CREATE TABLE %s AS SELECT * FROM %s;", syntax.QuoteName(table.Name+"_COPY"), from.Source))
	}
	c.mishaps = c.engine.watchMishaps(c.ID, c.query)
	t := &tableRows{
		engine: c.engine, writer: writers[0], pipeline: c.engine.newPipeline(c.ended, c.query, operator.Options{}, c.mishaps, c.collect),
		lookups: distinctKeys(c.query.Lookups), since: time.Now().UnixMilli(), sought: ksql.SourceActivity{Name: table.Name}, pageSize: rowsPerBatch,
	}
	if len(c.query.Locals) > 0 {
		t.pageSize = slowPageSize
	}
	for _, key := range t.lookups[:min(len(t.lookups), shownKeys)] {
		t.sought.Lookups = append(t.sought.Lookups, operator.Literal(key...))
	}
	return t, nil
}

func distinctKeys(keys [][]types.Value) [][]types.Value {
	seen := map[string]bool{}
	return slices.DeleteFunc(keys, func(key []types.Value) bool {
		id := string(state.AppendKey(nil, key))
		defer func() { seen[id] = true }()
		return seen[id]
	})
}

func (t *tableRows) fill(context.Context) (more bool, err error) {
	scope := state.Glance(t.engine.store, uint64(t.writer.Number))
	view := t.engine.viewOf(t.writer, scope)
	rows, more := t.read(view)
	if t.found = t.found || len(rows) > 0; !t.found && !more && t.lookups != nil {
		t.sought.Keys = view.SomeKeys(shownKeys)
	}
	if err := scope.Err(); err != nil {
		return false, err
	}
	// A query's state goes with it, and the rows that are then missing must not pass for a result.
	if current := t.engine.now.Load().Queries[t.writer.ID]; current == nil || current.Number != t.writer.Number {
		return false, fmt.Errorf("the query of the %s ended while it was being read", t.writer.Sink)
	}
	for i := range rows {
		if err := t.pipeline.Push(0, nil, &rows[i]); err != nil {
			return false, err
		}
	}
	return more, nil
}

func (t *tableRows) read(view *operator.View) (rows []operator.Row, more bool) {
	if t.lookups == nil {
		rows, t.page = view.Page(t.page, t.pageSize)
		return rows, t.page != nil
	}
	for len(t.lookups) > 0 && len(rows) < t.pageSize {
		rows, t.lookups = append(rows, view.Lookup(t.lookups[0])...), t.lookups[1:]
	}
	return rows, len(t.lookups) > 0
}

func (t *tableRows) progress() progress {
	steps := t.pipeline.Activity()
	steps[0].Source = new(t.sought)
	return progress{activity: &ksql.QueryActivity{Since: t.since, Steps: steps}}
}

func (*tableRows) close() error { return nil }
