package ksql_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/ksqltest"
)

const users = `
	CREATE TABLE users (id STRING PRIMARY KEY, n BIGINT) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON', PARTITIONS=1);`

type user struct {
	ID string
	N  int64
}

func push[T any](t *testing.T, client *ksql.Client, query ksql.Statement) *ksql.Feed[T] {
	t.Helper()
	feed, err := ksql.Push[T](t.Context(), client, query)
	check(t, err)
	t.Cleanup(feed.Close)
	return feed
}

// collect reads a feed to its end.
func collect[T any](feed *ksql.Feed[T]) (changes []ksql.Change[T], last error) {
	for change, err := range feed.All() {
		if last = err; err == nil {
			changes = append(changes, change)
		}
	}
	return changes, last
}

func TestATombstoneCarriesItsKey(t *testing.T) {
	client := ksqltest.New(t, users, strings.ReplaceAll(users, "users", "others"), "INSERT INTO others VALUES ('z', 9);", "INSERT INTO users VALUES ('a', 1);")
	check(t, ksql.Delete(t.Context(), client, "USERS", user{ID: "a"}))
	for query, want := range map[string][2]map[string]any{
		"* FROM users":               {{"ID": "a", "N": int64(1)}, {"ID": "a"}},
		"n FROM users":               {{"N": int64(1)}, nil},
		"id AS who, n FROM users":    {{"WHO": "a", "N": int64(1)}, {"WHO": "a"}},
		"UCASE(id) AS id FROM users": {{"ID": "A"}, nil},
		"u.id, u.n AS n FROM users u LEFT JOIN others o ON u.id = o.id": {{"U_ID": "a", "N": int64(1)}, {"U_ID": "a"}},
	} {
		changes, err := collect(push[map[string]any](t, client, ksql.SQL("SELECT "+query+" EMIT CHANGES LIMIT 2")))
		check(t, err)
		equal(t, query, changes, []ksql.Change[map[string]any]{{Row: want[0], Key: `["a"]`}, {Row: want[1], Key: `["a"]`, Tombstone: true}})
	}
}

func TestAMergedSessionIsATombstoneWithItsWindow(t *testing.T) {
	client := ksqltest.New(t, pairs, "INSERT INTO s (ROWTIME, k) VALUES (1000, 'a'); INSERT INTO s (ROWTIME, k) VALUES (2000, 'a');")
	type visit struct {
		Start time.Time
		N     int
	}
	changes, err := collect(push[visit](t, client, ksql.From("S").Select(ksql.WindowStart().As("START"), ksql.CountAll().As("N")).
		Window(ksql.SessionWindow(time.Minute)).GroupBy(ksql.Col("K")).StartAt(ksql.Earliest).Limit(3)))
	check(t, err)
	start := time.UnixMilli(1000).UTC()
	equal(t, "changes", changes, []ksql.Change[visit]{
		{Row: visit{start, 1}, Key: `["a",1000,1000]`}, {Row: visit{Start: start}, Key: `["a",1000,1000]`, Tombstone: true}, {Row: visit{start, 2}, Key: `["a",1000,2000]`},
	})
}

func TestHowAFeedEnds(t *testing.T) {
	client := ksqltest.New(t, pairs, "INSERT INTO s (k) VALUES ('null');")

	ctx, cancel := context.WithCancel(t.Context())
	feed, err := ksql.Push[pair](ctx, client, ksql.From("S"))
	check(t, err)
	cancel()
	_, err = collect(feed)
	wantError(t, err, context.Canceled, "")

	feed = push[pair](t, client, ksql.From("S"))
	go feed.Close()
	_, err = collect(feed)
	check(t, err)

	feed = push[pair](t, client, ksql.From("S"))
	check(t, ksql.Exec(t.Context(), client, ksql.SQL("TERMINATE "+feed.QueryID())))
	_, err = collect(feed)
	wantError(t, err, ksql.ErrQueryLost, "")

	_, err = collect(push[pair](t, client, ksql.From("S").StartAt(ksql.Earliest)))
	wantError(t, err, ksql.ErrValue, "pair.N (column N): it is NULL")
}

