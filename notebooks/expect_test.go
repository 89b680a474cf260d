package notebooks

import (
	"errors"
	"fmt"
	stdhtml "html"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

const cellAbove = "```sql\nSELECT 1;\n```\n"

// verdict checks rows against the only expect table of a file, and words the outcome as LINE: MESSAGE.
func verdict(t failer, src string, columns types.Schema, rows ...[]types.Value) string {
	t.Helper()
	found := parse(t, src).Expectations()
	if len(found) != 1 {
		t.Fatalf("%d expectations in %q", len(found), src)
	}
	if fault, ok := errors.AsType[*LineError](found[0].Check(columns, rows)); ok {
		return fmt.Sprintf("%d: %s", fault.Line, fault.Msg)
	}
	return "ok"
}

var (
	totals     = types.Schema{{Name: "ID", Type: types.Of(types.String)}, {Name: "N", Type: types.Of(types.Bigint)}}
	totalsRows = [][]types.Value{{types.NewString("a"), types.NewBigint(1)}, {types.NewString("b"), types.NewBigint(2)}}
)

func TestExpectTablesAsPeopleTypeThem(t *testing.T) {
	for below, want := range map[string]string{
		"<!-- expect -->\n| ID | N |\n|---|---|\n| a | 1 |\n| b | 2 |":                            "ok",
		"\n\n<!--EXPECT-->  \n\n|id|n|\n|:-|-:|\n|b|2|\n|a|1|\n\nMore | prose.":                   "ok",
		"<!-- expected: -->\nn | Id\n--- | :---:\n1 | a\n\n2 | 'b'\n## Next":                      "ok",
		"    <!-- expect -->\n\t| **ID** | `N` |\n\n|-|-|\n\n| `a` |\t1\u00a0|\n\n\n| b | 2.0":    "ok",
		"<!-- expect -->\n| ID | N |\n|-|-|\n| a | 1 |\n| b | 2 |\n\n| Other |\n|---|\n| table |": "ok",

		"<!-- expect -->":                                     "4: <!-- expect --> needs a table under it",
		"<!-- expect -->\nFour rows.":                         "4: <!-- expect --> needs a table under it",
		"<!-- expect --> | ID | N |\n|-|-|":                   "4: <!-- expect --> must be alone on its line",
		"It gives:\n<!-- expect -->\n| ID | N |\n|-|-|":       "5: this <!-- expect --> checks nothing",
		"It\ngives <!-- expect -->":                           "5: this <!-- expect --> checks nothing",
		"> <!-- expect -->\n> | ID | N |\n> |-|-|":            "4: <!-- expect --> must be alone on its line",
		"<details>\n<!-- expect -->\n| ID | N |\n|-|-|":       "5: this <!-- expect --> checks nothing",
		"```sql\nSELECT 2;\n<!-- expect -->\n| N |\n|-|":      "6: this <!-- expect --> is inside a SQL cell",
		"<!-- expect -->\n| ID | N |\n| a | 1 |":              "5: the table needs a line such as |---|---|",
		"<!-- expect -->\n| ID | N |\n|-|-|\n| a|b | 1 |":     `7: this row has 3 cells, and the table has 2 columns: write a | in a value as \|`,
		"<!-- expect -->\n| ID | N |\n|-|-|\n| a | 1 |\nSo.":  "8: this row has 1 cell, and the table has 2 columns",
		"<!-- expect -->\n| ID | M |\n|-|-|":                  `5: the result has no column "M": its columns are ID, N`,
		"<!-- expect -->\n| ID |\n|-|":                        "5: the table lacks the result's column N",
		"<!-- expect -->\n| ID | N | n |\n|-|-|-|":            "5: the table has the column N twice",
		"<!-- expect -->\n| ID | N |\n|-|-|\n|  | 1 |":        "7: column ID: the cell is empty: write NULL",
		"<!-- expect -->\n| ID | N |\n|-|-|\n| a | 1,000 |":   `7: column N: "1,000" is not a BIGINT`,
		"<!-- expect -->\n| ID | N |\n|-|-|":                  "4: the result has 2 rows: 0 missing, 2 unexpected",
		"<!-- expect -->\nID|N\n-|-\na|1\nb|2\n\na|1\n\nEnd.": "4: the result has 2 rows: 1 missing, 0 unexpected",
		"<!-- expect -->\n| n | id |\n|-|-|\n| 1 | a |\n| 2 | B |": "4: the result has 2 rows: 1 missing, 1 unexpected\n" +
			"             | n | id |\n- missing    | 2 | B |  (line 8)\n+ unexpected | 2 | b |",
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			if got := verdict(t, strings.ReplaceAll(cellAbove+below, "\n", newline), totals, totalsRows...); !strings.HasPrefix(got, want) {
				t.Errorf("%q:\n got %s\nwant %s", below, got, want)
			}
		}
	}
}

