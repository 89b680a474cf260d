//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ksqlworkbench/ksql"
)

const (
	isNull  = `1 rows \[null\]|KSQL_COL_0\n""\n$`
	sixteen = "LPAD(t, 16000000, t)"
	hopping = "SELECT k, %s FROM s WINDOW HOPPING (SIZE %s SECONDS, ADVANCE BY 1 SECOND) GROUP BY k EMIT %s;"
)

// Strains on what one small record can be made into.
var valueStrains = []strain{
	computing("GENERATE_SERIES to a million", filled("ARRAY_LENGTH(GENERATE_SERIES(n, 1000000))"), `\b1000000\b`),
	computing("GENERATE_SERIES to a billion", filled("ARRAY_LENGTH(GENERATE_SERIES(n, 1000000000))"), isNull),
	computing("LPAD to 16 MB", filled("LEN("+sixteen+")"), `\b16000000\b`),
	computing("LPAD to 2 GB", filled("LEN(LPAD(t, 2000000000, t))"), isNull),
	computing("REPLACE that grows tenfold, 12 times", filled("LEN(%s)", nested("REPLACE(", "t", ", 'a', 'aaaaaaaaaa')", 12)), isNull),
	computing("REGEXP_REPLACE that repeats 16 MB 10,000 times", filled("LEN(REGEXP_REPLACE("+sixteen+", '.+', '%s'))", repeated("$0", 1e4)), isNull),
	computing("ENCODE that doubles, 40 times", filled("LEN(%s)", nested("ENCODE(", "t", ", 'utf8', 'hex')", 40)), isNull),
	computing("CAST that doubles, 40 times",
		filled("LEN(REDUCE(GENERATE_SERIES(1, 40), t, (a, x) => CAST(ARRAY[a, a] AS STRING)))"), isNull),
	computing("SPLIT of 16 MB into letters", filled("ARRAY_LENGTH(SPLIT("+sixteen+", ''))"), isNull),
	computing("JSON_ITEMS of 8 million numbers", filled("ARRAY_LENGTH(JSON_ITEMS('[' + LPAD('0', 15999999, '0,') + ']'))"), isNull),
	computing("an ARRAY of 1,000 texts of 16 MB", filled("ARRAY[%st]", repeated(sixteen+",", 1000)), isNull),
	computing("CONCAT of 1,000 texts of 16 MB", filled("CONCAT(%st)", repeated(sixteen+",", 1000)), isNull),
	computing("200 texts of 16 MB, each awaiting the next", filled("LEN(%s)", nested("IFNULL("+sixteen+",", "t", ")", 200)), `\b16000000\b`),
	computing("1,000 columns of 16 MB", filled("%st", repeated(sixteen+",", 1000)), "limit"),
	computing("a lambda called a million times", filled("REDUCE(GENERATE_SERIES(1, 1000000), 0, (a, x) => a + n)"), `\b1000000\b`),
	computing("a lambda called a million million times",
		filled("REDUCE(GENERATE_SERIES(1, 1000000), 0, (a, x) => REDUCE(GENERATE_SERIES(1, 1000000), 0, (b, y) => b + n))"), isNull),
	computing("CUBE_EXPLODE of 100,000 NULLs and 16 numbers",
		filled("CUBE_EXPLODE(TRANSFORM(GENERATE_SERIES(1, 100016), x => CASE WHEN x <= 16 THEN x END))"), `0 rows|done`),
	computing("a regular expression that backtracks a little", filled("LEN(REGEXP_REPLACE(LPAD('!', 18, t), '^(a+)+$', ''))"), `\b18\b`),
	computing("a regular expression that backtracks for ever", filled("LEN(REGEXP_REPLACE(LPAD('!', 60, t), '^(a+)+$', ''))"), isNull),
	computing("a regular expression that remembers 16 MB", filled("LEN(REGEXP_REPLACE("+sixteen+", '^((a)|(b))*$', ''))"), isNull),
	computing("LIKE with 5,000 wildcards on 1 MB", filled("LPAD(t, 1000000, t) LIKE '%sb'", repeated("%a", 5000)), `false`),
	{name: "EXPLODE into a million rows", setup: oneRow, ways: []way{byAPI}, want: "1000000 rows", input: selecting(filled(exploded))},
	computing("EXPLODE into a million rows of 10 KB", filled(exploded+", LPAD(t, 10000, t)"), `limit|^\d{4} rows`), // A cell is cut first.
	{name: "EXPLODE into 10 GB, kept", setup: oneRow, ways: []way{byQuery}, want: "limit",
		input: filled("CREATE STREAM kept AS SELECT k, " + exploded + " AS i, LPAD(t, 10000, t) AS long FROM s;")},
	{name: "EXPLODE into 190 MB, kept", setup: oneRow, ways: []way{byQuery}, want: "done",
		input: filled("CREATE STREAM kept AS SELECT k, " + exploded + " AS i, LPAD(t, 165, t) AS long FROM s;")},
	{name: "a window of 100,000 hops", setup: oneRow, ways: []way{byAPI, byCell}, want: "100000 rows",
		input: filled(fmt.Sprintf(hopping, "COUNT(*)", "100000", "CHANGES LIMIT 100000"))},
	{name: "a window of a million hops", setup: oneRow, ways: typingWays, want: "limit of 100000 windows",
		input: filled(fmt.Sprintf(hopping, "COUNT(*)", "1000000", "CHANGES"))},
	{name: "100,000 hops that each give 100 KB", setup: oneRow, ways: []way{byAPI, byCell}, want: "limit",
		input: filled(fmt.Sprintf(hopping, "MAX(LPAD(t, 100000, t))", "100000", "CHANGES"))},
	{name: "100,000 hops that each hold 100 KB", setup: oneRow, ways: []way{byAPI, byCell}, want: "limit",
		input: filled(fmt.Sprintf(hopping, "MAX(LPAD(t, 100000, t))", "100000", "FINAL"))},
}

const exploded = "EXPLODE(GENERATE_SERIES(1, 1000000))"

func computing(name string, columns text, want string) strain {
	return strain{name: name, setup: oneRow, input: selecting(columns), ways: runningWays, want: want}
}

// byQuery starts a persistent query that writes to KEPT, and waits for its first row or its first error.
var byQuery = way{"query", func(ctx context.Context, v *visit) (string, error) {
	v.Set("auto.offset.reset", "earliest")
	entities, err := v.Execute(ctx, v.input)
	if err != nil {
		return "", err
	}
	explain := fmt.Sprintf("EXPLAIN %s;", entities[0].(*ksql.Command).Status.QueryID)
	for ; err == nil; time.Sleep(20 * time.Millisecond) {
		if entities, err = v.Execute(ctx, explain); err != nil {
			break
		}
		if faults := entities[0].(*ksql.ExplainedQuery).Query.Errors; len(faults) > 0 {
			return "", errors.New(faults[0].Message)
		}
		if _, err := v.expect(ctx, 1, "SELECT ROWTIME FROM kept LIMIT 1;"); err == nil {
			return "done", nil
		}
	}
	return "", err
}}
