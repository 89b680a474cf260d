package ksql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// A Query is a SELECT under construction. Start one with [From].
//
// Each method returns a new Query and leaves its receiver as it was, so one can
// be the base of several, on any goroutine. A mistake, such as a value that KSQL
// cannot hold, is kept until [Query.SQL] reports it.
type Query struct {
	source      string
	items       []Expr
	window      *Window
	where       []Expr
	groupBy     []Expr
	partitionBy []Expr
	having      []Expr
	emit        syntax.Emit
	limit       *int
	start       Offset
}

// An Offset is where in its topics a query begins to read.
type Offset string

// The offsets. With neither, a query starts at the end of a stream, and a push query at the beginning of a table.
const (
	Earliest Offset = "earliest"
	Latest   Offset = "latest"
)

// before spells a statement after the SET that it needs.
func (o Offset) before(tree syntax.Statement) string {
	if o == "" {
		return syntax.Format(tree)
	}
	return syntax.Format(&syntax.Set{Name: syntax.OffsetReset, Value: string(o)}) + "\n" + syntax.Format(tree)
}

// From starts a pull query for all the columns of a stream or table. The name is exact, as for [Col].
func From(source string) Query { return Query{source: source} }

// Select adds columns to the result, which then no longer has them all.
func (q Query) Select(columns ...Expr) Query {
	q.items = slices.Concat(q.items, columns)
	return q
}

// Where adds conditions. A row must meet them all.
func (q Query) Where(conditions ...Expr) Query {
	q.where = slices.Concat(q.where, conditions)
	return q
}

// Window groups rows by their time as well.
func (q Query) Window(window Window) Query {
	q.window = &window
	return q
}

// GroupBy adds to what rows are grouped by.
func (q Query) GroupBy(keys ...Expr) Query {
	q.groupBy = slices.Concat(q.groupBy, keys)
	return q
}

// PartitionBy gives a stream's rows a new key.
func (q Query) PartitionBy(keys ...Expr) Query {
	q.partitionBy = slices.Concat(q.partitionBy, keys)
	return q
}

// Having adds conditions. A group must meet them all.
func (q Query) Having(conditions ...Expr) Query {
	q.having = slices.Concat(q.having, conditions)
	return q
}

// EmitChanges makes it a push query.
func (q Query) EmitChanges() Query {
	q.emit = syntax.EmitChanges
	return q
}

// EmitFinal makes it a push query that gives each window once, when it has closed.
func (q Query) EmitFinal() Query {
	q.emit = syntax.EmitFinal
	return q
}

// pushed is the query with an EMIT clause.
func (q Query) pushed() Query {
	q.emit = cmp.Or(q.emit, syntax.EmitChanges)
	return q
}

// StartAt says where a push query, or the query of a new stream or table, begins.
// To begin at a time, start a stream at Earliest, with Where(RowTime().Ge(t)).
func (q Query) StartAt(offset Offset) Query {
	q.start = offset
	return q
}

// Limit ends the query after a number of rows.
func (q Query) Limit(rows int) Query {
	q.limit = &rows
	return q
}

// SQL returns the statement, with its semicolon. Whether its names and types are right is for the server to say.
//
// KSQL has no clause for [Query.StartAt], so that is a SET statement before the SELECT.
func (q Query) SQL() (string, error) {
	tree, err := q.tree()
	if err != nil {
		return "", err
	}
	return q.start.before(tree), nil
}

// Explain has the server check and plan the query, and does not run it.
func (q Query) Explain(ctx context.Context, on Querier) (*QueryDescription, error) {
	return explain(ctx, on, q)
}

func (q Query) tree() (*syntax.Select, error) {
	if err := q.check(); err != nil {
		return nil, err
	}
	tree := &syntax.Select{
		From:  &syntax.Relation{Source: syntax.Name{Text: q.source}},
		Where: conjunction(q.where), GroupBy: nodes(q.groupBy), PartitionBy: nodes(q.partitionBy), Having: conjunction(q.having), Emit: q.emit,
	}
	for _, item := range q.items {
		tree.Items = append(tree.Items, &syntax.SelectItem{Expr: item.node, Alias: syntax.Name{Text: item.alias}})
	}
	if len(q.items) == 0 {
		tree.Items = []*syntax.SelectItem{{Star: true}}
	}
	if q.window != nil {
		tree.Window = &q.window.tree
	}
	if q.limit != nil {
		tree.Limit = literal(types.NewBigint(int64(*q.limit)))
	}
	return tree, nil
}

// String is the statement or, if the query has a mistake, text that names it and that no server takes.
func (q Query) String() string { return textOr(q.SQL()) }

func (q Query) check() error {
	err := cmp.Or(checkName(q.source), firstError(slices.Concat(q.items, q.where, q.groupBy, q.partitionBy, q.having)))
	switch {
	case err != nil:
		return err
	case q.limit != nil && (*q.limit < 0 || *q.limit > math.MaxInt32):
		return fmt.Errorf("a limit is from 0 to %d, not %d", math.MaxInt32, *q.limit)
	case q.start != "" && q.start != Earliest && q.start != Latest:
		return fmt.Errorf("a query starts at Earliest or Latest, not %q", q.start)
	case q.window != nil && q.window.tree.Type == "":
		return errors.New("the window is the zero Window")
	case q.window != nil:
		return q.window.err
	}
	return nil
}

func conjunction(conditions []Expr) syntax.Expr {
	if len(conditions) == 0 {
		return nil
	}
	return And(conditions...).node
}

func textOr(sql string, err error) string {
	if err != nil {
		return "<not valid: " + err.Error() + ">"
	}
	return sql
}