func TestAMarkerShownAsCodeIsNoTest(t *testing.T) {
	src := cellAbove + "Write `<!-- expect -->` like so:\n\n~~~markdown\n<!-- expect -->\n~~~\n\n<!-- expect this to be slow -->\n"
	if found := parse(t, src).Expectations(); found != nil {
		t.Errorf("found %v", found)
	}
}

func TestExpectedValuesAreTyped(t *testing.T) {
	const same, differs = "ok", "the result has 1 row"
	for _, test := range []struct{ sqlType, sent, typed, want string }{
		{"DECIMAL(5, 2)", "1.50", "1.5", same},
		{"DECIMAL(5, 2)", "0.00", "-0", same},
		{"DECIMAL(5, 2)", "1.50", "1.504", "at most 2 digits after the point"},
		{"DECIMAL(5, 2)", "1.50", "1,5", "a plain number"},
		{"DECIMAL(30, 9)", "123456789012345678901.123456789", "123456789012345678901.123456788", differs},
		{"DOUBLE", "1.0E7", "10000000", same},
		{"DOUBLE", "NaN", "nan", same},
		{"DOUBLE", "0.30000000000000004", "0.3", differs},
		{"STRING", "1.50", "1.5", differs},
		{"STRING", "NULL", "'NULL'", same},
		{"STRING", "NULL", "NULL", differs},
		{"STRING", "null", "null", differs},
		{"STRING", "", "''", same},
		{"STRING", "é", "e\u0301", "accents as separate characters"},
		{"STRING", "a b", "a\u00a0b", "a&#160;b"},
		{"STRING", "it's", "'it''s'", same},
		{"STRING", `C:\dir a_b *c* R&D;`, `C:\dir a_b *c* R&D;`, same},
		{"STRING", "a|b\nc & d", `a\|b<br>c &amp; d`, same},
		{"STRING", `\*`, "`\\*`", same},
		{"BIGINT", "9007199254740993", "9007199254740992", differs},
		{"BIGINT", "1", "1.5", "is not a BIGINT"},
		{"BIGINT", "60000", "1970-01-01 00:01:00.000", same},
		{"INTEGER", "1", "4294967297", "is not an INTEGER"},
		{"BOOLEAN", "true", "TRUE", same},
		{"BOOLEAN", "false", "no", "is not true or false"},
		{"BYTES", "AQI=", "AQI=", same},
		{"DATE", "2026-10-14", "14/10/2026", "is not a DATE, such as 2026-10-14"},
		{"TIME", "14:32", "14:32:00.000", same},
		{"TIMESTAMP", "2026-10-14T14:32:00.000", "2026-10-14 16:32+02:00", same},
		{"TIMESTAMP", "2026-10-14T14:32:00.000", "2026-10-14T14:32:00.0004", "is not a TIMESTAMP"},
		{"ARRAY<INTEGER>", "[1,2]", "[2, 1]", differs},
		{"ARRAY<INTEGER>", "[1,2]", "[1, 2] 3", "is not an ARRAY in JSON"},
		{"ARRAY<STRING>", `["a\"\n",null]`, `["a\"\n", null]`, same},
		{"ARRAY<STRING>", `[null]`, `["NULL"]`, differs},
		{"MAP<STRING, DOUBLE>", `{"a":1.0,"b":2.5}`, `{"b": 2.50, "a": 1}`, same},
		{"MAP<STRING, INTEGER>", `{"a":1}`, `{"A": 1}`, differs},
		{"STRUCT<AT TIMESTAMP, M MAP<INTEGER, DATE>, X INTEGER>", `{"AT":1000,"M":[[1,0]],"X":null}`, `{"m": {"1": "1970-01-01"}, "at": "1970-01-01T00:00:01"}`, same},
		{"STRUCT<A INTEGER>", `{"A":1}`, `{"A": 1, "B": 2}`, "the STRUCT has no field B"},
		{"STRUCT<A BIGINT>", `{"A":9007199254740993}`, `{"A": 9007199254740992}`, differs},
	} {
		sqlType, typeErr := syntax.ParseType(strings.ReplaceAll(test.sqlType, "AT ", "`AT` "))
		value, valueErr := parseValue(test.sent, sqlType)
		if err := errors.Join(typeErr, valueErr); err != nil {
			t.Fatal(err)
		}
		got := verdict(t, cellAbove+"<!-- expect -->\n| V |\n|-|\n| "+test.typed+" |", types.Schema{{Name: "V", Type: sqlType}}, []types.Value{value})
		if !strings.Contains(got, test.want) {
			t.Errorf("%s %s against %s:\n got %s\nwant %s", test.sqlType, test.sent, test.typed, got, test.want)
		}
	}
}

