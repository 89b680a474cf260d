package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"ksqlworkbench/ksql/engine/internal/operator"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Cursor is a running pull or push query. It does its work inside Next, so a
// slow reader holds it back and loses nothing. It belongs to one goroutine.
type Cursor struct {
	ID      string
	Columns types.Schema
	// TablePull is set for a pull query on a table, which ksqlDB ends without a final message.
	TablePull bool
	// Brief is set for one that looks up keys, which does not keep its reader waiting.
	Brief bool

	statement *Statement
	query     *plan.Query
	engine    *Engine
	ended     context.Context
	end       context.CancelCauseFunc
	rows      rowSource
	mishaps   *mishaps
	remaining int64 // until the LIMIT, and negative without one
	notified  int64 // how many skips the reader knows of
	batch     Batch
	batchSize int // in bytes
	trail     *trail
}

// rowSource pushes rows to Cursor.collect.
type rowSource interface {
	// fill pushes some rows, or waits until there may be some. It reports whether there can be more.
	fill(ctx context.Context) (more bool, err error)
	progress() progress
	close() error
}

// Batch is the next part of a result.
type Batch struct {
	Notices []Notice
	Rows    []Row
	End     End
}

// Row is one row of a result. A tombstone has values only in the columns that bear its key's names.
type Row struct {
	Values    []types.Value
	Tombstone bool
}

// Notice is something about a result that ksqlDB would not say.
type Notice struct {
	Kind    string // "skipped", "lost", "behind" or "waiting"
	Message string
	Count   int64 // of the records skipped so far
}

// End says why there is nothing more.
type End int

// The ends. A query that is terminated counts as completed.
const (
	NotEnded End = iota
	Completed
	LimitReached
)

var (
	errTerminated   = errors.New("the query was terminated")
	errLimitReached = errors.New("the limit was reached")
)

// A batch stops taking in records once it has so much.
const rowsPerBatch, bytesPerBatch = 1024, 1 << 20

// rowOverhead is the bytes of a Row besides its values.
const rowOverhead = 32

// Query starts a SELECT. It first gives the queries upstream a few seconds to
// take in what has been acknowledged. A push query then sees every record that
// is written after it returns. Close the cursor.
func (e *Engine) Query(ctx context.Context, s *Statement) (c *Cursor, err error) {
	defer contain(&err)
	tree, ok := s.Tree.(*syntax.Select)
	if !ok {
		return nil, s.Blame(syntax.Errorf(s.Tree, "this is not a SELECT"))
	}
	e.refreshFunctions()
	query, err := plan.Transient(tree, e.now.Load().Env(s.Session.Properties))
	if err != nil {
		return nil, s.Blame(err)
	}
	c = &Cursor{
		ID: transientID(tree), Columns: query.Columns, TablePull: query.TablePull, Brief: query.TablePull && query.Lookups != nil,
		statement: s, query: query, engine: e, remaining: query.Limit,
	}
	if c.TablePull {
		c.ID = e.tablePullID()
	}
	c.trail = &trail{query: QueryInfo{ID: c.ID, SQL: s.Text, Properties: s.Session.Properties, Plan: query, Status: Running}}
	c.ended, c.end = context.WithCancelCause(context.Background())
	if err := c.open(ctx, tree); err != nil {
		c.end(err)
		return nil, s.Blame(err)
	}
	e.trails.add(c.trail)
	return c, nil
}

func transientID(tree *syntax.Select) string {
	return fmt.Sprintf("transient_%s_%d", tree.From.Qualifier(), rand.Int64())
}

// tablePullID has the time in it, as in ksqlDB, but is never given twice.
func (e *Engine) tablePullID() string {
	for {
		last := e.lastPull.Load()
		if next := max(last+1, time.Now().UnixMilli()); e.lastPull.CompareAndSwap(last, next) {
			return fmt.Sprint("query_", next)
		}
	}
}

