package reference

import (
	"fmt"
	"regexp"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// A Stream is what the examples select from, since KSQL has no SELECT without
// a FROM. Its rows are numbered, so that an aggregate's example can give each its own value.
type Stream struct {
	Name   string `json:"name"`
	Exists bool   `json:"exists"`
	// Setup creates and fills it. Only the user runs that.
	Setup string `json:"setup"`
}

const streamName = "FUNCTION_EXAMPLES"

// The retention is a century, because Kafka's own would empty the stream in a week.
var exampleStream = Stream{Name: streamName, Setup: `CREATE STREAM FUNCTION_EXAMPLES (K STRING KEY, N INT)
  WITH (KAFKA_TOPIC='function_examples', VALUE_FORMAT='JSON',
        PARTITIONS=1, RETENTION_MS=3153600000000);
INSERT INTO FUNCTION_EXAMPLES (K, N) VALUES ('a', 1);
INSERT INTO FUNCTION_EXAMPLES (K, N) VALUES ('a', 2);
INSERT INTO FUNCTION_EXAMPLES (K, N) VALUES ('a', 3);
INSERT INTO FUNCTION_EXAMPLES (K, N) VALUES ('a', 4);`}

// An Example is a query that only reads, to be run from the earliest offset.
type Example struct {
	SQL string `json:"sql"`
	// Gives has the value of each row, as [types.Value.String] spells it. It is empty if they are not known.
	Gives []string `json:"gives,omitempty"`
}

func builtinExample(kind functions.Kind, e functions.Example) Example {
	switch kind {
	case functions.Aggregate:
		return Example{aggregateQuery(overRows(e.SQL)), []string{e.Want}}
	case functions.Table:
		rows := items(e.Want[1 : len(e.Want)-1])
		return Example{tableQuery(e.SQL, fmt.Sprint(" LIMIT ", len(rows))), rows}
	default:
		return Example{scalarQuery(e.SQL), []string{e.Want}}
	}
}

func scalarQuery(call string) string {
	return fmt.Sprintf("SELECT %s AS RESULT\nFROM %s LIMIT 1;", call, streamName)
}

func tableQuery(call, limit string) string {
	return fmt.Sprintf("SELECT %s AS RESULT\nFROM %s WHERE N = 1 EMIT CHANGES%s;", call, streamName, limit)
}

// aggregateQuery has HAVING pick the last update, which is the one that a server's cache never skips.
func aggregateQuery(call string, rows int) string {
	return fmt.Sprintf("SELECT %s AS RESULT\nFROM %s WHERE N <= %d\nGROUP BY K HAVING COUNT(*) = %[3]d EMIT CHANGES LIMIT 1;", call, streamName, rows)
}

// overRows turns "SUM(x) -- x: 1, 2" into SUM(ARRAY[1, 2][N]), and counts the rows.
func overRows(example string) (call string, rows int) {
	call, comment, _ := strings.Cut(example, " -- ")
	for column := range strings.SplitSeq(comment, "; ") {
		name, values, _ := strings.Cut(column, ": ")
		call = regexp.MustCompile(`\b`+name+`\b`).ReplaceAllLiteralString(call, "ARRAY["+values+"][N]")
		rows = max(rows, len(items(values)))
	}
	return call, rows
}

// items splits a list at the commas that are outside brackets.
func items(list string) []string {
	var parts []string
	depth, start := 0, 0
	for t := range syntax.Code(list) {
		switch {
		case t.Is("["):
			depth++
		case t.Is("]"):
			depth--
		case t.Is(",") && depth == 0:
			parts, start = append(parts, strings.TrimSpace(list[start:t.Start])), t.End
		}
	}
	return append(parts, strings.TrimSpace(list[start:]))
}

// ownExample calls a server's own function with a value of each parameter's type, for the user to change.
func ownExample(name string, kind functions.Kind, overload ksql.FunctionOverload) Example {
	args := make([]string, len(overload.Arguments))
	for i, arg := range overload.Arguments {
		args[i] = sampleOf(arg.Type)
	}
	call := syntax.QuoteName(name) + "(" + strings.Join(args, ", ") + ")"
	switch kind {
	case functions.Aggregate:
		return Example{SQL: aggregateQuery(call, 4)}
	case functions.Table:
		return Example{SQL: tableQuery(call, "")}
	default:
		return Example{SQL: scalarQuery(call)}
	}
}

var samples = map[types.Kind]string{
	types.Boolean:   "TRUE",
	types.Integer:   "N",
	types.Bigint:    "CAST(N AS BIGINT)",
	types.Double:    "CAST(N AS DOUBLE)",
	types.Decimal:   "1.50",
	types.String:    "'text'",
	types.Bytes:     "TO_BYTES('text', 'utf8')",
	types.Time:      "CAST('12:30' AS TIME)",
	types.Date:      "CAST('2024-03-08' AS DATE)",
	types.Timestamp: "CAST('2024-03-08T12:30' AS TIMESTAMP)",
}

// sampleOf takes a type as DESCRIBE FUNCTION spells it, where a lone letter is any type.
func sampleOf(spelled string) string {
	name, inside, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(spelled), ">"), "<")
	kind, _ := types.KindNamed(name)
	switch key, value, _ := strings.Cut(inside, ","); {
	case len(name) == 1:
		return samples[types.String]
	case kind == types.Array:
		return "ARRAY[" + sampleOf(inside) + "]"
	case kind == types.Map:
		return "MAP(" + sampleOf(key) + " := " + sampleOf(value) + ")"
	case samples[kind] != "":
		return samples[kind]
	default:
		return "NULL"
	}
}
