package engine

import (
	"context"
	"fmt"
	"slices"

	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/engine/internal/operator"
	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// tableRows is a pull query on a table. It reads the view that the table's query
// has committed, a page at a time, so a slow reader holds on to nothing.
type tableRows struct {
	engine  *Engine
	writer  *catalog.Query
	push    operator.Push
	lookups [][]types.Value // the keys still to read, or nil for a scan
	page    []byte          // where a scan goes on
}

func (c *Cursor) readTable(from *syntax.Relation) (*tableRows, error) {
	table := c.query.Scans[0].Source
	writers := c.engine.now.Load().Writers(table.Name)
	if len(writers) == 0 {
		return nil, syntax.Errorf(from.Source, "no query keeps the rows of the %s, so a pull query cannot read it", table).
			WithHint(fmt.Sprintf("add EMIT CHANGES, or query a copy: CREATE TABLE %s AS SELECT * FROM %s;", syntax.QuoteName(table.Name+"_COPY"), from.Source))
	}
	c.mishaps = c.engine.watchMishaps(c.ID, c.query)
	push := operator.New(c.query, operator.Options{}, c.collect).Inputs[0]
	return &tableRows{engine: c.engine, writer: writers[0], push: push, lookups: distinctKeys(c.query.Lookups)}, nil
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
	scope := state.Open(t.engine.store, uint64(t.writer.Number), false)
	rows, more := t.read(t.engine.viewOf(t.writer, scope))
	if err := scope.Err(); err != nil {
		return false, err
	}
	// A query's state goes with it, and the rows that are then missing must not pass for a result.
	if current := t.engine.now.Load().Queries[t.writer.ID]; current == nil || current.Number != t.writer.Number {
		return false, fmt.Errorf("the query of the %s ended while it was being read", t.writer.Sink)
	}
	for i := range rows {
		if err := t.push(&rows[i]); err != nil {
			return false, err
		}
	}
	return more, nil
}

func (t *tableRows) read(view *operator.View) (rows []operator.Row, more bool) {
	if t.lookups == nil {
		rows, t.page = view.Page(t.page, rowsPerBatch)
		return rows, t.page != nil
	}
	for len(t.lookups) > 0 && len(rows) < rowsPerBatch {
		rows, t.lookups = append(rows, view.Lookup(t.lookups[0])...), t.lookups[1:]
	}
	return rows, len(t.lookups) > 0
}

func (*tableRows) close() error { return nil }
