package sources

import (
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// A Field is a column, or a member of a STRUCT at any depth.
type Field struct {
	Name  string `json:"name"`
	Depth int    `json:"depth"`
	// Type leaves out a STRUCT's members, which follow as fields.
	Type string `json:"type"`
	// Role is KEY, PRIMARY KEY, HEADERS or HEADER('name').
	Role string `json:"role,omitempty"`
	// Pseudo marks ROWTIME and its like.
	Pseudo bool `json:"pseudo,omitempty"`
	// Ref is the field in KSQL, and its name in a Form. A field inside an ARRAY or a MAP has neither it nor an Offer.
	Ref string `json:"ref,omitempty"`
	*Offer

	expr ksql.Expr
	// typ is that of the values that it is compared with.
	typ types.Type
}

func fieldsOf(source *plan.Source) []Field {
	w := fieldWalk{source: source, offers: map[sortOfType]*Offer{}}
	for _, column := range source.Schema {
		at := len(w.fields)
		w.add(column.Name, column.Type, 0, new(ksql.Col(column.Name)))
		w.fields[at].Role = syntax.SpellConstraint(column, source.IsTable())
	}
	w.addPseudo(types.Timestamp, "ROWTIME")
	if source.Window.Present() {
		w.addPseudo(types.Timestamp, "WINDOWSTART", "WINDOWEND")
	}
	w.addPseudo(types.Integer, "ROWPARTITION")
	w.addPseudo(types.Bigint, "ROWOFFSET")
	return w.fields
}

type fieldWalk struct {
	source *plan.Source
	fields []Field
	offers map[sortOfType]*Offer
}

// sortOfType tells STRUCTs apart only by whether a MAP is inside, which no key can hold.
type sortOfType struct {
	brief  string
	hasMap bool
}

// add takes a nil expr for a field that no expression names by itself.
func (w *fieldWalk) add(name string, t types.Type, depth int, expr *ksql.Expr) {
	field := Field{Name: name, Depth: depth, Type: t.Outline(), typ: t}
	if expr != nil {
		field.expr, field.Ref, field.Offer = *expr, expr.String(), w.offerFor(t)
	}
	w.fields = append(w.fields, field)
	for t.Elem != nil {
		t, expr = *t.Elem, nil
	}
	for _, member := range t.Fields {
		var inner *ksql.Expr
		if expr != nil {
			inner = new(expr.Field(member.Name))
		}
		w.add(member.Name, member.Type, depth+1, inner)
	}
}

// offerFor asks the planner once for each sort of type, about a source that has no other value.
func (w *fieldWalk) offerFor(t types.Type) *Offer {
	sort := sortOfType{t.Outline(), t.Contains(types.Map)}
	if w.offers[sort] == nil {
		probe := *w.source
		probe.Schema = types.Schema{{Name: "K", Type: types.Of(types.String), Role: types.KeyRole}, {Name: "V", Type: t}}
		w.offers[sort] = offerOf(&probe, ksql.Col("V"), t)
	}
	return w.offers[sort]
}

func (w *fieldWalk) addPseudo(kind types.Kind, names ...string) {
	for _, name := range names {
		field := Field{Name: name, Type: kind.String(), Pseudo: true, Ref: name, expr: ksql.Col(name), typ: types.Of(kind)}
		field.Offer = offerOf(w.source, field.expr, field.typ)
		if kind == types.Timestamp { // It is a BIGINT, for which a time can stand in a comparison but not in a list.
			field.Operators = slices.DeleteFunc(field.Operators, func(op Operator) bool { return op.Takes == many || op.Takes == none })
			field.Aggregates = slices.DeleteFunc(field.Aggregates, func(function string) bool { return function != "MIN" && function != "MAX" })
		}
		w.fields = append(w.fields, field)
	}
}
