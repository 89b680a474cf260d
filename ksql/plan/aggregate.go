package plan

import (
	"slices"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func (b *builder) aggregateCalls() []*syntax.Call {
	return b.env.callsOf(functions.Aggregate, append(exprsOf(b.items), b.stmt.Having)...)
}

func (b *builder) aggregates() bool { return len(b.stmt.GroupBy) > 0 || len(b.aggregateCalls()) > 0 }

func (b *builder) checkNoAggregation() {
	switch {
	case b.stmt.Window != nil:
		refuse(b.stmt.Window, "WINDOW needs a GROUP BY")
	case b.stmt.Having != nil:
		panic(syntax.Errorf(b.stmt.Having, "HAVING needs a GROUP BY").WithHint("use WHERE"))
	case b.stmt.Emit == syntax.EmitFinal:
		refuse(b.stmt, "EMIT FINAL needs a windowed aggregation")
	}
}

func (b *builder) aggregate() {
	calls := b.aggregateCalls()
	b.checkAggregation(calls)
	input := b.step.Output()
	step := &Aggregate{Input: b.step, Shape: Shape{Table: true, Window: input.Window}}
	b.groupBy(step)
	b.window(step)
	step.Uses = b.usedColumns(calls)

	results := map[string]compiled{}
	for i, key := range b.keys {
		results[key.spellings[0].id] = slotValue(i, key.Type)
		step.Row = append(step.Row, types.Column{Name: key.Name, Type: key.Type})
	}
	step.Row = withHiddenSlots(step.Row, 2)
	if step.Window.Present() {
		copy(step.Row[len(b.keys):], pseudocolumns[SlotWindowStart:])
	}
	for _, call := range calls {
		if id := b.scope.id(call); results[id].eval == nil {
			results[id] = b.addCall(step, call)
		}
	}
	b.step, b.lookup = step, b.groupedLookup(step, results)
	b.filter(b.stmt.Having, "HAVING")
}

func (b *builder) checkAggregation(calls []*syntax.Call) {
	if tableCalls := b.env.callsOf(functions.Table, exprsOf(b.items)...); len(tableCalls) > 0 {
		refuse(tableCalls[0], "the table function %s cannot be used in an aggregation", tableCalls[0].Name)
	}
	switch {
	case len(calls) == 0:
		panic(syntax.Errorf(b.stmt.GroupBy[0], "GROUP BY needs an aggregate function in SELECT or HAVING").Because(NoAggregate).WithHint("add one such as COUNT(*)"))
	case len(b.stmt.PartitionBy) > 0:
		refuse(b.stmt.PartitionBy[0], "an aggregation is keyed by its GROUP BY, so it takes no PARTITION BY")
	case len(b.stmt.GroupBy) == 0 && b.sink != "":
		panic(syntax.Errorf(calls[0], "a table needs a key, so its aggregate needs a GROUP BY").Because(NoGroupBy).WithHint("for one total, SELECT 1 AS k, … GROUP BY 1"))
	}
	b.checkNoKafkaValues(calls[0], "GROUP BY")
	inputs := append(slices.Clone(b.stmt.GroupBy), b.stmt.Where, b.stmt.Having)
	for _, call := range calls {
		inputs = append(inputs, call)
	}
	refuseWindowBounds(inputs...)
}

// refuseWindowBounds holds also where the source has windows of its own.
func refuseWindowBounds(exprs ...syntax.Expr) {
	for _, root := range exprs {
		for e := range syntax.Walk(root) {
			if ref, ok := e.(*syntax.ColumnRef); ok && types.IsWindowBound(ref.Name.Text) {
				refuse(ref, "an aggregation can use %s only in its SELECT list, and outside aggregate functions", ref.Name)
			}
		}
	}
}

func (b *builder) groupBy(step *Aggregate) {
	exprs := b.stmt.GroupBy
	if len(exprs) == 0 {
		exprs = []syntax.Expr{&syntax.Literal{Span: b.stmt.Span, Value: types.NewInteger(1)}}
	}
	keys, values := b.newKeys(exprs, "GROUP BY")
	b.trace(step, b.scope, exprs...)
	b.names = b.scope.namer() // The result's names are made up in the order of SELECT, for keys too.
	step.Repartitioned = !slices.EqualFunc(b.keys, keys, func(old, key keyColumn) bool { return old.spelledBy(key.spellings[0].id) })
	step.Key, step.Keys, b.keys = keySchema(keys), b.evaluators(values), keys
	if step.Repartitioned {
		step.Window = Windowing{}
	}
}

func (b *builder) usedColumns(calls []*syntax.Call) []string {
	var names []string
	exprs := append(slices.Clone(b.stmt.GroupBy), b.stmt.Where)
	for _, call := range calls {
		exprs = append(exprs, aggregateArgs(call, b.stmt)...)
	}
	for _, c := range b.scope.columnsIn(exprs...) {
		names = append(names, c.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// aggregateArgs makes COUNT(*) count a column that is never NULL.
func aggregateArgs(call *syntax.Call, stmt *syntax.Select) []syntax.Expr {
	if len(call.Args) > 0 {
		return call.Args
	}
	return []syntax.Expr{column{qualifier: stmt.From.Qualifier(), name: types.RowTime}.ref(call.Span)}
}

func (b *builder) addCall(step *Aggregate, call *syntax.Call) compiled {
	bound, args := b.bind(call, aggregateArgs(call, b.stmt), new([]types.Value))
	if step.Input.Output().Table && bound.Aggregator.Remove == nil {
		panic(syntax.Errorf(call, "%s cannot aggregate a table, as it cannot take a changed row back", call.Name).
			Because(CannotTakeBack).WithHint("COUNT, SUM, AVG and COLLECT_LIST can; or aggregate a stream on the table's topic"))
	}
	b.checkStateFits(call, bound.Aggregator.StateType)
	var names namer
	for _, c := range step.Row {
		names.claim(c.Name)
	}
	step.Calls = append(step.Calls, AggregateCall{bound.Aggregator, b.evaluators(args), b.scope.id(call)})
	step.Row = append(step.Row, types.Column{Name: names.numbered("KSQL_AGG_VARIABLE", 0), Type: bound.Result})
	return slotValue(len(step.Row)-1, bound.Result)
}

// checkStateFits follows ksqlDB, which keeps an aggregate's state in the value format of the first source.
func (b *builder) checkStateFits(call *syntax.Call, state types.Type) {
	source := b.query.Scans[0].Source
	if source.Value.Name == delimitedFormat && slices.Contains([]types.Kind{types.Array, types.Map, types.Struct}, state.Kind) {
		panic(syntax.Errorf(call, "%s has the value format DELIMITED, which cannot hold the %s that %s keeps for each group", source, state.Kind, call.Name).
			WithHint(copyToJSON))
	}
}

// groupedLookup lets expressions see only what a group has: its key, its
// window and its aggregates.
func (b *builder) groupedLookup(step *Aggregate, results map[string]compiled) func(syntax.Expr) (compiled, bool) {
	return func(e syntax.Expr) (compiled, bool) {
		if _, isLiteral := e.(*syntax.Literal); isLiteral {
			return compiled{}, false
		}
		if x, ok := results[b.scope.id(e)]; ok {
			return x, true
		}
		ref, isColumn := e.(*syntax.ColumnRef)
		if !isColumn {
			return compiled{}, false
		}
		if types.IsWindowBound(ref.Name.Text) && step.Window.Present() {
			if len(b.stmt.Joins) > 0 && b.stmt.Window != nil {
				panic(syntax.Errorf(ref, "%s cannot be selected by a query that both joins and aggregates", ref.Name).
					WithHint("make the join a stream with CREATE STREAM … AS SELECT, and aggregate that"))
			}
			return slotValue(step.Row.Index(ref.Name.Text), bigint), true
		}
		b.scope.resolve(ref)
		panic(syntax.Errorf(ref, "%s is neither in GROUP BY nor inside an aggregate function", ref.Name).Because(NotGrouped).
			WithHint("add it to GROUP BY, or use LATEST_BY_OFFSET(" + syntax.Format(ref) + ")"))
	}
}
