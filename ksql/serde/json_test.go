package serde_test

import (
	"strings"
	"testing"
)

const (
	nested       = "a ARRAY<INT>, p MAP<STRING, DOUBLE>, r STRUCT<x INT, y STRUCT<z STRING>>, ar ARRAY<STRUCT<x INT>>"
	scalarRecord = `{"F":true,"I":-7,"L":9007199254740993,"D":1.5E10,"M":-12.50,"S":"é, \"q\"","B":"AP8Q","DT":19675,"TM":45296000,"TS":1700000000123}`
	nestedRecord = `{"A":[1,2],"P":{"k":2.5},"R":{"X":1,"Y":{"Z":"deep"}},"AR":[{"X":3}]}`
)

func TestJSONHasKsqlDBsBytes(t *testing.T) {
	testRoundTrips(t, asJSON, scalars, scalarRecord,
		`{"F":false,"I":0,"L":0,"D":0.0,"M":0.00,"S":"","B":"","DT":0,"TM":0,"TS":0}`)
	testRoundTrips(t, asJSON, nested, nestedRecord,
		`{"A":null,"P":null,"R":null,"AR":null}`,
		`{"A":[],"P":{},"R":{"X":null,"Y":null},"AR":[null]}`,
		`{"A":[1,null],"P":{"k":null,"\n":"NaN","i":"-Infinity"},"R":{"X":null,"Y":{"Z":null}},"AR":[{"X":null}]}`)
	testRoundTrips(t, asJSON, "KEY id STRING", `"a"`, `"<é> / \\ \b\t\n\f\r \u001F \uD83D\uDE00"`)
	testRoundTrips(t, asJSON, "KEY id STRING, n INT", `{"ID":"b","N":null}`)
	testRoundTrips(t, asBareJSON, "v STRUCT<f STRING>", `{"F":"bar"}`)
}

func TestJSONMembersMatchColumns(t *testing.T) {
	testDecodings(t, asJSON, []decoding{
		{"a INT, b INT", ` { "b" : 2 , "other" : [{}] , "A" : 1 } `, "(1, 2)"},
		{"a INT, b INT", `{}`, "(NULL, NULL)"},
		{"ab INT", `{"AB":1,"ab":"loses"}`, "(1)"},
		{"ab INT", `{"ab":"loses","AB":1}`, "(1)"},
		{"ab INT", `{"AB":"loses","A\u0042":2}`, "(2)"},
		{"`ab` INT, `Ab` INT, ab INT", `{"ab":1}`, "(1, NULL, 1)"},
		{"s STRUCT<x INT>, m MAP<STRING, INT>", `{"s":{"x":1},"m":{"k":1,"K":2,"k":3}}`, "((1), {k=3, K=2})"},
		{"a ARRAY<ARRAY<INT>>", `{"a":[ [ 1 , 2 ] , [ ] , null ]}`, "([[1, 2], [], NULL])"},
		{"a INT", "\uFEFF{\"a\":1}\r\n", "(1)"},
		{"a INT", `null`, "null"},
	})
}

func TestJSONCoercion(t *testing.T) {
	testDecodings(t, asBareJSON, []decoding{
		{"v INT", `"2"`, "(2)"},
		{"v INT", `-1.7`, "(-1)"},
		{"v INT", `4294967297`, "(1)"},
		{"v BIGINT", `1e3`, "(1000)"},
		{"v BIGINT", `-18446744073709551617`, "(-1)"},
		{"v DOUBLE", `3`, "(3.0)"},
		{"v DOUBLE", `" 1.5 "`, "(1.5)"},
		{"v DECIMAL(6, 4)", `10`, "(10.0000)"},
		{"v DECIMAL(3, 1)", `"1.500"`, "(1.5)"},
		{"v DECIMAL(21, 19)", `10.1234512345123451234`, "(10.1234512345123451234)"},
		{"v TIMESTAMP", `"1000"`, "(1970-01-01T00:00:01.000)"},
		{"v STRING", `1.50`, "(1.50)"},
		{"v STRING", `true`, "(true)"},
		{"v STRING", `{"b": [1, "x"], "a": null}`, `({"b":[1,"x"],"a":null})`},
		{"v STRING", `[1,"x",[{"a": 1}]]`, `([1, x, [{"a":1}]])`},
		{"v STRING", `null`, "(NULL)"},
	})
}

func TestJSONErrorsSayWhereAndWhat(t *testing.T) {
	testDecodings(t, asJSON, []decoding{
		{"v INT", `{"v":"two"}`, `error: column V: "two" does not fit type INTEGER`},
		{"v INT", `{"v":"4294967297"}`, "error: does not fit type INTEGER"},
		{"v INT", `{"v":true}`, "error: true does not fit"},
		{"v BOOLEAN", `{"v":"true"}`, "error: does not fit type BOOLEAN"},
		{"v DOUBLE", `{"v":"inf"}`, "error: does not fit type DOUBLE"},
		{"v DECIMAL(3, 1)", `{"v":1.55}`, "error: 1.55 does not fit type DECIMAL(3, 1)"},
		{"v DECIMAL(3, 1)", `{"v":100}`, "error: 100 does not fit"},
		{"v DECIMAL(3, 1)", `{"v":` + strings.Repeat("9", 1<<20) + `}`, "error: 999… does not fit"},
		{"v BYTES", `{"v":"%"}`, "error: base64"},
		{"v TIME", `{"v":86400000}`, "error: milliseconds since midnight"},
		{"v DATE", `{"v":"2024-01-02"}`, "error: days since 1970"},
		{"v TIMESTAMP", `{"v":"2024-01-02T03:04:05"}`, "error: milliseconds since 1970"},
		{"v ARRAY<INT>", `{"v":{}}`, "error: {} does not fit type ARRAY<INTEGER>"},
		{"v ARRAY<STRUCT<m MAP<STRING, INT>>>", `{"v":[null,{"m":{"k":[]}}]}`, `error: column V: element 2: field M: key "k": []`},
		{"v INT", `5`, "error: WRAP_SINGLE_VALUE=false"},
		{"v INT", `1,two`, "error: not valid JSON"},
		{"v INT", `{"v":1,"rest":tru}`, "error: not valid JSON"},
		{"v INT", `{"v":1`, "error: not valid JSON"},
		{"v STRING", "{\"v\":\"\xff\"}", "error: UTF-8"},
		{"v INT", ``, "error: empty"},
	})
}
