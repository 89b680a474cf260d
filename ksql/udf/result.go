package udf

import (
	"fmt"
	"math"
	"math/big"
	"time"
	"unicode/utf8"

	startime "go.starlark.net/lib/time"
	"go.starlark.net/starlark"

	"ksqlworkbench/ksql/types"
	"ksqlworkbench/ksql/udf/internal/sandbox"
)

var null types.Value

// result converts what a function returned to its SQL type. It fails rather than lose anything.
func result(v starlark.Value, t types.Type) (types.Value, error) {
	switch v := v.(type) {
	case starlark.NoneType:
		return null, nil
	case starlark.Bool:
		if t.Kind == types.Boolean {
			return types.NewBoolean(bool(v)), nil
		}
	case starlark.Int:
		if t.Kind.Numeric() {
			return intResult(v, t)
		}
	case starlark.Float:
		if t.Kind == types.Double {
			return types.NewDouble(float64(v)), nil
		}
	case sandbox.Decimal:
		if t.Kind == types.Decimal {
			return decimalResult(v, t)
		}
	case starlark.String:
		if t.Kind == types.String {
			return types.NewString(string(v)), unless(utf8.ValidString(string(v)), v, "is not UTF-8: an index counts bytes, and codepoints() gives whole characters")
		}
	case starlark.Bytes:
		if t.Kind == types.Bytes {
			return types.NewBytes([]byte(v)), nil
		}
	case startime.Duration:
		if d := time.Duration(v); t.Kind == types.Time {
			return types.NewTime(d.Milliseconds()), unless(d >= 0 && d < 24*time.Hour && d%time.Millisecond == 0, v, "is not a time of day in whole milliseconds")
		}
	case startime.Time:
		if t.Kind == types.Date || t.Kind == types.Timestamp {
			return timeResult(v, t)
		}
	case *starlark.List, starlark.Tuple:
		if t.Kind == types.Array {
			return arrayResult(v.(starlark.Indexable), *t.Elem)
		}
	case *starlark.Dict:
		switch t.Kind {
		case types.Map:
			return mapResult(v, t)
		case types.Struct:
			return structResult(v, t)
		}
	}
	return null, unless(false, v, "is no "+t.String())
}

func unless(holds bool, v starlark.Value, complaint string) error {
	if holds {
		return nil
	}
	return fmt.Errorf("the %s %.60s %s", v.Type(), v.String(), complaint)
}

func intResult(v starlark.Int, t types.Type) (types.Value, error) {
	n, fits := v.Int64()
	converted := types.NewWhole(t.Kind, n)
	switch t.Kind {
	case types.Decimal:
		d, _ := sandbox.AsDecimal(v)
		return decimalResult(d, t)
	case types.Double:
		f, accuracy := new(big.Float).SetInt(v.BigInt()).Float64()
		converted, fits = types.NewDouble(f), accuracy == big.Exact
	case types.Integer:
		fits = fits && math.MinInt32 <= n && n <= math.MaxInt32
	}
	if !fits {
		return null, unless(false, v, "does not fit "+t.String())
	}
	return converted, nil
}

func decimalResult(v sandbox.Decimal, t types.Type) (types.Value, error) {
	fitted, err := types.FitDecimal(v.Decimal, t)
	switch {
	case err != nil:
		return null, unless(false, v, "does not fit "+t.String())
	case fitted.Cmp(v.Decimal) != 0:
		return null, unless(false, v, fmt.Sprintf("has more places than %s: use .round(%d)", t, t.Scale))
	default:
		return types.NewDecimal(fitted), nil
	}
}

// timeResult takes a DATE from midnight in the value's own zone.
func timeResult(v startime.Time, t types.Type) (types.Value, error) {
	moment := time.Time(v)
	millis := moment.UnixMilli()
	if !time.UnixMilli(millis).Equal(moment) {
		return null, unless(false, v, "does not fit "+t.String()+", which counts whole milliseconds")
	}
	if t.Kind == types.Timestamp {
		return types.NewTimestamp(millis), nil
	}
	_, offset := moment.Zone()
	millis += int64(offset) * 1000
	return types.NewDate(millis / types.MillisPerDay), unless(millis%types.MillisPerDay == 0, v, "is no DATE, as it is not at midnight")
}

func arrayResult(list starlark.Indexable, t types.Type) (_ types.Value, err error) {
	elements := make([]types.Value, list.Len())
	for i := range elements {
		if elements[i], err = result(list.Index(i), t); err != nil {
			return null, fmt.Errorf("at [%d], %w", i, err)
		}
	}
	return types.NewArray(elements), nil
}

func mapResult(dict *starlark.Dict, t types.Type) (_ types.Value, err error) {
	entries, seen := make([]types.Entry, dict.Len()), map[string]bool{}
	for i, item := range dict.Items() {
		e := &entries[i]
		if e.Key, err = result(item[0], *t.Key); err != nil {
			return null, fmt.Errorf("as a key, %w", err)
		}
		if e.Value, err = result(item[1], *t.Elem); err != nil {
			return null, fmt.Errorf("at [%.60s], %w", item[0].String(), err)
		}
		spelled := e.Key.String()
		if e.Key.IsNull() || seen[spelled] {
			return null, unless(false, item[0], "cannot be a key: a MAP's keys differ, and none is NULL")
		}
		seen[spelled] = true
	}
	return types.NewMap(entries), nil
}

// structResult makes a field NULL that the dict leaves out.
func structResult(dict *starlark.Dict, t types.Type) (_ types.Value, err error) {
	fields := make([]types.Value, len(t.Fields))
	for key, value := range dict.Entries() {
		name, _ := starlark.AsString(key)
		i := t.FieldIndex(name)
		if i < 0 {
			return null, unless(false, key, "names no field of "+t.String())
		}
		if fields[i], err = result(value, t.Fields[i].Type); err != nil {
			return null, fmt.Errorf("at [%s], %w", key, err)
		}
	}
	return types.NewStruct(fields), nil
}
