package plan

import (
	"slices"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Query is a planned SELECT.
type Query struct {
	Root  *Project
	Scans []*Scan // left to right
	// Columns is the result: a transient query's header, or a sink's schema.
	Columns types.Schema
	// KeyFormat is how the result's key is written, unless a sink says otherwise.
	KeyFormat Format
	Limit     int64 // NoLimit, or how many rows a transient query gives

	// TablePull is set for a pull query on a table, which reads the table's
	// state. With Lookups it reads only those keys.
	TablePull bool
	Lookups   [][]types.Value

	// Lineages traces the columns of Root, and the keys of each Aggregate and Join.
	Lineages map[Step][]Lineage

	// Locals are the overloads of local functions that the query calls.
	Locals []*functions.Local
	// Slow is set if one row can take seconds: in a local function, a regular expression or a lambda.
	Slow bool

	// OnFailure is told of each expression that fails and so gives NULL.
	OnFailure func(error)
	// OnLoss is told of each row that a window or a join had to give up.
	OnLoss func(error)
}

// SourceNames lists the streams and tables that the query reads.
func (q *Query) SourceNames() []string {
	names := make([]string, len(q.Scans))
	for i, scan := range q.Scans {
		names[i] = scan.Source.Name
	}
	return names
}

// Aggregates reports whether the query groups its rows.
func (q *Query) Aggregates() bool {
	return slices.ContainsFunc(Steps(q.Root), func(step Step) bool { _, is := step.(*Aggregate); return is })
}

// Warnings lists what the query does that its author may not expect.
func (q *Query) Warnings() []string {
	for _, step := range Steps(q.Root) {
		if join, ok := step.(*Join); ok && join.Span != nil && !join.Span.HoldUnmatched {
			return []string{"This join of two streams has no GRACE PERIOD. It takes late rows for about a day, " +
				"and an outer join emits an unmatched row at once, even if a match comes later."}
		}
	}
	return nil
}

// NoLimit is the Limit of a query without LIMIT.
const NoLimit = -1

// Transient plans a pull or push query.
func Transient(stmt *syntax.Select, env Env) (*Query, error) {
	return attempt(func() *Query {
		if stmt.Emit == "" {
			return pull(stmt, env)
		}
		return push(stmt, env)
	})
}

// Explain plans a SELECT as EXPLAIN does, which takes any query for a push query.
func Explain(stmt *syntax.Select, env Env) (*Query, error) {
	return attempt(func() *Query { return push(stmt, env) })
}

// Where plans a condition by itself. The query has one scan, whose rows the
// evaluator takes, and no root.
func Where(condition syntax.Expr, source *Source) (query *Query, holds Evaluator, err error) {
	stmt := &syntax.Select{From: &syntax.Relation{Source: syntax.Name{Text: source.Name}}}
	b := newBuilder(stmt, Env{Sources: map[string]*Source{source.Name: source}})
	holds, err = attempt(func() Evaluator {
		b.from()
		return b.evaluator(b.compileAs(condition, types.Boolean, "the condition of WHERE"))
	})
	return b.query, holds, err
}

func push(stmt *syntax.Select, env Env) *Query {
	b := newBuilder(stmt, env)
	b.build()
	b.projectAll()
	if stmt.Limit != nil {
		b.query.Limit = max(0, stmt.Limit.Value.Int())
	}
	return b.query
}
