// Package shape describes Avro, Protobuf and JSON schemas in SQL's terms, and
// converts between their values and a source's columns.
//
// ksqlDB sees all three through Kafka Connect's data model, so the rules for
// inference, coercion and evolution are the same for each, and live here.
// Nothing in a parsed schema changes, so goroutines can share it.
package shape

import (
	"slices"

	"ksqlworkbench/ksql/types"
)

// A Node is a type in a schema. Unlike a SQL type, it may hold itself.
type Node struct {
	// Kind is Null for a type that SQL has nothing like. Its values read as NULL.
	Kind             types.Kind
	Precision, Scale int
	Key, Elem        *Node
	// Fields are those of a record. A union is a STRUCT too, in which only the
	// field for the value's branch is not NULL.
	Fields []Field
	// Narrow marks a number with fewer bits than its Kind, such as a float.
	Narrow bool
	// Enum marks a STRING that is written as the number of a symbol.
	Enum bool
}

// A Field is one member of a record.
type Field struct {
	Name string
	// Tag is what identifies the field from one version of a schema to the next.
	Tag      string
	Type     *Node
	Optional bool
	// Default takes the place of NULL, both in reading and in writing.
	Default types.Value
}

// Or returns v or, if it is NULL, the field's default.
func (f *Field) Or(v types.Value) types.Value {
	if v.IsNull() {
		return f.Default
	}
	return v
}

// Required reports whether a record must give the field a value.
func (f *Field) Required() bool { return !f.Optional && f.Default.IsNull() }

// DefaultPrecision is that of a decimal whose schema states none.
const DefaultPrecision = 64

// A Schema is the kinds of record that one schema id can stand for. Only
// Protobuf has more than one, and the first is the default.
type Schema []Message

// A Message is one kind of record.
type Message struct {
	// Name is the full name, if there is one.
	Name string
	// Index is what comes between the schema id and the body to choose this message.
	Index []byte
	Shape *Node
	Coder
}

// Named finds the message with a full name.
func (s Schema) Named(name string) (*Message, bool) {
	i := slices.IndexFunc(s, func(m Message) bool { return m.Name == name })
	if i < 0 {
		return nil, false
	}
	return &s[i], true
}

// A Coder converts between a record's body and a value of its message's shape.
type Coder interface {
	// Read returns a value that does not point into body. If it is a STRUCT, it
	// may be made of row's fields. Row can be nil.
	Read(body []byte, row *Row) (types.Value, error)
	Append(dst []byte, v types.Value) ([]byte, error)
	// Text shows a body as PRINT does.
	Text(body []byte) (string, error)
}

// A Row spares a Coder the work that its caller has no use for.
type Row struct {
	Fields []types.Value
	// Discard marks the fields that are to be checked, but may get any value.
	Discard []bool
}

// Or returns the row with its fields cleared or, if it is nil, a new one.
func (r *Row) Or(fields int) Row {
	if r == nil {
		return Row{Fields: make([]types.Value, fields)}
	}
	clear(r.Fields)
	return *r
}

// Discards reports whether field i may get any value.
func (r *Row) Discards(i int) bool { return r.Discard != nil && r.Discard[i] }

// NewMap returns a MAP in which, of a repeated key, the last value counts. It reuses entries.
func NewMap(entries []types.Entry) types.Value {
	if len(entries) < 2 {
		return types.NewMap(entries)
	}
	type key struct {
		text string
		null bool
	}
	places := make(map[key]int, len(entries))
	unique := entries[:0]
	for _, e := range entries {
		k := key{e.Key.String(), e.Key.IsNull()}
		if i, repeated := places[k]; repeated {
			unique[i] = e
			continue
		}
		places[k] = len(unique)
		unique = append(unique, e)
	}
	return types.NewMap(unique)
}

// Branch returns the value of a union that has several branches.
func Branch(branches, chosen int, v types.Value) types.Value {
	fields := make([]types.Value, branches)
	fields[chosen] = v
	return types.NewStruct(fields)
}

// Chosen is the reverse of Branch. It returns -1 if every field is NULL.
func Chosen(union types.Value) (int, types.Value) {
	for i, v := range union.Fields() {
		if !v.IsNull() {
			return i, v
		}
	}
	return -1, types.Value{}
}
