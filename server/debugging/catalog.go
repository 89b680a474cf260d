package debugging

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/results"
)

// maxSources bounds the streams and tables that are asked for.
const maxSources = 200

// catalog is what the server has said so far.
type catalog struct {
	session *ksql.Session
	queries []*query // by id
	types   map[string]ksql.FieldSchema
	sources map[string]*source
}

// source is a stream or a table.
type source struct {
	ksql.SourceDescription
	// tree is its CREATE, or nil if that does not parse.
	tree *syntax.CreateSource
}

// query is one that runs.
type query struct {
	ksql.RunningQuery
	// tree and selection are nil if its text does not parse. A CREATE SOURCE TABLE has no selection either.
	tree      syntax.Statement
	selection *syntax.Select
	inserts   bool
	// reads names its sources.
	reads []string
	// settings are those of resultSettings that it was started with. Other properties can be secrets.
	settings []*syntax.Set
	// standIns has the local functions that it can call here.
	standIns map[string]ksql.Function
}

func readCatalog(ctx context.Context, session *ksql.Session) (*catalog, error) {
	queries, err := ksql.Ask[*ksql.QueryList](ctx, session, "SHOW QUERIES;")
	if err != nil {
		return nil, err
	}
	types, err := ksql.Ask[*ksql.TypeList](ctx, session, "SHOW TYPES;")
	if err != nil {
		return nil, err
	}
	c := &catalog{session: session, types: types.Types, sources: map[string]*source{}}
	for _, running := range queries.Queries {
		c.queries = append(c.queries, newQuery(running))
	}
	slices.SortFunc(c.queries, func(a, b *query) int { return cmp.Compare(a.ID, b.ID) })
	return c, nil
}

func newQuery(running ksql.RunningQuery) *query {
	q := &query{RunningQuery: running, tree: parse(running.QueryString)}
	for first := range syntax.Code(q.QueryString) {
		q.inserts = first.Is("INSERT")
		break
	}
	if q.selection = syntax.SelectOf(q.tree); q.selection != nil {
		for _, relation := range q.selection.Relations() {
			q.reads = append(q.reads, relation.Source.Text)
		}
	}
	return q
}

// parse reads the first statement of a text, as ksqlDB appends each ALTER to a source's CREATE.
func parse(text string) syntax.Statement {
	if pieces := syntax.Split(text); len(pieces) > 0 {
		if tree, err := syntax.ParseStatement(text[:pieces[0].End]); err == nil {
			return tree
		}
	}
	return nil
}

func (c *catalog) query(id string) (*query, error) {
	if i := slices.IndexFunc(c.queries, func(q *query) bool { return q.ID == id }); i >= 0 {
		return c.queries[i], nil
	}
	return nil, fmt.Errorf("the query %.200s %w", id, ErrMissing)
}

// writers returns the queries that write to a topic, through whichever source.
func (c *catalog) writers(topic string) []*query {
	return slices.DeleteFunc(slices.Clone(c.queries), func(q *query) bool { return !q.writes() || !slices.Contains(q.SinkTopics, topic) })
}

func (c *catalog) source(ctx context.Context, name string) (*source, error) {
	if known := c.sources[name]; known != nil {
		return known, nil
	}
	if len(c.sources) == maxSources {
		return nil, fmt.Errorf("it depends on more than %d streams and tables, which is the limit: start from one further upstream", maxSources)
	}
	described, err := ksql.Ask[*ksql.DescribedSource](ctx, c.session, "DESCRIBE "+syntax.Backquote(name)+";")
	if ksql.IsBadRequest(err) {
		return nil, fmt.Errorf("the stream or table %.200s %w", name, ErrMissing)
	} else if err != nil {
		return nil, err
	}
	s := &source{SourceDescription: described.Source}
	s.tree, _ = parse(s.Statement).(*syntax.CreateSource)
	c.sources[name] = s
	return s, nil
}

// resultSettings are the properties of a query that change its rows.
var resultSettings = []string{
	"ksql.functions.collect_list.limit", "ksql.functions.collect_set.limit",
	"ksql.persistence.wrap.single.values", "ksql.timestamp.throw.on.invalid",
}

// explain adds what only the server can say of a persistent query.
func (c *catalog) explain(ctx context.Context, q *query) error {
	explained, err := ksql.Ask[*ksql.ExplainedQuery](ctx, c.session, "EXPLAIN "+syntax.Backquote(q.ID)+";")
	if err != nil {
		return err
	}
	if q.selection == nil {
		q.reads = explained.Query.Sources
	}
	for _, name := range resultSettings {
		if value := explained.Query.OverriddenProperties[name]; value != nil {
			q.settings = append(q.settings, &syntax.Set{Name: name, Value: results.PropertyText(value)})
		}
	}
	return nil
}

func (s *source) noun() string { return strings.ToLower(s.Type) }

func (s *source) isDerived() bool { return syntax.Classify(s.Statement) == syntax.Persistent }

// writes is false for a push query, and for the query that keeps a source table.
func (q *query) writes() bool {
	return len(q.Sinks) > 0 && syntax.Classify(q.QueryString) == syntax.Persistent
}