func (c *Cursor) open(ctx context.Context, tree *syntax.Select) (err error) {
	pull := tree.Emit == ""
	if behind := c.engine.catchUp(ctx, c.query); behind != "" && pull {
		c.batch.Notices = []Notice{c.engine.now.Load().behindNotice(behind)}
	}
	if c.TablePull {
		c.rows, err = c.readTable(tree.From)
	} else {
		c.rows, err = c.readTopics(ctx, pull)
	}
	if err != nil {
		return err
	}
	c.trail.publish(c.rows.progress())
	if !c.TablePull && !c.engine.cursors.add(c) {
		return errors.Join(c.rows.close(), syntax.Errorf(tree, "the limit of %d push queries at a time is reached", maxCursors).
			WithHint("stop one; SHOW QUERIES lists them"))
	}
	return nil
}

// Next waits for rows, notices or the end. The batch is valid until the next
// call. With an error, it still holds the rows that came before it.
func (c *Cursor) Next(ctx context.Context) (Batch, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.ended, cancel)()
	var err error
	clear(c.batch.Rows) // A query that goes quiet must not hold on to them.
	for c.batch.Rows, c.batchSize = c.batch.Rows[:0], 0; err == nil && c.batch.End == NotEnded && len(c.batch.Rows)+len(c.batch.Notices) == 0; {
		err = c.step(ctx)
	}
	batch := c.batch
	c.batch.Notices = nil
	return batch, err
}

func (c *Cursor) step(ctx context.Context) (err error) {
	defer contain(&err)
	more := false
	if c.remaining == 0 {
		err = errLimitReached
	} else if err = cmp.Or(context.Cause(c.ended), ctx.Err()); err == nil {
		more, err = c.rows.fill(ctx)
		c.trail.publish(c.rows.progress())
	}
	if err != nil {
		err = cmp.Or(context.Cause(c.ended), err)
	}
	switch {
	case errors.Is(err, errLimitReached):
		c.batch.End = LimitReached
	case errors.Is(err, errTerminated), err == nil && !more:
		c.batch.End = Completed
	case err != nil:
		return err
	}
	if c.batch.End != NotEnded {
		c.engine.trails.close(c.trail) // Before the reader can learn of the end, and ask why.
	}
	return c.reportMishaps()
}

func (c *Cursor) reportMishaps() error {
	if skips := c.mishaps.skips; skips > c.notified {
		c.notified = skips
		c.batch.Notices = append(c.batch.Notices, Notice{Kind: "skipped", Message: "Skipped " + c.mishaps.lastSkip.Error(), Count: skips})
	}
	if c.mishaps.loss != "" {
		c.batch.Notices = append(c.batch.Notices, Notice{Kind: "lost", Message: c.mishaps.loss})
		c.mishaps.loss = ""
	}
	if !c.mishaps.pending() {
		return nil
	}
	tx := c.engine.store.Begin()
	if err := c.mishaps.flush(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func (c *Cursor) full() bool {
	return len(c.batch.Rows) >= rowsPerBatch || c.batchSize >= bytesPerBatch
}

// collect is where the operators' rows end up.
func (c *Cursor) collect(r *operator.Row) error {
	if c.batchSize += rowOverhead + types.SizeOf(r.Values); c.batchSize > maxOutput+bytesPerBatch {
		return errTooMuchOutput
	}
	if r.Deleted {
		c.batch.Rows = append(c.batch.Rows, Row{Values: c.tombstone(r), Tombstone: true})
	} else {
		c.batch.Rows = append(c.batch.Rows, Row{Values: slices.Clone(r.Values)})
	}
	if c.remaining--; c.remaining == 0 {
		return errLimitReached
	}
	return nil
}

// tombstone goes by the columns' names alone, whatever they compute, as ksqlDB does.
func (c *Cursor) tombstone(r *operator.Row) []types.Value {
	root, values := c.query.Root, make([]types.Value, len(c.Columns))
	for i, column := range c.Columns {
		switch key := root.Key.Index(column.Name); {
		case key >= 0 && r.Key != nil:
			values[i] = r.Key[key]
		case column.Name == "WINDOWSTART" && root.Window.Present():
			values[i] = types.NewBigint(r.Window.Start)
		case column.Name == "WINDOWEND" && root.Window.Present():
			values[i] = types.NewBigint(r.Window.End)
		}
	}
	return values
}

// Close ends the query and frees its state.
func (c *Cursor) Close() error {
	c.end(errTerminated)
	c.engine.cursors.remove(c)
	c.engine.trails.close(c.trail)
	c.query.OnFailure, c.query.OnLoss = nil, nil // The trail keeps the plan, and must not keep the operators.
	return c.rows.close()
}
