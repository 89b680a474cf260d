package serde_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

func TestFieldsThatAreLeftOutCountTowardsASize(t *testing.T) {
	fields := make([]string, 1000)
	for i := range fields {
		fields[i] = fmt.Sprintf("f%d INT", i)
	}
	testDecodings(t, asJSON, []decoding{
		{"a ARRAY<STRUCT<" + strings.Join(fields, ",") + ">>", `{"a":[{}` + strings.Repeat(",{}", 6000) + "]}", "error: larger than the limit of 128 MiB"},
	})
}

func TestEmptyValuesOfAWideSchemaCountTowardsASize(t *testing.T) {
	thousand := func(format, separator string) string {
		fields := make([]string, 1000)
		for i := range fields {
			fields[i] = fmt.Sprintf(format, i+1)
		}
		return strings.Join(fields, separator)
	}
	const records = 6000
	for _, test := range []struct {
		format serde.Format
		schema registry.Schema
		body   string
	}{
		{asProtobuf, protoFile("message A { repeated B a = 1; } message B {" + thousand("int32 f%[1]d = %[1]d;", " ") + "}"),
			"\x00" + strings.Repeat("\n\x00", records)},
		{asJSONSR, jsonObject(`"a":{"type":"array","items":{"properties":{` + thousand(`"f%d":{"type":"integer"}`, ",") + "}}}"),
			`{"a":[{}` + strings.Repeat(",{}", records) + "]}"},
		{asAvro, avroRecord(`{"name":"a","type":{"type":"array","items":[` + thousand(`{"type":"fixed","name":"F%d","size":1}`, ",") + "]}}"),
			string(binary.AppendVarint(nil, records)) + strings.Repeat("\x00x", records) + "\x00"},
	} {
		codec, err := placeWith(t, test.schema).Codec(test.format, schema(t, "a ARRAY<STRUCT<other INT>>"))
		if err != nil {
			t.Fatal(err)
		}
		_, err = codec.Decoder(nil).Decode([]byte(firstID+test.body), make([]types.Value, 1))
		expect(t, test.format.Name, outcome("a row", err), "error: more memory than the limit of 128 MiB")
	}
}
