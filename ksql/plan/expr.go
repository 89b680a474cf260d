package plan

import (
	"errors"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

type evalFunc func(row []types.Value) (types.Value, error)

// compiled is an expression that has been type-checked.
type compiled struct {
	node syntax.Expr
	typ  types.Type
	eval evalFunc
	// constant is set for a literal, and for an ARRAY, MAP or STRUCT of them.
	constant bool
}

// errNull abandons an expression that needed a value and got NULL. ksqlDB does
// not have three-valued logic: in i + 1 > 2 a NULL i makes the whole NULL,
// while i > 1 is false. Unlike other failures it is not worth reporting.
var errNull = errors.New("NULL operand")

// compiler turns expressions into closures over the slots of a row.
type compiler struct {
	env       Env
	onFailure func(error)
	// lookup compiles the expressions that the row already holds: columns, and
	// after an aggregation its keys and results.
	lookup func(syntax.Expr) (compiled, bool)
	params []lambdaParam
	// query, if it is set, is told what functions are called.
	query *Query
	meter *meter
}

// Evaluate computes an expression that refers to no column.
func Evaluate(e syntax.Expr) (types.Value, types.Type, error) {
	var failure error
	c := constantCompiler(Env{})
	c.onFailure = func(err error) { failure = err }
	x, err := attempt(func() compiled { return c.compile(e) })
	if err != nil {
		return types.Value{}, types.Type{}, err
	}
	value := c.evaluator(x)(nil)
	if !value.IsNull() {
		failure = nil
	}
	return value, x.typ, failure
}

func constantCompiler(env Env) *compiler {
	return &compiler{
		env: env, meter: new(meter), onFailure: func(error) {},
		lookup: func(syntax.Expr) (compiled, bool) { return compiled{}, false },
	}
}

func (c *compiler) compile(e syntax.Expr) compiled {
	x, ok := c.lambdaParam(e)
	if !ok {
		x, ok = c.lookup(e)
	}
	if !ok {
		x = c.compileNode(e)
	}
	x.node = e
	return x
}

func (c *compiler) compileNode(e syntax.Expr) compiled {
	switch e := e.(type) {
	case *syntax.Literal:
		return constant(e.Value, literalType(e.Value))
	case *syntax.FieldRef:
		return c.field(e)
	case *syntax.Subscript:
		return c.subscript(e)
	case *syntax.Unary:
		return c.unary(e)
	case *syntax.Binary:
		return c.binary(e)
	case *syntax.IsNull:
		return c.isNull(e)
	case *syntax.Between:
		return negateIf(e.Not, c.between(e))
	case *syntax.In:
		return negateIf(e.Not, c.in(e))
	case *syntax.Like:
		return negateIf(e.Not, c.like(e))
	case *syntax.Case:
		return c.caseExpr(e)
	case *syntax.Cast:
		return c.cast(e)
	case *syntax.Call:
		return c.scalarCall(e)
	case *syntax.ArrayOf:
		return c.array(e)
	case *syntax.MapOf:
		return c.mapOf(e)
	case *syntax.StructOf:
		return c.structOf(e)
	case *syntax.ColumnRef:
		panic(syntax.Errorf(e, "only a value can stand here, and %s is a name", syntax.Format(e)).Because(NameForValue).WithHint("text goes in single quotes"))
	case *syntax.VariableRef:
		panic(syntax.Errorf(e, "the variable %s is not defined", e.Name))
	default:
		panic(syntax.Errorf(e, "%s can only be an argument of a function that takes one", syntax.Format(e)))
	}
}

func (c *compiler) compileAll(exprs []syntax.Expr) []compiled {
	all := make([]compiled, len(exprs))
	for i, e := range exprs {
		all[i] = c.compile(e)
	}
	return all
}

// compileAs compiles an expression that must be of one kind.
func (c *compiler) compileAs(e syntax.Expr, kind types.Kind, role string) compiled {
	x := c.compile(e)
	if x.typ.Kind != kind {
		refuse(e, "%s must be %s, but this is %s", role, kind, x.typ)
	}
	return x
}

// evaluator makes a failure of x a NULL. That happens at the top of an
// expression, at a function's arguments and at the parts of a constructor.
func (c *compiler) evaluator(x compiled) Evaluator {
	node, eval, onFailure := x.node, x.eval, c.onFailure
	return func(row []types.Value) types.Value {
		value, err := eval(row)
		if err == nil {
			return value
		}
		if !errors.Is(err, errNull) {
			onFailure(&Failure{node, err})
		}
		return types.Value{}
	}
}

func (c *compiler) evaluators(all []compiled) []Evaluator {
	evaluators := make([]Evaluator, len(all))
	for i, x := range all {
		evaluators[i] = c.evaluator(x)
	}
	return evaluators
}

func constant(v types.Value, t types.Type) compiled {
	return compiled{typ: t, constant: true, eval: func([]types.Value) (types.Value, error) { return v, nil }}
}

// value returns what a constant expression gives.
func (x compiled) value() types.Value {
	v, _ := x.eval(nil)
	return v
}

func literalType(v types.Value) types.Type {
	if v.Kind() == types.Decimal {
		return types.DecimalTypeOf(v.Decimal())
	}
	return types.Of(v.Kind())
}

func slotValue(slot int, t types.Type) compiled {
	return compiled{typ: t, eval: func(row []types.Value) (types.Value, error) { return row[slot], nil }}
}

// then applies f to each result of x that is not NULL.
func (x compiled) then(t types.Type, f func(types.Value) (types.Value, error)) compiled {
	eval := x.eval
	return compiled{node: x.node, typ: t, eval: func(row []types.Value) (types.Value, error) {
		v, err := eval(row)
		if err != nil || v.IsNull() {
			return v, err
		}
		return f(v)
	}}
}

// required makes a NULL result of x abandon the expression around it.
func (x compiled) required() compiled {
	eval := x.eval
	x.eval = func(row []types.Value) (types.Value, error) {
		v, err := eval(row)
		if err == nil && v.IsNull() {
			return v, errNull
		}
		return v, err
	}
	return x
}

// combine applies f to the results of two expressions.
func combine(t types.Type, left, right compiled, f func(a, b types.Value) (types.Value, error)) compiled {
	evalLeft, evalRight := left.eval, right.eval
	return compiled{typ: t, eval: func(row []types.Value) (types.Value, error) {
		a, err := evalLeft(row)
		if err != nil {
			return a, err
		}
		b, err := evalRight(row)
		if err != nil {
			return b, err
		}
		return f(a, b)
	}}
}
