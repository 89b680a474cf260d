package serde

import (
	"errors"
	"fmt"
	"strings"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/serde/internal/avro"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

// A Place is where a stream or table keeps its records and their schemas.
type Place struct {
	Registry registry.Registry
	Topic    string
	// Source is the stream or table, after which an Avro key record is named.
	Source string
}

// Subject returns the subject of the topic's keys or of its values.
func (p Place) Subject(role types.Role) string {
	if role == types.KeyRole {
		return p.Topic + "-key"
	}
	return p.Topic + "-value"
}

// FullName returns the schema full name that ksqlDB keeps with a source: the
// format's own or, for an Avro key, one after the source. It may be empty.
func (p Place) FullName(format Format, role types.Role) string {
	if format.SchemaFullName == "" && role == types.KeyRole && strings.EqualFold(format.Name, Avro) {
		return wire.AvroKeyName(p.Source)
	}
	return format.SchemaFullName
}

// find returns the schema with format's id or, if it has none, the subject's newest.
func (p Place) find(format Format, role types.Role) (registry.Version, error) {
	if format.SchemaID == 0 {
		return p.Registry.Version(p.Subject(role), registry.Latest)
	}
	schema, err := p.Registry.Schema(format.SchemaID)
	return registry.Version{ID: format.SchemaID, Schema: schema}, err
}

// message is find, followed by the choice of a message.
func (p Place) message(format Format, role types.Role) (id int, message *shape.Message, err error) {
	version, err := p.find(format, role)
	if err != nil {
		return 0, nil, err
	}
	schema, err := compile(p.Registry, format.Name, version.Schema)
	if err == nil {
		message, err = format.message(schema)
	}
	if err != nil {
		return 0, nil, fmt.Errorf("schema id %d: %w", version.ID, err)
	}
	return version.ID, message, nil
}

// Infer returns the key columns or the value columns of the schema with
// format's id or, if it has none, of the subject's newest schema. Names keep
// their letter case only with an id, and then the format comes back with the
// full name of its Protobuf message.
func (p Place) Infer(format Format, role types.Role) (types.Schema, Format, error) {
	format.Name = strings.ToUpper(format.Name)
	id, message, err := p.message(format, role)
	if err != nil {
		return nil, format, err
	}
	t, err := shape.Infer(message.Shape, format.SchemaID == 0)
	if err == nil && format.SchemaID != 0 {
		err = shape.CheckWritable(message.Shape)
	}
	if err != nil {
		return nil, format, fmt.Errorf("schema id %d: %w", id, err)
	}
	if format.SchemaID != 0 && format.Name == Protobuf {
		format.SchemaFullName = message.Name
	}
	columns, err := columnsOf(t, format, role)
	return columns, format, err
}

func columnsOf(t types.Type, format Format, role types.Role) (types.Schema, error) {
	lone := types.Schema{{Name: "ROWVAL", Type: t, Role: role}}
	if role == types.KeyRole {
		lone[0].Name = "ROWKEY"
	}
	switch {
	case format.Bare(lone):
		return lone, nil
	case t.Kind != types.Struct:
		return nil, fmt.Errorf("the schema is a bare %s, not a record: add WRAP_SINGLE_VALUE=false", t.Kind)
	case len(t.Fields) == 0:
		return nil, errors.New("the schema has no field that can be a column")
	}
	columns := make(types.Schema, len(t.Fields))
	for i, f := range t.Fields {
		columns[i] = types.Column{Name: f.Name, Type: f.Type, Role: role}
	}
	return columns, nil
}

// InsertCodec is Codec for rows that a user inserts, which defer to the
// subject more than a query's do. PROTOBUF writes with its newest schema, and a
// key may not bring in another schema, since that would change the key's bytes.
func (p Place) InsertCodec(format Format, columns types.Schema) (*Codec, error) {
	format.Name = strings.ToUpper(format.Name)
	if !format.UsesRegistry() || format.SchemaID != 0 || len(columns) == 0 {
		return p.Codec(format, columns)
	}
	r := newRecord(format, columns)
	newest, err := p.find(format, r.role)
	switch {
	case errors.Is(err, registry.ErrNotFound):
	case err != nil:
		return nil, err
	case format.Name == Protobuf:
		format.SchemaID = newest.ID
	case r.role == types.KeyRole:
		derived, err := r.derive(p)
		if err != nil {
			return nil, err
		}
		if derived.Text != newest.Schema.Text && !avro.Same(derived.Text, newest.Schema.Text) {
			return nil, fmt.Errorf("the key's columns need another schema than subject %q has: create the source with KEY_SCHEMA_ID=%d",
				p.Subject(r.role), newest.ID)
		}
		if derived.Text != newest.Schema.Text {
			format.SchemaID = newest.ID
		}
	}
	return p.Codec(format, columns)
}
