package expect

import (
	"context"
	"fmt"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/keying"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

// keyBy makes the result of a push query on a table keep one row a key, as the
// page does. It returns the text to run, which has the keys added.
func (r *run) keyBy(ctx context.Context, session *ksql.Session, text string, q *query) string {
	keys, err := planKeys(ctx, session, text)
	if err != nil {
		q.result.refuse(fmt.Errorf("the final state cannot be checked, because rows cannot be matched by key: %w; "+
			"create a table of this query, and check a pull query on that", err))
		return text
	}
	q.result.keys = keys.Parts
	q.result.retention, q.result.expiresBy = r.expiry(q.plan, keys.Parts)
	return keys.Text
}

func planKeys(ctx context.Context, session *ksql.Session, text string) (*keying.Plan, error) {
	tree, err := syntax.ParseStatement(text)
	if err != nil {
		return nil, err
	}
	q := keying.Query{Text: text, Tree: tree.(*syntax.Select)}
	for _, relation := range q.Tree.Relations() {
		described, err := ksql.Ask[*ksql.DescribedSource](ctx, session, "DESCRIBE "+syntax.Backquote(relation.Source.Text))
		if err != nil {
			return nil, err
		}
		q.Sources = append(q.Sources, described.Source)
	}
	explained, err := ksql.Ask[*ksql.ExplainedQuery](ctx, session, "EXPLAIN "+text)
	if err != nil {
		return nil, err
	}
	q.Explained = explained.Query.Schema()
	return keying.New(q)
}

// expiry returns for how long the table that a query reads keeps a window, and
// the column from which that counts. The time is 0 if rows do not expire.
func (r *run) expiry(query *plan.Query, parts []keying.Part) (retention int64, column int) {
	source := query.Scans[0].Source
	if query.Aggregates() || !source.Window.Present() {
		return 0, 0
	}
	bound := parts[len(parts)-2]
	if source.Window.Type == syntax.Session {
		bound = parts[len(parts)-1] // A session lives on while it grows.
	}
	for _, writer := range r.engine.Queries() {
		if writer.Sink != nil && writer.Sink.Name == source.Name {
			return writer.Plan.WindowRetention(), bound.InRows[0]
		}
	}
	return 0, 0
}