var awkwardValue = rapid.Custom(func(t *rapid.T) string {
	parts := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"|", `\`, `\|`, "\n", "\r", " ", "\t", "\u00a0", "\x00", "\u0085", "'", "''", `"`, "NULL", "null", "`", "```", "*", "_", "a", "~~", "---", "#",
		"<br>", "<!-- expect -->", "<!-- cell -->", "&amp;", "&#10;", "&", "[a](b)", "![", "$",
	}))
	return strings.Join(rapid.SliceOfN(parts, 0, 4).Draw(t, "parts"), "")
})

func drawType(t *rapid.T, depth int) types.Type {
	kinds := []types.Kind{types.String, types.String, types.Boolean, types.Bigint, types.Decimal, types.Double, types.Bytes, types.Timestamp}
	if depth > 0 {
		kinds = append(kinds, types.Array, types.Map, types.Struct)
	}
	switch kind := rapid.SampledFrom(kinds).Draw(t, "kind"); kind {
	case types.Decimal:
		return types.DecimalOf(25, 3)
	case types.Array:
		return types.ArrayOf(drawType(t, depth-1))
	case types.Map:
		return types.MapOf(types.Of(types.String), drawType(t, depth-1))
	case types.Struct:
		return types.StructOf(types.Field{Name: awkwardValue.Draw(t, "field"), Type: drawType(t, depth-1)})
	default:
		return types.Of(kind)
	}
}

func drawValue(t *rapid.T, of types.Type) types.Value {
	if rapid.IntRange(0, 9).Draw(t, "null") == 9 {
		return types.Value{}
	}
	switch of.Kind {
	case types.Boolean:
		return types.NewBoolean(rapid.Bool().Draw(t, "boolean"))
	case types.Bigint:
		return types.NewBigint(rapid.Int64().Draw(t, "bigint"))
	case types.Decimal:
		return types.NewDecimal(apd.New(rapid.Int64().Draw(t, "decimal"), -3))
	case types.Double:
		return types.NewDouble(rapid.OneOf(rapid.Float64Min(1e-300), rapid.SampledFrom([]float64{-1.5, math.NaN(), math.Inf(-1)})).Draw(t, "double"))
	case types.Bytes:
		return types.NewBytes(rapid.OneOf(rapid.SliceOf(rapid.Byte()), rapid.Just([]byte("5B\xcb"))).Draw(t, "bytes")) // The last is NULL in base64.
	case types.Timestamp:
		return types.NewTimestamp(rapid.Int64Range(-1e12, 1e13).Draw(t, "timestamp"))
	case types.Array:
		return types.NewArray([]types.Value{drawValue(t, *of.Elem), drawValue(t, *of.Elem)})
	case types.Map:
		return types.NewMap([]types.Entry{{Key: types.NewString(awkwardValue.Draw(t, "key")), Value: drawValue(t, *of.Elem)}})
	case types.Struct:
		return types.NewStruct([]types.Value{drawValue(t, of.Fields[0].Type)})
	default:
		return types.NewString(awkwardValue.Draw(t, "text"))
	}
}

