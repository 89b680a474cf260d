package serde_test

import (
	"bytes"
	"strings"
	"testing"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// fuzzDecoder checks that wanting fewer columns never changes the verdict, and
// that whatever is read can be written and read again.
func fuzzDecoder(f *testing.F, format serde.Format, columns string, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
		f.Add([]byte(seed[:len(seed)/2]))
	}
	codec, row := newCodec(f, format, columns)
	if _, _, err := codec.Append(nil, row); err != nil { // This registers the schema.
		f.Fatal(err)
	}
	all, none := codec.Decoder(nil), codec.Decoder(make([]bool, len(row)))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, unwantedErr := none.Decode(data, row)
		_, err := all.Decode(data, row)
		if (err == nil) != (unwantedErr == nil) {
			t.Fatalf("with every column the error is %v, and with none %v", err, unwantedErr)
		}
		if err != nil {
			return
		}
		first, null, err := codec.Append(nil, row)
		if err != nil {
			t.Fatalf("cannot write %v: %v", row, err)
		}
		if null {
			return
		}
		if _, err := all.Decode(first, row); err != nil {
			t.Fatalf("cannot read back %q: %v", first, err)
		}
		if second, _, _ := codec.Append(nil, row); !bytes.Equal(first, second) {
			t.Fatalf("%q came back as %q", first, second)
		}
	})
}

func FuzzJSON(f *testing.F) {
	fuzzDecoder(f, asJSON, scalars+", "+nested, scalarRecord, nestedRecord,
		`{"s":["\ud83d",{"a":1}],"i":1e-99999,"l":1e99999,"m":0e9,"d":"0x1p3d"}`, `{"d":-1e-999}`, "null")
}

func FuzzBareJSON(f *testing.F) {
	fuzzDecoder(f, asBareJSON, "v MAP<STRING, ARRAY<STRING>>", `{"a":[1,"b",null],"\u0000":[]} x`)
}

func FuzzDelimited(f *testing.F) {
	fuzzDecoder(f, asDelimited, scalars, delimitedRecord, "\r\n,,,NaN,1e1,\"\xff\n\" ,YQ,,,")
}

func FuzzKafka(f *testing.F) {
	fuzzDecoder(f, asKafka, "v DOUBLE", "\x7f\xf8\x00\x00\x00\x00\x00\x01")
}

func FuzzAvro(f *testing.F) {
	fuzzDecoder(f, asAvro, scalars+", "+nested, firstID+avroScalars+avroNested)
}

func FuzzJSONSR(f *testing.F) {
	fuzzDecoder(f, asJSONSR, scalars+", "+nested, firstID+scalarRecord, firstID+jsonSRNested)
}

func FuzzProtobuf(f *testing.F) {
	fuzzDecoder(f, asProtobuf, scalars, firstID+"\x00"+protoScalars)
}

func FuzzProtobufNoSR(f *testing.F) {
	fuzzDecoder(f, asNoSR, nested, protoNested)
}

// FuzzForeignSchema gives any schema and any record to all that reads them.
// What can be inferred from a schema must be readable from it.
func FuzzForeignSchema(f *testing.F) {
	formats := []serde.Format{asAvro, asJSONSR, asProtobuf}
	languages := []registry.Type{registry.Avro, registry.JSON, registry.Protobuf}
	f.Add(uint8(0), avroRecord(`{"name":"u","type":["null","int",{"type":"map","values":"R"}]}`).Text, []byte("\x04\x02\x02k\x00\x00"))
	f.Add(uint8(0), avroRecord(`{"name":"e","type":{"type":"enum","name":"E","symbols":["A"]},"default":"A"},`+
		`{"name":"f","type":{"type":"fixed","name":"F","size":1,"logicalType":"decimal","precision":2}}`).Text, []byte("\x00\x07"))
	f.Add(uint8(1), jsonObject(`"a":{"oneOf":[{"type":"number"},{"$ref":"#"}]},"b":{"allOf":[{"type":"array","items":{"$ref":"#/properties/a"}}]}`).Text,
		[]byte(`{"a":{"b":[1]}}`))
	f.Add(uint8(1), jsonObject(`"m":{"type":"object","connect.type":"map","additionalProperties":{"type":["null","string"]}}`).Text, []byte(`{"m":{"k":null}}`))
	f.Add(uint8(2), protoFile("message A { oneof o { A a = 1; sint64 n = 2; } map<bool, E> m = 3; enum E { X = 0; } }").Text, []byte("\x00\n\x02\x10\x01\x1a\x00"))
	f.Fuzz(func(t *testing.T, choice uint8, text string, body []byte) {
		format := formats[choice%3]
		place := serde.Place{Registry: oneSchema{schema: registry.Schema{Type: languages[choice%3], Text: text}}}
		data := append([]byte(firstID), body...)
		serde.NewPrinter(place.Registry).Observe([]topic.Record{{Key: data, Value: data}})
		_, _ = place.Describe(format, nil, data) // It must only not crash.
		columns, _, err := place.Infer(format, types.ValueRole)
		if err != nil {
			return
		}
		codec, err := place.Codec(format, columns)
		if err != nil {
			return
		}
		_, err = codec.Decoder(nil).Decode(data, make([]types.Value, len(columns)))
		if err != nil && format != asProtobuf && strings.Contains(err.Error(), "cannot be read as") {
			t.Fatalf("(%s) was inferred, but %v", columns, err)
		}
	})
}

// oneSchema has the same schema under every id and subject.
type oneSchema struct {
	registry.Registry
	schema registry.Schema
}

func (r oneSchema) Schema(int) (registry.Schema, error) { return r.schema, nil }

func (r oneSchema) Version(string, int) (registry.Version, error) {
	return registry.Version{Number: 1, ID: 1, Schema: r.schema}, nil
}
