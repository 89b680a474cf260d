package plan

import (
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func (c *compiler) unary(e *syntax.Unary) compiled {
	if e.Op == syntax.Not {
		return negateIf(true, c.compileAs(e.X, types.Boolean, "the operand of NOT"))
	}
	return c.sign(e)
}

func (c *compiler) binary(e *syntax.Binary) compiled {
	switch e.Op {
	case syntax.And, syntax.Or:
		role := "each side of " + string(e.Op)
		return logical(e.Op, c.compileAs(e.Left, types.Boolean, role), c.compileAs(e.Right, types.Boolean, role))
	case syntax.Plus, syntax.Minus, syntax.Times, syntax.Divide, syntax.Modulo:
		return c.arithmetic(e)
	case syntax.Concat:
		panic(syntax.Errorf(e, "ksqlDB does not run ||").Because(ConcatOperator).WithHint("use CONCAT(a, b) or a + b"))
	default:
		return c.compare(e, e.Op, e.Left, e.Right)
	}
}

func logical(op syntax.Op, left, right compiled) compiled {
	decisive := op == syntax.Or
	left, right = left.required(), right.required()
	return compiled{typ: boolean, eval: func(row []types.Value) (types.Value, error) {
		if v, err := left.eval(row); err != nil || v.Bool() == decisive {
			return v, err
		}
		return right.eval(row)
	}}
}

func negateIf(not bool, x compiled) compiled {
	if !not {
		return x
	}
	return x.required().then(boolean, func(v types.Value) (types.Value, error) { return types.NewBoolean(!v.Bool()), nil })
}

func (c *compiler) isNull(e *syntax.IsNull) compiled {
	x := c.compile(e.X)
	return compiled{typ: boolean, eval: func(row []types.Value) (types.Value, error) {
		v, err := x.eval(row)
		return types.NewBoolean(v.IsNull() != e.Not), err
	}}
}

func (c *compiler) caseExpr(e *syntax.Case) compiled {
	if e.Subject != nil {
		panic(syntax.Errorf(e.Subject, "ksqlDB does not run CASE with a subject").
			WithHint("write CASE WHEN " + syntax.Format(e.Subject) + " = … THEN …"))
	}
	var conditions, results []compiled
	for _, when := range e.Whens {
		conditions = append(conditions, c.compileAs(when.First, types.Boolean, "the condition after WHEN").required())
		results = append(results, c.compile(when.Second))
	}
	if e.Else != nil {
		results = append(results, c.compile(e.Else))
	} else {
		results = append(results, constant(types.Value{}, types.Type{}))
	}
	return compiled{typ: branchType(e, results), eval: func(row []types.Value) (types.Value, error) {
		for i, condition := range conditions {
			if v, err := condition.eval(row); err != nil {
				return v, err
			} else if v.Bool() {
				return results[i].eval(row)
			}
		}
		return results[len(conditions)].eval(row)
	}}
}

func branchType(e *syntax.Case, results []compiled) types.Type {
	var t types.Type
	for _, result := range results {
		switch {
		case t.Kind == types.Null:
			t = result.typ
		case result.typ.Kind != types.Null && !result.typ.Equal(t):
			panic(syntax.Errorf(result.node, "this branch is %s, but an earlier one is %s", result.typ, t).WithHint("CAST them to one type"))
		}
	}
	if t.Kind == types.Null {
		panic(syntax.Errorf(e, "every branch is NULL, so the CASE has no type").WithHint(castNull))
	}
	return t
}

const castNull = "give it a type, as in CAST(NULL AS STRING)"
