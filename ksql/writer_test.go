package ksql_test

import (
	"errors"
	"fmt"
	"math"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/ksqltest"
	"ksqlworkbench/ksql/types"
)

type scalars struct {
	Flag  bool
	Small int32
	Large int64
	Real  float64
	Text  string `ksql:"someText,exact"`
	Blob  []byte
	Money *apd.Decimal `ksql:",type=DECIMAL(38,9)"`
	At    time.Time
	Day   time.Time `ksql:",type=DATE"`
	Clock time.Duration
}

type everything struct {
	ID int64 `ksql:",key"`
	scalars
	Inner *scalars
	List  []*scalars
	Index map[string][]string
}

func drawScalars(t *rapid.T) scalars {
	draw := func(kind types.Kind) types.Value {
		return drawScalar(t, types.Type{Kind: kind, Precision: 38, Scale: 9})
	}
	s := scalars{
		Flag: draw(types.Boolean).Bool(), Small: int32(draw(types.Integer).Int()), Large: draw(types.Bigint).Int(), Real: draw(types.Double).Float(),
		Text: draw(types.String).Text(), At: time.UnixMilli(draw(types.Timestamp).Int()).UTC(),
		Day: time.UnixMilli(draw(types.Date).Int() * types.MillisPerDay).UTC(), Clock: time.Duration(draw(types.Time).Int()) * time.Millisecond,
	}
	if rapid.Bool().Draw(t, "present") {
		s.Blob, s.Money = draw(types.Bytes).Bytes(), draw(types.Decimal).Decimal()
	}
	return s
}

// comparably takes out what DeepEqual would misjudge, a NaN and a decimal's inner form, and spells it instead.
func comparably(row everything) (everything, string) {
	spelt := ""
	strip := func(s *scalars) *scalars {
		if s == nil {
			return nil
		}
		bare := *s
		spelt += fmt.Sprintln(s.Real, s.Money)
		bare.Real, bare.Money = 0, nil
		return &bare
	}
	row.scalars, row.Inner, row.List = *strip(&row.scalars), strip(row.Inner), slices.Clone(row.List)
	for i, s := range row.List {
		row.List[i] = strip(s)
	}
	return row, spelt
}

func TestAnyStructSurvivesAnInsertAndAPull(t *testing.T) {
	t.Run("AVRO", func(t *testing.T) { checkRoundTrip(t, "AVRO", drawScalars) })
	t.Run("JSON", func(t *testing.T) {
		checkRoundTrip(t, "JSON", func(t *rapid.T) scalars {
			s := drawScalars(t)
			s.Real += 0 // ksqlDB's JSON format has no -0.
			return s
		})
	})
}

func checkRoundTrip(t *testing.T, format string, drawScalars func(*rapid.T) scalars) {
	seedRapid(t)
	client := ksqltest.New(t)
	check(t, ksql.Exec(t.Context(), client, ksql.CreateTable[everything]("all-of-it").Partitions(1).With("VALUE_FORMAT", format),
		ksql.From("all-of-it").AsTable("KEPT")))
	writer, err := ksql.NewWriter[everything](t.Context(), client, "all-of-it")
	check(t, err)
	optional := rapid.Ptr(rapid.Custom(drawScalars), true)
	rapid.Check(t, func(t *rapid.T) {
		want := everything{ID: rapid.Int64().Draw(t, "id"), scalars: drawScalars(t), Inner: optional.Draw(t, "inner")}
		if rapid.Bool().Draw(t, "collections") {
			want.List = rapid.SliceOfN(optional, 0, 2).Draw(t, "list")
			want.Index = rapid.MapOfN(awkwardText(3), rapid.SliceOfN(awkwardText(3), 0, 2), 0, 3).Draw(t, "index")
		}
		if err := writer.Insert(t.Context(), want); err != nil {
			t.Fatal(err)
		}
		got, _, err := ksql.First[everything](t.Context(), client, ksql.SQL("SELECT * FROM kept WHERE id = ?", want.ID))
		gotRow, gotRest := comparably(got)
		if wantRow, wantRest := comparably(want); err != nil || !reflect.DeepEqual(gotRow, wantRow) || gotRest != wantRest {
			t.Fatalf("got the error %v and\n%+v\n%s, want\n%+v\n%s", err, gotRow, gotRest, wantRow, wantRest)
		}
	})
}

