package plan_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

func TestExpressionsAreMetered(t *testing.T) {
	// with gives an expression a text of 15 MB, which it need not make again.
	with := func(e string) string { return "REDUCE(ARRAY[RPAD('', 15000000, 'x')], 0, (n, t) => " + e + ")" }
	const tooLarge = "fails: together larger than the limit of 128 MiB"
	checkExpressions(t, [][2]string{
		{with("ARRAY_LENGTH(ARRAY[t" + strings.Repeat(", t", 6) + "])"), "7 :: INTEGER"},
		{with("ARRAY_LENGTH(ARRAY[t" + strings.Repeat(", t", 9) + "])"), tooLarge},
		{with("LEN(COALESCE(t" + strings.Repeat(", TRIM(t)", 9) + "))"), tooLarge},
		{with("LEN(COALESCE(t" + strings.Repeat(", t", 9) + "))"), "15000000 :: INTEGER"},
		{with("ARRAY_LENGTH(TRANSFORM(GENERATE_SERIES(1, 20), x => ARRAY_LENGTH(ARRAY[t])))"), "20 :: INTEGER"},
	})
}

// No time passes in a bubble, so a slow machine cannot meet the time limit first.
func TestNestedLambdasShareOneCountOfCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		checkExpressions(t, [][2]string{
			{"REDUCE(GENERATE_SERIES(1, 4000), 0, (a, x) => REDUCE(GENERATE_SERIES(1, 4000), 0, (b, y) => y))", "fails: limit of 10000000 times"},
		})
	})
}

func TestWorkDoesNotMultiply(t *testing.T) {
	numbers, entries := make([]string, 100), make([]string, 100)
	for i := range numbers {
		numbers[i], entries[i] = fmt.Sprint(i), fmt.Sprintf("'%d' := %[1]d", i)
	}
	list, same := strings.Join(numbers, ", "), strings.Join(entries[1:], ", ")
	checkExpressions(t, [][2]string{
		{strings.Repeat("CASE WHEN ", 60) + "1" + strings.Repeat(" BETWEEN 0 AND 2 THEN 1 END", 60), "1 :: INTEGER"},
		{"CAST(99 AS BIGINT) IN (" + list + ")", "true :: BOOLEAN"},
		{"100 IN (NULL, " + list + ")", "false :: BOOLEAN"},
		{"null_int IN (NULL, " + list + ")", "false :: BOOLEAN"},
		{"99.0 IN (" + list + ")", "true :: BOOLEAN"},
		{"CAST(AS_MAP(CAST(GENERATE_SERIES(1, 300000) AS ARRAY<STRING>), ARRAY[7]) AS MAP<INT, BIGINT>)[1]", "7 :: BIGINT"},
		{"RPAD('', 2000000, 'a') LIKE '%' + RPAD('', 1000000, 'a') + 'b'", "fails: again than the limit of 200000000"},
		{"RPAD('', 2000000, 'a') + 'b' LIKE '%aaab'", "true :: BOOLEAN"},
		{"MAP('a' := 1, " + same + ") = MAP(" + same + ", 'a' := 1)", "true :: BOOLEAN"},
		{"MAP('a' := 1, " + same + ") = MAP(" + same + ", 'a' := 2)", "false :: BOOLEAN"},
	})
}

func TestLikeAgreesWithARegularExpression(t *testing.T) {
	asRegexp := strings.NewReplacer("%", ".*", "_", ".")
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.SampledFrom([]rune("aaé\n")), 0, 6, -1).Draw(t, "text")
		pattern := rapid.StringOfN(rapid.SampledFrom([]rune("%%_aé\n")), 0, 5, -1).Draw(t, "pattern")
		e, _ := syntax.ParseExpr(fmt.Sprintf("'%s' LIKE '%s'", text, pattern))
		got, _, err := plan.Evaluate(e)
		if want := regexp.MustCompile(`\A` + asRegexp.Replace(pattern) + `\z`).MatchString(text); err != nil || got.Bool() != want {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}
