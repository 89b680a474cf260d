package serde_test

import (
	"strings"
	"testing"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

var (
	asJSON      = serde.Format{Name: "json"}
	asBareJSON  = serde.Format{Name: serde.JSON, WrapSingleValue: new(false)}
	asDelimited = serde.Format{Name: serde.Delimited}
	asKafka     = serde.Format{Name: serde.Kafka}
	asNone      = serde.Format{Name: serde.None}
)

// scalars has a column of every type that is not nested.
const scalars = "f BOOLEAN, i INT, l BIGINT, d DOUBLE, m DECIMAL(6, 2), s STRING, b BYTES, dt DATE, tm TIME, ts TIMESTAMP"

// schema reads a column list. A leading "KEY " makes them all key columns.
func schema(t testing.TB, list string) (columns types.Schema) {
	t.Helper()
	role := types.ValueRole
	if rest, ok := strings.CutPrefix(list, "KEY "); ok {
		list, role = rest, types.KeyRole
	}
	parsed, err := syntax.ParseType("STRUCT<" + list + ">")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range parsed.Fields {
		columns = append(columns, types.Column{Name: f.Name, Type: f.Type, Role: role})
	}
	return columns
}

// newPlace returns topic t of stream PAGE_VIEWS, with an empty registry.
func newPlace(t testing.TB) serde.Place {
	t.Helper()
	s, err := store.OpenMemory()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return serde.Place{Registry: registry.NewBuiltin(s), Topic: "t", Source: "PAGE_VIEWS"}
}

func newCodec(t testing.TB, format serde.Format, list string) (*serde.Codec, []types.Value) {
	t.Helper()
	columns := schema(t, list)
	codec, err := newPlace(t).Codec(format, columns)
	if err != nil {
		t.Fatal(err)
	}
	return codec, make([]types.Value, len(columns))
}

// A decoding is some bytes, and their row as text or "error: " and a part of the message.
type decoding struct{ columns, data, want string }

func testDecodings(t *testing.T, format serde.Format, tests []decoding) {
	t.Helper()
	for _, test := range tests {
		codec, row := newCodec(t, format, test.columns)
		null, err := codec.Decoder(nil).Decode([]byte(test.data), row)
		got := types.NewStruct(row).String()
		if null {
			got = "null"
		}
		if err != nil {
			got = "error: " + err.Error()
		}
		part, wantErr := strings.CutPrefix(test.want, "error: ")
		if wantErr != (err != nil) || wantErr && !strings.Contains(got, part) || !wantErr && got != test.want {
			t.Errorf("%#q as (%s):\n got %s\nwant %s", test.data, test.columns, got, test.want)
		}
		if _, unwantedErr := codec.Decoder(make([]bool, len(row))).Decode([]byte(test.data), row); (unwantedErr != nil) != wantErr {
			t.Errorf("%#q as (%s), with no column wanted, gave error %v", test.data, test.columns, unwantedErr)
		}
	}
}

// testRoundTrips checks that each record is written back with the same bytes.
func testRoundTrips(t *testing.T, format serde.Format, columns string, records ...string) {
	t.Helper()
	codec, row := newCodec(t, format, columns)
	for _, record := range records {
		if _, err := codec.Decoder(nil).Decode([]byte(record), row); err != nil {
			t.Errorf("%#q: %v", record, err)
		}
		if got, null, _ := codec.Append([]byte("before"), row); string(got) != "before"+record || null {
			t.Errorf("%#q came back as %#q, null %v", record, got, null)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		format        serde.Format
		columns, want string
	}{
		{serde.Format{Name: "XML"}, "a INT", `no format "XML"`},
		{asJSON, "a ARRAY<STRUCT<m MAP<INT, INT>>>", "keys must be STRING"},
		{asJSON, "KEY a ARRAY<MAP<STRING, INT>>", "key column A cannot hold a MAP"},
		{asBareJSON, "a INT, b INT", "exactly one column"},
		{serde.Format{Name: serde.JSON, Delimiter: new("|")}, "a INT", "takes no delimiter"},
		{serde.Format{Name: serde.Kafka, WrapSingleValue: new(true)}, "a INT", "cannot wrap"},
		{serde.Format{Name: serde.Delimited, Delimiter: new("")}, "a INT", "cannot be a delimiter"},
		{serde.Format{Name: serde.Delimited, Delimiter: new(" ")}, "a INT", "'SPACE'"},
		{serde.Format{Name: serde.Delimited, Delimiter: new("||")}, "a INT", "one visible character"},
		{serde.Format{Name: serde.Delimited, Delimiter: new(`"`)}, "a INT", "quotes fields"},
		{asDelimited, "a ARRAY<INT>", "column A of type ARRAY"},
		{asKafka, "a BOOLEAN", "column A of type BOOLEAN"},
		{asKafka, "KEY a INT, b INT", "one column, not 2"},
		{asNone, "KEY a INT", "cannot carry column A"},
		{asAvro, "a MAP<INT, INT>", "keys must be STRING"},
		{asAvro, "`1st` INT", "cannot name an Avro field"},
		{asProtobuf, "a ARRAY<ARRAY<INT>>", "put a STRUCT between"},
		{serde.Format{Name: serde.Protobuf, WrapSingleValue: new(false)}, "a INT", "always wraps"},
		{serde.Format{Name: serde.Protobuf, NullableRepresentation: "MAYBE"}, "a INT", "OPTIONAL or WRAPPER"},
		{serde.Format{Name: serde.Avro, NullableRepresentation: "WRAPPER"}, "a INT", "takes no nullable"},
		{serde.Format{Name: serde.JSON, SchemaID: 1}, "a INT", "takes no schema id"},
		{serde.Format{Name: serde.JSON, SchemaFullName: "a.B"}, "a INT", "no schema to name"},
	} {
		if err := serde.Check(test.format, schema(t, test.columns)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s (%s): got %v, want %q", test.format.Name, test.columns, err, test.want)
		}
	}
}

func TestRowOfNulls(t *testing.T) {
	for _, test := range []struct {
		format        serde.Format
		columns, want string
		null          bool
	}{
		{asJSON, "a INT", `{"A":null}`, false},
		{asJSON, "KEY a INT, b INT", `{"A":null,"B":null}`, false},
		{asJSON, "KEY a INT", "", true},
		{asBareJSON, "a INT", "", true},
		{asDelimited, "KEY a STRING", "", false},
		{asKafka, "a STRING", "", true},
		{asJSON, "", "", true},
		{asNone, "", "", true},
	} {
		codec, row := newCodec(t, test.format, test.columns)
		if got, null, _ := codec.Append(nil, row); got == nil || string(got) != test.want || null != test.null {
			t.Errorf("%s (%s): got %#v, null %v", test.format.Name, test.columns, got, null)
		}
	}
}

func TestDecoderFillsOnlyWantedColumnsAndForgetsTheLastRecord(t *testing.T) {
	for format, records := range map[serde.Format][2]string{
		asJSON:      {`{"a":1,"b":"x","c":3}`, `{"b":"y","a":2}`},
		asDelimited: {"1,x,3", "2,y,"},
	} {
		codec, row := newCodec(t, format, "a INT, b STRING, c INT")
		decoder := codec.Decoder([]bool{false, true, true})
		for i, want := range []string{"(NULL, x, 3)", "(NULL, y, NULL)"} {
			data := []byte(records[i])
			_, err := decoder.Decode(data, row)
			clear(data)
			if got := types.NewStruct(row).String(); got != want || err != nil {
				t.Errorf("%s: got %s, %v, want %s", records[i], got, err, want)
			}
		}
		if null, err := decoder.Decode(nil, row); !null || err != nil || !row[1].IsNull() {
			t.Errorf("%s: a tombstone gave %v, %v, %v", format.Name, row, null, err)
		}
	}
}

func TestKafkaFormat(t *testing.T) {
	tests := []decoding{
		{"v INT", "\xff\xff\xff\xf9", "(-7)"},
		{"v BIGINT", "\x00 \x00\x00\x00\x00\x00\x01", "(9007199254740993)"},
		{"v DOUBLE", "B\x0b\xf0\x8e\xb0\x00\x00\x00", "(1.5E10)"},
		{"v STRING", "é", "(é)"},
		{"v STRING", "", "()"},
		{"v BYTES", "\x00\xff\x10", "(AP8Q)"},
	}
	for _, test := range tests {
		testRoundTrips(t, asKafka, test.columns, test.data)
	}
	testDecodings(t, asKafka, append(tests,
		decoding{"v STRING", "a\xff\xfe", "(a\uFFFD\uFFFD)"},
		decoding{"v BIGINT", "11", "error: column V: BIGINT in the KAFKA format is 8 bytes, not 2"},
		decoding{"", "ignored", "()"},
	))
}

func TestWindowedKeys(t *testing.T) {
	const session = "a\x00\x00\x01\x8b\xcf\xe5\xa2\x98\x00\x00\x01\x8b\xcf\xe5h\x00"
	if got := serde.AppendSessionWindow([]byte("a"), 1700000000000, 1700000015000); string(got) != session {
		t.Errorf("got %q, want %q", got, session)
	}
	if key, start, end, err := serde.CutSessionWindow([]byte(session)); string(key) != "a" || start != 1700000000000 || end != 1700000015000 || err != nil {
		t.Errorf("got %q, %d, %d, %v", key, start, end, err)
	}
	for _, bad := range [][]byte{[]byte("short"), serde.AppendSessionWindow(nil, 2, 1), serde.AppendSessionWindow(nil, -1, 1)} {
		if _, _, _, err := serde.CutSessionWindow(bad); err == nil {
			t.Errorf("%q passed as a session", bad)
		}
	}
}
