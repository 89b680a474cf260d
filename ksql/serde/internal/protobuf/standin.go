package protobuf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/types"
)

// A standIn is a well-known message that stands for one SQL value.
type standIn struct {
	name, file string
	kind       types.Kind // Null for a wrapper, which has its field's
	fieldKinds []types.Kind
	value      func(fields []types.Value) (types.Value, error)
	fields     func(v types.Value) []types.Value
}

var standIns = []*standIn{
	{"confluent.type.Decimal", decimalFile, types.Decimal, []types.Kind{types.Bytes, types.Bigint, types.Integer}, decimalValue, decimalFields},
	{"google.type.Date", dateFile, types.Date, slices.Repeat([]types.Kind{types.Integer}, 3), dateValue, dateFields},
	{"google.type.TimeOfDay", timeFile, types.Time, slices.Repeat([]types.Kind{types.Integer}, 4), timeValue, timeFields},
	{"google.protobuf.Timestamp", timestampFile, types.Timestamp, []types.Kind{types.Bigint, types.Integer}, timestampValue, timestampFields},
}

var wrapper = &standIn{
	value:  func(fields []types.Value) (types.Value, error) { return fields[0], nil },
	fields: func(v types.Value) []types.Value { return []types.Value{v} },
}

var wrapperNames = []string{
	"BoolValue", "Int32Value", "UInt32Value", "Int64Value", "UInt64Value", "FloatValue", "DoubleValue", "StringValue", "BytesValue",
}

// standInFor looks at the fields too, since a schema can define any name itself.
func standInFor(m *message) *standIn {
	d := m.descriptor
	if d.ParentFile().Package() == "google.protobuf" && slices.Contains(wrapperNames, string(d.Name())) &&
		len(m.unset) == 1 && d.Fields().Len() == 1 {
		return wrapper
	}
	for _, s := range standIns {
		if s.name == string(d.FullName()) && d.Fields().Len() == len(s.fieldKinds) &&
			slices.EqualFunc(m.shape.Fields, s.fieldKinds, func(f shape.Field, k types.Kind) bool { return f.Type.Kind == k }) {
			return s
		}
	}
	return nil
}

func (s *standIn) shape(f *field) *shape.Node {
	switch s.kind {
	case types.Null:
		return f.message.shape.Fields[0].Type
	case types.Decimal:
		precision, _ := strconv.Atoi(parameter(f.descriptor, "precision"))
		scale, _ := strconv.Atoi(parameter(f.descriptor, "scale"))
		return &shape.Node{Kind: s.kind, Precision: cmp.Or(precision, shape.DefaultPrecision), Scale: scale}
	default:
		return &shape.Node{Kind: s.kind}
	}
}

func decimalValue(fields []types.Value) (types.Value, error) {
	return scalar.FromUnscaled(fields[0].Bytes(), int(fields[2].Int()))
}

func decimalFields(v types.Value) []types.Value {
	d := v.Decimal()
	return []types.Value{types.NewBytes(scalar.Unscaled(d, 0)), types.NewBigint(d.NumDigits()), types.NewInteger(-d.Exponent)}
}

func dateValue(fields []types.Value) (types.Value, error) {
	year, month, day := int(fields[0].Int()), time.Month(fields[1].Int()), int(fields[2].Int())
	t := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	v, fits := scalar.Whole(t.Unix()/(types.MillisPerDay/1000), types.Date)
	if !fits || t.Month() != month || t.Day() != day {
		return v, fmt.Errorf("%d-%02d-%02d is not a date", year, month, day)
	}
	return v, nil
}

func dateFields(v types.Value) []types.Value {
	year, month, day := time.UnixMilli(v.Int() * types.MillisPerDay).UTC().Date()
	return integers(year, int(month), day)
}

func timeValue(fields []types.Value) (types.Value, error) {
	hours, minutes, seconds, nanos := fields[0].Int(), fields[1].Int(), fields[2].Int(), fields[3].Int()
	if min(hours, minutes, seconds, nanos) < 0 || hours > 23 || max(minutes, seconds) > 59 || nanos >= 1e9 {
		return types.Value{}, fmt.Errorf("%02d:%02d:%02d.%09d is not a time of day", hours, minutes, seconds, nanos)
	}
	return types.NewTime(((hours*60+minutes)*60+seconds)*1000 + nanos/1e6), nil
}

func timeFields(v types.Value) []types.Value {
	t := time.UnixMilli(v.Int()).UTC()
	return integers(t.Hour(), t.Minute(), t.Second(), t.Nanosecond())
}

// The range of google.protobuf.Timestamp is the years 1 to 9999.
const firstSecond, lastSecond = -62135596800, 253402300799

func timestampValue(fields []types.Value) (types.Value, error) {
	seconds, nanos := fields[0].Int(), fields[1].Int()
	if seconds < firstSecond || seconds > lastSecond || nanos < 0 || nanos >= 1e9 {
		return types.Value{}, fmt.Errorf("%d seconds and %d nanoseconds is not a time in the years 1 to 9999", seconds, nanos)
	}
	return types.NewTimestamp(seconds*1000 + nanos/1e6), nil
}

func timestampFields(v types.Value) []types.Value {
	t := time.UnixMilli(v.Int())
	return []types.Value{types.NewBigint(t.Unix()), types.NewInteger(int32(t.Nanosecond()))}
}

func integers(numbers ...int) []types.Value {
	values := make([]types.Value, len(numbers))
	for i, n := range numbers {
		values[i] = types.NewInteger(int32(n))
	}
	return values
}
