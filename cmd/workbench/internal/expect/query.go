package expect

import (
	"context"
	"errors"
	"fmt"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/live"
)

// A query is a SELECT that is open on the engine. It is read there and not
// through the client, since only the engine knows when no more rows are to come.
type query struct {
	cursor *engine.Cursor
	plan   *plan.Query
	ended  bool
	// result is nil if no table checks the rows.
	result *result
}

// query runs a SELECT as far as the input goes, and keeps it open if that matters.
func (r *run) query(ctx context.Context, session *ksql.Session, st *statement) (*result, error) {
	q, err := r.openQuery(ctx, session, st)
	if err != nil {
		return nil, err
	}
	if err = r.read(ctx, q); err == nil && !q.ended {
		switch {
		case q.plan.Limit != plan.NoLimit && !st.last && r.generated.readBy(q.plan) == "":
			err = fmt.Errorf("the input has drained before this query's LIMIT of %d, so the rest of its cell would wait for ever", q.plan.Limit)
		case st.checked:
			r.open = append(r.open, q)
			return q.result, nil
		}
	}
	return q.result, errors.Join(err, q.cursor.Close())
}

func (r *run) openQuery(ctx context.Context, session *ksql.Session, st *statement) (*query, error) {
	// As it was written first, so that an error refers to the user's text.
	_, planned, err := r.plan(session, st.bound.Text)
	if err != nil {
		return nil, st.inSource(err)
	}
	start, err := live.StartFrom(ctx, session, st.bound.Text, st.tree, st.cell.Attrs["from"])
	if err != nil {
		return nil, st.inSource(err)
	}
	q, text := &query{plan: planned}, start.Text
	if st.checked {
		q.result = newResult(planned.Columns)
		if st.kind == syntax.Push && planned.Root.Table {
			text = r.keyBy(ctx, session, text, q)
		}
	}
	parsed, _, err := r.plan(session, text)
	if err == nil {
		q.cursor, err = r.engine.Query(ctx, parsed)
	}
	return q, st.inSource(err)
}

func (r *run) plan(session *ksql.Session, text string) (*engine.Statement, *plan.Query, error) {
	statements, err := engine.Parse(text, engine.Session{Properties: session.Properties()})
	if err != nil {
		return nil, nil, err
	}
	parsed, env := statements[0], r.engine.Catalog()
	env.Properties = parsed.Session.Properties
	planned, err := plan.Transient(parsed.Tree.(*syntax.Select), env)
	return parsed, planned, parsed.Blame(err)
}

// read takes all the rows that a query can give now.
func (r *run) read(ctx context.Context, q *query) error {
	if topic := r.generated.readBy(q.plan); topic != "" && q.result != nil && !q.ended {
		q.result.refuse(fmt.Errorf("the rows cannot be checked, because a generator's made-up records reach the query through topic %s: "+
			"insert the input, and mark the generator's cell run=manual", topic))
	}
	for !q.ended {
		batch, err := q.cursor.Step(ctx)
		if q.result != nil {
			q.result.add(batch)
		}
		if q.ended = err != nil || batch.End != engine.NotEnded; err != nil || len(batch.Rows) == 0 {
			return err
		}
	}
	return nil
}
