package live

import (
	"context"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/explain"
	"ksqlworkbench/server/guard"
	"ksqlworkbench/server/rerun"
	"ksqlworkbench/server/results"
)

// command runs a statement that is not a query.
func (r *run) command(ctx context.Context, st *statement) error {
	if st.err != nil {
		return st.err
	}
	carryOut := r.change
	switch {
	case st.kind == syntax.Insert:
		carryOut = r.insert
	case guard.Writes(st.kind):
		defer r.send(0, Message{Type: TypeCatalog}) // One that failed or was stopped may have got some way.
		defer clear(r.inserts.topics)
	}
	result, err := carryOut(ctx, st)
	if err != nil {
		return err
	}
	message := Message{Type: TypeResult, Result: &result}
	if result.Explained != nil {
		message.Graph = explain.Describe(ctx, st.ownSession(), *result.Explained)
	}
	r.send(st.index, message)
	return nil
}

// change sends a statement, unless what it defines exists already.
func (r *run) change(ctx context.Context, st *statement) (results.Result, error) {
	outcome, err := await(r, st, func(func()) (rerun.Outcome, error) {
		return rerun.Settle(ctx, st.ownSession(), rerun.Statement{Text: st.bound.Text, Tree: st.tree}, func(plan *rerun.Plan) (bool, error) {
			return r.ask(ctx, st, Message{Plan: plan})
		})
	})
	if err != nil || !outcome.Send {
		return outcome.Result, st.inSource(err)
	}
	deleted := r.topicDeletedBy(ctx, st)
	result, err := r.sendAsWritten(ctx, st)
	if err == nil && deleted != (rerun.Topic{}) {
		r.connection.Inserts.Forget(deleted)
	}
	result.Warnings = append(result.Warnings, outcome.Result.Warnings...)
	return result, err
}

func (r *run) sendAsWritten(ctx context.Context, st *statement) (results.Result, error) {
	answer, err := await(r, st, func(sayWaiting func()) (*ksql.Result, error) {
		session := st.ownSession()
		session.OnWait(func(ksql.CommandStatus) { sayWaiting() })
		return st.runAsWritten(ctx, session)
	})
	if err != nil {
		return results.Result{}, err
	}
	defer answer.Close()
	results.MarkPaused(ctx, st.ownSession(), answer.Entities)
	return results.Of(st.bound.Text, st.tree, answer.Entities), nil
}
