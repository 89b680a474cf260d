package testrunner

import (
	"bytes"
	"encoding/json"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/types"
)

// A payload converts a topic's keys or its values between bytes and test files.
// Where it can, it stays clear of the engine's own codecs, which are under test.
type payload struct {
	place   serde.Place
	format  serde.Format
	role    types.Role
	columns types.Schema
}

func (p payload) hasSchema() bool {
	return p.format.UsesRegistry() || p.format.Name == serde.ProtobufNoSR
}

func (p payload) encode(raw json.RawMessage) ([]byte, error) {
	switch {
	case isNull(raw) || p.format.Name == serde.None:
		return nil, nil
	case p.hasSchema():
		return p.place.FromJSON(p.format, p.role, p.columns, raw)
	case p.format.Name == serde.JSON:
		var text bytes.Buffer
		err := json.Compact(&text, raw)
		return text.Bytes(), err
	case p.isKafkaNumber():
		return p.encodeNumber(raw)
	default:
		return []byte(scalarText(raw)), nil
	}
}

func (p payload) isKafkaNumber() bool {
	return p.format.Name == serde.Kafka && len(p.columns) == 1 && p.columns[0].Type.Kind.Numeric()
}

// encodeNumber reads the number as a lone JSON value.
func (p payload) encodeNumber(raw json.RawMessage) ([]byte, error) {
	row, err := payload{format: serde.Format{Name: serde.JSON, WrapSingleValue: new(false)}, columns: p.columns}.row(raw)
	if err != nil {
		return nil, err
	}
	codec, err := serde.New(p.format, p.columns)
	if err != nil {
		return nil, err
	}
	data, _, err := codec.Append(nil, row)
	return data, err
}

// row decodes with the engine's codec.
func (p payload) row(data []byte) ([]types.Value, error) {
	codec, err := p.place.Codec(p.format, p.columns)
	if err != nil {
		return nil, err
	}
	row := make([]types.Value, len(p.columns))
	_, err = codec.Decoder(nil).Decode(data, row)
	return row, err
}

func (p payload) decode(data []byte) (types.Value, error) {
	switch {
	case data == nil || p.format.Name == serde.None:
		return types.Value{}, nil
	case p.hasSchema():
		return p.place.Describe(p.format, p.columns, data)
	case p.format.Name == serde.JSON:
		return parseJSON(data)
	case p.isKafkaNumber():
		return p.decodeNumber(data)
	default:
		return types.NewString(string(data)), nil
	}
}

// decodeNumber gives a DOUBLE as the digits that Java prints, so that they all count.
func (p payload) decodeNumber(data []byte) (types.Value, error) {
	row, err := p.row(data)
	if err != nil {
		return types.Value{}, err
	}
	return parseNumber(row[0].String())
}
