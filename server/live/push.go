package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/keying"
	"ksqlworkbench/ksql/syntax"
)

// push is a push query on its way to being opened.
type push struct {
	*statement
	session *ksql.Session
	tree    *syntax.Select // nil if it does not parse
	sources []ksql.SourceDescription
	start   Start
}

func openPush(ctx context.Context, st *statement, from string) (*query, error) {
	p := push{statement: st, session: st.ownSession()}
	p.tree, _ = st.tree.(*syntax.Select)
	var undescribed, err error
	p.sources, undescribed = describeSources(ctx, p.session, p.tree)
	p.start, err = startFrom(p.session, st.bound.Text, st.tree, from, func() ([]ksql.SourceDescription, error) { return p.sources, undescribed })
	if err != nil {
		return nil, st.inSource(err)
	}
	q, err := p.open(ctx, undescribed)
	if err != nil {
		return nil, err
	}
	since := p.start.Since
	q.header.From = startOf(st.tree, p.session, func(string) bool { return len(p.sources) > 0 && isTable(p.sources[0]) })
	if !since.IsZero() {
		q.header.From = since.UTC().Format(time.RFC3339)
	} else if q.header.From == latest {
		since = time.Now()
	}
	if p.tree == nil {
		return q, nil
	}
	q.limited = p.tree.Limit != nil
	if len(p.tree.GroupBy) > 0 {
		if q.header.AsTable = asTable(st.piece.Text); !since.IsZero() {
			q.header.CountsSince = since.UnixMilli()
		}
	}
	if q.header.View == ViewKeyed {
		q.windows = p.windowsOf(q)
		q.header.describeWindows(windowedBy(p.tree, p.sources[0]))
	}
	return q, nil
}

// open falls back on the text as written if the query cannot be keyed. If it
// was the user's mistake, the error then refers to the user's text.
func (p *push) open(ctx context.Context, whyNot error) (*query, error) {
	if whyNot == nil && len(p.tree.GroupBy) == 0 && !isTable(p.sources[0]) {
		return p.openUnkeyed(ctx, ViewFeed)
	}
	var q *query
	if whyNot == nil {
		q, whyNot = p.openKeyed(ctx)
	}
	if !blamesStatement(whyNot) {
		return q, whyNot
	}
	q, err := p.openUnkeyed(ctx, ViewChanges)
	if err != nil {
		return nil, err
	}
	q.header.WhyNotKeyed = whyNotKeyed(whyNot.Error())
	return q, nil
}

func (p *push) openUnkeyed(ctx context.Context, view View) (*query, error) {
	result, err := p.start.Run(ctx, p.session, func() (*ksql.Result, error) { return p.runAsWritten(ctx, p.session) })
	if err != nil {
		return nil, err
	}
	return newQuery(result, view), nil
}

func (p *push) openKeyed(ctx context.Context) (*query, error) {
	explained, err := ask[*ksql.ExplainedQuery](ctx, p.session, "EXPLAIN "+p.start.Text)
	if err != nil {
		return nil, err
	}
	known := keying.Query{Text: p.start.Text, Tree: p.tree, Explained: explained.Query.Schema()}
	for _, source := range p.sources {
		known.Sources = append(known.Sources, source)
	}
	plan, err := keying.New(known)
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
