package ksql_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/ksqltest"
)

func watch[T any](t *testing.T, client *ksql.Client, query ksql.Statement) (map[string]T, *ksql.Feed[T]) {
	t.Helper()
	state, changes, err := ksql.Watch[T](t.Context(), client, query)
	check(t, err)
	t.Cleanup(changes.Close)
	return state, changes
}

func TestWatchGivesAllOfTheStateAndNoneOfItAgain(t *testing.T) {
	const count, keys = 20_000, 500
	client := ksqltest.New(t, pairs, "CREATE TABLE t AS SELECT k, LATEST_BY_OFFSET(n) AS n FROM s GROUP BY k;")
	queries := []ksql.Statement{
		ksql.From("T").Where(ksql.Raw("n % 3 = 0")),
		ksql.SQL("SELECT k, MAX(n) AS n FROM s GROUP BY k HAVING MAX(n) % 3 = 0 EMIT CHANGES"),
	}
	empty, _ := watch[pair](t, client, queries[0])
	equal(t, "at first", empty, map[string]pair{})

	rows, want := make([]pair, count), map[string]pair{}
	for n := range rows {
		if rows[n] = (pair{fmt.Sprint(n % keys), int64(n)}); n >= count-keys && n%3 == 0 {
			want[`["`+rows[n].K+`"]`] = rows[n]
		}
	}
	check(t, ksql.Insert(t.Context(), client, "S", rows...))
	var feeds []*ksql.Feed[pair]
	for _, query := range queries {
		state, changes := watch[pair](t, client, query)
		equal(t, "the state", state, want)
		feeds = append(feeds, changes)
	}
	check(t, ksql.Insert(t.Context(), client, "S", pair{"new", 3}))
	for _, changes := range feeds {
		for change, err := range changes.All() {
			check(t, err)
			equal(t, "the first change", change.Row, pair{"new", 3})
			break
		}
	}
}

func TestWatchMissesNothingThatIsWrittenMeanwhile(t *testing.T) {
	const count = 5000
	client := ksqltest.New(t, users)
	writer, err := ksql.NewWriter[user](t.Context(), client, "USERS")
	check(t, err)
	begun, written := make(chan struct{}), make(chan error, 1)
	go func() {
		var err error
		for n := 0; n < count; n += 50 {
			rows := make([]user, 50)
			for i := range rows {
				rows[i] = user{fmt.Sprint(n + i), int64(n + i)}
			}
			if err = errors.Join(err, writer.Insert(t.Context(), rows...)); n == count/5 {
				close(begun)
			}
		}
		written <- err
	}()
	<-begun
	state, changes := watch[user](t, client, ksql.From("USERS"))
	check(t, <-written)
	check(t, writer.Insert(t.Context(), user{"last", count}))
	next := int64(len(state))
	for change, err := range changes.All() {
		check(t, err)
		if change.Row.N != next {
			t.Fatalf("got row %d after %d others", change.Row.N, next)
		}
		if next++; next > count {
			break
		}
	}
}

func TestWatchOnAWindowedTableHasWhatThePullHas(t *testing.T) {
	client := ksqltest.New(t, pairs, `
		CREATE TABLE w AS SELECT k, COUNT(*) AS n FROM s WINDOW TUMBLING (SIZE 1 SECOND, RETENTION 10 SECONDS, GRACE PERIOD 0 SECONDS) GROUP BY k;
		INSERT INTO s (ROWTIME, k) VALUES (1000, 'a');
		INSERT INTO s (ROWTIME, k) VALUES (900000000, 'a');`)
	state, _ := watch[int](t, client, ksql.From("W").Select(ksql.Col("N")))
	equal(t, "the state", state, map[string]int{`["a",900000000,900001000]`: 1})
}

func TestWatchRefusesWhatHasNoState(t *testing.T) {
	client := ksqltest.New(t, pairs, users)
	for phrase, query := range map[string]ksql.Statement{
		"a stream has no state": ksql.From("S"), "LIMIT": ksql.From("USERS").Limit(5), "expected": ksql.SQL("SELECT FROM users EMIT CHANGES"),
	} {
		_, _, err := ksql.Watch[pair](t.Context(), client, query)
		wantError(t, err, nil, phrase)
	}
}

// offsetsAt gives each partition's end and committed offset, at a time after the query began.
type offsetsAt func(time.Duration) [][2]int