type reading struct {
	RowTime time.Time
	Sensor  *string `ksql:",key"`
	Level   float64
}

func readings(t *testing.T, client *ksql.Client) *ksql.Writer[reading] {
	check(t, ksql.Exec(t.Context(), client, ksql.CreateStream[reading]("R").Partitions(1)))
	writer, err := ksql.NewWriter[reading](t.Context(), client, "R")
	check(t, err)
	return writer
}

func pull[T any](t *testing.T, client *ksql.Client, text string) []T {
	t.Helper()
	rows, err := ksql.Pull[T](t.Context(), client, ksql.SQL(text))
	check(t, err)
	return rows
}

func TestRowsThatNeedAStatementKeepTheirPlace(t *testing.T) {
	client, a := ksqltest.New(t), new("a")
	rows := []reading{{Sensor: a, Level: 1}, {Level: 2}, {Sensor: a, Level: 3}, {time.UnixMilli(7), a, 4}, {Sensor: a, Level: math.Inf(1)}, {Sensor: a, Level: 6}}
	stored, err := readings(t, client).InsertSeq(t.Context(), slices.Values(rows))
	check(t, err)
	equal(t, "stored", stored, len(rows))
	equal(t, "levels", pull[float64](t, client, "SELECT level FROM r"), []float64{1, 2, 3, 4, math.Inf(1), 6})
	equal(t, "with no key", pull[float64](t, client, "SELECT level FROM r WHERE sensor IS NULL"), []float64{2})
	equal(t, "with a time", pull[float64](t, client, "SELECT level FROM r WHERE ROWTIME < 1000"), []float64{4})
}

func TestARowThatDoesNotFitIsNamed(t *testing.T) {
	client := ksqltest.New(t)
	writer := readings(t, client)
	rows := []reading{{Sensor: new("a"), Level: 1}, {RowTime: time.UnixMilli(-1)}, {Sensor: new("c"), Level: 3}}

	wantError(t, writer.Insert(t.Context(), rows...), ksql.ErrValue, "row 2: a value does not fit: ROWTIME is the row's time, which cannot be before 1970")
	equal(t, "after Insert", pull[float64](t, client, "SELECT level FROM r"), []float64{})

	stored, err := writer.InsertSeq(t.Context(), slices.Values(rows))
	wantError(t, err, ksql.ErrValue, "row 2")
	equal(t, "stored", stored, 1)
	equal(t, "after InsertSeq", pull[float64](t, client, "SELECT level FROM r"), []float64{1})
}

func TestASlowSequenceHoldsNoRowBack(t *testing.T) {
	client := ksqltest.New(t)
	writer := readings(t, client)
	feed := push[float64](t, client, ksql.From("R").Select(ksql.Col("LEVEL")).Limit(2))
	stored, err := writer.InsertSeq(t.Context(), func(yield func(reading) bool) {
		yield(reading{Sensor: new("a")})
		for change, err := range feed.All() { // Each row waits for the one before it to come back.
			check(t, err)
			yield(reading{Sensor: new("a"), Level: change.Row + 1})
		}
	})
	check(t, err)
	equal(t, "stored", stored, 3)
}

func TestWritesGetThroughAProxyWithoutHTTP2(t *testing.T) {
	server := ksqltest.NewServer(users, "CREATE TABLE kept AS SELECT * FROM users;")
	t.Cleanup(server.Close)
	upstream, err := url.Parse(server.URL())
	check(t, err)
	proxy := httptest.NewServer(httputil.NewSingleHostReverseProxy(upstream))
	t.Cleanup(proxy.Close)
	client := dial(t, proxy.URL)
	check(t, ksql.Insert(t.Context(), client, "USERS", user{"a", 1}, user{"b", 2}))
	check(t, ksql.Delete(t.Context(), client, "USERS", user{ID: "a"}))
	equal(t, "rows", pull[user](t, client, "SELECT * FROM kept"), []user{{"b", 2}})
}

