package serde

import (
	"fmt"
	"strings"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

// FromJSON writes well-formed JSON as a key or a value in a format that has
// schemas, the way a producer other than ksqlDB would: with the subject's newest
// schema or, in PROTOBUF_NOSR, with that of the columns.
//
// Members match fields in any letter case, and unknown ones are dropped. A
// scalar goes by its text, in quotes or not.
func (p Place) FromJSON(format Format, role types.Role, columns types.Schema, text []byte) ([]byte, error) {
	w, err := p.documentWriter(format, role, columns)
	if err != nil {
		return nil, err
	}
	v, err := w.message.Shape.FromJSON(text)
	if err != nil || v.IsNull() {
		return nil, err
	}
	return w.message.Append(append([]byte{}, w.frame...), v)
}

func (p Place) documentWriter(format Format, role types.Role, columns types.Schema) (*writer, error) {
	format.Name, format.SchemaID = strings.ToUpper(format.Name), 0
	if format.Name == ProtobufNoSR {
		l, err := newUnframed(format, columns)
		if err != nil {
			return nil, err
		}
		return &l.writer, nil
	}
	id, message, err := p.message(format, role)
	if err != nil {
		return nil, err
	}
	return &writer{frame: newFrame(id, message), message: message}, nil
}

// Describe reads a key or a value in a format that has schemas, with the schema
// that it was written with. The result needs no type to be understood: a record
// is a MAP from its fields' names, and every MAP's keys are STRING.
func (p Place) Describe(format Format, columns types.Schema, data []byte) (types.Value, error) {
	return p.describer(format, columns)(data)
}

// ToJSON returns the reverse of [Place.FromJSON], for one goroutine. It reads
// each record with the schema that it was written with.
func (p Place) ToJSON(format Format, columns types.Schema) func(data []byte) ([]byte, error) {
	describe := p.describer(format, columns)
	return func(data []byte) ([]byte, error) {
		v, err := describe(data)
		return appendDescribed(nil, v), err
	}
}

func appendDescribed(dst []byte, v types.Value) []byte {
	switch v.Kind() {
	case types.Array:
		return arrayWriter(appendDescribed)(dst, v)
	case types.Map:
		return mapWriter(appendDescribed)(dst, v)
	default:
		return scalar.AppendJSON(dst, v)
	}
}

func (p Place) describer(format Format, columns types.Schema) func(data []byte) (types.Value, error) {
	format.Name = strings.ToUpper(format.Name)
	open := p.opener(format, columns)
	return func(data []byte) (types.Value, error) {
		message, body, err := open(data)
		if err != nil {
			return types.Value{}, err
		}
		v, err := message.Read(body, nil)
		if err != nil {
			return types.Value{}, fmt.Errorf("reading %s: %w", format.Name, err)
		}
		return message.Shape.Describe(v), nil
	}
}

func (p Place) opener(format Format, columns types.Schema) func(data []byte) (message *shape.Message, body []byte, err error) {
	if format.Name != ProtobufNoSR {
		return newFrameReader(p.Registry, format.Name).open
	}
	l, err := newUnframed(format, columns)
	return func(data []byte) (*shape.Message, []byte, error) {
		if err != nil {
			return nil, nil, err
		}
		return l.writer.message, data, nil
	}
}

// Text shows the body of a record, which has no frame, as PRINT would. The
// schema must import nothing from a registry.
func Text(schema registry.Schema, body []byte) (string, error) {
	compiled, err := registry.Compile(nil, registry.Schema{Type: schema.Type, Text: schema.Text})
	if err != nil {
		return "", err
	}
	message, err := Format{}.message(compiled)
	if err != nil {
		return "", err
	}
	return message.Text(body)
}
