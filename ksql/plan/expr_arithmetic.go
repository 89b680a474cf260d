package plan

import (
	"errors"
	"fmt"
	"math"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

var errDivisionByZero = errors.New("division by zero")

func (c *compiler) sign(e *syntax.Unary) compiled {
	x := c.compile(e.X)
	if !x.typ.Kind.Numeric() {
		refuse(e, "%s needs a number, but this is %s", e.Op, x.typ)
	}
	if e.Op == syntax.Plus {
		return x.required()
	}
	return x.required().then(x.typ, func(v types.Value) (types.Value, error) {
		switch v.Kind() {
		case types.Double:
			return types.NewDouble(-v.Float()), nil
		case types.Decimal:
			return types.NewDecimal(new(apd.Decimal).Neg(v.Decimal())), nil
		default:
			return types.NewWhole(v.Kind(), -v.Int()), nil
		}
	})
}

func (c *compiler) arithmetic(e *syntax.Binary) compiled {
	left, right := c.compile(e.Left), c.compile(e.Right)
	if e.Op == syntax.Plus && left.typ.Kind == types.String && right.typ.Kind == types.String {
		return c.concatenation(left, right)
	}
	if !left.typ.Kind.Numeric() || !right.typ.Kind.Numeric() {
		refuse(e, "cannot compute %s %s %s", left.typ, e.Op, right.typ)
	}
	kind := max(left.typ.Kind, right.typ.Kind)
	left, right = widenTo(left.required(), kind), widenTo(right.required(), kind)
	switch kind {
	case types.Double:
		return combine(left.typ, left, right, doubleOp(e.Op))
	case types.Decimal:
		t := decimalResult(e.Op, left.typ, right.typ)
		return combine(t, left, right, decimalOp(e.Op, t))
	default:
		return combine(left.typ, left, right, integerOp(e.Op, kind))
	}
}

func (c *compiler) concatenation(left, right compiled) compiled {
	if waiting := []compiled{left}; isComputed(right) && c.meter.hold(waiting, isComputed) {
		return c.meter.release(combine(text, waiting[0], right, concatenate), nil)
	}
	return combine(text, left, right, concatenate)
}

// concatenate is Java's +, which spells a NULL out.
func concatenate(a, b types.Value) (types.Value, error) {
	return functions.LimitedText(javaText(a, text) + javaText(b, text))
}

func widenTo(x compiled, kind types.Kind) compiled { return castTo(x, types.Widen(x.typ, kind)) }

func integerOp(op syntax.Op, kind types.Kind) func(a, b types.Value) (types.Value, error) {
	return func(a, b types.Value) (types.Value, error) {
		switch x, y := a.Int(), b.Int(); {
		case op == syntax.Plus:
			return types.NewWhole(kind, x+y), nil
		case op == syntax.Minus:
			return types.NewWhole(kind, x-y), nil
		case op == syntax.Times:
			return types.NewWhole(kind, x*y), nil
		case y == 0:
			return types.Value{}, errDivisionByZero
		case op == syntax.Divide:
			return types.NewWhole(kind, x/y), nil
		default:
			return types.NewWhole(kind, x%y), nil
		}
	}
}

func doubleOp(op syntax.Op) func(a, b types.Value) (types.Value, error) {
	f := map[syntax.Op]func(x, y float64) float64{
		syntax.Plus:   func(x, y float64) float64 { return x + y },
		syntax.Minus:  func(x, y float64) float64 { return x - y },
		syntax.Times:  func(x, y float64) float64 { return x * y },
		syntax.Divide: func(x, y float64) float64 { return x / y },
		syntax.Modulo: math.Mod,
	}[op]
	return func(a, b types.Value) (types.Value, error) { return types.NewDouble(f(a.Float(), b.Float())), nil }
}

func decimalResult(op syntax.Op, a, b types.Type) types.Type {
	aWhole, bWhole, scale := a.Precision-a.Scale, b.Precision-b.Scale, max(a.Scale, b.Scale)
	switch op {
	case syntax.Times:
		return types.DecimalOf(a.Precision+b.Precision+1, a.Scale+b.Scale)
	case syntax.Divide:
		scale = max(6, a.Scale+b.Precision+1)
		return types.DecimalOf(aWhole+b.Scale+scale, scale)
	case syntax.Modulo:
		return types.DecimalOf(min(aWhole, bWhole)+scale, scale)
	default:
		return types.DecimalOf(max(aWhole, bWhole)+scale+1, scale)
	}
}

// decimalOp never rounds: as in ksqlDB, a result that t cannot hold exactly fails.
func decimalOp(op syntax.Op, t types.Type) func(a, b types.Value) (types.Value, error) {
	f := map[syntax.Op]func(*apd.Context, *apd.Decimal, *apd.Decimal, *apd.Decimal) (apd.Condition, error){
		syntax.Plus: (*apd.Context).Add, syntax.Minus: (*apd.Context).Sub, syntax.Times: (*apd.Context).Mul,
		syntax.Divide: (*apd.Context).Quo, syntax.Modulo: (*apd.Context).Rem,
	}[op]
	ctx := apd.BaseContext.WithPrecision(uint32(t.Precision))
	return func(a, b types.Value) (types.Value, error) {
		if (op == syntax.Divide || op == syntax.Modulo) && b.Decimal().IsZero() {
			return types.Value{}, errDivisionByZero
		}
		result := new(apd.Decimal)
		condition, err := f(ctx, result, a.Decimal(), b.Decimal())
		if err != nil || condition.Inexact() {
			return types.Value{}, fmt.Errorf("%s %s %s has no exact result as a %s; CAST to DOUBLE to round", a, op, b, t)
		}
		result.Negative = result.Negative && !result.IsZero()
		return exactDecimal(result, t)
	}
}

// exactDecimal brings d to the scale of t, and fails if that would change it.
func exactDecimal(d *apd.Decimal, t types.Type) (types.Value, error) {
	fitted, err := types.FitDecimal(d, t)
	if err != nil {
		return types.Value{}, err
	}
	if fitted.Cmp(d) != 0 {
		return types.Value{}, fmt.Errorf("%s would have to be rounded to fit %s", types.FormatDecimal(d), t)
	}
	return types.NewDecimal(fitted), nil
}
