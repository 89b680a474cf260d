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
// has committed, a page at a time, so a slow reader holds on to little.
type tableRows struct {
	engine   *Engine
	cursor   *Cursor
	writer   *catalog.Query
	pipeline *operator.Pipeline
	lookups  [][]types.Value // the keys still to read, or nil for a scan
	page     []byte          // where a scan goes on
	unread   bool            // the view may have more rows
	rows     []operator.Row  // that were read, and are still to be pushed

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
		engine: c.engine, cursor: c, writer: writers[0], pipeline: c.engine.newPipeline(c.ended, c.query, operator.Options{}, c.mishaps, c.collect),
		lookups: distinctKeys(c.query.Lookups), since: time.Now().UnixMilli(), sought: ksql.SourceActivity{Name: table.Name}, unread: true,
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
	if len(t.rows) == 0 {
		if err := t.turnPage(); err != nil {
			return false, err
		}
	}
	deadline := time.Now().Add(longestFill)
	for pushed := 1; len(t.rows) > 0; pushed++ {
		if err := t.pipeline.Push(0, nil, &t.rows[0]); err != nil {
			return false, err
		}
		if t.rows = t.rows[1:]; t.cursor.full() || overdue(t.cursor.query, pushed, deadline) {
			break
		}
	}
	return t.unread || len(t.rows) > 0, nil
}

func (t *tableRows) turnPage() error {
	scope := state.Glance(t.engine.store, uint64(t.writer.Number))
	view := t.engine.viewOf(t.writer, scope)
	t.rows, t.unread = t.read(view)
	if t.found = t.found || len(t.rows) > 0; !t.found && !t.unread && t.lookups != nil {
		t.sought.Keys = view.SomeKeys(shownKeys)
	}
	if err := scope.Err(); err != nil {
		return err
	}
	// A query's state goes with it, and the rows that are then missing must not pass for a result.
	if current := t.engine.now.Load().Queries[t.writer.ID]; current == nil || current.Number != t.writer.Number {
		return fmt.Errorf("the query of the %s ended while it was being read", t.writer.Sink)
	}
	return nil
}

func (t *tableRows) read(view *operator.View) (rows []operator.Row, more bool) {
	if t.lookups == nil {
		rows, t.page = view.Page(t.page, rowsPerBatch)
		return rows, t.page != nil
	}
	for size := 0; len(t.lookups) > 0 && len(rows) < rowsPerBatch && size < bytesPerBatch; t.lookups = t.lookups[1:] {
		for _, row := range view.Lookup(t.lookups[0]) {
			rows, size = append(rows, row), size+types.SizeOf(row.Values)
		}
	}
	return rows, len(t.lookups) > 0
}

func (t *tableRows) progress() progress {
	steps := t.pipeline.Activity()
	steps[0].Source = new(t.sought)
	return progress{activity: &ksql.QueryActivity{Since: t.since, Steps: steps}}
}

func (*tableRows) close() error { return nil }
