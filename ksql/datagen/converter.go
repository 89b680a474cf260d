package datagen

import (
	"fmt"
	"strings"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

// The converters that this package implements.
const (
	StringConverter   = "org.apache.kafka.connect.storage.StringConverter"
	JSONConverter     = "org.apache.kafka.connect.json.JsonConverter"
	AvroConverter     = "io.confluent.connect.avro.AvroConverter"
	ProtobufConverter = "io.confluent.connect.protobuf.ProtobufConverter"
)

// A converter says how a record's key or its value is written.
type converter struct {
	of      field
	role    types.Role
	format  string          // empty for text
	schema  registry.Schema // if the format uses a registry
	wrapped bool            // JSON comes in an envelope, with its schema
}

// An encoder makes the bytes of a key or a value.
type encoder func(types.Value) ([]byte, error)

// readConverter has no default. A Connect worker would use its own, and a
// notebook that rested on ours could read nothing there.
func readConverter(p properties, of field, role types.Role) (c converter, err error) {
	property, usual, other := "value.converter", JSONConverter, ProtobufConverter
	if role == types.KeyRole {
		property, usual, other = "key.converter", StringConverter, JSONConverter
	}
	class, err := p.required(property, usual)
	switch c = (converter{of: of, role: role}); {
	case err != nil:
		return c, err
	case class == StringConverter && role == types.KeyRole:
		return c, nil
	case class == JSONConverter:
		c.format = serde.JSON
		c.wrapped, err = p.boolean(property+".schemas.enable", true)
		return c, err
	case class == AvroConverter:
		c.format, c.schema = serde.Avro, registry.Schema{Type: registry.Avro, Text: of.avroSchema(false)}
	case class == ProtobufConverter && role != types.KeyRole:
		c.format, c.schema = serde.Protobuf, registry.Schema{Type: registry.Protobuf, Text: of.protobufSchema()}
	default:
		return c, fmt.Errorf("'%s' = '%s' is not supported by the embedded engine: use '%s', '%s' or '%s'", property, class, usual, other, AvroConverter)
	}
	// The engine has its own registry, but a worker would fail without this.
	_, err = p.required(property+".schema.registry.url", "http://localhost:8081")
	return c, err
}

// register returns the id of the converter's schema, or 0 if it needs none.
func (c converter) register(place serde.Place) (int, error) {
	if c.schema.Text == "" {
		return 0, nil
	}
	subject := place.Subject(c.role)
	version, err := place.Registry.Register(subject, c.schema)
	if err != nil {
		return 0, fmt.Errorf("register the connector's schema as %s: %w", subject, err)
	}
	return version.ID, nil
}

func (c converter) encoder(place serde.Place) (encoder, error) {
	if c.format == "" {
		return func(v types.Value) ([]byte, error) { return []byte(c.of.text(v)), nil }, nil
	}
	id, err := c.register(place)
	if err != nil {
		return nil, err
	}
	columns, row := c.of.columns(), types.Value.Fields
	if c.role == types.KeyRole {
		columns = types.Schema{{Name: c.of.name, Type: c.of.sqlType(), Role: c.role}}
		row = func(v types.Value) []types.Value { return []types.Value{v} }
	}
	codec, err := place.Codec(serde.Format{Name: c.format, SchemaID: id}, columns)
	if err != nil {
		return nil, err
	}
	before, after := "", ""
	if c.wrapped {
		before, after = `{"schema":{`+c.of.connectSchema()+`},"payload":`, "}"
	}
	return func(v types.Value) ([]byte, error) {
		const roomForPayload = 96
		data, _, err := codec.Append(append(make([]byte, 0, len(before)+roomForPayload), before...), row(v))
		return append(data, after...), err
	}, nil
}

// text is a value as Java's toString has it.
func (f field) text(v types.Value) string {
	if f.kind != types.Struct {
		return v.String()
	}
	members := make([]string, len(f.fields))
	for i, inner := range f.fields {
		members[i] = inner.name + "=" + inner.text(v.Fields()[i])
	}
	return "Struct{" + strings.Join(members, ",") + "}"
}
