//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
)

// oneRow is a stream for a query to read.
const oneRow = "CREATE STREAM s (k INT KEY, n INT, t STRING) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);\n" +
	"INSERT INTO s (ROWTIME, k, n, t) VALUES (1700000000000, 1, 1, 'a');\n"

var (
	runningWays = []way{byAPI, byCell, byRun}
	typingWays  = []way{byAPI, byCell, byRun, byEditor}
)

const (
	tooLong = "the limit of 1 MiB"
	tooDeep = "the limit of 1000 levels"
	tooWide = "more columns or fields than the limit of 10000"
)

// Strains on the size and shape of SQL.
var statementStrains = []strain{
	{name: "a statement of 1 MB, in one string", setup: oneRow, wants: works(rows(1, "[1000000]")),
		input: filled("SELECT LEN('%s') FROM s;", repeated("x", 1e6))},
	{name: "a statement of 1 MB, in tiny tokens", setup: oneRow, wants: works(rows(1, "[500001]")),
		input: filled("SELECT ARRAY_LENGTH(ARRAY[%s1]) FROM s;", repeated("1,", 5e5))},
	{name: "a statement of 1 MB, in one bracket of GROUP BY", setup: oneRow, wants: slices.Concat(gives(rows(1, "[1]"), byAPI, byCell), gives(noFault, byEditor)),
		input: filled("SELECT COUNT(*) FROM s GROUP BY (ARRAY_LENGTH(ARRAY[%sn])) EMIT CHANGES LIMIT 1;", repeated("1,", 5e5))},
	{name: "a statement of 2 MB, in tiny tokens", setup: oneRow, wants: refused(tooLong, typingWays...),
		input: filled("SELECT ARRAY[%s1] FROM s;", repeated("1,", 1e6))},
	{name: "a statement of 60 MB, in tiny tokens", setup: oneRow, wants: refused(tooLong, byRun),
		input: filled("SELECT ARRAY[%s1] FROM s;", repeated("1,", 30e6))},
	{name: "a statement of 7 MB, in tiny tokens", setup: oneRow, wants: slices.Concat(refused(tooLong, typingWays...), refused("limit is 2 MiB", byUpload)),
		input: filled("SELECT ARRAY[%s1] FROM s;", repeated("1,", 35e5))},
	{name: "a statement of 100 MB", setup: oneRow, input: filled("SELECT LEN('%s') FROM s;", repeated("x", 100e6)),
		wants: slices.Concat(refused("limit of 8 MiB", byAPI, byCell), refused("limit of 64 MiB", byRun), refused("limit is 2 MiB", byEditor, byUpload))},
	{name: "a statement that variables make 10 GB", setup: oneRow, wants: refused(tooLong, typingWays...),
		input: filled("DEFINE a = '%s'; INSERT INTO s (t) VALUES ('%s');", repeated("x", 5e5), repeated("${a}", 2e4))},
	{name: "200,000 variables in a statement", setup: oneRow, wants: works(done),
		input: filled("DEFINE a = '1'; INSERT INTO s (n) VALUES (ARRAY_LENGTH(ARRAY[%s1]));", repeated("${a},", 2e5))},
	// The command fills variables in itself, and keeps only the present ones.
	{name: "9,000 DEFINEs", input: numbered("DEFINE a%d = '1';", "\n", 9000),
		wants: slices.Concat(refused("UNDEFINEs than the limit of 1000", byAPI), refused("SETs and DEFINEs than the limit of 1000", byCell, byEditor), gives(done, byRun))},
	{name: "100,000 statements", input: repeated("SHOW TYPES;\n", 1e5),
		wants: slices.Concat(gives(done, byAPI, byRun), gives(noFault, byEditor), refused("the limit is 10000", byCell), refused("the limit is 1000", byUpload))},
	{name: "990 nested brackets", setup: oneRow, wants: works(rows(1, "[42]")), input: selecting(nested("(", "n + 41", ")", 990))},
	{name: "990 nested calls", setup: oneRow, wants: works(rows(1, "[42]")), input: selecting(nested("ABS(", "n + 41", ")", 990))},
	{name: "10,000 nested brackets", setup: oneRow, wants: refused(tooDeep, typingWays...), input: selecting(nested("(", "n", ")", 1e4))},
	{name: "500,000 nested brackets", setup: oneRow, wants: refused(tooDeep, typingWays...), input: selecting(nested("(", "n", ")", 5e5))},
	{name: "100,000 operators in a row", setup: oneRow, wants: refused(tooDeep, typingWays...), input: selecting(nested("n+", "n", "", 1e5))},
	{name: "40 nested BETWEENs", setup: oneRow, wants: works(rows(1, "[1]")),
		input: selecting(nested("CASE WHEN ", "n", " BETWEEN 0 AND 2 THEN 1 END", 40))},
	{name: "a type nested 10,000 deep", wants: refused(tooDeep, typingWays...),
		input: filled("CREATE TYPE deep AS %s;", nested("ARRAY<", "INT", ">", 1e4))},
	{name: "types that double 40 times", wants: refused("more parts than the limit of 10000", typingWays...), input: doublingTypes},
	{name: "5,000 columns", setup: wideStream(5000)(), wants: works(rows(1, "[null,1"+strings.Repeat(",null", 4998)+"]")), input: filled("SELECT * FROM wide;")},
	{name: "80,000 columns", wants: refused(tooWide, typingWays...), input: wideStream(8e4)},
	{name: "80,000 expressions", setup: oneRow, wants: refused(tooWide, typingWays...), input: selecting(numbered("n+%d", ",", 8e4))},
	{name: "a join of 1,000 streams", setup: oneRow, wants: refused("more joins than the limit of 100", typingWays...),
		input: filled("SELECT s.n FROM s %s EMIT CHANGES LIMIT 1;", numbered("JOIN s a%[1]d WITHIN 1 HOUR ON s.k = a%[1]d.k", " ", 1000))},
	{name: "1,000 partitions", wants: works(done), input: partitioned(1000)},
	// The limit is the built-in log's. The editor also serves Kafka, whose own it cannot know.
	{name: "a billion partitions", wants: slices.Concat(refused("at most 1000 partitions", runningWays...), gives(noFault, byEditor)), input: partitioned(1e9)},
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
