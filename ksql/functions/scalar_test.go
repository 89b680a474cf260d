package functions_test

import "testing"

func TestNumbers(t *testing.T) {
	checkResults(t, []result{
		{"ABS(-2147483648)", "-2147483648"},
		{"ROUND(0.49999999999999994e0)", "0"},
		{"ROUND(-4.5e0)", "-4"},
		{"ROUND(1e300)", "9223372036854775807"},
		{"ROUND(1.005e0, 2)", "1.01"},
		{"ROUND(-0.375e0, 2)", "-0.37"},
		{"ROUND(96.5, -2)", "100.0"},
		{"ROUND(96.5, -2147483648)", "0.0"},
		{"ROUND(96.5, 2147483647)", "96.5"},
		{"ROUND(0.004, 1)", "0.000"},
		{"ROUND(1e0 / 0, 2)", "error: is not a number"},
		{"TRUNC(-19.99, -1)", "-10.00"},
		{"CEIL(0.001)", "1.000"},
		{"CEIL(-0.9)", "0.0"},
		{"FLOOR(-0.001)", "-1.000"},
		{"SIGN(0e0 / 0)", "0"},
		{"LOG(1, 5)", "NaN"},
		{"POWER(1, 0e0 / 0)", "NaN"},
		{"GEO_DISTANCE(91, 0, 0, 0)", "error: is not a latitude"},
		{"GEO_DISTANCE(0, 0, 0, 1, 'yards')", "error: unknown unit"},
		{"GEO_DISTANCE(0, 0, 0, 180, NULL)", "20015.086796020572"},
	})
}

func TestText(t *testing.T) {
	checkResults(t, []result{
		{"LEN('a😀')", "3"},
		{"SUBSTRING('a😀b', 2, 2)", "😀"},
		{"SUBSTRING('a😀b', 2, 1)", "?"},
		{"SUBSTRING('abc', 9)", ""},
		{"INSTR('banana', 'an', -1, 2)", "2"},
		{"INSTR(NULL, 'a')", "0"},
		{"LPAD('abc', 2, '.')", "ab"},
		{"LPAD('abc', 5, '')", "NULL"},
		{"SPLIT(',a,', ',')", "[, a, ]"},
		{"CONCAT_WS(CAST(NULL AS STRING), 'a')", "NULL"},
		{"MASK_LEFT('abc', -1)", "error: cannot be -1"},
		{"TO_BYTES('abc', 'hex')", "error: odd length"},
		{"FROM_BYTES(TO_BYTES('61ff', 'hex'), 'utf8')", "a\uFFFD"},
		{"INT_FROM_BYTES(TO_BYTES('01', 'hex'))", "error: needs 4 bytes"},
	})
}

func TestCollections(t *testing.T) {
	checkResults(t, []result{
		{"TRANSFORM(ARRAY[ARRAY[2, NULL, 1]], a => ARRAY_CONCAT(ARRAY_SORT(a), a))", "[[1, 2, NULL, 2, NULL, 1]]"},
		{"ARRAY_SORT(ARRAY[1], 'up')", "error: unknown direction"},
		{"ARRAY_MAX(ARRAY[ARRAY[1], ARRAY[2]])", "error: have no order"},
		{"ARRAY_CONTAINS(CAST(NULL AS ARRAY<INT>), 1)", "false"},
		{"ARRAY_CONCAT(NULL, ARRAY[1])", "[1]"},
		{"ARRAY_CONCAT(ARRAY[1], NULL)", "[1]"},
		{"ARRAY_UNION(ARRAY[1], NULL)", "NULL"},
		{"ARRAY_EXCEPT(GENERATE_SERIES(1, 50), GENERATE_SERIES(49, 2))", "[1, 50]"},
		{"ARRAY_JOIN(ARRAY[1.50, 2], NULL)", "1.502.00"},
		{"ARRAY_JOIN(ARRAY[FROM_DAYS(1)])", "error: DATE cannot be joined"},
		{"SLICE(ARRAY[1, 2], 0, 1)", "NULL"},
		{"SLICE(ARRAY[1, 2, 3], 2, NULL)", "[2, 3]"},
		{"GENERATE_SERIES(2147483646, 2147483647, 5)", "[2147483646]"},
		{"GENERATE_SERIES(1, 5, -1)", "error: does not lead"},
		{"AS_MAP(ARRAY['a', 'a'], ARRAY[1, 2, 3])", "{a=2}"},
		{"MAP_UNION(MAP('a' := 1), NULL)", "{a=1}"},
		{"MAP_KEYS(MAP('b' := 1, 'a' := 2))", "[a, b]"},
		{"TRANSFORM(ARRAY[1, NULL], x => x + 1)", "NULL"},
		{"TRANSFORM(ARRAY[-1, NULL], x => ABS(x))", "[1, NULL]"},
		{"TRANSFORM(MAP('a' := 1, 'A' := 2), (k, v) => UCASE(k), (k, v) => v)", "error: two entries get the key A"},
		{"FILTER(ARRAY[true, NULL], x => x)", "error: the lambda gave NULL"},
		{"REDUCE(CAST(NULL AS ARRAY<INT>), 7, (s, x) => s + x)", "7"},
		{"REDUCE(ARRAY[1], CAST(NULL AS INT), (s, x) => x)", "NULL"},
	})
}

