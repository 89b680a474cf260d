package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/live/keying"
)

// push is a push query on its way to being opened.
type push struct {
	*statement
	session *ksql.Session
	tree    *syntax.Select // nil if it does not parse
	sources []ksql.SourceDescription
}

func openPush(ctx context.Context, st *statement, tree syntax.Statement, from string) (*query, error) {
	p := push{statement: st, session: st.ownSession()}
	p.tree, _ = tree.(*syntax.Select)
	StartFrom(ctx, p.session, st.bound.Text, from)
	q, err := p.open(ctx)
	if err != nil {
		return nil, err
	}
	q.header.From = startOf(tree, p.session, func(string) bool { return len(p.sources) > 0 && isTable(p.sources[0]) })
	if p.tree == nil {
		return q, nil
	}
	q.limited = p.tree.Limit != nil
	if len(p.tree.GroupBy) > 0 && q.header.From == latest {
		q.header.CountsSince = time.Now().UnixMilli()
	}
	if q.header.View == ViewKeyed {
		q.windows = p.windowsOf(q)
	}
	return q, nil
}

func describeSources(ctx context.Context, session *ksql.Session, query *syntax.Select) ([]ksql.SourceDescription, error) {
	if query == nil {
		return nil, errors.New("the workbench cannot parse the query")
	}
	var sources []ksql.SourceDescription
	for _, relation := range query.Relations() {
		// In backticks, since a bare TABLES or FUNCTION would describe something else.
		described, err := ask[*ksql.DescribedSource](ctx, session, "DESCRIBE "+syntax.Backquote(relation.Source.Text))
		if err != nil {
			return nil, err
		}
		sources = append(sources, described.Source)
	}
	return sources, nil
}

// open falls back on the text as written if the query cannot be keyed. If it
// was the user's mistake, the error then refers to the user's text.
func (p *push) open(ctx context.Context) (*query, error) {
	var whyNot error
	p.sources, whyNot = describeSources(ctx, p.session, p.tree)
	if whyNot == nil && len(p.tree.GroupBy) == 0 && !isTable(p.sources[0]) {
		return openAsWritten(ctx, p.statement, p.session, ViewFeed)
	}
	var q *query
	if whyNot == nil {
		q, whyNot = p.openKeyed(ctx)
	}
	if whyNot == nil || errors.Is(whyNot, ksql.ErrTimeout) || errors.Is(whyNot, ksql.ErrUnreachable) {
		return q, whyNot
	}
	q, err := openAsWritten(ctx, p.statement, p.session, ViewChanges)
	if err != nil {
		return nil, err
	}
	q.header.WhyNotKeyed = whyNotKeyed(whyNot.Error())
	return q, nil
}

func (p *push) openKeyed(ctx context.Context) (*query, error) {
	explained, err := ask[*ksql.ExplainedQuery](ctx, p.session, "EXPLAIN "+p.bound.Text)
	if err != nil {
		return nil, err
	}
	plan, err := keying.New(keying.Query{Text: p.bound.Text, Tree: p.tree, Sources: p.sources, Explained: explained.Query.Schema()})
	if err != nil {
		return nil, err
	}
	result, err := p.session.Run(ctx, plan.Text)
	if err != nil {
		return nil, fmt.Errorf("the query failed with its keys added: %w", err)
	}
	if !slices.Equal(result.Rows.Schema().Names(), plan.Columns) {
		result.Close()
		return nil, errors.New("the result's columns are not those that EXPLAIN gave")
	}
	q := newQuery(result, ViewKeyed)
	q.keyBy(plan)
	return q, nil
}

func (q *query) keyBy(plan *keying.Plan) {
	q.encoder.plan = plan
	for i := range q.header.Columns {
		q.header.Columns[i].Hidden = i >= plan.Shown
		q.header.Columns[i].Key = slices.ContainsFunc(plan.Parts, func(part keying.Part) bool { return slices.Contains(part.InRows, i) })
	}
}

func whyNotKeyed(cause string) string {
	cause, _, _ = strings.Cut(cause, "\n")
	return "Each change is shown by itself, because rows cannot be matched by key: " + strings.TrimSuffix(cause, ".") + "."
}

// ask runs a statement that is answered by one entity of a known type.
func ask[E ksql.Entity](ctx context.Context, session *ksql.Session, statement string) (answer E, err error) {
	verb, _, _ := strings.Cut(statement, " ")
	entities, err := session.Execute(ctx, statement)
	if _, refused := errors.AsType[*ksql.Error](err); refused {
		return answer, fmt.Errorf("%s failed: %w", verb, err)
	}
	if err != nil {
		return answer, err
	}
	for _, entity := range entities {
		if answer, ok := entity.(E); ok {
			return answer, nil
		}
	}
	return answer, fmt.Errorf("%s gave no description", verb)
}
