package serde

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/serde/registry"
)

// A frame is what precedes the body of a record that uses a registry: a zero
// byte, the schema's id in four and, for Protobuf, which of its messages this is.
const idEnd = 5

var errNoFrame = errors.New("the record does not begin with a schema id, so it was not written through a schema registry")

// languages holds the language of each format's schemas.
var languages = map[string]registry.Type{Avro: registry.Avro, JSONSR: registry.JSON, Protobuf: registry.Protobuf, ProtobufNoSR: registry.Protobuf}

func newFrame(id int, message *shape.Message) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(id)), message.Index...)
}

// A frameReader finds the messages that records name. It belongs to one goroutine.
type frameReader struct {
	registry registry.Registry
	format   string
	known    map[uint32]shape.Schema
}

func newFrameReader(r registry.Registry, format string) *frameReader {
	return &frameReader{registry: r, format: format, known: map[uint32]shape.Schema{}}
}

func (r *frameReader) open(data []byte) (message *shape.Message, body []byte, err error) {
	if len(data) < idEnd || data[0] != 0 {
		return nil, nil, errNoFrame
	}
	id := binary.BigEndian.Uint32(data[1:])
	schema, err := r.schema(id)
	if err != nil {
		return nil, nil, err
	}
	for i := range schema {
		if body, ok := bytes.CutPrefix(data[idEnd:], schema[i].Index); ok {
			return &schema[i], body, nil
		}
	}
	return nil, nil, fmt.Errorf("the record is none of the messages of schema id %d", id)
}

func (r *frameReader) schema(id uint32) (shape.Schema, error) {
	if schema, ok := r.known[id]; ok {
		return schema, nil
	}
	source, err := r.registry.Schema(int(id))
	if err != nil {
		return nil, err
	}
	schema, err := compile(r.registry, r.format, source)
	if err != nil {
		return nil, fmt.Errorf("schema id %d: %w", id, err)
	}
	r.known[id] = schema
	return schema, nil
}

// compile refuses a schema that is not in the format's language.
func compile(r registry.Registry, format string, schema registry.Schema) (shape.Schema, error) {
	for _, other := range []string{Avro, JSONSR, Protobuf} {
		if languages[other] == schema.Type && languages[format] != schema.Type {
			return nil, fmt.Errorf("the schema is for the %s format, not %s", other, format)
		}
	}
	return registry.Compile(r, schema)
}
