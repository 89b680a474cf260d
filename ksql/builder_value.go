package ksql

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/types"
)

// Value binds a Go value, which the server then reads back as it was:
//
//   - nil, and a nil pointer, are NULL. Any other pointer is what it points to.
//   - A bool, an integer, a float, a string and a []byte are what they are in KSQL, also under a type's name.
//   - A [time.Time] is a TIMESTAMP, to the millisecond.
//   - An [*apd.Decimal] is a DECIMAL.
//   - A [types.Value] is itself. For an ARRAY, a MAP or a STRUCT, use [TypedValue].
//
// An Expr is returned as it is.
func Value(v any) Expr {
	if e, ok := v.(Expr); ok {
		return e
	}
	value, err := scalarOf(reflect.ValueOf(v))
	switch {
	case err != nil:
		return Expr{err: err}
	case value.Kind().Nested():
		return Expr{err: fmt.Errorf("a value of the kind %s needs its type: use TypedValue", value.Kind())}
	default:
		return scalar(value)
	}
}

func values(args []any) []Expr {
	all := make([]Expr, len(args))
	for i, arg := range args {
		all[i] = Value(arg)
	}
	return all
}

func scalarOf(v reflect.Value) (types.Value, error) {
	if !v.IsValid() { // It is nil, or what a nil pointer points to.
		return types.Value{}, nil
	}
	switch known := v.Interface().(type) {
	case types.Value:
		return known, nil
	case time.Time:
		return types.NewTimestamp(known.UnixMilli()), nil
	case time.Duration:
		return types.Value{}, errors.New("KSQL has no value for a time.Duration: give its Milliseconds")
	case apd.Decimal:
		return types.NewDecimal(&known), nil
	}
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		return scalarOf(v.Elem())
	case kind == reflect.Bool:
		return types.NewBoolean(v.Bool()), nil
	case kind == reflect.String:
		return types.NewString(v.String()), nil
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		return types.NewBytes(v.Bytes()), nil
	case v.CanInt():
		return types.NewBigint(v.Int()), nil
	case v.CanUint() && v.Uint() <= math.MaxInt64:
		return types.NewBigint(int64(v.Uint())), nil
	case v.CanUint():
		return types.NewDecimal(apd.NewWithBigInt(new(apd.BigInt).SetUint64(v.Uint()), 0)), nil
	case v.CanFloat():
		return types.NewDouble(v.Float()), nil
	default:
		return types.Value{}, fmt.Errorf("KSQL has no value for a %s", v.Type())
	}
}
