package serde_test

import (
	"fmt"
	"testing"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

var (
	byAvroID = serde.Format{Name: serde.Avro, SchemaID: 1}
	order    = avroRecord(`{"name":"id","type":"long"},{"name":"note","type":"string","default":"none"}`)
)

func TestInference(t *testing.T) {
	bareInt := registry.Schema{Type: registry.Avro, Text: `"int"`}
	for _, test := range []struct {
		format serde.Format
		role   types.Role
		schema registry.Schema
		want   string
	}{
		{asAvro, types.ValueRole, order, "ID BIGINT, NOTE STRING"},
		{byAvroID, types.ValueRole, order, "`id` BIGINT, `note` STRING"},
		{asAvro, types.KeyRole, order, "ROWKEY STRUCT<ID BIGINT, NOTE STRING> KEY"},
		{asAvro, types.KeyRole, bareInt, "ROWKEY INTEGER KEY"},
		{asAvro, types.ValueRole, bareInt, "error: add WRAP_SINGLE_VALUE=false"},
		{serde.Format{Name: serde.Avro, WrapSingleValue: new(false)}, types.ValueRole, bareInt, "ROWVAL INTEGER"},
		{asAvro, types.ValueRole, avroRecord(`{"name":"f","type":"float"},{"name":"d","type":{"type":"int","logicalType":"date"}}`), "F DOUBLE, D DATE"},
		{byAvroID, types.ValueRole, avroRecord(`{"name":"f","type":"float"}`), "error: not written"},
		{asAvro, types.ValueRole, avroRecord(`{"name":"next","type":["null","R"]}`), "error: holds itself"},
		{asAvro, types.ValueRole, avroRecord(`{"name":"a","type":"int"},{"name":"A","type":"int"}`), "error: both be named A"},
		{serde.Format{Name: serde.Avro, SchemaID: 2}, types.ValueRole, order, "error: schema id 2 is not in"},
		{asProtobuf, types.ValueRole, order, "error: for the AVRO format"},
		{asProtobuf, types.KeyRole, protoFile("message K { uint32 a = 1; string b = 2; }"), "A BIGINT KEY, B STRING KEY"},
		{serde.Format{Name: serde.Protobuf, SchemaFullName: "B"}, types.ValueRole, protoFile("message A {} message B { repeated bool b = 1; }"), "B ARRAY<BOOLEAN>"},
		{serde.Format{Name: serde.Protobuf, SchemaFullName: "C"}, types.ValueRole, protoFile("message A {}"), "error: no message C"},
		{asJSONSR, types.ValueRole, jsonObject(`"orderId":{"type":"integer"},"note":{"type":["null","string"]}`), "NOTE STRING, ORDERID BIGINT"},
	} {
		columns, _, err := placeWith(t, test.schema).Infer(test.format, test.role)
		expect(t, fmt.Sprint(test.format, test.schema), outcome(columns.Spell(syntax.QuoteName), err), test.want)
	}
}

// newest is the number of the value subject's newest version.
func newest(place serde.Place) string {
	version, err := place.Registry.Version("t-value", registry.Latest)
	return outcome(fmt.Sprint(version.Number), err)
}

func TestClaims(t *testing.T) {
	for _, test := range []struct {
		claim         serde.Claim
		format        serde.Format
		columns, want string
	}{
		{serde.Declare, asAvro, "`id` BOOLEAN", "1"},
		{serde.Derive, asAvro, "`id` BIGINT, more INT", "2"},
		{serde.Derive, asAvro, "`id` BOOLEAN", "error: not backward compatible"},
		{serde.Derive, asJSONSR, "`id` BIGINT", "error: it is JSON, not AVRO"},
		{serde.Derive, asJSON, "`id` BOOLEAN", "1"},
		{serde.Derive, byAvroID, "`id` BIGINT", "1"},
		{serde.Derive, byAvroID, "id BIGINT", "error: `ID` BIGINT does not"},
		{serde.Derive, byAvroID, "`note` STRING", "error: in name, type and order"},
		{serde.Derive, byAvroID, "`id` BIGINT, `note` STRING, more INT", "error: `MORE` INTEGER does not"},
	} {
		place, columns := placeWith(t, order), schema(t, test.columns)
		err := place.Register(test.claim, test.format, columns)
		expect(t, test.columns, outcome(newest(place), err), test.want)
	}
}

func TestInserting(t *testing.T) {
	for _, test := range []struct {
		format             serde.Format
		schema             registry.Schema
		columns, row, want string
	}{
		{byAvroID, order, "`id` BIGINT, `note` STRING", `{"id":4}`, firstID + "\x08\x08none"},
		{byAvroID, order, "`id` BIGINT, `note` STRING", `{}`, "error: allows no NULL"},
		{asAvro, order, "n INT", `{"n":4}`, "\x00\x00\x00\x00\x02\x02\x08"},
		{asAvro, order, "`id` STRING", `{}`, "error: not backward compatible"},
		{asAvro, order, "KEY k INT", `4`, "error: KEY_SCHEMA_ID=1"},
		{asAvro, registry.Schema{Type: registry.Avro, Text: `{"type":"int"}`}, "KEY k INT", `4`, firstID + "\x08"},
		{asProtobuf, protoFile("message A { sint32 N = 3; }"), "n INT", `{"n":4}`, firstID + "\x00\x18\x08"},
		{asProtobuf, protoFile("message A { sint32 N = 3; }"), "n STRING", `{}`, "error: not a STRING"},
	} {
		var data []byte
		codec, err := placeWith(t, test.schema).InsertCodec(test.format, schema(t, test.columns))
		if err == nil {
			data, _, err = codec.Append(nil, rowOf(t, test.columns, test.row))
		}
		expect(t, test.schema.Text+" from "+test.columns, outcome(string(data), err), test.want)
	}
}
