package plan

import (
	"slices"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

const addEmit = "add EMIT CHANGES to make it a push query"

func pull(stmt *syntax.Select, env Env) *Query {
	source := must(env.Source(stmt.From.Source))
	checkPullClauses(stmt, source, env)
	b := newBuilder(stmt, env)
	b.build()
	b.projectAll()
	if stmt.Limit != nil {
		b.query.Limit = stmt.Limit.Value.Int()
	}
	if source.IsTable() {
		b.pullFromState(source)
	}
	return b.query
}

func checkPullClauses(stmt *syntax.Select, source *Source, env Env) {
	without := func(at syntax.Node, what string) {
		panic(syntax.Errorf(at, "a pull query cannot have %s", what).Because(NeedsEmit).WithHint(addEmit))
	}
	exprs := []syntax.Expr{stmt.Where}
	for _, it := range stmt.Items {
		exprs = append(exprs, it.Expr)
	}
	switch aggregates := env.callsOf(functions.Aggregate, exprs...); {
	case len(stmt.Joins) > 0:
		without(stmt.Joins[0], "a JOIN")
	case stmt.Window != nil:
		without(stmt.Window, "a WINDOW")
	case len(stmt.GroupBy) > 0:
		without(stmt.GroupBy[0], "GROUP BY")
	case len(stmt.PartitionBy) > 0:
		without(stmt.PartitionBy[0], "PARTITION BY")
	case len(aggregates) > 0:
		without(aggregates[0], "an aggregate function")
	case stmt.Limit != nil && stmt.Limit.Value.Int() < 0:
		refuse(stmt.Limit, "a LIMIT cannot be negative")
	case stmt.Limit != nil && !env.enabled("ksql.query.pull.limit.clause.enabled"):
		refuse(stmt.Limit, "ksql.query.pull.limit.clause.enabled is false, so a pull query cannot have a LIMIT")
	case !source.IsTable() && !env.enabled("ksql.query.pull.stream.enabled"):
		refuse(stmt.From, "ksql.query.pull.stream.enabled is false, so a pull query cannot read a stream")
	}
	for _, root := range exprs {
		for e := range syntax.Walk(root) {
			if ref, ok := e.(*syntax.ColumnRef); ok && (ref.Name.Text == types.RowPartition || ref.Name.Text == types.RowOffset) {
				without(ref, ref.Name.Text)
			}
		}
	}
}

// pullFromState makes the query read a table's rows as they are now, like a stream.
func (b *builder) pullFromState(source *Source) {
	q := b.query
	q.TablePull = true
	for _, step := range Steps(q.Root) {
		step.Output().Table = false
	}
	keys := q.Scans[0].Key
	for i, it := range b.items {
		ref, isColumn := it.expr.(*syntax.ColumnRef)
		if isColumn && ref.Name.Text == it.name && (types.IsWindowBound(it.name) || keys.Index(it.name) >= 0) {
			q.Columns[i].Role = types.KeyRole
		}
	}
	q.Lookups = b.lookups()
	if !b.env.enabled("ksql.query.pull.table.scan.enabled") && b.countsAsScan() {
		panic(syntax.Errorf(b.stmt, "ksql.query.pull.table.scan.enabled is false, and this query would scan %s", source).
			WithHint("compare each column of the key with a value in WHERE, once"))
	}
}

// countsAsScan is ksqlDB's view. Without a scan, it can look keys up, or read
// one side of a STRING key that has no window.
func (b *builder) countsAsScan() bool {
	if b.query.Lookups != nil {
		return slices.ContainsFunc(b.keys, func(key keyColumn) bool { return b.timesCompared(key, b.stmt.Where) > 1 })
	}
	rangeable := len(b.keys) == 1 && b.keys[0].Type.Kind == types.String && !b.query.Root.Window.Present()
	return !rangeable || !b.env.enabled("ksql.query.pull.range.scan.enabled") ||
		b.timesCompared(b.keys[0], b.stmt.Where) != 1 || !b.boundsKey(b.stmt.Where)
}

// timesCompared counts the conditions on a key's column, in the alternative that has most.
func (b *builder) timesCompared(key keyColumn, condition syntax.Expr) int {
	if e, ok := condition.(*syntax.Binary); ok && e.Op == syntax.And {
		return b.timesCompared(key, e.Left) + b.timesCompared(key, e.Right)
	} else if ok && e.Op == syntax.Or {
		return max(b.timesCompared(key, e.Left), b.timesCompared(key, e.Right))
	}
	if slices.ContainsFunc(b.scope.columnsIn(condition), func(c column) bool { return key.spelledBy(c.id()) }) {
		return 1
	}
	return 0
}

func (b *builder) boundsKey(condition syntax.Expr) bool {
	e, ok := condition.(*syntax.Binary)
	if !ok {
		return false
	}
	if e.Op == syntax.And {
		return b.boundsKey(e.Left) || b.boundsKey(e.Right)
	}
	_, _, ok = b.keyComparison(e.Left, e.Right)
	return ok && slices.Contains([]syntax.Op{syntax.Less, syntax.LessEqual, syntax.Greater, syntax.GreaterEqual}, e.Op)
}
