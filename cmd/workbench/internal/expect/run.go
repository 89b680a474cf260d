package expect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/udf"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/live"
	"ksqlworkbench/server/rerun"
)

// A run is a notebook under way on its engine.
type run struct {
	*suite
	engine  *engine.Engine
	session *ksql.Session
	// open are the checked push queries, which see what the cells below them write.
	open      []*query
	generated generatedTopics
	// lastInsert is the target of the last INSERT … VALUES, and the millisecond by which it was done.
	lastInsert struct {
		target string
		done   int64
	}
}

func (s *suite) run(ctx context.Context) (results map[int]*result, err error) {
	e, err := engine.Open(engine.Config{Stepped: true, Functions: udf.Find(s.path)})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	return s.runOn(ctx, e)
}

func (s *suite) runOn(ctx context.Context, e *engine.Engine) (results map[int]*result, err error) {
	client := ksql.NewInProcess(restapi.New(e))
	r := &run{suite: s, engine: e, session: client.NewSession(), generated: generatedTopics{}}
	defer func() {
		for _, q := range r.open {
			err = errors.Join(err, q.cursor.Close())
		}
		client.Close()
	}()
	results = map[int]*result{}
	for i, cell := range s.notebook.Cells {
		if cell.Kind != notebooks.SQL || cell.Manual() {
			continue
		}
		checked := slices.ContainsFunc(s.expectations, func(e notebooks.Expectation) bool { return e.Cell == i })
		if results[i], err = r.cell(ctx, cell, checked); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// cell runs a cell's statements. If it is checked, it returns the result of its last SELECT.
func (r *run) cell(ctx context.Context, cell notebooks.Cell, checked bool) (*result, error) {
	if err := live.CheckFrom(cell.Attrs["from"]); err != nil {
		return nil, r.place(cell.Line-1, err)
	}
	var last *result
	for _, st := range statementsOf(r.path, cell, checked) {
		rows, err := r.statement(ctx, st)
		if err == nil {
			err = r.settle(ctx)
		}
		if err != nil {
			return nil, st.fail(err)
		}
		last = cmp.Or(rows, last)
	}
	return last, nil
}

// statement returns a result only for the SELECT that is checked.
func (r *run) statement(ctx context.Context, st *statement) (_ *result, err error) {
	if st.bound, err = notebooks.Bind(st.Terminated(), r.notebook.Params, r.session.Variables()); err != nil {
		return nil, err
	}
	st.tree = live.Parse(st.bound.Text)
	session := r.session.Clone()
	if strings.Contains(st.bound.Text, "${") { // That is part of a value, not to be filled in again.
		session = session.WithoutVariables()
	}
	switch st.kind {
	case syntax.Pull, syntax.Push:
		return r.query(ctx, session, st)
	case syntax.Setting:
		session = r.session
	case syntax.Insert:
		defer r.keepInOrder(st)()
	default:
	}
	return nil, st.inSource(command(ctx, session, st))
}

// command runs a statement that is not a SELECT. As in the page, one that defines what exists is compared with it.
func command(ctx context.Context, session *ksql.Session, st *statement) error {
	outcome, err := rerun.Settle(ctx, session, rerun.Statement{Text: st.bound.Text, Tree: st.tree}, agree)
	if err != nil || !outcome.Send {
		return err
	}
	answer, err := session.Run(ctx, st.bound.Text)
	if err == nil {
		answer.Close()
	}
	return err
}

// agree says yes where the page would ask, since a test's engine is thrown away.
func agree(*rerun.Plan) (bool, error) { return true, nil }

// keepInOrder gives an INSERT a later time than one into another source before
// it. A join reads its sources by time, and would swap rows that tie. Call what
// it returns once the row is written.
func (r *run) keepInOrder(st *statement) (done func()) {
	insert, parsed := st.tree.(*syntax.InsertValues)
	if !parsed {
		return func() {}
	}
	for insert.Target.Text != r.lastInsert.target && time.Now().UnixMilli() == r.lastInsert.done {
		runtime.Gosched()
	}
	return func() { r.lastInsert.target, r.lastInsert.done = insert.Target.Text, time.Now().UnixMilli() }
}

// settle lets every query take in what has been written.
func (r *run) settle(ctx context.Context) error {
	r.generated.update(r.engine)
	if err := r.engine.Drain(ctx); err != nil {
		return err
	}
	for _, q := range r.open {
		// A notebook may clear up after itself, and the rows that came before stand.
		if err := r.read(ctx, q); err != nil && !errors.Is(err, topic.ErrDeleted) {
			q.result.refuse(fmt.Errorf("the query failed: %w", err))
		}
	}
	return ctx.Err()
}
