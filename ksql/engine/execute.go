package engine

import (
	"context"

	"ksqlworkbench/ksql/engine/internal/cluster"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

// Outcome is what a statement did. It is zero for INSERT … VALUES, ASSERT, SET and their like.
type Outcome struct {
	// Message says so in words.
	Message string
	// Skipped is set if there was nothing to do, and ksqlDB answers with a warning.
	Skipped bool
	// CommandID and Sequence are set for a change to streams, tables, types or
	// persistent queries. An id is "<type>/<entity>/<action>", as in ksqlDB.
	CommandID string
	Sequence  int64
	// QueryID names the persistent query that was started, or the push query that was terminated.
	QueryID  string
	Warnings []string
}

// Check runs statements in order against a scratch catalog, and returns the
// first refusal. It changes nothing.
func (e *Engine) Check(statements []*Statement) (err error) {
	defer contain(&err)
	e.refreshFunctions()
	d := e.dryDraft()
	for _, s := range statements {
		if err := e.check(d, s); err != nil {
			return s.Blame(err)
		}
	}
	return nil
}

func (e *Engine) check(d *draft, s *Statement) (err error) {
	switch tree := s.Tree.(type) {
	case *syntax.InsertValues:
		_, err = plan.Insert(tree, d.env(s))
	case *syntax.DescribeSource:
		_, err = d.env(s).Source(tree.Name)
	case *syntax.Explain:
		_, err = explain(d, s)
	default:
		if changesCatalog(s) && e.cursorNamedBy(s) == nil {
			_, err = d.apply(s)
		}
	}
	return err
}

func changesCatalog(s *Statement) bool {
	switch s.Tree.Kind() {
	case syntax.DDL, syntax.Persistent, syntax.Connector, syntax.Control:
		return true
	default:
		return false
	}
}

// Execute runs a statement, and returns once its effect is on disk. It does
// nothing for a statement that only reads.
func (e *Engine) Execute(ctx context.Context, s *Statement) (outcome Outcome, err error) {
	defer contain(&err)
	e.refreshFunctions()
	outcome, err = e.execute(ctx, s)
	return outcome, s.Blame(err)
}

func (e *Engine) execute(ctx context.Context, s *Statement) (Outcome, error) {
	switch tree := s.Tree.(type) {
	case *syntax.InsertValues:
		return Outcome{}, e.insertValues(ctx, s, tree)
	case *syntax.AssertTopic:
		return Outcome{}, e.assertTopic(ctx, s, tree)
	case *syntax.AssertSchema:
		return Outcome{}, e.assertSchema(ctx, s, tree)
	}
	if cursor := e.cursorNamedBy(s); cursor != nil {
		cursor.end(errTerminated)
		return Outcome{Message: "Query terminated.", QueryID: cursor.ID}, nil
	}
	if changesCatalog(s) {
		return e.change(ctx, s)
	}
	return Outcome{Message: s.warning, Skipped: s.warning != ""}, nil
}

// cursorNamedBy returns the push query that a statement terminates, if it does.
func (e *Engine) cursorNamedBy(s *Statement) *Cursor {
	if control, ok := s.Tree.(*syntax.ControlQuery); ok && control.Action == syntax.Terminate && !control.All {
		return e.cursors.find(control.ID.Text)
	}
	return nil
}

// change lets go of the lock for each question that the statement has for the cluster, and starts it again.
func (e *Engine) change(ctx context.Context, s *Statement) (Outcome, error) {
	q := e.cluster.InquireLater(ctx)
	for {
		if outcome, err := e.tryChange(ctx, s, q); !q.Resolve() {
			return outcome, err
		}
	}
}

func (e *Engine) tryChange(ctx context.Context, s *Statement, q *cluster.Inquiry) (Outcome, error) {
	e.changing.Lock()
	defer e.changing.Unlock()
	if e.closed {
		return Outcome{}, ErrClosed
	}
	d := e.newDraft(q)
	outcome, err := d.apply(s)
	if err != nil || outcome.Skipped || q.Pending() {
		return outcome, err
	}
	// A statement that has begun to take effect is finished, even if its client has left.
	return outcome, e.commit(context.WithoutCancel(ctx), d)
}
