package ksql_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

func TestValuesKeepEveryDigit(t *testing.T) {
	for _, c := range []struct {
		recording string
		step      int
		want      []string
	}{
		{"values/all-types", 0, []string{
			"1", "true", "9007199254740993", "1.0E10", "12345678901234567890.5000", `é"\ 😀`, "aGk=", "2024-01-02T03:04:05.678",
			"2024-01-02", "03:04:05", "[1970-01-01T00:00:00.000]", "{x=1}", "(NULL, 9007199254740993, z)",
		}},
		{"values/struct-values", 0, []string{
			"(2024-01-02T03:04:05.678, 2024-01-02, 03:04:05.678, aGk=, 9007199254740993, 1.0E10, [2024-01-02T03:04:05.678], {x=2024-01-02})",
			"[(2024-01-02T03:04:05.678)]",
		}},
		{"values/lost-decimal-digits", 0, []string{
			"12345678901234567890.5000", "(12345678901234567000.0000, 10.50, 0.00000001, [12345678901234567000.0000])",
		}},
		{"values/maps", 0, []string{"{1=a}", "{true=1}", "{1.50=1}", "({1=a})", "({x=1})"}},
		{"values/doubles", 0, []string{"Infinity", "-Infinity", "NaN", "(NaN)", "-0.0", "1.0"}},
	} {
		equal(t, c.recording, firstRow(t, recorded(t, c.recording, c.step).Reply), c.want)
	}
}

func TestLargestIntegersAndTrailingZerosSurviveNesting(t *testing.T) {
	got := firstRow(t, ok("[{\"header\":{\"schema\":\"`N` BIGINT, `S` STRUCT<`A` ARRAY<BIGINT>>, `D` DECIMAL(10, 4)\"}},",
		`{"row":{"columns":[9223372036854775807,{"A":[-9223372036854775808,9007199254740993]},14.7600]}}]`))
	equal(t, "values", got, []string{"9223372036854775807", "([-9223372036854775808, 9007199254740993])", "14.7600"})
}

func firstRow(t *testing.T, reply http.Handler) (spelled []string) {
	rows := query(t, reply, pullQuery)
	if !rows.Next() {
		t.Fatal("no row:", rows.Err())
	}
	values, err := rows.Row().Values()
	check(t, err)
	for i, v := range values {
		equal(t, "kind", v.Kind(), rows.Schema()[i].Type.Kind)
		spelled = append(spelled, v.String())
	}
	return spelled
}

func TestEachColumnHasOneHeader(t *testing.T) {
	nested := ok("[{\"header\":{\"schema\":\"`A` STRUCT<`X` INTEGER, `Y` INTEGER>, `D` DECIMAL(10, 2), `p,q` STRING\"}}]")
	equal(t, "nested", query(t, nested, pullQuery).Schema().Names(), []string{"A", "D", "p,q"})
	equal(t, "backticks", query(t, recorded(t, "values/backtick-name", 0).Reply, pullQuery).Schema().Names(), []string{"a`b", "c`d"})
	equal(t, "odd", query(t, recorded(t, "values/odd-names", 0).Reply, pullQuery).Schema().Names(),
		[]string{"a, b", "x KEY", `q"r`, "KSQL_COL_0", "ROWTIME", "KSQL_COL_1"})
}

func TestDeletesAreAskedForAndKept(t *testing.T) {
	var accept string
	rows := query(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		accept = r.Header.Get("Accept")
		ok(header, rowA, `{"row":{"columns":["a",null],"tombstone":true}},`, rowB, `{"finalMessage":"Limit Reached"}]`).ServeHTTP(w, r)
	}), pushQuery)
	equal(t, "rows", drain(rows), []string{`["a",1]`, `deleted ["a",null]`, `["b",2]`})
	equal(t, "Accept", accept, "application/vnd.ksql.v1+json")
}

func TestRowsSplitAnywhereWithAStrayComma(t *testing.T) {
	const awkward = `["é \"}\\",1]`
	rows := query(t, ok(header, `{"row":{"columns":`+awkward+"}},\n", rowB, "]").ByteByByte(), pullQuery)
	equal(t, "rows", drain(rows), []string{awkward, `["b",2]`})
	check(t, rows.Err())
	equal(t, "end", rows.End(), ksql.EndCompleted)
}

func TestAResultCutAtAnyByteIsIncomplete(t *testing.T) {
	whole := ok(header, rowA, rowB, strings.TrimSuffix(completed, "}]"))
	for n := len(header); n <= len(whole.Body()); n++ {
		for _, end := range []recording.End{recording.Clean, recording.Reset} {
			rows := query(t, whole.CutOff(n, end), pullQuery)
			equal(t, "whole rows", len(drain(rows)), strings.Count(whole.Body()[:n], "]}}"))
			wantError(t, rows.Err(), ksql.ErrQueryLost, "incomplete")
			equal(t, "end", rows.End(), ksql.EndFailed)
		}
	}
}

