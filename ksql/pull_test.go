package ksql_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/ksqltest"
)

// pair is a row of the fake server's header, and of the stream S.
type pair struct {
	K string
	N int64
}

const pairs = "CREATE STREAM s (k STRING KEY, n BIGINT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=3);"

func pullRecorded[T any](t *testing.T, name string) ([]T, error) {
	client, _ := fake(t, always(recorded(t, "values/"+name, 0).Reply))
	return ksql.Pull[T](t.Context(), client, ksql.From("TY"))
}

func TestTypedRowsFromKSQLDBsOwnBytes(t *testing.T) {
	type inner struct {
		N   *int
		Big int64
		Low string
	}
	type all struct {
		K      int
		B      *bool
		Big    *int64
		D      *float64
		Dc     *string
		Str    *string
		Byt    []byte
		TS, Dt *time.Time
		Tm     *time.Duration
		Arr    []time.Time
		M      map[string]int
		St     *inner
	}
	day := time.Date(2024, 1, 2, 0, 0, 0, 0, time.UTC)
	clock := 3*time.Hour + 4*time.Minute + 5*time.Second
	rows, err := pullRecorded[all](t, "all-types")
	check(t, err)
	equal(t, "rows", rows, []all{{
		1, new(true), new(int64(9007199254740993)), new(1e10), new("12345678901234567890.5000"), new(`é"\ 😀`), []byte("hi"),
		new(day.Add(clock + 678*time.Millisecond)), &day, &clock, []time.Time{time.Unix(0, 0).UTC()}, map[string]int{"x": 1}, &inner{nil, 9007199254740993, "z"},
	}, {K: 2}})

	type maps struct {
		Bools map[bool]int
		Decs  map[string]int
		Pairs struct{ M map[int]string }
		_     struct{} `ksql:"*"`
	}
	mapped, err := pullRecorded[maps](t, "maps")
	check(t, err)
	equal(t, "maps", []any{mapped[0].Bools, mapped[0].Decs, mapped[0].Pairs.M}, []any{map[bool]int{true: 1}, map[string]int{"1.50": 1}, map[int]string{1: "a"}})

	nested, err := pullRecorded[map[string]any](t, "struct-values")
	check(t, err)
	x := nested[0]["X"].(map[string]any)
	equal(t, "times in a STRUCT", []any{x["DT"], x["TM"]}, []any{day, clock + 678*time.Millisecond})
}

func TestADecimalThatKSQLDBMayHaveRoundedIsRefused(t *testing.T) {
	_, err := pullRecorded[map[string]any](t, "lost-decimal-digits")
	wantError(t, err, ksql.ErrValue, "(column X->DC): the server sent this DECIMAL(30, 4) as the double 1.2345678901234567E19")

	type short struct {
		Price, Tiny string
		_           struct{} `ksql:"*"`
	}
	rows, err := pullRecorded[struct {
		Dc apd.Decimal
		X  short
	}](t, "lost-decimal-digits")
	check(t, err)
	equal(t, "those that are whole", []any{rows[0].Dc.String(), rows[0].X}, []any{"12345678901234567890.5000", short{Price: "10.50", Tiny: "0.00000001"}})
}

func TestAPullThatBreaksOffGivesNoRows(t *testing.T) {
	client, _ := fake(t, always(ok(header, rowA)))
	rows, err := ksql.Pull[pair](t.Context(), client, ksql.From("S"))
	wantError(t, err, ksql.ErrQueryLost, "")
	equal(t, "rows", rows, nil)

	client, _ = fake(t, always(ok(header)))
	_, found, err := ksql.First[pair](t.Context(), client, ksql.From("S"))
	wantError(t, err, ksql.ErrQueryLost, "")
	equal(t, "found", found, false)
}

func TestAStatementOfTheWrongKindIsNotSent(t *testing.T) {
	client, server := fake(t, always(ok("[]")))
	for text, phrase := range map[string]string{
		pushQuery: "Push runs one", "DROP STREAM s": "expected a pull query", "DROP STREAM s; " + pullQuery: "only settings before it", "-- none": "found none",
	} {
		_, err := ksql.Pull[pair](t.Context(), client, ksql.SQL(text))
		wantError(t, err, nil, phrase)
	}
	_, err := ksql.Push[pair](t.Context(), client, ksql.SQL(pullQuery))
	wantError(t, err, nil, "Pull runs one")
	wantError(t, ksql.Exec(t.Context(), client, ksql.SQL("DROP STREAM s"), ksql.SQL("DROP STREAM ?")), nil, "has places for 1 values")
	equal(t, "sent", server.statements(), nil)
}

