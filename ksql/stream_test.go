package ksql_test

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

// A slowQuery sends its header after a delay, and leaks as ksqlDB does if the client has gone by then.
type slowQuery struct {
	delay         time.Duration
	leaked, ended atomic.Bool
}

func (q *slowQuery) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	select {
	case <-r.Context().Done():
		q.leaked.Store(true)
	case <-time.After(q.delay):
		held(header, rowA).ServeHTTP(w, r)
		q.ended.Store(true)
	}
}

func wantEnded(t *testing.T, q *slowQuery, server *fakeServer) {
	t.Helper()
	synctest.Wait()
	equal(t, "leaked", q.leaked.Load(), false)
	equal(t, "hung up", q.ended.Load(), true)
	equal(t, "closed by id", server.sentTo("/close-query"), []request{{Path: "/close-query", QueryID: "transient_S_1"}})
	equal(t, "queries started", len(server.sentTo("/query-stream")), 1)
}

func TestASlowHeaderIsAwaitedWithOneRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := &slowQuery{delay: 17 * time.Second}
		client, server := fake(t, always(q))
		rows, err := client.Query(t.Context(), pushQuery)
		check(t, err)
		equal(t, "next", rows.Next(), true)
		rows.Close()
		wantEnded(t, q, server)
		equal(t, "next after Close", rows.Next(), false)
		equal(t, "end", rows.End(), ksql.EndCancelled)
		check(t, rows.Err())
	})
}

func TestCancellingBeforeTheHeaderReturnsAtOnceAndLeaksNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := &slowQuery{delay: 17 * time.Second}
		client, server := fake(t, always(q))
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		start := time.Now()
		_, err := client.Query(ctx, pushQuery)
		wantError(t, err, context.Canceled, "")
		equal(t, "waited", time.Since(start), time.Second)
		time.Sleep(q.delay)
		wantEnded(t, q, server)
	})
}

func TestAHeaderThatComesAfterTheTimeoutLeaksNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := &slowQuery{delay: 90 * time.Second}
		client, server := fake(t, always(q))
		_, err := client.Query(t.Context(), pushQuery)
		wantError(t, err, ksql.ErrTimeout, "within 1m0s")
		time.Sleep(q.delay)
		wantEnded(t, q, server)
	})
}

func TestCancellingEndsAQueryThatIsNotBeingRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := &slowQuery{}
		client, server := fake(t, always(q))
		ctx, cancel := context.WithCancel(t.Context())
		rows, err := client.Query(ctx, pushQuery)
		check(t, err)
		cancel()
		wantEnded(t, q, server)
		equal(t, "rows", drain(rows), nil)
		wantError(t, rows.Err(), context.Canceled, "")
		equal(t, "end", rows.End(), ksql.EndCancelled)
	})
}

func TestAQuietPushQueryRunsUntilItIsClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rows := query(t, held(header), pushQuery)
		time.AfterFunc(48*time.Hour, rows.Close)
		start := time.Now()
		equal(t, "next", rows.Next(), false)
		equal(t, "waited", time.Since(start), 48*time.Hour)
		check(t, rows.Err())
	})
}

func TestAStalledPullQueryTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rows := query(t, held(header, rowA), pullQuery)
		equal(t, "rows", len(drain(rows)), 1)
		wantError(t, rows.Err(), ksql.ErrTimeout, "no row within 5m0s")
	})
}

func TestNoCallWaitsForEver(t *testing.T) {
	for name, call := range map[string]func(context.Context, *ksql.Client) (any, error){
		"info":    func(ctx context.Context, c *ksql.Client) (any, error) { return c.Info(ctx) },
		"health":  func(ctx context.Context, c *ksql.Client) (any, error) { return c.Health(ctx) },
		"execute": func(ctx context.Context, c *ksql.Client) (any, error) { return c.Execute(ctx, "SHOW TOPICS;") },
		"query":   func(ctx context.Context, c *ksql.Client) (any, error) { return c.Query(ctx, pullQuery) },
		"print":   func(ctx context.Context, c *ksql.Client) (any, error) { return c.NewSession().Run(ctx, "PRINT s;") },
		"insert":  func(ctx context.Context, c *ksql.Client) (any, error) { return c.Insert(ctx, "S", insertColumns) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client := connect(t, recording.Reply{End: recording.Cut}, ksql.WithTimeout(3*time.Second))
				start := time.Now()
				_, err := call(t.Context(), client)
				wantError(t, err, ksql.ErrTimeout, "within 3s")
				equal(t, "waited", time.Since(start), 3*time.Second)
			})
		})
	}
}

func TestAFinishedQueryIsNotClosedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := fake(t, always(ok(header, rowA, completed)))
		rows, err := client.Query(t.Context(), pullQuery)
		check(t, err)
		drain(rows)
		rows.Close()
		synctest.Wait()
		equal(t, "requests", len(server.sentTo("/")), 1)
		equal(t, "end", rows.End(), ksql.EndCompleted)
	})
}

func TestClosingTheClientEndsItsQueries(t *testing.T) {
	q := &slowQuery{}
	client, _ := fake(t, always(q))
	rows, err := client.Query(t.Context(), pushQuery)
	check(t, err)
	client.Close()
	equal(t, "the handler has returned", q.ended.Load(), true)
	drain(rows)
	wantError(t, rows.Err(), nil, "client is closed")
	_, err = client.Info(t.Context())
	wantError(t, err, nil, "client is closed")
	_, err = client.Query(t.Context(), pushQuery)
	wantError(t, err, nil, "client is closed")
}
