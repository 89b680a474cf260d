package plan

import (
	"slices"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// item is one column of the result, after stars have been expanded.
type item struct {
	expr syntax.Expr
	name string // empty until the projection makes one up
}

func exprsOf(items []item) []syntax.Expr {
	exprs := make([]syntax.Expr, len(items))
	for i, it := range items {
		exprs[i] = it.expr
	}
	return exprs
}

func (b *builder) selectList() {
	for _, it := range b.stmt.Items {
		switch {
		case it.Star && it.Expr != nil:
			b.expandStruct(it)
		case it.Star:
			b.expandStar(it)
		case it.Alias.Text != "":
			b.checkAlias(it)
			b.items = append(b.items, item{it.Expr, it.Alias.Text})
		default:
			b.items = append(b.items, item{expr: it.Expr, name: b.ownName(it.Expr)})
		}
		if len(b.items) > syntax.MaxColumns {
			refuse(it, "the result has more columns than the limit of %d", syntax.MaxColumns)
		}
	}
}

func (b *builder) checkAlias(it *syntax.SelectItem) {
	ref, isColumn := it.Expr.(*syntax.ColumnRef)
	if types.IsPseudocolumn(it.Alias.Text) && (!isColumn || ref.Name.Text != it.Alias.Text) {
		refuse(it.Alias, "%s is the name of a pseudocolumn, so it cannot be an alias", it.Alias)
	}
}

// ownName returns a column's name in the result, and "" for other expressions.
func (b *builder) ownName(e syntax.Expr) string {
	ref, isColumn := e.(*syntax.ColumnRef)
	switch {
	case !isColumn:
		return ""
	case ref.Source.Text != "" && b.scope.shared(ref.Name.Text):
		return b.scope.resolve(ref).prefixed()
	default:
		return ref.Name.Text
	}
}

func (b *builder) expandStruct(it *syntax.SelectItem) {
	for _, field := range b.compileAs(it.Expr, types.Struct, "what stands before ->*").typ.Fields {
		ref := &syntax.FieldRef{Span: it.Span, X: it.Expr, Field: syntax.Name{Span: it.Span, Text: field.Name}}
		b.items = append(b.items, item{expr: ref, name: field.Name})
	}
}

func (b *builder) expandStar(it *syntax.SelectItem) {
	if it.Source.Text != "" {
		b.scope.checkQualifier(it.Source, syntax.Name{Text: "*"})
	}
	columns := b.starColumns()
	b.items = slices.Grow(b.items, len(columns))
	for _, c := range columns {
		if it.Source.Text != "" && c.qualifier != it.Source.Text {
			continue
		}
		name := c.name
		if len(b.stmt.Joins) > 0 {
			name = c.prefixed()
		}
		b.items = append(b.items, item{expr: c.ref(it.Span), name: name})
	}
}

// starColumns orders what * stands for: the columns that the query made, then
// for each source its keys, its window's bounds and the rest.
func (b *builder) starColumns() []column {
	columns := slices.DeleteFunc(slices.Clone(b.scope.columns), func(c column) bool { return c.qualifier != "" })
	for _, relation := range b.stmt.Relations() {
		for _, name := range b.starNames(b.scope.sources[relation.Qualifier()]) {
			c, _ := b.scope.matching(column{qualifier: relation.Qualifier(), name: name}.ref(relation.Span))
			columns = append(columns, *c)
		}
	}
	if len(b.stmt.PartitionBy) > 0 {
		for _, c := range b.scope.columns {
			if b.keyRank(c) < len(b.keys) && !slices.ContainsFunc(columns, func(other column) bool { return other.id() == c.id() }) {
				columns = append(columns, c) // A pseudocolumn that has become the key.
			}
		}
		slices.SortStableFunc(columns, func(x, y column) int { return b.keyRank(x) - b.keyRank(y) })
	}
	return columns
}

func (b *builder) starNames(source *Source) []string {
	keys, joined := source.Schema.Keys().Names(), len(b.stmt.Joins) > 0
	rest := slices.DeleteFunc(source.Schema.Names(), func(name string) bool { return slices.Contains(keys, name) })
	if source.Window.Present() && (b.sink == "" || joined) {
		keys = append(keys, types.WindowStart, types.WindowEnd)
	}
	switch {
	case len(b.stmt.PartitionBy) == 0:
		return append(keys, rest...)
	case joined: // ksqlDB then lets the pseudocolumns through.
		return slices.Concat(rest, []string{types.RowTime, types.RowPartition, types.RowOffset}, keys)
	default:
		return append(rest, keys...)
	}
}

// keyRank is a column's position in the key, or past its end.
func (b *builder) keyRank(c column) int {
	if i := slices.IndexFunc(b.keys, func(k keyColumn) bool { return k.spelledBy(c.id()) }); i >= 0 {
		return i
	}
	return len(b.keys)
}
