//go:build linux

package main

import (
	"context"
	"fmt"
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
