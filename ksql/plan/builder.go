package plan

import (
	"slices"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// builder lays out the steps of a query, clause by clause.
type builder struct {
	compiler
	stmt *syntax.Select
	sink string // the name of what a persistent query writes

	flow  // the rows after the last step so far
	items []item
	names *namer
}

// flow is a step together with what a query knows about its rows.
type flow struct {
	step  Step
	scope *scope
	keys  []keyColumn
}

// keyColumn is one column of the rows' key.
type keyColumn struct {
	types.Column
	// spellings are the expressions that stand for it. A join's key has one for
	// each side.
	spellings []spelling
	// equals has the ids of other expressions that a join has found equal to it.
	// They cannot be selected as the key, but a join on one moves no rows.
	equals []string
	madeUp bool // by a join whose condition has no column to name it after
}

type spelling struct {
	id   string
	name string // of the key, if this is the spelling that the query selects
}

func (k keyColumn) spelledBy(id string) bool {
	return slices.ContainsFunc(k.spellings, func(s spelling) bool { return s.id == id })
}

func keySchema(keys []keyColumn) types.Schema {
	schema := make(types.Schema, len(keys))
	for i, key := range keys {
		schema[i] = types.Column{Name: key.Name, Type: key.Type, Role: types.KeyRole}
	}
	return schema
}

func newBuilder(stmt *syntax.Select, env Env) *builder {
	q := &Query{Limit: NoLimit, Lineages: map[Step][]Lineage{}, OnFailure: func(error) {}, OnLoss: func(error) {}}
	return &builder{stmt: stmt, compiler: compiler{env: env, query: q, meter: new(meter), onFailure: func(err error) { q.OnFailure(err) }}}
}

func (b *builder) build() {
	b.from()
	b.names = b.scope.namer()
	b.filter(b.stmt.Where, "WHERE")
	b.partitionBy()
	b.selectList()
	if b.aggregates() {
		b.aggregate()
		return
	}
	b.checkNoAggregation()
	b.flatMap()
}

// in returns a compiler for expressions over the rows of a flow.
func (b *builder) in(f flow) *compiler {
	c := b.compiler
	c.lookup = f.scope.lookup
	return &c
}

func (b *builder) from() {
	b.flow = b.scan(b.stmt.From)
	b.query.KeyFormat = b.query.Scans[0].Source.Key
	for _, join := range b.stmt.Joins {
		b.join(join)
	}
	b.lookup = b.scope.lookup
}

func (b *builder) scan(relation *syntax.Relation) flow {
	source := must(b.env.Source(relation.Source))
	if b.sink != "" && source.IsTable() && source.Window.Present() {
		refuse(relation, "a persistent query cannot read the windowed %s", source)
	}
	scan := &Scan{Source: source, Wanted: make([]bool, len(source.Schema)), Time: source.TimeReader()}
	scan.Shape = Shape{Table: source.IsTable(), Key: source.Schema.Keys(), Window: source.Window, Row: slices.Concat(pseudocolumns, source.Schema)}
	if !source.Window.Present() {
		scan.Row[SlotWindowStart].Name, scan.Row[SlotWindowEnd].Name = "", ""
	}
	b.query.Scans = append(b.query.Scans, scan)

	f := flow{step: scan, scope: &scope{columns: make([]column, 0, len(scan.Row)), sources: map[string]*Source{relation.Qualifier(): source}}}
	for slot, c := range scan.Row {
		entry := column{qualifier: relation.Qualifier(), name: c.Name, typ: &scan.Row[slot].Type, slot: slot}
		if slot >= SlotFirstColumn {
			entry.wanted = &scan.Wanted[slot-SlotFirstColumn]
		}
		if c.Role == types.KeyRole {
			f.keys = append(f.keys, keyColumn{Column: c, spellings: []spelling{{entry.id(), c.Name}}})
		}
		if scan.Row[slot].Role = types.ValueRole; c.Name != "" {
			f.scope.columns = append(f.scope.columns, entry)
		}
	}
	return f
}

func (b *builder) filter(condition syntax.Expr, clause string) {
	if condition != nil {
		x := b.compileAs(condition, types.Boolean, "the condition of "+clause)
		b.step = &Filter{Shape: *b.step.Output(), Input: b.step, Condition: b.evaluator(x), Clause: clause, Terms: b.terms(condition)}
	}
}

// flatMap adds the step for the table functions in the SELECT list, if any.
func (b *builder) flatMap() {
	calls := b.env.callsOf(functions.Table, exprsOf(b.items)...)
	if len(calls) == 0 {
		return
	}
	step := &FlatMap{Shape: *b.step.Output(), Input: b.step}
	if step.Table {
		refuse(calls[0], "the table function %s needs a stream, and this query reads a table", calls[0].Name)
	}
	results, names := map[syntax.Expr]compiled{}, new(namer)
	for _, call := range calls {
		x := b.call(call)
		results[call] = slotValue(len(step.Row), x.typ)
		step.Arrays = append(step.Arrays, b.evaluator(x))
		step.Row = append(slices.Clip(step.Row), types.Column{Name: names.numbered("KSQL_SYNTH", 0), Type: x.typ})
	}
	b.step = step
	b.lookup = func(e syntax.Expr) (compiled, bool) {
		if x, ok := results[e]; ok {
			return x, true
		}
		return b.scope.lookup(e)
	}
}
