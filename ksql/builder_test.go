package ksql_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/types"
)

func ExampleFrom() {
	city, total := ksql.Col("ADDRESS", "CITY"), ksql.Call("SUM", ksql.Col("AMOUNT"))
	fmt.Println(ksql.From("ORDERS").
		Select(city, ksql.WindowStart(), total.As("TOTAL")).
		Where(ksql.Col("STATUS").In("paid", "won't pay")).
		Where(ksql.Or(ksql.Col("AMOUNT").Gt(9.5), ksql.Col("group").IsNull())).
		Window(ksql.TumblingWindow(time.Hour).Grace(90 * time.Second)).
		GroupBy(city).Having(total.Ge(100)).EmitChanges().Limit(10))
	// Output: SELECT ADDRESS->CITY, WINDOWSTART, SUM(AMOUNT) AS TOTAL FROM ORDERS WINDOW TUMBLING (SIZE 1 HOUR, GRACE PERIOD 90 SECONDS) WHERE STATUS IN ('paid', 'won''t pay') AND (AMOUNT > 9.5 OR `group` IS NULL) GROUP BY ADDRESS->CITY HAVING SUM(AMOUNT) >= 100 EMIT CHANGES LIMIT 10;
}

func TestBuilderWritesExpressions(t *testing.T) {
	type status string
	a, b := ksql.Col("A"), ksql.Col("B")
	noon := time.Date(2026, 10, 14, 14, 0, 0, 5e6, time.FixedZone("", 2*3600))
	for want, e := range map[string]ksql.Expr{
		"`GROUP`->`SIZE`->`user-id`":                   ksql.Col("GROUP", "SIZE", "user-id"),
		"`a``b`['k'][1]":                               ksql.Col("a`b").At("k").At(1),
		"A = 'B'":                                      a.Eq("B"),
		"A <> B":                                       a.Ne(b),
		"A < 'paid' OR A <= 7":                         ksql.Or(a.Lt(status("paid")), a.Le(new(uint8(7)))),
		"NOT (A IS NULL AND B IS NOT NULL)":            ksql.Not(ksql.And(a.IsNull(), b.IsNotNull())),
		"(A = 1) = TRUE":                               a.Eq(1).Eq(true),
		"A BETWEEN -1 AND 18446744073709551615.":       a.Between(-1, uint64(math.MaxUint64)),
		"A NOT IN (1, 2)":                              a.NotIn(ksql.Each([]int{1, 2})...),
		"FALSE OR TRUE OR TRUE OR FALSE":               ksql.Or(a.In(), a.NotIn(), ksql.And(), ksql.Or()),
		"WINDOWEND > '2026-10-14T12:00:00.005'":        ksql.WindowEnd().Gt(noon),
		"CAST('2026-10-14T12:00:00.005' AS TIMESTAMP)": ksql.Value(noon),
		"A LIKE 'a_%' AND INSTR(A, '5%') > 0":          ksql.And(a.Like("a_%"), a.Contains("5%")),
		"CONCAT('a$', '{x}$', '{')":                    ksql.Value("a${x}${"),
		"COALESCE(A, NULL, NULL, 1.5E0)":               ksql.Call("coalesce", a, nil, (*int)(nil), 1.5),
		"(A - -1 > 2 OR B = '?') AND B":                ksql.And(ksql.Raw("a -? > ? or b = '?' -- why?", -1, 2), b),
	} {
		equal(t, "the expression", e.String(), want)
	}
}

func TestBuilderWritesWindows(t *testing.T) {
	for want, window := range map[string]ksql.Window{
		"HOPPING (SIZE 36 HOURS, ADVANCE BY 1500 MILLISECONDS)":         ksql.HoppingWindow(36*time.Hour, 1500*time.Millisecond),
		"SESSION (5 MINUTES, RETENTION 2 DAYS, GRACE PERIOD 0 SECONDS)": ksql.SessionWindow(5 * time.Minute).Grace(0).Retention(48 * time.Hour),
	} {
		query := ksql.From("S").Select(ksql.CountAll()).Window(window).GroupBy(ksql.Col("K")).EmitFinal()
		equal(t, "the query", query.String(), "SELECT COUNT(*) FROM S WINDOW "+want+" GROUP BY K EMIT FINAL;")
	}
}

