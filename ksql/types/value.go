package types

import (
	"math"
	"unsafe"

	"github.com/cockroachdb/apd/v3"
)

// Value is one SQL value in three words. The zero Value is NULL.
//
// Constructors keep the slice or decimal they are given, and accessors return
// it, so neither side may change it afterwards. An accessor for another kind
// than the value's returns its zero result.
type Value struct {
	_    [0]func()      // forbids ==, which would compare addresses
	data unsafe.Pointer // the first byte or element, or the decimal
	word int64          // the number itself, or the length of data
	kind Kind
}

// Entry is one key of a MAP with its value.
type Entry struct{ Key, Value Value }

// NewBoolean returns a BOOLEAN.
func NewBoolean(b bool) Value {
	if b {
		return Value{kind: Boolean, word: 1}
	}
	return Value{kind: Boolean}
}

// NewInteger returns an INTEGER.
func NewInteger(n int32) Value { return Value{kind: Integer, word: int64(n)} }

// NewBigint returns a BIGINT.
func NewBigint(n int64) Value { return Value{kind: Bigint, word: n} }

// NewDouble returns a DOUBLE.
func NewDouble(f float64) Value { return Value{kind: Double, word: int64(math.Float64bits(f))} }

// NewDecimal returns a DECIMAL with the digits and scale of d.
func NewDecimal(d *apd.Decimal) Value { return Value{kind: Decimal, data: unsafe.Pointer(d)} }

// NewString returns a STRING.
func NewString(s string) Value {
	return Value{kind: String, data: unsafe.Pointer(unsafe.StringData(s)), word: int64(len(s))}
}

// NewBytes returns a BYTES. A nil slice is empty, not NULL.
func NewBytes(b []byte) Value { return fromSlice(Bytes, b) }

// NewTime returns a TIME, from milliseconds since midnight.
func NewTime(millis int64) Value { return Value{kind: Time, word: millis} }

// NewDate returns a DATE, from days since 1970.
func NewDate(days int64) Value { return Value{kind: Date, word: days} }

// NewTimestamp returns a TIMESTAMP, from milliseconds since 1970 in UTC.
func NewTimestamp(millis int64) Value { return Value{kind: Timestamp, word: millis} }

// NewWhole returns an INTEGER, BIGINT, TIME, DATE or TIMESTAMP: the reverse of
// [Value.Int]. An INTEGER wraps around, as Java's does.
func NewWhole(kind Kind, n int64) Value {
	switch {
	case kind == Integer:
		return NewInteger(int32(n))
	case kind.Temporal():
		return Value{kind: kind, word: n}
	default:
		return NewBigint(n)
	}
}

// NewArray returns an ARRAY.
func NewArray(elems []Value) Value { return fromSlice(Array, elems) }

// NewMap returns a MAP. The keys must differ.
func NewMap(entries []Entry) Value { return fromSlice(Map, entries) }

// NewStruct returns a STRUCT, from its fields in the order of its type.
func NewStruct(fields []Value) Value { return fromSlice(Struct, fields) }

// Kind returns the value's kind, which is Null for a NULL of any type.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether the value is NULL.
func (v Value) IsNull() bool { return v.kind == Null }

// Bool reports whether the value is the BOOLEAN true.
func (v Value) Bool() bool { return v.kind == Boolean && v.word != 0 }

// Int returns an INTEGER or BIGINT, or the number that a TIME, DATE or
// TIMESTAMP was made from.
func (v Value) Int() int64 {
	if v.kind == Integer || v.kind == Bigint || v.kind.Temporal() {
		return v.word
	}
	return 0
}

// Float returns a DOUBLE.
func (v Value) Float() float64 {
	if v.kind != Double {
		return 0
	}
	return math.Float64frombits(uint64(v.word))
}

// Decimal returns a DECIMAL.
func (v Value) Decimal() *apd.Decimal {
	if v.kind != Decimal {
		return nil
	}
	return (*apd.Decimal)(v.data)
}

// Text returns a STRING.
func (v Value) Text() string {
	if v.kind != String {
		return ""
	}
	return unsafe.String((*byte)(v.data), v.word)
}

// Bytes returns a BYTES.
func (v Value) Bytes() []byte { return toSlice[byte](v, Bytes) }

// Elems returns the elements of an ARRAY.
func (v Value) Elems() []Value { return toSlice[Value](v, Array) }

// Entries returns the entries of a MAP.
func (v Value) Entries() []Entry { return toSlice[Entry](v, Map) }

// Fields returns the fields of a STRUCT, in the order of its type.
func (v Value) Fields() []Value { return toSlice[Value](v, Struct) }

// Lookup returns a MAP's value for a key, or NULL.
func (v Value) Lookup(key Value) Value {
	for _, e := range v.Entries() {
		if Equal(e.Key, key) {
			return e.Value
		}
	}
	return Value{}
}

func fromSlice[T any](kind Kind, s []T) Value {
	if s == nil {
		s = []T{}
	}
	return Value{kind: kind, data: unsafe.Pointer(unsafe.SliceData(s)), word: int64(len(s))}
}

func toSlice[T any](v Value, kind Kind) []T {
	if v.kind != kind {
		return nil
	}
	return unsafe.Slice((*T)(v.data), v.word)
}
