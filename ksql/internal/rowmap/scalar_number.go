package rowmap

import (
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/types"
)

func integers(t types.Type) conversion {
	switch t.Kind {
	case types.Integer, types.Bigint:
		return conversion{setInteger, func(src reflect.Value) (types.Value, error) {
			switch {
			case src.CanInt():
				return whole(src.Int(), t)
			case src.Uint() > math.MaxInt64:
				return types.Value{}, fmt.Errorf("%d overflows %s", src.Uint(), t)
			default:
				return whole(int64(src.Uint()), t)
			}
		}}
	case types.Decimal:
		return when(t.Scale == 0, digits.as(decimalText(t)))
	default:
		return conversion{}
	}
}

func setInteger(v types.Value, dst reflect.Value) error {
	switch n := v.Int(); {
	case dst.CanInt() && !dst.OverflowInt(n):
		dst.SetInt(n)
	case dst.CanUint() && n >= 0 && !dst.OverflowUint(uint64(n)):
		dst.SetUint(uint64(n))
	default:
		return fmt.Errorf("%d overflows %s", n, dst.Type())
	}
	return nil
}

func whole(n int64, t types.Type) (types.Value, error) {
	v := types.NewWhole(t.Kind, n)
	if v.Int() != n {
		return v, fmt.Errorf("%d overflows %s", n, t)
	}
	return v, nil
}

// digits spells an integer, of which a uint64 can be too large for anything but a DECIMAL.
var digits = spelling{
	func(src reflect.Value) (string, error) {
		if src.CanInt() {
			return strconv.FormatInt(src.Int(), 10), nil
		}
		return strconv.FormatUint(src.Uint(), 10), nil
	},
	func(dst reflect.Value, text string) error {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return setInteger(types.NewBigint(n), dst)
		}
		n, err := strconv.ParseUint(text, 10, 64)
		if err != nil || !dst.CanUint() || dst.OverflowUint(n) {
			return fmt.Errorf("%s overflows %s", text, dst.Type())
		}
		dst.SetUint(n)
		return nil
	},
}

func floats(t types.Type) conversion {
	if t.Kind != types.Double {
		return when(t.Kind.Numeric(), shortest.as(decimalText(t)))
	}
	return conversion{
		func(v types.Value, dst reflect.Value) error {
			if dst.SetFloat(v.Float()); dst.Float() != v.Float() && !math.IsNaN(v.Float()) {
				return fmt.Errorf("%s would be rounded in a %s", v, dst.Type())
			}
			return nil
		},
		func(src reflect.Value) (types.Value, error) { return types.NewDouble(src.Float()), nil },
	}
}

// shortest spells a float as Go prints it. So a float holds 9.99, which it prints as that, but not 9007199254740993.
var shortest = spelling{
	func(src reflect.Value) (string, error) { return printFloat(src), nil },
	func(dst reflect.Value, text string) error {
		f, _ := strconv.ParseFloat(text, dst.Type().Bits()) // One out of range is infinite, and so differs below.
		dst.SetFloat(f)
		want, _ := types.ParseDecimal(text)
		if got, err := types.ParseDecimal(printFloat(dst)); err != nil || got.Cmp(want) != 0 {
			return fmt.Errorf("%s would be rounded in a %s", text, dst.Type())
		}
		return nil
	},
}

func printFloat(v reflect.Value) string {
	return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
}

func decimals(t types.Type) conversion {
	return conversion{
		func(v types.Value, dst reflect.Value) error {
			if d := dst.Addr().Interface().(*apd.Decimal); v.Kind() == types.Decimal {
				d.Set(v.Decimal())
			} else {
				d.SetInt64(v.Int())
			}
			return nil
		},
		marshalled.as(decimalText(t)).toSQL,
	}
}

// decimalText reads a number as a DECIMAL, INTEGER or BIGINT that equals it.
func decimalText(t types.Type) func(string) (types.Value, error) {
	room := types.Widen(t, types.Decimal)
	return func(text string) (types.Value, error) {
		d, err := types.ParseDecimal(text)
		if err != nil {
			return types.Value{}, err
		}
		fitted, err := types.FitDecimal(d, room)
		switch {
		case err != nil:
			return types.Value{}, fmt.Errorf("%.60s overflows %s", text, t)
		case fitted.Cmp(d) != 0:
			return types.Value{}, fmt.Errorf("%.60s would be rounded in a %s", text, t)
		case t.Kind == types.Decimal:
			return types.NewDecimal(fitted), nil
		}
		n, err := fitted.Int64()
		if err != nil {
			return types.Value{}, fmt.Errorf("%.60s overflows %s", text, t)
		}
		return whole(n, t)
	}
}
