package plan

import (
	"slices"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func (b *builder) partitionBy() {
	exprs := b.stmt.PartitionBy
	switch {
	case len(exprs) == 0:
		return
	case b.step.Output().Table:
		panic(syntax.Errorf(exprs[0], "a table cannot be partitioned anew").Because(TableRepartitioned).WithHint("GROUP BY gives a table another key"))
	case len(exprs) == 1 && isNullLiteral(exprs[0]):
		b.flow = b.rekey(b.flow, nil, nil)
		b.query.KeyFormat = Format{Name: noneFormat}
		return
	}
	keys, values := b.newKeys(exprs, "PARTITION BY")
	first := len(b.step.Output().Row)
	b.flow = b.rekey(b.flow, keys, values)
	for i, e := range exprs {
		if _, isColumn := e.(*syntax.ColumnRef); !isColumn {
			made := column{name: keys[i].Name, typ: &keys[i].Type, slot: first + i}
			b.scope.columns = append(b.scope.columns, made)
			b.keys[i].spellings = append(b.keys[i].spellings, spelling{made.id(), made.name})
		}
	}
}

func isNullLiteral(e syntax.Expr) bool {
	literal, ok := e.(*syntax.Literal)
	return ok && literal.Value.IsNull()
}

// newKeys compiles the expressions of PARTITION BY or GROUP BY.
func (b *builder) newKeys(exprs []syntax.Expr, clause string) ([]keyColumn, []compiled) {
	values := b.compileAll(exprs)
	var keys []keyColumn
	for i, e := range exprs {
		id := b.scope.id(e)
		if slices.ContainsFunc(keys, func(k keyColumn) bool { return k.spelledBy(id) }) {
			refuse(e, "%s has %s twice", clause, syntax.Format(e))
		}
		checkKeyType(values[i])
		name := b.keyName(e)
		keys = append(keys, keyColumn{Column: types.Column{Name: name, Type: values[i].typ}, spellings: []spelling{{id, name}}})
	}
	if b.query.KeyFormat.Name == noneFormat {
		b.query.KeyFormat = b.env.defaultKeyFormat()
	}
	return keys, values
}

func checkKeyType(x compiled) {
	switch {
	case x.typ.Contains(types.Null):
		refuse(x.node, "NULL cannot be part of a key")
	case x.typ.Contains(types.Map):
		refuse(x.node, "a key cannot hold a MAP, as equal maps can be written differently")
	}
}

func (b *builder) keyName(e syntax.Expr) string {
	ref, isColumn := e.(*syntax.ColumnRef)
	switch {
	case !isColumn:
		return b.names.nameFor(e)
	case len(b.stmt.Joins) > 0:
		return b.scope.resolve(ref).prefixed()
	default:
		return ref.Name.Text
	}
}

func (b *builder) rekey(f flow, keys []keyColumn, values []compiled) flow {
	step := &Rekey{Shape: *f.step.Output(), Input: f.step, Keys: b.evaluators(values)}
	step.Key, step.Row = keySchema(keys), withHiddenSlots(step.Row, len(keys))
	for _, x := range values {
		step.NeedsValue = append(step.NeedsValue, f.usesValue(x.node))
	}
	if len(keys) == 0 {
		step.Window = Windowing{}
	}
	return flow{step, f.scope, keys}
}

func (f flow) usesValue(e syntax.Expr) bool {
	return slices.ContainsFunc(f.scope.columnsIn(e), func(c column) bool {
		return !slices.ContainsFunc(f.keys, func(k keyColumn) bool { return k.spelledBy(c.id()) })
	})
}

func withHiddenSlots(row types.Schema, count int) types.Schema {
	return slices.Concat(row, make(types.Schema, count))
}
