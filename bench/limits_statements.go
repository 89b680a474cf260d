//go:build linux

package main

import (
	"fmt"
	"strings"
)

// oneRow is a stream for a query to read.
const oneRow = "CREATE STREAM s (k INT KEY, n INT, t STRING) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);\n" +
	"INSERT INTO s (ROWTIME, k, n, t) VALUES (1700000000000, 1, 1, 'a');\n"

var (
	runningWays = []way{byAPI, byCell, byRun}
	typingWays  = []way{byAPI, byCell, byRun, byEditor}
	everyWay    = []way{byAPI, byCell, byRun, byEditor, byUpload}
)

// Strains on the size and shape of SQL.
var statementStrains = []strain{
	{name: "a statement of 1 MB, in one string", setup: oneRow, ways: typingWays, want: `\b1000000\b`,
		input: filled("SELECT LEN('%s') FROM s;", repeated("x", 1e6))},
	{name: "a statement of 1 MB, in tiny tokens", setup: oneRow, ways: typingWays, want: `\b500001\b`,
		input: filled("SELECT ARRAY_LENGTH(ARRAY[%s1]) FROM s;", repeated("1,", 5e5))},
	{name: "a statement of 2 MB, in tiny tokens", setup: oneRow, ways: typingWays, want: "limit of 1",
		input: filled("SELECT ARRAY[%s1] FROM s;", repeated("1,", 1e6))},
	{name: "a statement of 60 MB, in tiny tokens", setup: oneRow, ways: []way{byRun}, want: "limit of 1",
		input: filled("SELECT ARRAY[%s1] FROM s;", repeated("1,", 30e6))},
	{name: "a statement of 7 MB, in tiny tokens", setup: oneRow, ways: everyWay, want: "limit (of|is) [12]",
		input: filled("SELECT ARRAY[%s1] FROM s;", repeated("1,", 35e5))},
	{name: "a statement of 100 MB", setup: oneRow, ways: everyWay, want: `limit (of|is) \d+ MiB`,
		input: filled("SELECT LEN('%s') FROM s;", repeated("x", 100e6))},
	{name: "a statement that variables make 10 GB", setup: oneRow, ways: typingWays, want: "limit of 1",
		input: filled("DEFINE a = '%s'; INSERT INTO s (t) VALUES ('%s');", repeated("x", 5e5), repeated("${a}", 2e4))},
	{name: "200,000 variables in a statement", setup: oneRow, ways: typingWays, want: "done",
		input: filled("DEFINE a = '1'; INSERT INTO s (n) VALUES (ARRAY_LENGTH(ARRAY[%s1]));", repeated("${a},", 2e5))},
	{name: "9,000 DEFINEs", ways: typingWays, want: "limit|^done Variable", input: numbered("DEFINE a%d = '1';", "\n", 9000)},
	{name: "100,000 statements", ways: everyWay, want: "done|limit", input: repeated("SHOW TYPES;\n", 1e5)},
	{name: "990 nested brackets", setup: oneRow, ways: typingWays, want: `\b42\b`, input: selecting(nested("(", "n + 41", ")", 990))},
	{name: "990 nested calls", setup: oneRow, ways: typingWays, want: `\b42\b`, input: selecting(nested("ABS(", "n + 41", ")", 990))},
	{name: "10,000 nested brackets", setup: oneRow, ways: typingWays, want: "limit of 1000 levels", input: selecting(nested("(", "n", ")", 1e4))},
	{name: "500,000 nested brackets", setup: oneRow, ways: typingWays, want: "limit of 1000 levels", input: selecting(nested("(", "n", ")", 5e5))},
	{name: "100,000 operators in a row", setup: oneRow, ways: typingWays, want: "limit of 1000 levels", input: selecting(nested("n+", "n", "", 1e5))},
	{name: "40 nested BETWEENs", setup: oneRow, ways: typingWays, want: `\b1\b`,
		input: selecting(nested("CASE WHEN ", "n", " BETWEEN 0 AND 2 THEN 1 END", 40))},
	{name: "a type nested 10,000 deep", ways: typingWays, want: "limit of 1000 levels",
		input: filled("CREATE TYPE deep AS %s;", nested("ARRAY<", "INT", ">", 1e4))},
	{name: "types that double 40 times", ways: typingWays, want: "limit", input: doublingTypes},
	{name: "5,000 columns", setup: wideStream(5000)(), ways: typingWays, want: `1 rows|C4999`, input: filled("SELECT * FROM wide;")},
	{name: "80,000 columns", ways: typingWays, want: "limit", input: wideStream(8e4)},
	{name: "80,000 expressions", setup: oneRow, ways: typingWays, want: "limit", input: selecting(numbered("n+%d", ",", 8e4))},
	{name: "a join of 1,000 streams", setup: oneRow, ways: typingWays, want: "limit of 100$|limit of 100\n",
		input: filled("SELECT s.n FROM s %s EMIT CHANGES LIMIT 1;", numbered("JOIN s a%[1]d WITHIN 1 HOUR ON s.k = a%[1]d.k", " ", 1000))},
	{name: "1,000 partitions", ways: runningWays, want: "done", input: partitioned(1000)},
	{name: "a billion partitions", ways: typingWays, want: "1,?000", input: partitioned(1e9)},
}

// Input is made only when its turn comes, since all of it together would not fit in memory.
type text = func() string

func filled(format string, parts ...text) text {
	return func() string {
		values := make([]any, len(parts))
		for i, part := range parts {
			values[i] = part()
		}
		return fmt.Sprintf(format, values...)
	}
}

func repeated(s string, times int) text { return nested(s, "", "", times) }

func nested(opening, inside, closing string, depth int) text {
	return func() string { return strings.Repeat(opening, depth) + inside + strings.Repeat(closing, depth) }
}

func numbered(format, separator string, count int) text {
	return func() string {
		parts := make([]string, count)
		for i := range parts {
			parts[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(parts, separator)
	}
}

func selecting(columns text) text { return filled("SELECT %s FROM s;", columns) }

func wideStream(columns int) text {
	return filled("CREATE STREAM wide (%s) WITH (KAFKA_TOPIC='wide', VALUE_FORMAT='JSON', PARTITIONS=1); INSERT INTO wide (c1) VALUES (1);",
		numbered("c%d INT", ",", columns))
}

func partitioned(partitions int) text {
	return filled(fmt.Sprintf("CREATE STREAM p (n INT) WITH (KAFKA_TOPIC='p', VALUE_FORMAT='JSON', PARTITIONS=%d);", partitions))
}

func doublingTypes() string {
	script := []byte("CREATE TYPE t0 AS INT;")
	for i := range 40 {
		script = fmt.Appendf(script, "CREATE TYPE t%d AS STRUCT<a t%[2]d, b t%[2]d>;", i+1, i)
	}
	return string(script)
}
