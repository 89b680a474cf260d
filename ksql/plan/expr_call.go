package plan

import (
	"cmp"
	"slices"
	"strings"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// ForeignFunctions maps functions of other SQLs to those that do the same with the same arguments.
var ForeignFunctions = map[string]string{"UPPER": "UCASE", "LOWER": "LCASE", "LENGTH": "LEN", "SUBSTR": "SUBSTRING", "NVL": "IFNULL"}

// otherNames maps further ones, and those of KSQL 5, to what does their job.
var otherNames = map[string]string{
	"NOW": "FROM_UNIXTIME(UNIX_TIMESTAMP())", "ARRAYCONTAINS": "ARRAY_CONTAINS",
	types.WindowStart: "the column WINDOWSTART", types.WindowEnd: "the column WINDOWEND",
}

// Function finds a built-in function, or says that it does not exist.
func Function(name syntax.Name) (*functions.Function, error) { return Env{}.Function(name) }

// Function finds a built-in or local function, or says that it does not exist.
func (env Env) Function(name syntax.Name) (*functions.Function, error) {
	if f, ok := env.Functions.Lookup(name.Text); ok {
		return f, nil
	}
	if why := env.Functions.WhyMissing(name.Text); why != "" {
		return nil, syntax.Errorf(name, "there is no function %s, and a file that names it cannot be used: %s", name, why).Because(UnknownFunction)
	}
	err := syntax.Errorf(name, "there is no function %s", name).Because(UnknownFunction)
	if other := cmp.Or(ForeignFunctions[name.Text], otherNames[name.Text]); other != "" {
		return nil, err.WithHint("use " + other)
	}
	var names []string
	for _, f := range env.Functions.All() {
		names = append(names, f.Name)
	}
	return nil, err.WithHint(nearest(name.Text, names, "SHOW FUNCTIONS lists them"))
}

// callsOf returns the calls of one kind of function in some expressions.
func (env Env) callsOf(kind functions.Kind, exprs ...syntax.Expr) []*syntax.Call {
	var calls []*syntax.Call
	for _, root := range exprs {
		for e := range syntax.Walk(root) {
			if call, ok := e.(*syntax.Call); ok && must(env.Function(call.Name)).Kind == kind {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

func (c *compiler) scalarCall(e *syntax.Call) compiled {
	switch must(c.env.Function(e.Name)).Kind {
	case functions.Aggregate:
		refuse(e, "the aggregate function %s can only be in the SELECT list or in HAVING, and not inside another", e.Name)
	case functions.Table:
		refuse(e, "the table function %s can only be in the SELECT list, and not inside another", e.Name)
	case functions.Scalar:
	}
	return c.call(e)
}

// call compiles a scalar function, or a table function to the array of its rows.
func (c *compiler) call(e *syntax.Call) compiled {
	// A lambda can read the row, which its function does not pass on.
	var current []types.Value
	bound, operands := c.bind(e, e.Args, &current)
	held := c.meter.hold(operands, isComputed)
	args, values := c.evaluators(operands), make([]types.Value, len(operands))
	x := compiled{node: e, typ: bound.Result, eval: func(row []types.Value) (types.Value, error) {
		for i, arg := range args {
			values[i] = arg(row)
		}
		current = row
		return bound.Body(values)
	}}
	if held {
		x = c.meter.release(x, values)
	}
	if slices.ContainsFunc(e.Args, isLambda) {
		x = c.meter.countCalls(x)
	}
	return x
}

func isLambda(e syntax.Expr) bool {
	_, is := e.(*syntax.Lambda)
	return is
}

func (c *compiler) bind(e *syntax.Call, exprs []syntax.Expr, row *[]types.Value) (functions.Bound, []compiled) {
	f := must(c.env.Function(e.Name))
	args, values := make([]functions.Arg, len(exprs)), make([]compiled, len(exprs))
	for i, arg := range exprs {
		args[i], values[i] = c.argument(arg, row)
	}
	bound, err := f.Resolve(args, c.env.Properties)
	if err != nil {
		panic(syntax.Errorf(e, "%v", err).WithHint("it can be called as " + strings.Join(f.Signatures(), ", or ")))
	}
	if q := c.query; q != nil {
		q.Slow = q.Slow || bound.Local != nil || f.CanBeSlow()
		if bound.Local != nil && !slices.Contains(q.Locals, bound.Local) {
			q.Locals = append(q.Locals, bound.Local)
		}
	}
	for i, t := range bound.ArgTypes {
		if values[i].typ.Kind != types.Null {
			values[i] = castTo(values[i], t)
		}
	}
	return bound, values
}

func (c *compiler) argument(e syntax.Expr, row *[]types.Value) (functions.Arg, compiled) {
	null := constant(types.Value{}, types.Type{})
	switch e := e.(type) {
	case *syntax.IntervalUnit:
		return functions.Arg{Unit: e.Unit}, null
	case *syntax.Lambda:
		return functions.Arg{Lambda: c.lambda(e, row)}, null
	case *syntax.Literal:
		x := c.compile(e)
		return functions.Arg{Type: x.typ, Literal: &e.Value}, x
	default:
		x := c.compile(e)
		return functions.Arg{Type: x.typ}, x
	}
}

// lambdaParam is a parameter in scope, with the place where each call leaves its value.
type lambdaParam struct {
	name  string
	typ   types.Type
	value *types.Value
}

func (c *compiler) lambda(e *syntax.Lambda, row *[]types.Value) *functions.Lambda {
	return &functions.Lambda{Params: len(e.Params), Compile: func(paramTypes []types.Type) (types.Type, functions.Body) {
		inner, values := *c, make([]types.Value, len(e.Params))
		for i, name := range e.Params {
			if inner.paramNamed(name.Text) >= 0 {
				refuse(name, "a lambda around here already has a parameter %s", name)
			}
			inner.params = append(slices.Clip(inner.params), lambdaParam{name.Text, paramTypes[i], &values[i]})
		}
		body := inner.compile(e.Body)
		return body.typ, func(args []types.Value) (types.Value, error) {
			if err := c.meter.lambdaCalled(); err != nil {
				return types.Value{}, err
			}
			copy(values, args)
			return body.eval(*row)
		}
	}}
}

func (c *compiler) paramNamed(name string) int {
	return slices.IndexFunc(c.params, func(p lambdaParam) bool { return p.name == name })
}

func (c *compiler) lambdaParam(e syntax.Expr) (compiled, bool) {
	ref, ok := e.(*syntax.ColumnRef)
	if !ok || ref.Source.Text != "" || c.paramNamed(ref.Name.Text) < 0 {
		return compiled{}, false
	}
	param := c.params[c.paramNamed(ref.Name.Text)]
	return compiled{typ: param.typ, eval: func([]types.Value) (types.Value, error) { return *param.value, nil }}, true
}
