package serde_test

import (
	"errors"
	"strings"
	"testing"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

var (
	asAvro     = serde.Format{Name: "avro"}
	asJSONSR   = serde.Format{Name: serde.JSONSR}
	asProtobuf = serde.Format{Name: serde.Protobuf}
	asNoSR     = serde.Format{Name: serde.ProtobufNoSR}
)

const firstID = "\x00\x00\x00\x00\x01"

// These are the bodies that ksqlDB writes for scalarRecord and nestedRecord.
const (
	avroScalars = "\x02\x01\x02\r\x02\x82\x80\x80\x80\x80\x80\x80 \x02\x00\x00\x00\xb0\x8e\xf0\x0bB\x02\x04\xfb\x1e\x02\x0e\xc3\xa9, \"q\"" +
		"\x02\x06\x00\xff\x10\x02\xb6\xb3\x02\x02\x80\xa6\x99+\x02\xf6\xa1\xab\xfe\xf9b"
	avroNested   = "\x02\x04\x02\x02\x02\x04\x00\x02\x02\x02\x02k\x02\x00\x00\x00\x00\x00\x00\x04@\x00\x02\x02\x02\x02\x02\x08deep\x02\x02\x02\x02\x06\x00"
	protoScalars = "\x08\x01\x10\xf9\xff\xff\xff\xff\xff\xff\xff\xff\x01\x18\x81\x80\x80\x80\x80\x80\x80\x10!\x00\x00\x00\xb0\x8e\xf0\x0bB" +
		"*\x08\n\x02\xfb\x1e\x10\x04\x18\x022\x07\xc3\xa9, \"q\":\x03\x00\xff\x10B\x07\x08\xe7\x0f\x10\x0b\x18\x0eJ\x06\x08\x0c\x10\"\x188" +
		"R\x0b\x08\x80\xe2\xcf\xaa\x06\x10\xc0\xa9\xd3:"
	protoNested  = "\n\x02\x01\x02\x12\x0c\n\x01k\x11\x00\x00\x00\x00\x00\x00\x04@\x1a\n\x08\x01\x12\x06\n\x04deep\"\x02\x08\x03"
	jsonSRNested = `{"A":[1,2],"P":[{"key":"k","value":2.5}],"R":{"X":1,"Y":{"Z":"deep"}},"AR":[{"X":3}]}`
)

// rowOf reads a row from JSON.
func rowOf(t testing.TB, columns, text string) []types.Value {
	t.Helper()
	codec, row := newCodec(t, asJSON, columns)
	if _, err := codec.Decoder(nil).Decode([]byte(text), row); err != nil {
		t.Fatal(err)
	}
	return row
}

// outcome is a result as text, or "error: " and the message.
func outcome(result string, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	return result
}

// expect takes a want that is the whole result, or "error: " and a part of the message.
func expect(t *testing.T, what, got, want string) {
	t.Helper()
	part, wantErr := strings.CutPrefix(want, "error: ")
	if got != want && (!wantErr || !strings.HasPrefix(got, "error: ") || !strings.Contains(got, part)) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

// placeWith returns a place whose key and value subjects both hold a schema, with id 1.
func placeWith(t testing.TB, schema registry.Schema) serde.Place {
	t.Helper()
	place := newPlace(t)
	for _, subject := range []string{"t-key", "t-value"} {
		if _, err := place.Registry.Register(subject, schema); err != nil {
			t.Fatal(err)
		}
	}
	return place
}

func avroRecord(fields string) registry.Schema {
	return registry.Schema{Type: registry.Avro, Text: `{"type":"record","name":"R","fields":[` + fields + `]}`}
}

func jsonObject(properties string) registry.Schema {
	return registry.Schema{Type: registry.JSON, Text: `{"type":"object","properties":{` + properties + `}}`}
}

func protoFile(messages string) registry.Schema {
	return registry.Schema{Type: registry.Protobuf, Text: `syntax = "proto3"; ` + messages}
}

func TestBytesAreThoseOfKsqlDB(t *testing.T) {
	for _, test := range []struct {
		format             serde.Format
		columns, row, want string
	}{
		{asAvro, scalars, scalarRecord, firstID + avroScalars},
		{asAvro, nested, nestedRecord, firstID + avroNested},
		{asAvro, "KEY id STRING", `"a"`, firstID + "\x02a"},
		{asAvro, "`a.b` INT", `{"a.b":7}`, firstID + "\x02\x0e"},
		{asJSONSR, scalars, scalarRecord, firstID + scalarRecord},
		{asJSONSR, nested, nestedRecord, firstID + jsonSRNested},
		{asJSONSR, "KEY id STRING", `"a"`, firstID + `"a"`},
		{asProtobuf, scalars, scalarRecord, firstID + "\x00" + protoScalars},
		{asProtobuf, nested, nestedRecord, firstID + "\x00" + protoNested},
		{asProtobuf, "KEY id STRING", `"a"`, firstID + "\x00\n\x01a"},
		{asNoSR, scalars, scalarRecord, protoScalars},
		{serde.Format{Name: serde.ProtobufNoSR, NullableRepresentation: "OPTIONAL"}, "i INT, n INT", `{"i":0}`, "\x08\x00"},
		{serde.Format{Name: serde.ProtobufNoSR, NullableRepresentation: "WRAPPER"}, "i INT, n INT", `{"i":0}`, "\n\x00"},
	} {
		what := test.format.Name + " " + test.columns
		codec, back := newCodec(t, test.format, test.columns)
		row := rowOf(t, test.columns, test.row)
		data, _, err := codec.Append(nil, row)
		expect(t, what, outcome(string(data), err), test.want)
		_, err = codec.Decoder(nil).Decode([]byte(test.want), back)
		expect(t, what, outcome(types.NewStruct(back).String(), err), types.NewStruct(row).String())
	}
}

func TestProtobufHasNoNull(t *testing.T) {
	testDecodings(t, asNoSR, []decoding{{scalars + ", " + nested, "", "(false, 0, 0, 0.0, NULL, , , NULL, NULL, NULL, [], {}, NULL, [])"}})
	codec, _ := newCodec(t, asNoSR, "a ARRAY<INT>")
	_, _, err := codec.Append(nil, rowOf(t, "a ARRAY<INT>", `{"a":[null]}`))
	expect(t, "a null element", outcome("", err), "error: cannot hold NULL")
}

func TestReadingWhatOthersWrote(t *testing.T) {
	const twoMessages = "message A { int32 x = 1; } message B { string y = 1; message C { bool z = 1; } }"
	for _, test := range []struct {
		format              serde.Format
		schema              registry.Schema
		columns, data, want string
	}{
		{asAvro, avroRecord(`{"name":"n","type":"int"}`), "n BIGINT, missing INT", firstID + "\x0e", "(7, NULL)"},
		{asAvro, avroRecord(`{"name":"n","type":"int"}`), "n STRING", firstID + "\x0e", "(7)"},
		{asAvro, avroRecord(`{"name":"n","type":"long"}`), "n INT", firstID + "\x0e", "error: cannot be read as INTEGER"},
		{asAvro, avroRecord(`{"name":"u","type":["int","string"]}`), "u STRUCT<`int` INT, `string` STRING>", firstID + "\x02\x02x", "((NULL, x))"},
		{asAvro, avroRecord(`{"name":"n","type":"string"}`), "n STRING", firstID + "\x0e", "error: ends before"},
		{asAvro, avroRecord(`{"name":"n","type":{"type":"array","items":"null"}}`), "m INT", firstID + "\xfe\xff\xff\xff\x0f", "error: far more"},
		{asAvro, avroRecord(``), "n INT", `{"n":1}`, "error: does not begin with a schema id"},
		{asAvro, avroRecord(``), "n INT", "\x00\x00\x00\x00\x09", "error: schema id 9 is not in"},
		{asAvro, protoFile(twoMessages), "x INT", firstID + "\x00", "error: for the PROTOBUF format"},
		{asProtobuf, protoFile(twoMessages), "x INT, y STRING", firstID + "\x02\x02\n\x01b", "(NULL, b)"},
		{asProtobuf, protoFile(twoMessages), "z BOOLEAN", firstID + "\x04\x02\x00\x08\x01", "(true)"},
		{asProtobuf, protoFile(twoMessages), "x INT", firstID + "\x02\x08", "error: none of the messages"},
		{asProtobuf, protoFile("message A { map<int32, string> m = 1; }"), "m MAP<STRING, STRING>", firstID + "\x00\n\x05\x08\x07\x12\x01v", "({7=v})"},
		{asJSONSR, jsonObject(`"n":{"type":"integer","default":5}`), "n BIGINT", firstID + `{"other":1}`, "(5)"},
		{asJSONSR, jsonObject(`"n":{"type":"integer"}`), "n BIGINT", firstID + `{"n":"x"}`, "error: field n"},
	} {
		columns := schema(t, test.columns)
		codec, err := placeWith(t, test.schema).Codec(test.format, columns)
		if err != nil {
			t.Fatal(err)
		}
		row := make([]types.Value, len(columns))
		_, err = codec.Decoder(nil).Decode([]byte(test.data), row)
		expect(t, test.schema.Text+" as "+test.columns, outcome(types.NewStruct(row).String(), err), test.want)
	}
}

// brokenRegistry has lost its disk.
type brokenRegistry struct{ registry.Registry }

func (brokenRegistry) Schema(int) (registry.Schema, error) {
	return registry.Schema{}, registry.ErrUnavailable
}

func TestAnUnavailableRegistryIsNotTheRecordsFault(t *testing.T) {
	codec, err := serde.Place{Registry: brokenRegistry{}}.Codec(asAvro, schema(t, "n INT"))
	if err == nil {
		_, err = codec.Decoder(nil).Decode([]byte(firstID), make([]types.Value, 1))
	}
	if !errors.Is(err, registry.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}

func TestPrintKnowsTheRegistrysFormats(t *testing.T) {
	const columns = "v INT, tags ARRAY<STRING>"
	for format, want := range map[string]string{
		serde.Avro:     `{"V": 1, "TAGS": ["x", "y"]}`,
		serde.JSONSR:   `{"V":1,"TAGS":["x","y"]}`,
		serde.Protobuf: `V: 1 TAGS: "x" TAGS: "y"`,
	} {
		place := newPlace(t)
		codec, err := place.Codec(serde.Format{Name: format}, schema(t, columns))
		if err != nil {
			t.Fatal(err)
		}
		data, _, _ := codec.Append(nil, rowOf(t, columns, `{"v":1,"tags":["x","y"]}`))
		printer, batch := serde.NewPrinter(place.Registry), []topic.Record{{Value: data}}
		expect(t, format, printer.Observe(batch)[1], "Value format: "+format+" or KAFKA_STRING")
		expect(t, format, printer.Line(&batch[0]), "rowtime: 1970/01/01 00:00:00.000 Z, key: <null>, value: "+want+", partition: 0")
	}
}

func TestDocumentsGoThroughTheSubjectsSchema(t *testing.T) {
	place := placeWith(t, avroRecord(`{"name":"n","type":"long"},{"name":"s","type":"string","default":"none"}`))
	for text, want := range map[string]string{
		`{"N":"7","unknown":1}`: "{n=7, s=none}",
		`{"n":1,"s":2}`:         "{n=1, s=2}",
		`{"s":"x"}`:             "error: field n",
		`{"n":true}`:            "error: does not fit",
	} {
		var v types.Value
		data, err := place.FromJSON(asAvro, types.ValueRole, nil, []byte(text))
		if err == nil {
			v, err = place.Describe(asAvro, nil, data)
		}
		expect(t, text, outcome(v.String(), err), want)
	}
}
