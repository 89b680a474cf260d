//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ksqlworkbench/ksql"
)

const (
	tooMuch = "more rows than the limit of 192 MiB"
	sixteen = "LPAD(t, 16000000, t)"
	hopping = "SELECT k, %s FROM s WINDOW HOPPING (SIZE %s SECONDS, ADVANCE BY 1 SECOND) GROUP BY k EMIT %s;"
)

// Strains on what one small record can be made into.
var valueStrains = []strain{
	computing("GENERATE_SERIES to a million", filled("ARRAY_LENGTH(GENERATE_SERIES(n, 1000000))"), "1000000"),
	computing("GENERATE_SERIES to a billion", filled("ARRAY_LENGTH(GENERATE_SERIES(n, 1000000000))"), "null"),
	computing("LPAD to 16 MB", filled("LEN("+sixteen+")"), "16000000"),
	computing("LPAD to 2 GB", filled("LEN(LPAD(t, 2000000000, t))"), "null"),
	computing("REPLACE that grows tenfold, 12 times", filled("LEN(%s)", nested("REPLACE(", "t", ", 'a', 'aaaaaaaaaa')", 12)), "null"),
	computing("REGEXP_REPLACE that repeats 16 MB 10,000 times", filled("LEN(REGEXP_REPLACE("+sixteen+", '.+', '%s'))", repeated("$0", 1e4)), "null"),
	computing("ENCODE that doubles, 40 times", filled("LEN(%s)", nested("ENCODE(", "t", ", 'utf8', 'hex')", 40)), "null"),
	computing("CAST that doubles, 40 times",
		filled("LEN(REDUCE(GENERATE_SERIES(1, 40), t, (a, x) => CAST(ARRAY[a, a] AS STRING)))"), "null"),
	computing("SPLIT of 16 MB into letters", filled("ARRAY_LENGTH(SPLIT("+sixteen+", ''))"), "null"),
	computing("JSON_ITEMS of 8 million numbers", filled("ARRAY_LENGTH(JSON_ITEMS('[' + LPAD('0', 15999999, '0,') + ']'))"), "null"),
	computing("an ARRAY of 1,000 texts of 16 MB", filled("ARRAY[%st]", repeated(sixteen+",", 1000)), "null"),
	computing("CONCAT of 1,000 texts of 16 MB", filled("CONCAT(%st)", repeated(sixteen+",", 1000)), "null"),
	computing("200 texts of 16 MB, each awaiting the next", filled("LEN(%s)", nested("IFNULL("+sixteen+",", "t", ")", 200)), "16000000"),
	{name: "1,000 columns of 16 MB", setup: oneRow, wants: refused("a row is larger than the limit of 128 MiB", runningWays...), input: selecting(filled("%st", repeated(sixteen+",", 1000)))},
	computing("a lambda called a million times", filled("REDUCE(GENERATE_SERIES(1, 1000000), 0, (a, x) => a + n)"), "1000000"),
	computing("a lambda called a million million times",
		filled("REDUCE(GENERATE_SERIES(1, 1000000), 0, (a, x) => REDUCE(GENERATE_SERIES(1, 1000000), 0, (b, y) => b + n))"), "null"),
	{name: "CUBE_EXPLODE of 100,000 NULLs and 16 numbers", setup: oneRow, wants: gives(rows(0, ""), runningWays...),
		input: selecting(filled("CUBE_EXPLODE(TRANSFORM(GENERATE_SERIES(1, 100016), x => CASE WHEN x <= 16 THEN x END))"))},
	computing("a regular expression that backtracks a little", filled("LEN(REGEXP_REPLACE(LPAD('!', 18, t), '^(a+)+$', ''))"), "18"),
	computing("a regular expression that backtracks for ever", filled("LEN(REGEXP_REPLACE(LPAD('!', 60, t), '^(a+)+$', ''))"), "null"),
	computing("a regular expression that remembers 16 MB", filled("LEN(REGEXP_REPLACE("+sixteen+", '^((a)|(b))*$', ''))"), "null"),
	computing("LIKE with 5,000 wildcards on 1 MB", filled("LPAD(t, 1000000, t) LIKE '%sb'", repeated("%a", 5000)), "false"),
	computing("LIKE that fails late at each place of 16 MB", filled(sixteen+" LIKE '%%' + LPAD('b', 8000000, t)"), "null"),
	computing("INSTR that fails late at each place of 16 MB", filled("INSTR("+sixteen+", LPAD('b', 8000000, t))"), "null"),
	computing("PARSE_DATE by a pattern of 16 MB", filled("PARSE_DATE(t, LPAD('', 16000000, '-'))"), "null"),
	{name: "EXPLODE into a million rows", setup: oneRow, wants: gives(rows(1e6, "[1]"), byAPI), input: selecting(filled(exploded))},
	{name: "EXPLODE into a million rows of 10 KB", setup: oneRow, input: selecting(filled(exploded + ", LPAD(t, 10000, t)")),
		wants: slices.Concat(refused(tooMuch, byAPI, byRun), gives(rows(6708, `[1,"`+strings.Repeat("a", 1e4)), byCell))}, // A cell is cut first, at the row that passes 64 MiB.
	{name: "EXPLODE into 10 GB, kept", setup: oneRow, wants: refused(tooMuch, byQuery),
		input: filled("CREATE STREAM kept AS SELECT k, " + exploded + " AS i, LPAD(t, 10000, t) AS long FROM s;")},
	{name: "EXPLODE into 190 MB, kept", setup: oneRow, wants: gives(done, byQuery),
		input: filled("CREATE STREAM kept AS SELECT k, " + exploded + " AS i, LPAD(t, 165, t) AS long FROM s;")},
	{name: "a window of 100,000 hops", setup: oneRow,
		// A cell adds the window's bounds.
		wants: slices.Concat(gives(rows(1e5, "[1,1]"), byAPI), gives(rows(1e5, "[1,1,1699900001000,1700000001000]"), byCell)),
		input: filled(fmt.Sprintf(hopping, "COUNT(*)", "100000", "CHANGES LIMIT 100000"))},
	{name: "a window of a million hops", setup: oneRow, wants: refused("limit of 100000 windows", typingWays...),
		input: filled(fmt.Sprintf(hopping, "COUNT(*)", "1000000", "CHANGES"))},
	{name: "100,000 hops that each give 100 KB", setup: oneRow, wants: refused("state than the limit of 128 MiB", byAPI, byCell),
		input: filled(fmt.Sprintf(hopping, "MAX(LPAD(t, 100000, t))", "100000", "CHANGES"))},
	{name: "100,000 hops that each hold 100 KB", setup: oneRow, wants: refused("state than the limit of 128 MiB", byAPI, byCell),
		input: filled(fmt.Sprintf(hopping, "MAX(LPAD(t, 100000, t))", "100000", "FINAL"))},
}

const exploded = "EXPLODE(GENERATE_SERIES(1, 1000000))"

// computing selects one value, which is given as JSON.
func computing(name string, column text, value string) strain {
	return strain{name: name, setup: oneRow, input: selecting(column), wants: gives(rows(1, "["+value+"]"), runningWays...)}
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
			return done, nil
		}
	}
	return "", err
}}
