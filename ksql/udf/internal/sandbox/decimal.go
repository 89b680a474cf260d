package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"ksqlworkbench/ksql/types"
)

// Decimal is an exact number. Only a quotient is ever rounded unasked.
type Decimal struct{ *apd.Decimal }

// quotientDigits is how many more digits than its operands a quotient that never ends is given.
const quotientDigits = 34

var errFloat = errors.New(`a float is not exact, so it does not mix with a decimal: write decimal("0.1") for 0.1`)

// AsDecimal converts a decimal or an int.
func AsDecimal(v starlark.Value) (Decimal, bool) {
	if n, ok := v.(starlark.Int); ok {
		return Decimal{apd.NewWithBigInt(new(apd.BigInt).SetMathBigInt(n.BigInt()), 0)}, true
	}
	d, ok := v.(Decimal)
	return d, ok
}

func newDecimal(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	var from starlark.Value
	if err := starlark.UnpackPositionalArgs(b.Name(), args, named, 1, &from); err != nil {
		return nil, err
	}
	if d, ok := AsDecimal(from); ok {
		return d, nil
	}
	text, ok := starlark.AsString(from)
	if f, isFloat := from.(starlark.Float); isFloat {
		text, ok = f.String(), true
	}
	if !ok || len(text) > apd.MaxExponent {
		return nil, fmt.Errorf("decimal: this %s is not a number", from.Type())
	}
	d, err := types.ParseDecimal(text)
	return Decimal{d}, err
}

func (d Decimal) String() string { return types.FormatDecimal(d.Decimal) }

// Type implements [starlark.Value].
func (Decimal) Type() string { return "decimal" }

// Freeze implements [starlark.Value].
func (Decimal) Freeze() {}

// Truth implements [starlark.Value].
func (d Decimal) Truth() starlark.Bool { return !starlark.Bool(d.IsZero()) }

// Hash is the same for 1.5 and 1.50.
func (d Decimal) Hash() (uint32, error) {
	reduced, _ := new(apd.Decimal).Reduce(d.Decimal)
	return starlark.String(reduced.String()).Hash()
}

// Cmp implements [starlark.TotallyOrdered].
func (d Decimal) Cmp(other starlark.Value, _ int) (int, error) {
	return d.Decimal.Cmp(other.(Decimal).Decimal), nil
}

// compare is [starlark.Compare], for which a decimal would never equal another kind of number.
func compare(op syntax.Token, x, y starlark.Value) (bool, error) {
	if x.Type() == "decimal" || y.Type() == "decimal" {
		a, xExact := AsDecimal(x)
		b, yExact := AsDecimal(y)
		switch {
		case xExact && yExact:
			x, y = a, b
		case x.Type() == "float" || y.Type() == "float":
			return false, errFloat
		}
	}
	return starlark.Compare(op, x, y)
}

// Unary implements [starlark.HasUnary].
func (d Decimal) Unary(op syntax.Token) (starlark.Value, error) {
	switch op {
	case syntax.MINUS:
		return Decimal{new(apd.Decimal).Neg(d.Decimal)}, nil
	case syntax.PLUS:
		return d, nil
	default:
		return nil, nil
	}
}

// Binary implements [starlark.HasBinary].
func (d Decimal) Binary(op syntax.Token, operand starlark.Value, side starlark.Side) (starlark.Value, error) {
	other, ok := AsDecimal(operand)
	if operand.Type() == "float" {
		return nil, errFloat
	} else if !ok {
		return nil, nil
	}
	x, y, result := d.Decimal, other.Decimal, new(apd.Decimal)
	if side == starlark.Right {
		x, y = y, x
	}
	var err error
	switch op {
	case syntax.PLUS:
		_, err = apd.BaseContext.Add(result, x, y)
	case syntax.MINUS:
		_, err = apd.BaseContext.Sub(result, x, y)
	case syntax.STAR:
		_, err = apd.BaseContext.Mul(result, x, y)
	case syntax.SLASH:
		_, err = apd.BaseContext.WithPrecision(uint32(x.NumDigits()+4*y.NumDigits()+quotientDigits)).Quo(result, x, y)
		result.Reduce(result)
	default:
		return nil, nil
	}
	result.Negative = result.Negative && !result.IsZero()
	return Decimal{result}, err
}

var decimalMethods = map[string]func(Decimal, string, starlark.Tuple, []starlark.Tuple) (starlark.Value, error){
	"round": Decimal.round,
	"abs":   plain(func(d Decimal) (starlark.Value, error) { return Decimal{new(apd.Decimal).Abs(d.Decimal)}, nil }),
	"to_float": plain(func(d Decimal) (starlark.Value, error) {
		f, err := d.Float64()
		return starlark.Float(f), err
	}),
	"to_int": plain(func(d Decimal) (starlark.Value, error) {
		whole, err := types.RoundDecimal(d.Decimal, 0, apd.RoundDown)
		if err != nil {
			return nil, err
		}
		n := whole.Coeff.MathBigInt()
		if whole.Negative {
			n.Neg(n)
		}
		return starlark.MakeBigInt(n), nil
	}),
}

func plain(method func(Decimal) (starlark.Value, error)) func(Decimal, string, starlark.Tuple, []starlark.Tuple) (starlark.Value, error) {
	return func(d Decimal, name string, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
		if err := starlark.UnpackPositionalArgs(name, args, named, 0); err != nil {
			return nil, err
		}
		return method(d)
	}
}

// roundings have the names of Java's RoundingMode.
var roundings = []apd.Rounder{apd.RoundHalfUp, apd.RoundHalfEven, apd.RoundHalfDown, apd.RoundUp, apd.RoundDown, apd.RoundCeiling, apd.RoundFloor}

func (d Decimal) round(name string, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	places, mode := int16(0), string(apd.RoundHalfUp)
	if err := starlark.UnpackArgs(name, args, named, "places?", &places, "mode?", &mode); err != nil {
		return nil, err
	}
	rounding := apd.Rounder(strings.ToLower(mode))
	if !slices.Contains(roundings, rounding) {
		return nil, fmt.Errorf("round: the mode %q is none of %q", mode, roundings)
	}
	rounded, err := types.RoundDecimal(d.Decimal, int(places), rounding)
	return Decimal{rounded}, err
}

// Attr implements [starlark.HasAttrs].
func (d Decimal) Attr(name string) (starlark.Value, error) {
	method := decimalMethods[name]
	if method == nil {
		return nil, nil
	}
	return starlark.NewBuiltin(name, func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
		return method(d, name, args, named)
	}).BindReceiver(d), nil
}

// AttrNames implements [starlark.HasAttrs].
func (Decimal) AttrNames() []string { return slices.Sorted(maps.Keys(decimalMethods)) }

// MarshalJSON makes json.encode keep the digits.
func (d Decimal) MarshalJSON() ([]byte, error) { return []byte(d.String()), nil }
