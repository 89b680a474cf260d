package plan_test

import (
	"errors"
	"strings"
	"testing"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

// checkExpressions compares each expression with "value :: TYPE", or with a
// part of the message after "refused: " (while planning) or "fails: " (for a row).
func checkExpressions(t *testing.T, cases [][2]string) {
	t.Helper()
	nulls := strings.NewReplacer("null_int", "CAST(NULL AS INT)", "null_text", "CAST(NULL AS STRING)", "null_bool", "CAST(NULL AS BOOLEAN)")
	for _, c := range cases {
		e, err := syntax.ParseExpr(nulls.Replace(c[0]))
		if err != nil {
			t.Fatalf("%s: %v", c[0], err)
		}
		value, typ, err := plan.Evaluate(e)
		got, want := value.String()+" :: "+typ.String(), c[1]
		if refusal, ok := errors.AsType[*syntax.Error](err); ok {
			got = "refused: " + refusal.Msg + "; " + refusal.Hint
		} else if err != nil {
			got = "fails: " + err.Error()
		}
		outcome, message, _ := strings.Cut(want, ": ")
		if got != want && (err == nil || !strings.HasPrefix(got, outcome) || !strings.Contains(got, message)) {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, want)
		}
	}
}

func TestArithmetic(t *testing.T) {
	checkExpressions(t, [][2]string{
		{"-9 / 2", "-4 :: INTEGER"},
		{"-9 % 2", "-1 :: INTEGER"},
		{"2147483647 + 2", "-2147483647 :: INTEGER"},
		{"-2147483648 / -1", "-2147483648 :: INTEGER"},
		{"2 * 3000000000", "6000000000 :: BIGINT"},
		{"9223372036854775807 * 2", "-2 :: BIGINT"},
		{"1 / 0", "fails: division by zero"},
		{"-1e0 / 0", "-Infinity :: DOUBLE"},
		{"-5.5e0 % 2", "-1.5 :: DOUBLE"},
		{"0.25 + 1e0", "1.25 :: DOUBLE"},
		{"null_int + 1", "NULL :: INTEGER"},
		{"'a' + null_text", "anull :: STRING"},
		{"'a' + 1", "refused: cannot compute STRING + INTEGER"},
		{"-'a'", "refused: needs a number"},
		{"'a' || 'b'", "refused: use CONCAT"},
	})
}

func TestDecimalArithmetic(t *testing.T) {
	checkExpressions(t, [][2]string{
		{"99.9 + 0.15", "100.05 :: DECIMAL(5, 2)"},
		{"1.5 - 1.50", "0.00 :: DECIMAL(4, 2)"},
		{"1.5 * -0.25", "-0.375 :: DECIMAL(6, 3)"},
		{"-1.5 * 0.0", "0.00 :: DECIMAL(5, 2)"},
		{"1.5 + 1", "2.5 :: DECIMAL(12, 1)"},
		{"1.5 + 3000000000", "3000000001.5 :: DECIMAL(21, 1)"},
		{"1.0 / 8.0", "0.125000 :: DECIMAL(8, 6)"},
		{"1.0 / 3.0", "fails: no exact result"},
		{"0.1 / 6.4", "0.015625 :: DECIMAL(8, 6)"},
		{"1.0 / 0.0", "fails: division by zero"},
		{"-17.5 % 4.0", "-1.5 :: DECIMAL(2, 1)"},
		{"-(1.5 - 1.5)", "0.0 :: DECIMAL(3, 1)"},
		{"12345678901234567890.123456789 * 2.0", "24691357802469135780.2469135780 :: DECIMAL(32, 10)"},
	})
}

