package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// ErrNoQuery says that the server has no query of an id, which may have ended.
var ErrNoQuery = errors.New("no such query is running")

// Find returns the description of a running query.
func Find(ctx context.Context, session *ksql.Session, id string) (ksql.QueryDescription, error) {
	explained, err := ksql.Ask[*ksql.ExplainedQuery](ctx, session, "EXPLAIN "+syntax.Backquote(id))
	if err == nil {
		return explained.Query, nil
	}
	if !ksql.IsBadRequest(err) {
		return ksql.QueryDescription{}, err
	}
	// ksqlDB explains only persistent queries by their ids.
	all, err := ksql.Ask[*ksql.QueryDescriptionList](ctx, session, "SHOW QUERIES EXTENDED")
	if err != nil {
		return ksql.QueryDescription{}, err
	}
	at := slices.IndexFunc(all.Queries, func(q ksql.QueryDescription) bool { return q.ID == id })
	if at < 0 {
		return ksql.QueryDescription{}, ErrNoQuery
	}
	return all.Queries[at], nil
}

// Describe is Of, for which it asks the server about the query's sources and its sink.
func Describe(ctx context.Context, session *ksql.Session, query ksql.QueryDescription) *Plan {
	return Of(query, describe(ctx, session, slices.Concat(query.Sources, query.Sinks)...))
}

// Statement returns the plan of a query, without starting it. The session must
// not fill in variables again, and tree is nil if the text does not parse.
func Statement(ctx context.Context, session *ksql.Session, text string, tree syntax.Statement) (*Plan, error) {
	sent, notes := text, []string(nil)
	if create, ok := tree.(*syntax.CreateSource); ok && len(describe(ctx, session, create.Name.Text)) > 0 {
		standIn := syntax.QuoteName(create.Name.Text + "_AS_WRITTEN")
		sent = text[:create.Name.Start] + " " + standIn + " " + text[create.Name.End:]
		notes = []string{fmt.Sprintf("%s exists already. This is the plan of the statement as written, which was explained under the name %s.", create.Name, standIn)}
	}
	explained, err := ksql.Ask[*ksql.ExplainedQuery](ctx, session, "EXPLAIN "+sent)
	if err != nil {
		return nil, err
	}
	query := explained.Query
	p := of(query, text, describe(ctx, session, slices.Concat(query.Sources, query.Sinks)...))
	p.Notes = append(p.Notes, notes...)
	return p, nil
}

// describe leaves out what the server will not describe, such as a sink that is yet to be made.
func describe(ctx context.Context, session *ksql.Session, names ...string) Relations {
	relations := Relations{}
	for _, name := range names {
		if described, err := ksql.Ask[*ksql.DescribedSource](ctx, session, "DESCRIBE "+syntax.Backquote(name)); err == nil {
			relations[name] = described.Source
		}
	}
	return relations
}
