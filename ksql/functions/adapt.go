package functions

import (
	"math"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/types"
)

// The adapters here turn a plain Go function into a body. A NULL argument makes
// the result NULL, unless the parameter is a types.Value, which gets it as it is.

// native lists the Go types that stand for SQL values. An int64 is any whole
// number, TIME, DATE or TIMESTAMP, and a float64 takes whole numbers too.
type native interface {
	bool | int | int64 | float64 | *apd.Decimal | string | []byte |
		[]string | [][]byte | []types.Value | []types.Entry | types.Value
}

var null types.Value

// raw is for a body that reads its arguments itself.
func raw(body Body) scalar {
	return func(Call) (Body, error) { return body, nil }
}

func nullary[R native](f func() R) scalar {
	return func(call Call) (Body, error) {
		wrap := wrapper[R](call.Result.Kind)
		return func([]types.Value) (types.Value, error) { return wrap(f()), nil }, nil
	}
}

func unary[A, R native](f func(A) R) scalar {
	return tryUnary(func(a A) (R, error) { return f(a), nil })
}

func binary[A, B, R native](f func(A, B) R) scalar {
	return tryBinary(func(a A, b B) (R, error) { return f(a, b), nil })
}

func ternary[A, B, C, R native](f func(A, B, C) R) scalar {
	return tryTernary(func(a A, b B, c C) (R, error) { return f(a, b, c), nil })
}

func tryUnary[A, R native](f func(A) (R, error)) scalar {
	a := reader[A]()
	return adapt(func(args []types.Value) (R, error) { return f(a(args[0])) }, strict[A]())
}

func tryBinary[A, B, R native](f func(A, B) (R, error)) scalar {
	a, b := reader[A](), reader[B]()
	return adapt(func(args []types.Value) (R, error) { return f(a(args[0]), b(args[1])) }, strict[A](), strict[B]())
}

func tryTernary[A, B, C, R native](f func(A, B, C) (R, error)) scalar {
	a, b, c := reader[A](), reader[B](), reader[C]()
	return adapt(func(args []types.Value) (R, error) { return f(a(args[0]), b(args[1]), c(args[2])) },
		strict[A](), strict[B](), strict[C]())
}

// adapt calls f unless one of the arguments that are marked strict is NULL.
func adapt[R native](f func([]types.Value) (R, error), strict ...bool) scalar {
	return func(call Call) (Body, error) {
		wrap := wrapper[R](call.Result.Kind)
		return func(args []types.Value) (types.Value, error) {
			for i, strict := range strict {
				if strict && args[i].IsNull() {
					return null, nil
				}
			}
			result, err := f(args)
			if err != nil {
				return null, err
			}
			return wrap(result), nil
		}, nil
	}
}

// perCall is for an implementation that depends on the call, or keeps
// something between rows.
func perCall(build func(Call) scalar) scalar {
	return func(call Call) (Body, error) { return build(call)(call) }
}

func strict[T native]() bool {
	_, nullable := any(*new(T)).(types.Value)
	return !nullable
}

func reader[T native]() func(types.Value) T {
	return find[func(types.Value) T](
		types.Value.Bool, types.Value.Int, types.Value.Decimal, types.Value.Text, types.Value.Bytes,
		types.Value.Elems, types.Value.Entries, asInt, asFloat, identity,
	)
}

func wrapper[T native](kind types.Kind) func(T) types.Value {
	return find[func(T) types.Value](
		types.NewBoolean, types.NewDouble, types.NewDecimal, types.NewString, types.NewBytes,
		types.NewArray, types.NewMap, newInt, newStrings, newByteStrings, wholeOf(kind), identity,
	)
}

// find returns the first of some values that is a T.
func find[T any](values ...any) T {
	for _, v := range values {
		if t, ok := v.(T); ok {
			return t
		}
	}
	panic("functions: a native type has no conversion")
}

func identity(v types.Value) types.Value { return v }

func asInt(v types.Value) int { return int(v.Int()) }

func asFloat(v types.Value) float64 {
	if v.Kind() == types.Double {
		return v.Float()
	}
	return float64(v.Int())
}

func newInt(n int) types.Value { return types.NewInteger(int32(n)) }

func newStrings(texts []string) types.Value { return types.NewArray(mapped(texts, types.NewString)) }

func newByteStrings(parts [][]byte) types.Value { return types.NewArray(mapped(parts, types.NewBytes)) }

func wholeOf(kind types.Kind) func(int64) types.Value {
	return func(n int64) types.Value { return types.NewWhole(kind, n) }
}

// toInt64 is Java's cast of a double to a long.
func toInt64(f float64) int64 {
	switch {
	case math.IsNaN(f):
		return 0
	case f >= math.MaxInt64:
		return math.MaxInt64
	case f <= math.MinInt64:
		return math.MinInt64
	default:
		return int64(f)
	}
}

// firstArgType is the result type of a function that keeps a DECIMAL's digits.
func firstArgType(call Call) types.Type { return call.Args[0].Type }