func TestDeleteInEveryKeyFormat(t *testing.T) {
	type stock struct {
		Shop string `ksql:",key"`
		Item int32  `ksql:",key"`
		At   time.Time
	}
	client := ksqltest.New(t)
	for _, format := range []string{"JSON", "DELIMITED", "AVRO", "JSON_SR", "PROTOBUF"} {
		table := ksql.CreateTable[stock]("IN_"+format).Partitions(4).With("key_format", format).With("TIMESTAMP", "AT")
		if format == "DELIMITED" {
			table = table.With("KEY_DELIMITER", "|")
		}
		check(t, ksql.Exec(t.Context(), client, table, ksql.From("IN_"+format).AsTable("KEPT_"+format)))
		writer, err := ksql.NewWriter[stock](t.Context(), client, "IN_"+format)
		check(t, err)
		var deletes sync.WaitGroup
		for item := range int32(4) {
			check(t, writer.Insert(t.Context(), stock{"north", item, time.Unix(1, 0)}))
			if item != 2 {
				deletes.Go(func() { equal(t, "the error", writer.Delete(t.Context(), stock{Shop: "north", Item: item}), nil) })
			}
		}
		deletes.Wait()
		check(t, writer.Close())
		equal(t, format, pull[int](t, client, "SELECT item FROM kept_"+format), []int{2})
	}
	list, err := ksql.Ask[*ksql.StreamList](t.Context(), client.NewSession(), "SHOW STREAMS")
	check(t, err)
	equal(t, "streams but for the processing log", len(list.Streams)-1, 0)
}

func TestWritesThatWouldNotHoldAreRefused(t *testing.T) {
	client := ksqltest.New(t, users, pairs, `
		CREATE TABLE kept AS SELECT * FROM users;
		CREATE SOURCE TABLE fixed (id STRING PRIMARY KEY, n BIGINT) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON');
		CREATE TABLE w AS SELECT k AS id, COUNT(*) AS n FROM s WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY k;`)
	for source, phrase := range map[string]string{"KEPT": "would keep the key", "FIXED": "is read-only", "W": "has a window", "users": "users"} {
		wantError(t, ksql.Delete(t.Context(), client, source, user{ID: "a"}), nil, phrase)
	}
	wantError(t, ksql.Delete(t.Context(), client, "S", pair{K: "a"}), nil, "S is a stream")
	err := ksql.Insert(t.Context(), client, "USERS", struct{ ID, N *string }{})
	wantError(t, err, ksql.ErrMismatch, "string cannot be written as BIGINT")
	err = ksql.Insert(t.Context(), client, "USERS", struct {
		ID *string
		N  int
	}{})
	wantError(t, err, ksql.ErrValue, "the primary key ID is NULL")
	_, named := errors.AsType[*ksql.RowError](err)
	equal(t, "a RowError", named, true)
}

func TestOneStructReadsAndWritesAStreamWithHeaders(t *testing.T) {
	type traced struct {
		N     int
		Trace []byte
	}
	client := ksqltest.New(t, "CREATE STREAM h (n INT, trace BYTES HEADER('trace')) WITH (KAFKA_TOPIC='h', VALUE_FORMAT='JSON', PARTITIONS=1);")
	check(t, ksql.Insert(t.Context(), client, "H", &traced{N: 1}))
	check(t, ksql.Insert(t.Context(), client, "H", struct{ N int }{2}))
	wantError(t, ksql.Insert(t.Context(), client, "H", traced{3, []byte("t")}), ksql.ErrValue, "a header cannot be written")
	wantError(t, ksql.Insert[*traced](t.Context(), client, "H", nil), ksql.ErrValue, "the row is nil")
	equal(t, "rows", pull[*traced](t, client, "SELECT * FROM h"), []*traced{{N: 1}, {N: 2}})
}
