package ksql

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// linger is the longest that a row waits in an Inserter's batch for the next.
const linger = 50 * time.Millisecond

// An outlet sends rows in order: through an Inserter, but as statements where that cannot carry them.
type outlet struct {
	ctx     context.Context
	client  *Client
	target  string
	columns types.Schema
	// streamed is the columns but for a last one that is ROWTIME.
	streamed        types.Schema
	written, stored int
	statementsOnly  bool

	mu        sync.Mutex // guards the inserter against lingering
	inserter  *Inserter  // nil until a row needs it, and again after a statement
	lingering *time.Timer
}

func newOutlet(ctx context.Context, client *Client, target string, columns types.Schema) *outlet {
	streamed := slices.DeleteFunc(slices.Clone(columns), func(c types.Column) bool { return c.Name == rowTime })
	return &outlet{ctx: ctx, client: client, target: target, columns: columns, streamed: streamed}
}

func (c *Client) insertAll(ctx context.Context, target string, columns types.Schema, rows [][]types.Value) (err error) {
	out := newOutlet(ctx, c, target, columns)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = out.write(rows[i])
	}
	_, err = out.finish(err)
	return err
}

func (o *outlet) write(row []types.Value) (err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.written++
	if o.statementsOnly || !o.canStream(row) {
		return o.execute(row)
	}
	if o.inserter == nil {
		o.inserter, err = o.client.Insert(o.ctx, o.target, o.streamed)
		if o.statementsOnly = errors.Is(err, ErrNoInsertStream); o.statementsOnly {
			return o.execute(row)
		} else if err != nil {
			return err
		}
	}
	if o.lingering == nil {
		o.lingering = time.AfterFunc(linger, o.sendLingering)
	}
	if err := o.inserter.Write(row[:len(o.streamed)]); err != nil {
		return cmp.Or(o.closeInserter(), err)
	}
	return nil
}

func (o *outlet) sendLingering() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.lingering = nil; o.inserter != nil {
		_ = o.inserter.send() // The inserter gives a failure again on its next call.
	}
}

func (o *outlet) canStream(row []types.Value) bool {
	for i, v := range row {
		if i == len(o.streamed) && !v.IsNull() || v.IsNull() && o.columns[i].Role == types.KeyRole || !isFinite(v) {
			return false
		}
	}
	return true
}

func isFinite(v types.Value) bool {
	infinite := func(v types.Value) bool { return !isFinite(v) }
	switch v.Kind() {
	case types.Double:
		return !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0)
	case types.Array:
		return !slices.ContainsFunc(v.Elems(), infinite)
	case types.Struct:
		return !slices.ContainsFunc(v.Fields(), infinite)
	case types.Map:
		return !slices.ContainsFunc(v.Entries(), func(e types.Entry) bool { return infinite(e.Value) })
	default:
		return true
	}
}

func (o *outlet) execute(row []types.Value) error {
	if err := o.closeInserter(); err != nil {
		return err
	}
	insert := &syntax.InsertValues{Target: syntax.Name{Text: o.target}}
	for i, v := range row {
		if i == len(o.streamed) && v.IsNull() {
			continue
		}
		e := typed(v, o.columns[i].Type)
		insert.Columns, insert.Values = append(insert.Columns, syntax.Name{Text: o.columns[i].Name}), append(insert.Values, cmp.Or(e.plain, e.node))
	}
	if _, err := o.client.Execute(o.ctx, syntax.Format(insert)); err != nil {
		return &RowError{Row: o.stored, Err: err}
	}
	o.stored++
	return nil
}

// closeInserter waits until the rows that were streamed are stored.
func (o *outlet) closeInserter() error {
	if o.inserter == nil {
		return nil
	}
	err := o.inserter.Close()
	if refused, ok := errors.AsType[*RowError](err); ok {
		err = &RowError{Row: o.stored + refused.Row, Err: refused.Err}
	}
	o.stored, o.inserter = o.stored+o.inserter.Acknowledged(), nil
	return err
}

// finish takes the error that stopped the writing, if one did. That of an earlier row comes first.
func (o *outlet) finish(err error) (stored int, _ error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.lingering != nil {
		o.lingering.Stop()
	}
	err = cmp.Or(o.closeInserter(), err)
	return o.stored, err
}