func TestAPushThatCannotStartSaysWhy(t *testing.T) {
	client := ksqltest.New(t, users, "CREATE TABLE slots (t TIME PRIMARY KEY, n INT) WITH (KAFKA_TOPIC='slots', FORMAT='JSON', PARTITIONS=1);")
	for _, text := range []string{"SELECT oops FROM users EMIT CHANGES", "SELECT * FROM users WHERE n oops EMIT CHANGES"} {
		_, err := ksql.Push[user](t.Context(), client, ksql.SQL(text))
		equal(t, "the place", asRefusal(t, err).Span.In(text), "oops")
	}
	for source, phrase := range map[string]string{"NOPE": "NOPE", "SLOTS": "cannot be told apart", "USERS": "there is no column K"} {
		_, err := ksql.Push[pair](t.Context(), client, ksql.From(source))
		wantError(t, err, nil, phrase)
	}
}

// A script is a push query on a fake server. It sends what it is given, and ends when it is closed.
type script chan string

func (s script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for chunk, open := header, true; open; {
		_, _ = io.WriteString(w, chunk)
		w.(http.Flusher).Flush()
		select {
		case chunk, open = <-s:
		case <-r.Context().Done():
			return
		}
	}
}

func scripted(t *testing.T) (*ksql.Feed[pair], script, *fakeServer) {
	rows := make(script)
	client, server := fake(t, func(r request) http.Handler {
		if r.Path == "/ksql" {
			return ok(`[{"@type":"sourceDescription","sourceDescription":{"type":"STREAM"}}]`)
		}
		return rows
	})
	return push[pair](t, client, ksql.From("S")), rows, server
}

func TestBatchesGoByCountOrTime(t *testing.T) {
	for limits, want := range map[ksql.Batching][]string{
		{}:                                  {"100 at 1s", "100 at 1s", "31 at 1.25s", "2 at 2.25s", "1 at 3.2s", "lost"},
		{Rows: 230, Wait: time.Second / 20}: {"230 at 1s", "1 at 1.15s", "1 at 2.05s", "1 at 2.25s", "1 at 3.2s", "lost"},
	} {
		synctest.Test(t, func(t *testing.T) {
			feed, rows, _ := scripted(t)
			start := time.Now()
			go func() {
				defer close(rows)
				for _, burst := range [][2]int{{1000, 230}, {1100, 1}, {2000, 1}, {2200, 1}, {3200, 1}} {
					time.Sleep(time.Until(start.Add(time.Duration(burst[0]) * time.Millisecond)))
					rows <- strings.Repeat(rowA, burst[1])
				}
			}()
			var got []string
			for batch, err := range feed.Batches(limits) {
				if got = append(got, fmt.Sprint(len(batch), " at ", time.Since(start))); err != nil {
					wantError(t, err, ksql.ErrQueryLost, "")
					got[len(got)-1] = "lost"
				}
			}
			equal(t, "batches", got, want)
		})
	}
}

func TestLeavingALoopEndsTheQuery(t *testing.T) {
	for name, loop := range map[string]func(*ksql.Feed[pair]){
		"All": func(f *ksql.Feed[pair]) { f.All()(func(ksql.Change[pair], error) bool { return false }) },
		"Batches": func(f *ksql.Feed[pair]) {
			f.Batches(ksql.Batching{Rows: 1})(func([]ksql.Change[pair], error) bool { return false })
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			feed, rows, server := scripted(t)
			rows <- rowA + rowB
			loop(feed)
			synctest.Wait()
			equal(t, "closed after "+name, server.sentTo("/close-query"), []request{{Path: "/close-query", QueryID: feed.QueryID()}})
		})
	}
}