func TestQueriesFromOneBaseStayApart(t *testing.T) {
	base := ksql.From("s").Where(ksql.Col("A")).Where(ksql.Col("B")).Where(ksql.Col("C"))
	left, right := base.Where(ksql.Col("L")), base.Where(ksql.Col("R")).Limit(0)
	equal(t, "the base", base.String(), "SELECT * FROM `s` WHERE A AND B AND C;")
	equal(t, "the left", left.String(), "SELECT * FROM `s` WHERE A AND B AND C AND L;")
	equal(t, "the right", right.String(), "SELECT * FROM `s` WHERE A AND B AND C AND R LIMIT 0;")
}

func TestBuilderKeepsMistakes(t *testing.T) {
	s, a := ksql.From("S"), ksql.Col("A")
	for want, query := range map[string]ksql.Query{
		`"" is not a name`:                   ksql.From(""),
		"use IsNull":                         s.Where(ksql.Not(a.In(1, nil))),
		"no value for a []string":            s.Where(a.In([]string{"a"})),
		"give its Milliseconds":              s.Where(a.Gt(time.Second)),
		"is not UTF-8":                       s.Select(ksql.Call("UCASE", "caf\xe9")),
		"cannot be NaN":                      s.Having(a.Gt(&apd.Decimal{Form: apd.NaN})),
		"use TypedValue":                     s.GroupBy(ksql.Value(types.NewArray(nil))),
		"expected STRING, got BOOLEAN":       s.Select(ksql.TypedValue(types.NewBoolean(true), types.Of(types.String))),
		"not a time of day":                  s.Select(ksql.Value(types.NewTime(-1))),
		"the zero Expr":                      s.Where(ksql.Expr{}.Field("F").IsNull()),
		"the zero Window":                    s.Window(ksql.Window{}),
		"places for 2 values, but is given":  s.Where(ksql.Raw("? = ?", 1)),
		"is not an expression":               s.Where(ksql.Raw("a = 1; SHOW STREAMS")),
		"starts at Earliest or Latest":       s.StartAt("soon"),
		"is not a name":                      s.PartitionBy(ksql.Col("")),
		"a limit is from 0":                  s.Limit(-1),
		"size is a whole number of millisec": s.Window(ksql.TumblingWindow(5).Grace(time.Second)),
	} {
		if sql, err := query.SQL(); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(query.String(), want) {
			t.Errorf("got %q and the error %v, want an error with %q", sql, err, want)
		}
	}
}

func TestDefinitions(t *testing.T) {
	type slot struct {
		Day  time.Time `ksql:",key,type=DATE"`
		Size int
	}
	base := ksql.CreateTable[slot]("T")
	const head = "CREATE TABLE T (DAY DATE PRIMARY KEY, `SIZE` BIGINT) WITH (KAFKA_TOPIC='T', "
	for want, definition := range map[string]ksql.Definition{
		head + "FORMAT='AVRO', WRAP_SINGLE_VALUE=FALSE);": base.With("format", "AVRO").With("WRAP_SINGLE_VALUE", false),
		head + "VALUE_FORMAT='JSON', KEY_FORMAT='JSON');": base,
		"CREATE TABLE `t` AS SELECT * FROM S EMIT FINAL;": ksql.From("S").EmitFinal().AsTable("t"),
		"a table needs a key":                             ksql.CreateTable[pair]("T"),
		"it must be a struct":                             ksql.CreateStream[string]("S"),
		"cannot have a limit":                             ksql.From("S").Limit(1).AsStream("C"),
		`"" is not a name`:                                ksql.From("").AsStream("C"),
		"both OrReplace and IfNotExists":                  base.OrReplace().IfNotExists(),
		"KAFKA_TOPIC takes an integer, a bool":            base.Topic("${x}"),
		"the zero Definition":                             {},
	} {
		if got := definition.String(); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