// likeKSQLDB serves a table, and tells of its push query only what ksqlDB does, and any further members.
func likeKSQLDB(t *testing.T, rows script, offsets offsetsAt, members ...string) *ksql.Client {
	const key, value = `{"name":"K","schema":{"type":"STRING"},"type":"KEY"}`, `{"name":"N","schema":{"type":"BIGINT"}}`
	start := time.Now()
	client, _ := fake(t, func(r request) http.Handler {
		switch verb, _, _ := strings.Cut(r.KSQL, " "); verb {
		case "DESCRIBE":
			return ok(`[{"@type":"sourceDescription","sourceDescription":{"type":"TABLE","fields":[` + key + `,` + value + `]}}]`)
		case "EXPLAIN":
			return ok(`[{"@type":"queryDescription","queryDescription":{"fields":[` + key + `,{"name":"K","schema":{"type":"STRING"}},` + value + `]}}]`)
		case "SHOW":
			var tasks []string
			for i, o := range offsets(time.Since(start)) {
				tasks = append(tasks, fmt.Sprintf(`{"topicOffsets":[{"topicPartitionEntity":{"topic":"t","partition":%d},"endOffset":%d,"committedOffset":%d}]}`, i, o[0], o[1]))
			}
			return ok(`[{"@type":"query_descriptions","queryDescriptions":[{"id":"transient_S_1",` + strings.Join(members, "") + `"tasksMetadata":[` + strings.Join(tasks, ",") + `]}]}]`)
		}
		equal(t, "the query's start", r.Properties["auto.offset.reset"], "earliest")
		return rows
	})
	return client
}

func TestWatchTellsThePresentFromKSQLDBsOffsets(t *testing.T) {
	// ksqlDB takes seconds to begin. The second row then comes just after the commit that covers it.
	const begins, commits = 4 * time.Second, 7 * time.Second
	stages := func(reading, committed [][2]int) offsetsAt {
		return func(now time.Duration) [][2]int {
			switch {
			case now < begins/2:
				return nil
			case now < begins:
				return [][2]int{{-1, -1}}
			case now < commits:
				return reading
			}
			return committed
		}
	}
	for name, test := range map[string]struct {
		offsets offsetsAt
		within  time.Duration
	}{
		"quiet":                  {stages([][2]int{{1, -1}}, [][2]int{{1, 2}}), 9 * time.Second},
		"busy":                   {stages([][2]int{{1, -1}}, [][2]int{{900, 2}}), 9 * time.Second},
		"an empty partition":     {stages([][2]int{{1, -1}, {-1, -1}}, [][2]int{{1, 2}, {-1, -1}}), 19 * time.Second},
		"a transaction's marker": {stages([][2]int{{2, -1}}, [][2]int{{2, 2}}), 19 * time.Second},
		"no offsets":             {stages(nil, nil), 19 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			rows, start := make(script, 2), time.Now()
			time.AfterFunc(begins, func() { rows <- rowA })
			time.AfterFunc(commits+200*time.Millisecond, func() { rows <- rowB })
			state, _ := watch[pair](t, likeKSQLDB(t, rows, test.offsets), ksql.From("S"))
			equal(t, name, slices.Sorted(maps.Keys(state)), []string{`["a"]`, `["b"]`})
			if took := time.Since(start); took > test.within {
				t.Errorf("%s took %v", name, took)
			}
		})
	}
}

func TestWatchWaitsForEveryRowThatTheEngineHasCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rows := make(script, 2)
		rows <- rowA
		time.AfterFunc(3*time.Second, func() { rows <- rowB })
		read := func(time.Duration) [][2]int { return [][2]int{{1, 2}} }
		state, _ := watch[pair](t, likeKSQLDB(t, rows, read, `"activity":{"steps":[{"emitted":9},{"emitted":2}]},`), ksql.From("S"))
		equal(t, "the state", state, map[string]pair{`["a"]`: {"a", 1}, `["b"]`: {"b", 2}})
	})
}

func TestWatchGivesNoStateThatItKnowsToBePartial(t *testing.T) {
	behind := func(time.Duration) [][2]int { return [][2]int{{100, 1}} }
	synctest.Test(t, func(t *testing.T) {
		_, _, err := ksql.Watch[pair](t.Context(), likeKSQLDB(t, make(script), behind), ksql.From("S"))
		wantError(t, err, ksql.ErrTimeout, "did not reach the present within 5m")

		rows := make(script, 1)
		rows <- rowA
		close(rows)
		_, _, err = ksql.Watch[pair](t.Context(), likeKSQLDB(t, rows, behind), ksql.From("S"))
		wantError(t, err, ksql.ErrQueryLost, "")
	})
}
