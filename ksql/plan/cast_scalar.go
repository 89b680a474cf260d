package plan

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/types"
)

// castScalar is the rule of CAST.
func castScalar(from, to types.Type) conversion {
	switch {
	case to.Kind == types.String:
		return func(v types.Value) (types.Value, error) { return functions.LimitedText(javaText(v, from)) }
	case from.Kind == types.String && !to.Kind.Nested():
		return func(v types.Value) (types.Value, error) { return parseAs(v.Text(), to) }
	case from.Kind.Numeric() && to.Kind.Numeric():
		return func(v types.Value) (types.Value, error) { return castNumber(v, to) }
	case from.Kind == types.Date && to.Kind == types.Timestamp:
		return func(v types.Value) (types.Value, error) { return types.NewTimestamp(v.Int() * types.MillisPerDay), nil }
	case from.Kind == types.Timestamp && to.Kind.Temporal():
		return func(v types.Value) (types.Value, error) { return partOfTimestamp(v.Int(), to.Kind), nil }
	default:
		return nil
	}
}

func partOfTimestamp(millis int64, part types.Kind) types.Value {
	sinceMidnight := (millis%types.MillisPerDay + types.MillisPerDay) % types.MillisPerDay
	if part == types.Time {
		return types.NewTime(sinceMidnight)
	}
	return types.NewDate((millis - sinceMidnight) / types.MillisPerDay)
}

func castNumber(v types.Value, to types.Type) (types.Value, error) {
	switch to.Kind {
	case types.Double:
		return types.NewDouble(asDouble(v)), nil
	case types.Decimal:
		d, err := asDecimal(v)
		if err == nil {
			d, err = types.FitDecimal(d, to)
		}
		return types.NewDecimal(d), err
	default:
		return types.NewWhole(to.Kind, asInteger(v, to.Kind)), nil
	}
}

func asDouble(v types.Value) float64 {
	switch v.Kind() {
	case types.Double:
		return v.Float()
	case types.Decimal:
		f, _ := v.Decimal().Float64() // Out of range gives an infinity, as in Java.
		return f
	default:
		return float64(v.Int())
	}
}

func asDecimal(v types.Value) (*apd.Decimal, error) {
	switch v.Kind() {
	case types.Decimal:
		return v.Decimal(), nil
	case types.Double:
		return types.ParseDecimal(types.FormatDouble(v.Float()))
	default:
		return apd.New(v.Int(), 0), nil
	}
}

// asInteger drops the fraction. As in Java, a DOUBLE that is too large stops at
// the end of the range, while a DECIMAL keeps its low bits.
func asInteger(v types.Value, kind types.Kind) int64 {
	switch f := v.Float(); {
	case v.Kind() == types.Decimal:
		whole, _, _ := strings.Cut(types.FormatDecimal(v.Decimal()), ".")
		n, _ := new(big.Int).SetString(whole, 10)
		return int64(n.And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
	case v.Kind() != types.Double:
		return v.Int()
	case math.IsNaN(f):
		return 0
	case kind == types.Integer:
		return int64(min(max(f, math.MinInt32), math.MaxInt32))
	case f >= math.MaxInt64:
		return math.MaxInt64
	default:
		return int64(max(f, math.MinInt64))
	}
}

func parseAs(s string, to types.Type) (types.Value, error) {
	trimmed := strings.TrimFunc(s, func(r rune) bool { return r <= ' ' })
	switch to.Kind {
	case types.Boolean:
		truth, _ := parseBoolean(trimmed)
		return types.NewBoolean(truth), nil
	case types.Bytes:
		b, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(s, "="))
		if err != nil {
			return types.Value{}, fmt.Errorf("%.60q is not base64", s)
		}
		return types.NewBytes(b), nil
	case types.Time:
		millis, err := types.ParseTime(s)
		return types.NewTime(millis), err
	case types.Date:
		days, err := types.ParseDate(s)
		return types.NewDate(days), err
	case types.Timestamp:
		millis, err := types.ParseTimestamp(s)
		return types.NewTimestamp(millis), err
	default:
		v, err := parseNumber(trimmed, to)
		if err != nil {
			return v, fmt.Errorf("%.60q is not a valid %s", s, to)
		}
		return v, nil
	}
}

// parseBoolean takes any start of true, yes, false or no.
func parseBoolean(s string) (truth, ok bool) {
	starts := func(word string) bool { return s != "" && strings.HasPrefix(word, strings.ToLower(s)) }
	truth = starts("true") || starts("yes")
	return truth, truth || starts("false") || starts("no")
}

func parseNumber(s string, to types.Type) (types.Value, error) {
	switch to.Kind {
	case types.Double:
		f, ok := types.ParseDouble(s)
		if !ok {
			return types.Value{}, errors.New("not a number")
		}
		return types.NewDouble(f), nil
	case types.Decimal:
		d, err := types.ParseDecimal(s)
		if err != nil {
			return types.Value{}, err
		}
		return castNumber(types.NewDecimal(d), to)
	case types.Integer:
		n, err := strconv.ParseInt(s, 10, 32)
		return types.NewWhole(to.Kind, n), err
	default:
		n, err := strconv.ParseInt(s, 10, 64)
		return types.NewBigint(n), err
	}
}

// javaText spells a value as CAST(… AS STRING) does.
func javaText(v types.Value, t types.Type) string {
	var parts []string
	switch v.Kind() {
	case types.Null:
		return "null"
	case types.Time:
		return types.FormatTime(v.Int() / 1000 * 1000)
	case types.Array:
		for _, elem := range v.Elems() {
			parts = append(parts, javaText(elem, *t.Elem))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case types.Map:
		for _, e := range functions.InJavaOrder(v.Entries()) {
			parts = append(parts, javaText(e.Key, *t.Key)+"="+javaText(e.Value, *t.Elem))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case types.Struct:
		for i, field := range v.Fields() {
			if !field.IsNull() {
				parts = append(parts, t.Fields[i].Name+"="+javaText(field, t.Fields[i].Type))
			}
		}
		return "Struct{" + strings.Join(parts, ",") + "}"
	default:
		return v.String()
	}
}
