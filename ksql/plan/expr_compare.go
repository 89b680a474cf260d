package plan

import (
	"slices"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func (c *compiler) compare(at syntax.Node, op syntax.Op, leftExpr, rightExpr syntax.Expr) compiled {
	left, right := c.comparand(leftExpr, rightExpr), c.comparand(rightExpr, leftExpr)
	if left.typ.Kind == types.Null || right.typ.Kind == types.Null {
		panic(syntax.Errorf(at, "nothing can be compared with NULL").Because(NullComparison).WithHint("use IS NULL or IS NOT NULL"))
	}
	ordered := op != syntax.Equal && op != syntax.NotEqual && op != syntax.Distinct && op != syntax.NotDistinct
	leftType, rightType, ok := comparedAs(left.typ, right.typ, ordered)
	if !ok {
		panic(syntax.Errorf(at, "cannot compare %s %s %s", left.typ, op, right.typ).Because(Incomparable))
	}
	holds := comparison(op, leftType.Kind)
	return combine(boolean, castTo(left, leftType), castTo(right, rightType), func(a, b types.Value) (types.Value, error) {
		if !a.IsNull() && !b.IsNull() {
			return types.NewBoolean(holds(a, b)), nil
		}
		same := a.IsNull() == b.IsNull()
		return types.NewBoolean(op == syntax.Distinct && !same || op == syntax.NotDistinct && same), nil
	})
}

// between compiles and evaluates its operand once. Twice would double the work at each level of nesting.
func (c *compiler) between(e *syntax.Between) compiled {
	within := func(c *compiler) compiled {
		return logical(syntax.And, c.compare(e, syntax.GreaterEqual, e.X, e.Low), c.compare(e, syntax.LessEqual, e.X, e.High))
	}
	if len(e.X.Operands()) == 0 {
		return within(c)
	}
	var value types.Value
	var err error
	operand, inner := c.compile(e.X), *c
	inner.lookup = func(other syntax.Expr) (compiled, bool) {
		if other != e.X {
			return c.lookup(other)
		}
		return compiled{typ: operand.typ, eval: func([]types.Value) (types.Value, error) { return value, err }}, true
	}
	test := within(&inner)
	return compiled{typ: boolean, eval: func(row []types.Value) (types.Value, error) {
		value, err = operand.eval(row)
		return test.eval(row)
	}}
}

// comparand compiles one side of a comparison. Opposite ROWTIME or a window's
// bound, a string stands for a time.
func (c *compiler) comparand(e, opposite syntax.Expr) compiled {
	literal, isLiteral := e.(*syntax.Literal)
	ref, isRef := opposite.(*syntax.ColumnRef)
	if !isLiteral || literal.Value.Kind() != types.String || !isRef || ref.Name.Text != types.RowTime && !types.IsWindowBound(ref.Name.Text) {
		return c.compile(e)
	}
	millis, err := types.ParseTimestamp(literal.Value.Text())
	if err != nil {
		refuse(e, "%v", err)
	}
	return constant(types.NewBigint(millis), bigint)
}

// comparedAs returns the types in which two operands meet.
func comparedAs(a, b types.Type, ordered bool) (aAs, bAs types.Type, ok bool) {
	switch low, high := min(a.Kind, b.Kind), max(a.Kind, b.Kind); {
	case low.Numeric() && high.Numeric():
		return types.Widen(a, high), types.Widen(b, high), true
	case high.Temporal() && low == types.String, low == types.Date && high == types.Timestamp:
		return types.Of(high), types.Of(high), true
	case low == types.Boolean || low.Nested():
		return a, b, !ordered && low == high
	default:
		return a, b, low == high
	}
}

func comparison(op syntax.Op, kind types.Kind) func(a, b types.Value) bool {
	if kind == types.Double {
		return doubleComparison(op)
	}
	switch op {
	case syntax.Equal, syntax.NotDistinct:
		return types.Equal
	case syntax.Less:
		return func(a, b types.Value) bool { return types.Compare(a, b) < 0 }
	case syntax.LessEqual:
		return func(a, b types.Value) bool { return types.Compare(a, b) <= 0 }
	case syntax.Greater:
		return func(a, b types.Value) bool { return types.Compare(a, b) > 0 }
	case syntax.GreaterEqual:
		return func(a, b types.Value) bool { return types.Compare(a, b) >= 0 }
	default:
		return func(a, b types.Value) bool { return !types.Equal(a, b) }
	}
}

// doubleComparison is false for every operator when a side is NaN.
func doubleComparison(op syntax.Op) func(a, b types.Value) bool {
	switch op {
	case syntax.Equal, syntax.NotDistinct:
		return func(a, b types.Value) bool { return a.Float() == b.Float() }
	case syntax.Less:
		return func(a, b types.Value) bool { return a.Float() < b.Float() }
	case syntax.LessEqual:
		return func(a, b types.Value) bool { return a.Float() <= b.Float() }
	case syntax.Greater:
		return func(a, b types.Value) bool { return a.Float() > b.Float() }
	case syntax.GreaterEqual:
		return func(a, b types.Value) bool { return a.Float() >= b.Float() }
	default:
		return func(a, b types.Value) bool { return a.Float() < b.Float() || a.Float() > b.Float() }
	}
}

// in finds a NULL nowhere, but NULLs inside arrays, maps and structs are equal.
func (c *compiler) in(e *syntax.In) compiled {
	all, t := coerceAll(c.compileAll(e.Operands()))
	needle, options := all[0], all[1:]
	// Equal numbers with a fraction can differ in their hashes.
	if t.Kind != types.Decimal && t.Kind != types.Double && !t.Kind.Nested() && !slices.ContainsFunc(options, isVariable) {
		return inConstants(needle, options)
	}
	return compiled{typ: boolean, eval: func(row []types.Value) (types.Value, error) {
		v, err := needle.eval(row)
		if err != nil {
			return v, err
		}
		for _, option := range options {
			if candidate, err := option.eval(row); err != nil || !v.IsNull() && types.Equal(v, candidate) {
				return types.NewBoolean(true), err
			}
		}
		return types.NewBoolean(false), nil
	}}
}

// inConstants takes no longer for a list of thousands, such as the keys of a look-up.
func inConstants(needle compiled, options []compiled) compiled {
	values := make([]types.Value, len(options))
	for i, option := range options {
		values[i] = option.value()
	}
	contains := functions.Membership(values)
	return compiled{typ: boolean, eval: func(row []types.Value) (types.Value, error) {
		v, err := needle.eval(row)
		if err != nil {
			return v, err
		}
		return types.NewBoolean(!v.IsNull() && contains(v)), nil
	}}
}