func TestAPushQueryThatTheServerEndsIsLost(t *testing.T) {
	for _, sql := range []string{pushQuery, "SELECT * FROM s EMIT CHANGES LIMIT 9;", "SELECT new syntax FROM s ?? EMIT CHANGES"} {
		rows := query(t, recorded(t, "ending/server-stop", 0).Reply, sql)
		equal(t, "rows", len(drain(rows)), 3)
		wantError(t, rows.Err(), ksql.ErrQueryLost, "shutting down")
	}
}

func TestAnErrorAfterTheHeaderKeepsEarlierRows(t *testing.T) {
	rows := query(t, recorded(t, "push/mid-stream-error", 0).Reply, pushQuery)
	equal(t, "rows", drain(rows), []string{`["a",1700000000000]`})
	equal(t, "code", asRefusal(t, rows.Err()).Code, ksql.CodeServerError)
}

func TestNoticesAreHandedOverAndUnknownMessagesIgnored(t *testing.T) {
	rows := query(t, ok(header, `{"continuationToken":{"x":1}},`, `{"notice":{"kind":"skipped","message":"bad JSON","count":2}},`,
		`{ "row" : { "extra":1, "columns" : [ "a" , 1 ], "tombstone":null }, "errorMessage":null },`, completed), pullQuery)
	var notices []ksql.Notice
	rows.OnNotice(func(n ksql.Notice) { notices = append(notices, n) })
	equal(t, "rows", drain(rows), []string{`["a",1]`})
	equal(t, "notices", notices, []ksql.Notice{{Kind: "skipped", Message: "bad JSON", Count: 2}})
	check(t, rows.Err())
}

func TestMalformedRowsAreErrors(t *testing.T) {
	for _, row := range []string{`{"row":{"columns":["a"]}}`, `{"row":{"columns":["a",1x]}}`, `<html>`, `["a",1]`} {
		rows := query(t, held(header, rowA, row), pushQuery)
		equal(t, "rows", drain(rows), []string{`["a",1]`})
		wantError(t, rows.Err(), nil, "does not answer as ksqlDB does")
	}
}

func TestAValueOfTheWrongTypeNamesItsColumn(t *testing.T) {
	rows := query(t, held(header, `{"row":{"columns":["a",1.5]}}`), pushQuery)
	rows.Next()
	_, err := rows.Row().Values()
	wantError(t, err, nil, `column N: "1.5" is not a valid BIGINT`)
}

func TestBufferedIsFalseWhenNextWouldWait(t *testing.T) {
	rows := query(t, held(header+rowA+rowB+`{"notice":{}},{"row":{"columns":["c"`), pushQuery)
	for _, want := range []bool{true, false} {
		rows.Next()
		before := spell(rows.Row())
		equal(t, "buffered", rows.Buffered(), want)
		equal(t, "the current row", spell(rows.Row()), before)
	}
}

func TestARowArrivesBeforeItsNewline(t *testing.T) {
	rows := query(t, held(header, `{"row":{"columns":["a",1]}}`), pushQuery)
	equal(t, "next", rows.Next(), true)
}

func TestLargeRowsPassUpToALimit(t *testing.T) {
	large := `["` + strings.Repeat("x", 5<<20) + `",1]`
	rows := query(t, ok(header, `{"row":{"columns":`+large+`}},`, `{"row":{"columns":["`, strings.Repeat("x", 65<<20)), pullQuery)
	if got := drain(rows); len(got) != 1 || got[0] != large {
		t.Errorf("got %d rows, want the one of 5 MiB", len(got))
	}
	wantError(t, rows.Err(), nil, "more than 64 MiB")
	equal(t, "lost", errors.Is(rows.Err(), ksql.ErrQueryLost), false)
}

func BenchmarkRows(b *testing.B) {
	batch := strings.Repeat(`{"row":{"columns":["User_12345",1700000000000]}},`+"\n", 1000)
	client := connect(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, err := io.WriteString(w, header); err == nil && r.URL.Path == "/query-stream"; {
			_, err = io.WriteString(w, batch)
		}
	}))
	for name, decode := range map[string]bool{"raw": false, "decoded": true} {
		b.Run(name, func(b *testing.B) {
			rows, err := client.Query(b.Context(), pushQuery)
			check(b, err)
			defer rows.Close()
			b.ReportAllocs()
			for b.Loop() {
				if !rows.Next() {
					b.Fatal(rows.Err())
				}
				if decode {
					if _, err := rows.Row().Values(); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