func TestComparisons(t *testing.T) {
	const yes, no, null = "true :: BOOLEAN", "false :: BOOLEAN", "NULL :: BOOLEAN"
	checkExpressions(t, [][2]string{
		{"2 = 2.00", yes},
		{"9007199254740993 > 9007199254740992.5", yes},
		{"0e0 / 0 = 0e0 / 0", no},
		{"-0e0 = 0e0", yes},
		{"'Z' < 'a'", yes},
		{"FROM_DAYS(1) < '1970-01-03'", yes},
		{"FROM_DAYS(1) = FROM_UNIXTIME(86400000)", yes},
		{"MAP('a' := 1, 'b' := 2) = MAP('b' := 2, 'a' := 1)", yes},
		{"2 BETWEEN 1 AND 2.5", yes},
		{"2 BETWEEN 3 AND 1", no},
		{"true < false", "refused: cannot compare"},
		{"'1' = 1", "refused: cannot compare"},
		{"1 = NULL", "refused: use IS NULL"},

		// A comparison with NULL is false, but other uses of NULL abandon the expression.
		{"null_int <> 1", no},
		{"NOT null_int = 1", yes},
		{"null_int NOT BETWEEN 1 AND 2", yes},
		{"null_int IS DISTINCT FROM 1", yes},
		{"null_int IS NOT DISTINCT FROM null_int", yes},
		{"null_int + 1 > 2", null},
		{"null_int + 1 IS NULL", null},
		{"IFNULL(null_int + 1, 0) = 0", yes},
		{"false AND null_bool", no},
		{"null_bool AND false", null},
		{"true OR 1 / 0 = 1", yes},
		{"1 AND true", "refused: must be BOOLEAN"},

		{"2 IN (1, 2.0)", yes},
		{"2 IN ('2', NULL)", yes},
		{"'2' IN (1, 2)", yes},
		{"null_int IN (1, NULL)", no},
		{"2 NOT IN (1, NULL)", yes},
		{"ARRAY[1, NULL] IN (ARRAY['1', NULL])", yes},
		{"STRUCT(a := 1) IN (STRUCT(a := 1, b := null_int))", yes},
		{"2 IN ('two')", "refused: is not a valid INTEGER"},

		{"'a.c' LIKE 'a.%'", yes},
		{"'abc' LIKE 'a.%'", no},
		{"'Abc' LIKE 'a%'", no},
		{"'é' LIKE '_'", yes},
		{"'5%' LIKE '_#%' ESCAPE '#'", yes},
		{"'55' LIKE '_#%' ESCAPE '#'", no},
		{"null_text NOT LIKE '%'", null},
		{"1 LIKE '1'", "refused: must be STRING"},
	})
}

func TestCaseExpression(t *testing.T) {
	checkExpressions(t, [][2]string{
		{"CASE WHEN false THEN 1 WHEN true THEN 2 ELSE 1 / 0 END", "2 :: INTEGER"},
		{"CASE WHEN false THEN 'a' END", "NULL :: STRING"},
		{"CASE WHEN true THEN NULL ELSE 1 END", "NULL :: INTEGER"},
		{"CASE WHEN null_bool THEN 1 ELSE 2 END", "NULL :: INTEGER"},
		{"CASE WHEN true THEN 1 ELSE 1.5 END", "refused: CAST them to one type"},
		{"CASE WHEN true THEN NULL END", "refused: has no type"},
		{"CASE 1 WHEN 1 THEN 2 END", "refused: write CASE WHEN 1 ="},
	})
}