func TestAStatementsSettingsAreItsOwn(t *testing.T) {
	session := ksqltest.New(t, pairs, "INSERT INTO s VALUES ('${x}', -1);").NewSession()
	check(t, session.Apply("DEFINE x = 's';"))
	check(t, ksql.Exec(t.Context(), session, ksql.From("S").StartAt(ksql.Earliest).AsStream("OLD"), ksql.From("S").AsStream("NEW")))
	for query, want := range map[ksql.Statement][]pair{
		ksql.SQL("SELECT * FROM old"):                                            {{"${x}", -1}},
		ksql.SQL("SELECT * FROM new"):                                            {},
		ksql.SQL("SELECT * FROM ${x} WHERE k=?AND n -?=0 LIMIT?", "${x}", -1, 5): {{"${x}", -1}},
	} {
		rows, err := ksql.Pull[pair](t.Context(), session, query)
		check(t, err)
		equal(t, "rows", rows, want)
	}
	equal(t, "the session's properties", session.Properties(), map[string]string{})
}

func TestTextTakesListsTimesAndNames(t *testing.T) {
	client := ksqltest.New(t, pairs, "INSERT INTO s (ROWTIME, k, n) VALUES (1000, 'a', 1); INSERT INTO s (ROWTIME, k, n) VALUES (2000, 'b', -2);")
	for query, want := range map[ksql.Statement]int64{
		ksql.SQL("SELECT n FROM s WHERE k IN (?)", []string{"b", "c') OR ('a' = 'a"}):                 -2,
		ksql.SQL("SELECT n FROM s WHERE n NOT IN (?)", []int{-2, 3}):                                  1,
		ksql.SQL("SELECT n FROM s WHERE rowtime >= ?", time.Unix(2, 0)):                               -2,
		ksql.SQL("SELECT n FROM s WHERE s.ROWTIME BETWEEN ? AND ?", time.Unix(0, 0), time.Unix(1, 0)): 1,
		ksql.SQL("SELECT ? FROM s WHERE FROM_UNIXTIME(ROWTIME) > ?", ksql.Col("N"), time.Unix(1, 0)):  -2,
	} {
		rows, err := ksql.Pull[int64](t.Context(), client, query)
		check(t, err)
		equal(t, fmt.Sprint(query), rows, []int64{want})
	}
	_, err := ksql.SQL("SELECT n FROM s WHERE k IN (?)", []string{}).SQL()
	wantError(t, err, nil, "no empty list")
}

func BenchmarkScan(b *testing.B) {
	type line struct {
		Sku   string
		Count int32
	}
	type order struct {
		ID      int64
		Price   apd.Decimal
		At      time.Time
		Coupon  *string
		Address struct{ City string }
		Lines   []line
	}
	b.Run("two columns", func(b *testing.B) { benchmarkScan[pair](b, header, `"User_12345",1700000000000`) })
	b.Run("nested", func(b *testing.B) {
		schema := "`ID` BIGINT, `PRICE` DECIMAL(10, 2), `AT` TIMESTAMP, `COUPON` STRING, `ADDRESS` STRUCT<`CITY` STRING>, `LINES` ARRAY<STRUCT<`SKU` STRING, `COUNT` INTEGER>>"
		benchmarkScan[order](b, `[{"header":{"queryId":"query_1","schema":"`+schema+`"}},`,
			`12345,19.90,"2024-01-02T03:04:05.678",null,{"CITY":"Oslo"},[{"SKU":"A-1","COUNT":2},{"SKU":"B-22","COUNT":1}]`)
	})
}

func benchmarkScan[T any](b *testing.B, header, columns string) {
	batch := strings.Repeat(`{"row":{"columns":[`+columns+"]}},\n", 1000)
	client := connect(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, err := io.WriteString(w, header); err == nil && r.URL.Path == "/query-stream"; {
			_, err = io.WriteString(w, batch)
		}
	}))
	b.ReportAllocs()
	for _, err := range ksql.Scan[T](b.Context(), client, ksql.From("S")) {
		if err != nil {
			b.Fatal(err)
		}
		if !b.Loop() {
			break
		}
	}
}
