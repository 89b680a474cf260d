// Package types holds KSQL's types, values and schemas, and the way ksqlDB
// spells them.
//
// Types and values are immutable once built, so they can be shared freely
// between goroutines.
package types

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a type without its parameters.
type Kind uint8

// The kinds. The numeric ones are in widening order. Stored values carry
// these numbers, so a new kind goes at the end.
const (
	Null Kind = iota // the type of a bare NULL, and the kind of every null value
	Boolean
	Integer
	Bigint
	Decimal
	Double
	String
	Bytes
	Time
	Date
	Timestamp
	Array
	Map
	Struct
)

var kindNames = [...]string{
	"NULL", "BOOLEAN", "INTEGER", "BIGINT", "DECIMAL", "DOUBLE", "STRING",
	"BYTES", "TIME", "DATE", "TIMESTAMP", "ARRAY", "MAP", "STRUCT",
}

func (k Kind) String() string { return kindNames[k] }

// KindNamed finds the kind with an upper-case name or one of its synonyms.
func KindNamed(name string) (Kind, bool) {
	switch name {
	case "INT":
		return Integer, true
	case "VARCHAR":
		return String, true
	}
	i := slices.Index(kindNames[:], name)
	if i <= 0 {
		return Null, false
	}
	return Kind(i), true //nolint:gosec // An index of kindNames.
}

// Numeric reports whether arithmetic applies to the kind.
func (k Kind) Numeric() bool { return Integer <= k && k <= Double }

// Temporal reports whether the kind is TIME, DATE or TIMESTAMP.
func (k Kind) Temporal() bool { return Time <= k && k <= Timestamp }

// InKafkaFormat reports whether the KAFKA format can carry a value of the kind.
func (k Kind) InKafkaFormat() bool {
	return k == Integer || k == Bigint || k == Double || k == String || k == Bytes
}

// Nested reports whether values of the kind hold other values.
func (k Kind) Nested() bool { return k >= Array }

// Type is a SQL type. The zero Type is that of a bare NULL.
type Type struct {
	Kind      Kind
	Precision int     // DECIMAL: digits in all
	Scale     int     // DECIMAL: digits after the point
	Key       *Type   // MAP
	Elem      *Type   // an ARRAY's element or a MAP's value
	Fields    []Field // STRUCT
}

// Field is one member of a STRUCT.
type Field struct {
	Name string
	Type Type
}

// Of returns the type of a kind that has no parameters.
func Of(k Kind) Type { return Type{Kind: k} }

// DecimalOf returns DECIMAL(precision, scale).
func DecimalOf(precision, scale int) Type {
	return Type{Kind: Decimal, Precision: precision, Scale: scale}
}

// ArrayOf returns ARRAY<elem>.
func ArrayOf(elem Type) Type { return Type{Kind: Array, Elem: &elem} }

// MapOf returns MAP<key, value>.
func MapOf(key, value Type) Type { return Type{Kind: Map, Key: &key, Elem: &value} }

// StructOf returns STRUCT<fields>.
func StructOf(fields ...Field) Type { return Type{Kind: Struct, Fields: fields} }

// FieldIndex returns the position of a STRUCT's field, or -1.
func (t Type) FieldIndex(name string) int {
	return slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name })
}

// Equal reports whether two types are the same, field order included.
func (t Type) Equal(u Type) bool {
	if t.Kind != u.Kind {
		return false
	}
	switch t.Kind {
	case Decimal:
		return t.Precision == u.Precision && t.Scale == u.Scale
	case Array:
		return t.Elem.Equal(*u.Elem)
	case Map:
		return t.Key.Equal(*u.Key) && t.Elem.Equal(*u.Elem)
	case Struct:
		return slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool {
			return a.Name == b.Name && a.Type.Equal(b.Type)
		})
	default:
		return true
	}
}

// Contains reports whether the type is of kind k or has it anywhere inside.
func (t Type) Contains(k Kind) bool {
	return t.Kind == k ||
		t.Key != nil && t.Key.Contains(k) ||
		t.Elem != nil && t.Elem.Contains(k) ||
		slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.Contains(k) })
}

// String spells the type as a query's header does. As there, a backtick in a
// field's name is not escaped.
func (t Type) String() string { return t.Spell(backticked) }

// Spell is String with the caller's way to write a field's name.
func (t Type) Spell(name func(string) string) string {
	switch t.Kind {
	case Decimal:
		return fmt.Sprintf("DECIMAL(%d, %d)", t.Precision, t.Scale)
	case Array:
		return "ARRAY<" + t.Elem.Spell(name) + ">"
	case Map:
		return "MAP<" + t.Key.Spell(name) + ", " + t.Elem.Spell(name) + ">"
	case Struct:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = name(f.Name) + " " + f.Type.Spell(name)
		}
		return "STRUCT<" + strings.Join(fields, ", ") + ">"
	default:
		return t.Kind.String()
	}
}

// Outline is String without the fields of any STRUCT.
func (t Type) Outline() string {
	switch t.Kind {
	case Struct:
		return "STRUCT"
	case Array:
		return "ARRAY<" + t.Elem.Outline() + ">"
	case Map:
		return "MAP<" + t.Key.Outline() + ", " + t.Elem.Outline() + ">"
	default:
		return t.String()
	}
}

func backticked(name string) string { return "`" + name + "`" }

// Widen returns the type that a number of type t has as a wider kind. As a
// DECIMAL, an integer has room for any value of its type.
func Widen(t Type, to Kind) Type {
	switch {
	case t.Kind == to:
		return t
	case to == Decimal && t.Kind == Integer:
		return DecimalOf(10, 0)
	case to == Decimal:
		return DecimalOf(19, 0)
	default:
		return Of(to)
	}
}