func TestCast(t *testing.T) {
	checkExpressions(t, [][2]string{
		{"CAST(4294967297 AS INT)", "1 :: INTEGER"},
		{"CAST(-4294967297.9 AS INT)", "-1 :: INTEGER"},
		{"CAST(1e99 AS INT)", "2147483647 :: INTEGER"},
		{"CAST(0e0 / 0 AS BIGINT)", "0 :: BIGINT"},
		{"CAST(-0.25 AS DECIMAL(2, 1))", "-0.3 :: DECIMAL(2, 1)"},
		{"CAST(9.96 AS DECIMAL(2, 1))", "fails: does not fit"},
		{"CAST(' +8 ' AS INT)", "8 :: INTEGER"},
		{"CAST('8.0' AS INT)", "fails: not a valid INTEGER"},
		{"CAST('2.5f' AS DOUBLE)", "2.5 :: DOUBLE"},
		{"CAST('0x1.8p1' AS DOUBLE)", "3.0 :: DOUBLE"},
		{"CAST('inf' AS DOUBLE)", "fails: not a valid DOUBLE"},
		{"CAST('1e99999' AS DECIMAL(4, 2))", "fails: not a valid DECIMAL(4, 2)"},
		{"CAST('Y' AS BOOLEAN)", "true :: BOOLEAN"},
		{"CAST('1' AS BOOLEAN)", "false :: BOOLEAN"},
		{"CAST('2024-03' AS TIMESTAMP)", "2024-03-01T00:00:00.000 :: TIMESTAMP"},
		{"CAST(FROM_UNIXTIME(-1) AS DATE)", "1969-12-31 :: DATE"},
		{"CAST(FROM_UNIXTIME(-1) AS TIME)", "23:59:59.999 :: TIME"},
		{"CAST(CAST('01:02:03.456' AS TIME) AS STRING)", "01:02:03 :: STRING"},
		{"CAST(STRUCT(a := ARRAY[1e7, NULL], b := null_int, c := MAP('k' := 1.50)) AS STRING)", "Struct{A=[1.0E7, null],C={k=1.50}} :: STRING"},
		{"CAST(STRUCT(a := '1', b := 2) AS STRUCT<c INT, a INT>)", "(NULL, 1) :: STRUCT<`C` INTEGER, `A` INTEGER>"},
		{"CAST(MAP('1' := 1) AS MAP<INT, DOUBLE>)", "{1=1.0} :: MAP<INTEGER, DOUBLE>"},
		{"CAST(ARRAY['1', 'x'] AS ARRAY<INT>)", "fails: not a valid INTEGER"},
		{"CAST(3000000000 AS TIMESTAMP)", "refused: use FROM_UNIXTIME"},
		{"CAST(ARRAY[true] AS ARRAY<INT>)", "refused: cannot cast"},
	})
}

func TestNestedValues(t *testing.T) {
	checkExpressions(t, [][2]string{
		{"ARRAY[1, 0.5, NULL]", "[1.0, 0.5, NULL] :: ARRAY<DECIMAL(11, 1)>"},
		{"ARRAY['a', 1, true]", "[a, 1, true] :: ARRAY<STRING>"},
		{"ARRAY[1, 1 / 0]", "[1, NULL] :: ARRAY<INTEGER>"},
		{"ARRAY[STRUCT(a := 1), STRUCT(b := 'x')]", "[(1, NULL), (NULL, x)] :: ARRAY<STRUCT<`A` INTEGER, `B` STRING>>"},
		{"ARRAY[1, UCASE('2')]", "refused: does not go with the INTEGER"},
		{"ARRAY[NULL]", "refused: at least one element that is not NULL"},
		{"ARRAY[1, 2, 3][-1]", "3 :: INTEGER"},
		{"ARRAY[1][0]", "NULL :: INTEGER"},
		{"ARRAY[1]['a']", "refused: must be INTEGER"},
		{"MAP('a' := 1, 'a' := 2)", "{a=2} :: MAP<STRING, INTEGER>"},
		{"MAP('a' := 1)['A']", "NULL :: INTEGER"},
		{"STRUCT(a := STRUCT(b := 1))->a->b", "1 :: INTEGER"},
		{"CAST(NULL AS STRUCT<a INT>)->a", "NULL :: INTEGER"},
		{"STRUCT(total := 1)->totl", "refused: did you mean TOTAL"},
		{"STRUCT(a := 1, a := 2)", "refused: two fields named A"},
	})
}

func TestCallsAndLambdas(t *testing.T) {
	checkExpressions(t, [][2]string{
		{"TRANSFORM(ARRAY[1, 2], x => TRANSFORM(ARRAY[10, 20], y => x + y))", "[[11, 21], [12, 22]] :: ARRAY<ARRAY<INTEGER>>"},
		{"TRANSFORM(TRANSFORM(ARRAY[1], x => x + 1), x => x * 2)", "[4] :: ARRAY<INTEGER>"},
		{"TRANSFORM(ARRAY[1], x => TRANSFORM(ARRAY[2], x => x))", "refused: already has a parameter X"},
		{"TRANSFORM(ARRAY[1], x => y)", "refused: Y is a name"},
		{"UPPER('a')", "refused: use UCASE"},
		{"SUBSTRNG('a', 1)", "refused: did you mean SUBSTRING"},
		{"LEN(1)", "refused: it can be called as LEN(input VARCHAR)"},
		{"SUM(1)", "refused: can only be in the SELECT list or in HAVING"},
	})
}
