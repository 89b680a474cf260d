//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"ksqlworkbench/bench/workload"
)

// measurePush reads every view through one push query, and decodes each row.
func measurePush(ctx context.Context, dir string) error {
	size := workload.Standard
	if err := load(ctx, dir, size); err != nil {
		return err
	}
	_, err := withWorkbench(ctx, dir, nil, func(w *workbench) error {
		if _, err := w.Execute(ctx, workload.Sources); err != nil {
			return err
		}
		for _, columns := range []string{"userid, pageid, bytes", "*"} {
			times, err := repeat(func() (time.Duration, error) {
				return w.expect(ctx, size.Records, fmt.Sprintf("SELECT %s FROM views EMIT CHANGES LIMIT %d;", columns, size.Records))
			})
			if err != nil {
				return err
			}
			fmt.Printf("SELECT %-22s%9.0f rows/s\n", columns, float64(size.Records)/percentile(times, 50).Seconds())
		}
		return nil
	})
	return err
}

// measureLookups asks a table for keys at random.
func measureLookups(ctx context.Context, dir string) error {
	const keys = 1_000_000
	if err := load(ctx, dir, workload.Size{Keys: keys}); err != nil {
		return err
	}
	peak, err := withWorkbench(ctx, dir, nil, func(w *workbench) error {
		if _, err := w.Execute(ctx, workload.Sources); err != nil {
			return err
		}
		if _, err := w.finish(ctx, "CREATE TABLE results AS SELECT * FROM users;"); err != nil {
			return err
		}
		lookUp := func() error {
			own := workbench{Session: w.Clone()}
			_, err := own.expect(ctx, 1, fmt.Sprintf("SELECT * FROM results WHERE userid = '%s';", workload.Key(rand.IntN(keys))))
			return err
		}
		// What HTTP alone costs, on these cores.
		askInfo := func() error {
			_, err := w.client.Info(ctx)
			return err
		}
		if err := errors.Join(together(1, "look-ups", lookUp), together(16, "look-ups", lookUp), together(16, "GET /info", askInfo)); err != nil {
			return err
		}
		return nil
	})
	fmt.Printf("peak memory %d MB\n", peak)
	return err
}

// together has each client make one request after another.
func together(clients int, what string, request func() error) error {
	const period = 5 * time.Second
	each, errs := make([][]time.Duration, clients), make([]error, clients)
	var all sync.WaitGroup
	for i := range clients {
		all.Go(func() {
			for end := time.Now().Add(period); errs[i] == nil && time.Now().Before(end); {
				began := time.Now()
				errs[i] = request()
				each[i] = append(each[i], time.Since(began))
			}
		})
	}
	all.Wait()
	times := slices.Concat(each...)
	fmt.Printf("%-10s%2d clients%7.0f a second, median %v, 99th percentile %v\n", what, clients,
		float64(len(times))/period.Seconds(), percentile(times, 50).Round(time.Microsecond), percentile(times, 99).Round(time.Microsecond))
	return errors.Join(errs...)
}

// expect times a query that must give a number of rows.
func (w *workbench) expect(ctx context.Context, want int, sql string) (time.Duration, error) {
	began := time.Now()
	rows, err := w.Query(ctx, sql)
	if err != nil {
		return 0, err
	}
	got, err := count(rows)
	if err == nil && got != want {
		err = fmt.Errorf("%s gave %d rows, not %d", sql, got, want)
	}
	return time.Since(began), err
}