// asSent spells a row as the page has it.
func asSent(row []types.Value, columns types.Schema) []*string {
	sent := make([]*string, len(row))
	for i, v := range row {
		if v.Kind().Nested() {
			sent[i] = new(spellJSON(v, columns[i].Type))
		} else if !v.IsNull() {
			sent[i] = new(v.String())
		}
	}
	return sent
}

func TestWhatIsPinnedReadsBack(t *testing.T) {
	check(t, func(t *rapid.T) {
		var columns types.Schema
		for _, name := range rapid.SliceOfNDistinct(awkwardValue, 1, 3, rapid.ID).Draw(t, "names") {
			columns = append(columns, types.Column{Name: name, Type: drawType(t, 2)})
		}
		rows, sent := make([][]types.Value, rapid.IntRange(1, 3).Draw(t, "rows")), [][]*string{}
		for i := range rows {
			for _, column := range columns {
				rows[i] = append(rows[i], drawValue(t, column.Type))
			}
			sent = append(sent, asSent(rows[i], columns))
		}
		pinned, err := Pin("Prose | below.", columns, sent)
		if again, _ := Pin(pinned, columns, sent); err != nil || again != pinned {
			t.Fatalf("pinning %q again gave %q; error %v", pinned, again, err)
		}
		src := cellAbove + pinned + "\n"
		for i, row := range parse(t, src).Expectations()[0].table.rows {
			values, err := row.values(columns, []int{0, 1, 2}[:len(columns)])
			if err != nil || !slices.EqualFunc(values, rows[i], types.Equal) {
				t.Fatalf("%q reads as %q, not %q; error %v", row.cells, values, rows[i], err)
			}
		}
		slices.Reverse(rows)
		if all, fewer := verdict(t, src, columns, rows...), verdict(t, src, columns, rows[1:]...); all != "ok" || !strings.Contains(fewer, "1 missing, 0 unexpected") {
			t.Fatalf("%s\nwith its rows: %s\nwith one fewer: %s", pinned, all, fewer)
		}
	})
}

func TestPinnedTextIsShownAsItIs(t *testing.T) {
	shownCell := regexp.MustCompile(`(?s)<td>(.*)</td>`)
	check(t, func(t *rapid.T) {
		text := "(" + strings.ReplaceAll(awkwardValue.Draw(t, "text"), "\x00", "") + ")"
		pinned, _ := Pin("", totals[:1], [][]*string{{&text}})
		if shown := shownCell.FindStringSubmatch(RenderProse(pinned)); shown == nil || stdhtml.UnescapeString(shown[1]) != text {
			t.Fatalf("%q is written as %q, and shown as %q", text, pinned, shown)
		}
	})
}

func TestPin(t *testing.T) {
	const table = "<!-- expect -->\n| ID | N |\n|---|--:|\n| Region_1 | NULL |"
	row := []*string{new("Region_1"), nil}
	for prose, want := range map[string]string{
		"":                                   table,
		"## Next\n\n| A |\n|---|":            table + "\n\n## Next\n\n| A |\n|---|",
		"| A |\n|---|\n| 1 |":                table + "\n\n| A |\n|---|\n| 1 |",
		"<!--expect-->\nA|B\n-|-\n1|2\n\nOn": table + "\n\nOn",
		"<!-- expect -->\nTo do.":            table + "\n\nTo do.",
		"<!-- expect -->\n|A|\n|-|\n|1|\nOn": table + "\n\nOn",
	} {
		if got, err := Pin(prose, totals, [][]*string{row}); err != nil || got != want {
			t.Errorf("over %q: got %q, error %v", prose, got, err)
		}
	}
	for want, rows := range map[string][][]*string{
		"it has 1001 rows, and the limit is 1000":          slices.Repeat([][]*string{row}, 1001),
		"its table would take 301 KiB, and the limit is 2": {{new(strings.Repeat("x", 300<<10)), nil}},
		`in column N, "many" is not a BIGINT`:              {{nil, new("many")}},
		"a row has 1 value for 2 columns":                  {{nil}},
	} {
		if _, err := Pin("", totals, rows); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
