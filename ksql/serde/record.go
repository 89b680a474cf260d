package serde

import (
	"cmp"
	"errors"
	"fmt"

	"ksqlworkbench/ksql/serde/internal/avro"
	"ksqlworkbench/ksql/serde/internal/jsonschema"
	"ksqlworkbench/ksql/serde/internal/protobuf"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

// A record is the columns of a key or a value, as a format with schemas sees them.
type record struct {
	format Format
	role   types.Role
	fields []types.Field
	bare   bool
}

func newRecord(format Format, columns types.Schema) record {
	r := record{format: format, fields: columns.Fields(), bare: format.Bare(columns)}
	if len(columns) > 0 {
		r.role = columns[0].Role
	}
	return r
}

func (r record) sqlType() types.Type {
	if r.bare {
		return r.fields[0].Type
	}
	return types.StructOf(r.fields...)
}

// derive returns the schema that ksqlDB makes for the columns of a source.
func (r record) derive(place Place) (schema registry.Schema, err error) {
	t, name := r.sqlType(), place.FullName(r.format, r.role)
	if !hasOnlyStringKeys(t) {
		return schema, fmt.Errorf("in the %s format, a MAP's keys must be STRING", r.format.Name)
	}
	switch schema.Type = languages[r.format.Name]; schema.Type {
	case registry.JSON:
		schema.Text = jsonschema.Derive(t, r.bare)
	case registry.Protobuf:
		schema.Text, err = protobuf.Derive(r.fields, name, r.format.NullableRepresentation)
	default:
		schema.Text, err = avro.Derive(t, cmp.Or(name, avro.ValueName))
	}
	return schema, err
}

// message returns the one of a schema's messages that the format names, or else the first.
func (f Format) message(schema shape.Schema) (*shape.Message, error) {
	if len(schema) == 0 {
		return nil, errors.New("the schema has no message")
	}
	if languages[f.Name] != registry.Protobuf || f.SchemaFullName == "" {
		return &schema[0], nil
	}
	message, ok := schema.Named(f.SchemaFullName)
	if !ok {
		return nil, fmt.Errorf("the schema has no message %s: its first is %s", f.SchemaFullName, schema[0].Name)
	}
	return message, nil
}

// reader reads the columns from a message of any schema.
func (r record) reader(message *shape.Message, wanted []bool) (shape.Reader, error) {
	fields := r.fields
	if r.format.Name == Avro {
		fields = avro.Rename(types.StructOf(fields...)).Fields
	}
	if r.bare {
		return shape.NewBareReader(message, fields[0], wanted[0])
	}
	return shape.NewReader(message, fields, wanted)
}

// A writer turns rows into one kind of message.
type writer struct {
	frame   []byte
	message *shape.Message
	bare    bool
	convert shape.Conversion
}

func (w *writer) append(dst []byte, row []types.Value) (out []byte, null bool, err error) {
	v := types.NewStruct(row)
	if w.bare {
		v = row[0]
	}
	if v.IsNull() {
		return dst, true, nil
	}
	if v, err = w.convert.Apply(v); err != nil {
		return nil, false, err
	}
	out, err = w.message.Append(append(dst, w.frame...), v)
	return out, false, err
}
