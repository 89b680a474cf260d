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
		{"JSON_KEYS(RPAD('', 1000000, '['))", "error: nests over 1000 deep"},
		{"REGEXP_EXTRACT(RPAD('', 1000, '('), 'a')", "error: nests over 200 deep"},
		{"REGEXP_EXTRACT(RPAD('', 70000, 'a'), 'a')", "error: the limit is 65536"},
		{`REGEXP_EXTRACT(RPAD('', 60000, '\pL'), 'a')`, "error: too many and too large"},
		{"REGEXP_EXTRACT('(a+)+$', RPAD('', 60, 'a') + '!')", "error: matching took over 2s"},
		{"FORMAT_DATE('2024', RPAD('', 1001, '['))", "error: the limit is 1000"},
	})
}

func TestCubeIsLimited(t *testing.T) {
	a := must(prepare("CUBE_EXPLODE(ARRAY[1"+strings.Repeat(", 1", 16)+"])", nil))
	if rows, err := a.Body(a.rows[0]); err == nil {
		t.Errorf("17 columns give %d rows", len(rows.Elems()))
	}
}
