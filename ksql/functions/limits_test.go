package functions_test

import (
	"strings"
	"testing"
)

func TestLimits(t *testing.T) {
	const (
		tooLong = "error: over the limit of 16 MiB"
		tooMany = "error: over the limit of 1000000 elements"
		large   = "RPAD('', 6000000, '\"')"
	)
	checkResults(t, []result{
		{"ARRAY_LENGTH(GENERATE_SERIES(1, 1000000))", "1000000"},
		{"GENERATE_SERIES(0, 1000000)", tooMany},
		{"GENERATE_SERIES(-9223372036854775808, 9223372036854775807)", tooMany},
		{"TRANSFORM(GENERATE_SERIES(1, 100000), x => GENERATE_SERIES(1, 100000))", tooMany},
		{"REDUCE(GENERATE_SERIES(1, 99), ARRAY[1], (s, x) => ARRAY_CONCAT(s, s))", tooMany},
		{"LPAD('a', 2147483647, 'b')", tooLong},
		{"REDUCE(GENERATE_SERIES(1, 99), 'a', (s, x) => CONCAT(s, s))", tooLong},
		{"REDUCE(GENERATE_SERIES(1, 99), 'a', (s, x) => s + s)", tooLong},
		{"TRANSFORM(ARRAY[1, 2, 3], x => STRUCT(a := " + large + "))", tooLong},
		{"REPLACE('aaa', 'a', " + large + ")", tooLong},
		{"REGEXP_REPLACE('aaa', 'a', " + large + ")", tooLong},
		{"ARRAY_JOIN(ARRAY[1, 2, 3, 4], " + large + ")", tooLong},
		{"URL_ENCODE_PARAM(" + large + ")", tooLong},
		{"TO_JSON_STRING(ARRAY[" + large + ", " + large + "])", tooLong},
		{"REGEXP_REPLACE(RPAD('', 6000, 'a'), '.+', RPAD('', 20000, '$0'))", tooLong},
		{"REDUCE(GENERATE_SERIES(1, 99), 'a', (s, x) => ENCODE(s, 'utf8', 'hex'))", tooLong},
		{"FROM_BYTES(RPAD(TO_BYTES('', 'hex'), 9000000, TO_BYTES('00', 'hex')), 'hex')", tooLong},
		{"REDUCE(GENERATE_SERIES(1, 99), 'a', (s, x) => CAST(ARRAY[s, s] AS STRING))", tooLong},
		{"ARRAY_LENGTH(SPLIT(RPAD('', 999999, ','), ','))", "1000000"},
		{"SPLIT(RPAD('', 1000001, ','), ',')", tooMany},
		{"SPLIT(" + large + ", '')", tooMany},
		{"SPLIT(TO_BYTES(" + large + ", 'utf8'), TO_BYTES('', 'utf8'))", tooMany},
		{"SPLIT_TO_MAP('x=&' + ARRAY_JOIN(GENERATE_SERIES(1, 1000000), '=&') + '=', '&', '=')", tooMany},
		{"JSON_ITEMS('[' + RPAD('', 2000001, '0,') + ']')", "error: more values than the limit of 1000000"},
		{"IS_JSON_STRING('[' + RPAD('', 2000001, '0,') + ']')", "error: more values than the limit of 1000000"},
		{"LEN(REGEXP_EXTRACT('(a+)?', RPAD('', 600000, 'a')))", "600000"},
		{"REGEXP_EXTRACT('(a|b)*', RPAD('', 600000, 'a'))", "error: a group repeats the limit is 500000"},
		{"JSON_KEYS(RPAD('', 1000000, '['))", "error: nests over 1000 deep"},
		{"REGEXP_EXTRACT(RPAD('', 1000, '('), 'a')", "error: nests over 200 deep"},
		{"REGEXP_EXTRACT(RPAD('', 70000, 'a'), 'a')", "error: the limit is 65536"},
		{`REGEXP_EXTRACT(RPAD('', 60000, '\pL'), 'a')`, "error: too many and too large"},
		{"REGEXP_EXTRACT('(a+)+$', RPAD('', 60, 'a') + '!')", "error: matching took over 2s"},
		// Each character that is matched adds four bytes, so the time limit is far off even on a slow machine.
		{"REGEXP_EXTRACT_ALL('(?s)(?=(.*))', RPAD('', 10000, '😀'), 1)", tooLong},
		{"INSTR(RPAD('', 2000000, 'a'), RPAD('', 1000000, 'a') + 'b')", "error: again than the limit of 200000000"},
		{"INSTR(RPAD('', 2000000, 'a') + 'b', 'aaab')", "1999998"},
		{"PARSE_DATE('2024', RPAD('', 1001, '-'))", "error: the limit is 1000"},
		{"FORMAT_DATE('2024', RPAD('', 1001, '['))", "error: the limit is 1000"},
	})
}

func TestCubeIsLimited(t *testing.T) {
	for _, columns := range []string{strings.Repeat(", 1", 16), strings.Repeat(", 1", 15) + strings.Repeat(", NULL", 100)} {
		a := must(prepare("CUBE_EXPLODE(ARRAY[1"+columns+"])", nil))
		if rows, err := a.Body(a.rows[0]); err == nil {
			t.Errorf("1%s gives %d rows", columns, len(rows.Elems()))
		}
	}
}
