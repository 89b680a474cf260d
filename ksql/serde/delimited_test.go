package serde_test

import (
	"testing"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/types"
)

const delimitedRecord = `true,-7,9007199254740993,1.5E10,-12.50,"é, ""q""",AP8Q,19675,45296000,1700000000123`

func TestDelimitedHasKsqlDBsBytes(t *testing.T) {
	testRoundTrips(t, asDelimited, scalars, delimitedRecord, "false,0,0,0.0,0.00,,,0,0,0", ",,,,,,,,,")
	testRoundTrips(t, asDelimited, "a DATE, b DATE", `"-10",-10`)
	for delimiter, records := range map[string][]string{
		",":     {`a b,"x,y"`, `a|b," pad "`, "\"#1\",\"two\r\nlines\""},
		"TAB":   {"a b\tx,y"},
		"SPACE": {`"a b" x,y`},
		"|":     {`"a|b"|" pad "`},
		"§":     {`a¢§"§"`},
	} {
		testRoundTrips(t, serde.Format{Name: serde.Delimited, Delimiter: &delimiter}, "a STRING, b STRING", records...)
	}
	codec, _ := newCodec(t, asDelimited, "a STRING, b STRING")
	if got, _, _ := codec.Append(nil, []types.Value{types.NewString(""), types.NewString("")}); string(got) != `"",` {
		t.Errorf("two empty strings gave %#q", got)
	}
}

func TestDelimitedDecoding(t *testing.T) {
	testDecodings(t, asDelimited, []decoding{
		{"a STRING, b INT", `"",`, "(NULL, NULL)"},
		{"a STRING, b INT", "\na\"b,\"1\" \r\n", `(a"b, 1)`},
		{"a BOOLEAN, b BOOLEAN", "TRUE,yes", "(true, false)"},
		{"a DECIMAL(6, 4)", "12.0", "(12.0000)"},
		{"a INT, b INT", "1,2,3", "error: 3 fields, and there are 2 columns"},
		{"a INT", "", "error: 0 fields"},
		{"a INT, b INT", "1, 2", `error: column B: " 2" does not fit type INTEGER`},
		{"a INT, b STRING", `1,"open`, "error: field 2 is never closed"},
		{"a STRING", `"a"b`, "error: field 1 goes on after"},
	})
}
