//go:build linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"ksqlworkbench/bench/workload"
)

const (
	lookupKeys = 1_000_000
	lookupSQL  = "SELECT * FROM results WHERE userid = '%s';"
)

// measureLookups asks a table for keys at random.
func measureLookups(ctx context.Context, dir string) error {
	if err := load(ctx, dir, workload.Size{Keys: lookupKeys}); err != nil {
		return err
	}
	peak, err := withWorkbench(ctx, dir, nil, func(w *workbench) error {
		if _, err := w.Execute(ctx, workload.Sources); err != nil {
			return err
		}
		if _, err := w.finish(ctx, "CREATE TABLE results AS SELECT * FROM users;"); err != nil {
			return err
		}
		return errors.Join(
			together(ctx, 1, "Go client", w.lookUp), together(ctx, 16, "Go client", w.lookUp),
			together(ctx, 1, "plain HTTP", w.lookUpPlainly), together(ctx, 16, "plain HTTP", w.lookUpPlainly),
			together(ctx, 16, "GET /info", w.askInfo),
		)
	})
	fmt.Printf("peak memory %d MB\n", peak)
	return err
}

// A client makes one request after another, for as long as next says.
type client func(ctx context.Context, next func() bool) error

func (w *workbench) lookUp(ctx context.Context, next func() bool) (err error) {
	for own := (workbench{Session: w.Clone()}); err == nil && next(); {
		_, err = own.expect(ctx, 1, fmt.Sprintf(lookupSQL, workload.Key(rand.IntN(lookupKeys))))
	}
	return err
}

// askInfo shows what the Go client and HTTP alone cost, on these cores.
func (w *workbench) askInfo(ctx context.Context, next func() bool) (err error) {
	for err == nil && next() {
		_, err = w.client.Info(ctx)
	}
	return err
}

// lookUpPlainly writes to a socket, as a load tool does, and so leaves more of the cores to the server.
func (w *workbench) lookUpPlainly(ctx context.Context, next func() bool) error {
	host := strings.TrimPrefix(w.url, "http://")
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", host)
	if err != nil {
		return err
	}
	defer socket.Close()
	for replies := bufio.NewReader(socket); next(); {
		key := workload.Key(rand.IntN(lookupKeys))
		body := fmt.Sprintf(`{"sql":"`+lookupSQL+`"}`, key)
		if _, err := fmt.Fprintf(socket, "POST /query-stream HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n"+
			"Accept: application/vnd.ksql.v1+json\r\nContent-Length: %d\r\n\r\n%s", host, token, len(body), body); err != nil {
			return err
		}
		reply, err := http.ReadResponse(replies, nil)
		if err != nil {
			return err
		}
		rows, err := io.ReadAll(reply.Body)
		if err = errors.Join(err, reply.Body.Close()); err != nil || !bytes.Contains(rows, fmt.Appendf(nil, `["%s",`, key)) {
			return errors.Join(err, fmt.Errorf("the look-up of %s gave %q", key, rows))
		}
	}
	return nil
}

func together(ctx context.Context, clients int, what string, run client) error {
	const period = 5 * time.Second
	each, errs, end := make([][]time.Duration, clients), make([]error, clients), time.Now().Add(period)
	var all sync.WaitGroup
	for i := range clients {
		all.Go(func() {
			var last time.Time
			errs[i] = run(ctx, func() bool {
				now := time.Now()
				if !last.IsZero() {
					each[i] = append(each[i], now.Sub(last))
				}
				last = now
				return now.Before(end)
			})
		})
	}
	all.Wait()
	if err := errors.Join(errs...); err != nil {
		return err
	}
	times := slices.Concat(each...)
	fmt.Printf("%-11s%2d clients%7.0f a second, median %v, 99th percentile %v\n", what, clients,
		float64(len(times))/period.Seconds(), percentile(times, 50).Round(time.Microsecond), percentile(times, 99).Round(time.Microsecond))
	return nil
}