func TestJSON(t *testing.T) {
	checkResults(t, []result{
		{`EXTRACTJSONFIELD('{"a": { "z": 1.50, "b": [ ] }}', '$.a')`, `{"z":1.50,"b":[]}`},
		{`EXTRACTJSONFIELD('{"a": null}', '$.a')`, "null"},
		{`EXTRACTJSONFIELD('{"a": 1, "a": 2}', '$')`, `{"a":2}`},
		{`EXTRACTJSONFIELD('{"unit price": [3]}', '$["unit price"].0')`, "3"},
		{`EXTRACTJSONFIELD('{"a": "\u00e9\t"}', '$.a')`, "é\t"},
		{`EXTRACTJSONFIELD('{"a": "x"}', '$.a[0]')`, "NULL"},
		{`EXTRACTJSONFIELD('{"a": 1', '$.a')`, "error: is not JSON"},
		{`EXTRACTJSONFIELD('{"a": 1}', '$..a')`, "error: is not a path"},
		{`JSON_ITEMS('[12345678901234567890, 1e3, -0.0, true]')`, "[12345678901234567890, 1E+3, 0.0, true]"},
		{`JSON_ITEMS('{"a": 1}')`, "NULL"},
		{`JSON_CONCAT('"\u001f\/"', 'null')`, `["\u001F/",null]`},
		{`JSON_ARRAY_CONTAINS('[null]', NULL)`, "true"},
		{`JSON_ARRAY_CONTAINS('[1]', 1e0)`, "false"},
		{`JSON_ARRAY_CONTAINS('{"a": 1}', 1)`, "false"},
		{`IS_JSON_STRING(' 12 ')`, "true"},
		{`IS_JSON_STRING('{} and more')`, "true"},
		{`IS_JSON_STRING('1,5')`, "false"},
		{`IS_JSON_STRING('nullish')`, "false"},
		{`IS_JSON_STRING('007')`, "false"},
		{`IS_JSON_STRING('[1,]')`, "false"},
		{`IS_JSON_STRING(' ')`, "false"},
		{`TO_JSON_STRING(NULL)`, "null"},
		{`TO_JSON_STRING(MAP(1 := ARRAY[1e7, 0e0 / 0]))`, `{"1":[1.0E7,"NaN"]}`},
		{`TO_JSON_STRING(STRUCT(d := FROM_DAYS(1), b := TO_BYTES('a', 'utf8')))`, `{"D":"1970-01-02","B":"YQ=="}`},
	})
}

func TestRegularExpressions(t *testing.T) {
	checkResults(t, []result{
		{`REGEXP_EXTRACT('(a)', 'a', 2)`, "NULL"},
		{`REGEXP_EXTRACT('[', 'a')`, "error: a [ is not closed"},
		{`REGEXP_EXTRACT_ALL('(a)|b', 'ab', 1)`, "[a, NULL]"},
		{`TRANSFORM(ARRAY['\d', '[a-z]', '\d'], p => REGEXP_EXTRACT(p, 'a1'))`, "[1, a, 1]"},
		{`REGEXP_REPLACE('é😀b', 'x*', '-')`, "-é-😀-b-"},
		{`REGEXP_REPLACE('ab', '(?<first>a)(b)', '$2${first}$10\$')`, "baa0$"},
		{`REGEXP_REPLACE('ab', 'a', '$')`, "error: ends in $"},
		{`REGEXP_REPLACE('ab', 'a', '$1')`, "error: names no group"},
		{`REGEXP_REPLACE('ab', 'c', '$1')`, "ab"},
		{`REGEXP_SPLIT_TO_ARRAY(',a,,', ',')`, "[, a, , ]"},
		{`REGEXP_SPLIT_TO_ARRAY('abc', '')`, "[a, b, c]"},
		{`REGEXP_SPLIT_TO_ARRAY('OneTwo', '(?=[A-Z])')`, "[One, Two]"},
	})
}

func TestURLs(t *testing.T) {
	checkResults(t, []result{
		{"URL_EXTRACT_HOST('http://me:pw@[::1]:80/')", "[::1]"},
		{"URL_EXTRACT_HOST('http://my_host:80/a')", "NULL"},
		{"URL_EXTRACT_PORT('http://my_host:80/a')", "NULL"},
		{"URL_EXTRACT_PATH('http://my_host:80/a')", "/a"},
		{"URL_EXTRACT_HOST('example.com/a')", "NULL"},
		{"URL_EXTRACT_PATH('example.com/é')", "example.com/é"},
		{"URL_EXTRACT_PATH('mailto:a@example.com')", "NULL"},
		{"URL_EXTRACT_PROTOCOL('mailto:a@example.com')", "mailto"},
		{"URL_EXTRACT_QUERY('/a?')", ""},
		{"URL_EXTRACT_HOST('http://example.com/a|b')", "error: is not a URL"},
		{"URL_EXTRACT_HOST('http://example.com/100%')", "error: is not a URL"},
		{"URL_EXTRACT_PARAMETER('/?a=x+y%21=&a=z', 'a')", "x+y!="},
		{"URL_EXTRACT_PARAMETER('/?a=&b', 'a')", ""},
		{"URL_EXTRACT_PARAMETER('/?a=&b', 'b')", "NULL"},
		{"URL_ENCODE_PARAM('*~%2A')", "*%7E%252A"},
		{"URL_DECODE_PARAM('%ff')", "\uFFFD"},
		{"URL_DECODE_PARAM('5%')", "error: without two hexadecimal digits"},
	})
}

func TestTimes(t *testing.T) {
	checkResults(t, []result{
		{"TIMESTAMPADD(DAYS, NULL, '2024')", "NULL"},
		{"TIMEADD(DAYS, -3, '12:00')", "12:00"},
		{"CONVERT_TZ('2024-01-01', 'UTC', '+05:30')", "2024-01-01T05:30:00.000"},
		{"CONVERT_TZ('2024-01-01', 'UTC', 'PST')", "error: unknown time zone"},
		{"FORMAT_DATE('2024', 'HH')", "error: a field that the value lacks"},
		{"PARSE_DATE('2024-01-01 10', 'yyyy-MM-dd HH')", "error: has a time of day"},
	})
}
