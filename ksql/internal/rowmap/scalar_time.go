package rowmap

import (
	"fmt"
	"reflect"
	"time"

	"ksqlworkbench/ksql/types"
)

// instants converts a time.Time. A BIGINT is milliseconds since 1970, as ROWTIME and the bounds of windows are.
func instants(kind types.Kind) conversion {
	unit := int64(1)
	if kind == types.Date {
		unit = types.MillisPerDay
	}
	return when(kind == types.Timestamp || kind == types.Date || kind == types.Bigint, conversion{
		func(v types.Value, dst reflect.Value) error {
			*timeIn(dst) = time.UnixMilli(v.Int() * unit).UTC()
			return nil
		},
		func(src reflect.Value) (types.Value, error) {
			t := *timeIn(src)
			if kind == types.Date {
				year, month, day := t.Date()
				if hour, minute, second := t.Clock(); hour+minute+second+t.Nanosecond() != 0 {
					return types.Value{}, fmt.Errorf("%v has a time of day, which a DATE would lose", t.Round(0))
				}
				t = time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
			}
			switch year := t.UTC().Year(); {
			case year < 0 || year > 9999:
				return types.Value{}, fmt.Errorf("%v is not in the years 0 to 9999", t)
			case t.Nanosecond()%int(time.Millisecond) != 0:
				return types.Value{}, tooFine(t.Round(0))
			}
			return types.NewWhole(kind, t.UnixMilli()/unit), nil
		},
	})
}

func timeIn(v reflect.Value) *time.Time { return v.Addr().Interface().(*time.Time) }

// timesOfDay converts a time.Duration since midnight.
var timesOfDay = conversion{
	func(v types.Value, dst reflect.Value) error {
		dst.SetInt(v.Int() * int64(time.Millisecond))
		return nil
	},
	func(src reflect.Value) (types.Value, error) {
		switch d := time.Duration(src.Int()); {
		case d < 0 || d >= 24*time.Hour:
			return types.Value{}, fmt.Errorf("%v is not a time of day", d)
		case d%time.Millisecond != 0:
			return types.Value{}, tooFine(d)
		default:
			return types.NewTime(d.Milliseconds()), nil
		}
	},
}

func tooFine(t fmt.Stringer) error {
	return fmt.Errorf("%v is finer than the milliseconds that KSQL keeps: use Truncate(time.Millisecond)", t)
}
