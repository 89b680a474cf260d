package sources

import (
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/types"
)

// An Operator is a way to filter by a field.
type Operator struct {
	Name string `json:"name"`
	// Takes is how many values it needs, or -1 for a list.
	Takes int `json:"takes"`

	fits  func(types.Type) bool
	apply func(field ksql.Expr, values []types.Value) ksql.Expr
}

const (
	none = 0
	many = -1
)

var operators = []Operator{
	comparison("is", isScalar, ksql.Expr.Eq),
	comparison("is not", isScalar, ksql.Expr.Ne),
	{"is one of", many, isListed, func(f ksql.Expr, v []types.Value) ksql.Expr { return f.In(ksql.Each(v)...) }},
	{"is none of", many, isListed, func(f ksql.Expr, v []types.Value) ksql.Expr { return f.NotIn(ksql.Each(v)...) }},
	{"contains", 1, isText, func(f ksql.Expr, v []types.Value) ksql.Expr { return f.Contains(v[0].Text()) }},
	{"starts with", 1, isText, func(f ksql.Expr, v []types.Value) ksql.Expr { return f.HasPrefix(v[0].Text()) }},
	comparison(">", isOrdered, ksql.Expr.Gt),
	comparison("≥", isOrdered, ksql.Expr.Ge),
	comparison("<", isOrdered, ksql.Expr.Lt),
	comparison("≤", isOrdered, ksql.Expr.Le),
	{"is between", 2, isOrdered, func(f ksql.Expr, v []types.Value) ksql.Expr { return f.Between(v[0], v[1]) }},
	{"has the element", 1, isArrayOfScalars, func(f ksql.Expr, v []types.Value) ksql.Expr { return ksql.Call("ARRAY_CONTAINS", f, exactly(v[0])) }},
	{"has a value for", 1, isMapByText, func(f ksql.Expr, v []types.Value) ksql.Expr { return f.At(v[0]).IsNotNull() }},
	{"is NULL", none, isAny, func(f ksql.Expr, _ []types.Value) ksql.Expr { return f.IsNull() }},
	{"is not NULL", none, isAny, func(f ksql.Expr, _ []types.Value) ksql.Expr { return f.IsNotNull() }},
}

func comparison(name string, fits func(types.Type) bool, compare func(ksql.Expr, any) ksql.Expr) Operator {
	return Operator{name, 1, fits, func(field ksql.Expr, values []types.Value) ksql.Expr { return compare(field, values[0]) }}
}

func operatorsFor(t types.Type) []Operator {
	return slices.DeleteFunc(slices.Clone(operators), func(op Operator) bool { return !op.fits(t) })
}

func isAny(types.Type) bool       { return true }
func isScalar(t types.Type) bool  { return !t.Kind.Nested() }
func isText(t types.Type) bool    { return t.Kind == types.String }
func isListed(t types.Type) bool  { return isScalar(t) && t.Kind != types.Boolean }
func isOrdered(t types.Type) bool { return isListed(t) && t.Kind != types.Bytes }

func isMapByText(t types.Type) bool { return t.Kind == types.Map && isText(*t.Key) }

// isArrayOfScalars leaves out DECIMALs, which ARRAY_CONTAINS tells apart by their scale.
func isArrayOfScalars(t types.Type) bool {
	return t.Kind == types.Array && isScalar(*t.Elem) && t.Elem.Kind != types.Decimal
}

// exactly keeps a small BIGINT from being read as an INTEGER.
func exactly(v types.Value) ksql.Expr { return ksql.TypedValue(v, types.Of(v.Kind())) }

// operandType is the type of the values that an operator takes for a field of type t.
func operandType(t types.Type) types.Type {
	switch t.Kind {
	case types.Array:
		return *t.Elem
	case types.Map:
		return *t.Key
	default:
		return t
	}
}
