//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"ksqlworkbench/bench/workload"
)

// measureStart times the binary until it has answered a statement, with no data and with much.
func measureStart(ctx context.Context, dir string) error {
	if err := timeStart(ctx, dir, "an empty workspace"); err != nil {
		return err
	}
	size := workload.Size{Records: 20_000_000, Keys: workload.Standard.Keys}
	if err := load(ctx, dir, size); err != nil {
		return err
	}
	_, err := withWorkbench(ctx, dir, nil, func(w *workbench) (err error) {
		if _, err = w.Execute(ctx, workload.Sources); err == nil {
			_, err = w.finish(ctx, workload.Jobs[1].SQL)
		}
		return err
	})
	if err != nil {
		return err
	}
	return timeStart(ctx, dir, "20 million records and a query")
}

func timeStart(ctx context.Context, dir, what string) error {
	costs, err := repeat(func() (c cost, err error) {
		began := time.Now()
		_, err = withWorkbench(ctx, dir, nil, func(w *workbench) error {
			if _, err := w.Execute(ctx, "SHOW STREAMS;"); err != nil {
				return err
			}
			c.time = time.Since(began)
			time.Sleep(2 * time.Second)
			c.megabytes, err = megabytes(w.process.Process.Pid, residentNow)
			return err
		})
		return c, err
	})
	if err == nil {
		fmt.Printf("%-32sready in %v, idle in %d MB\n", what, typical(costs).time.Round(time.Millisecond), typical(costs).megabytes)
	}
	return err
}

// measureScale runs each job once with ten times the records, ten times the keys, and both.
func measureScale(ctx context.Context, dir string) error {
	records, keys := workload.Standard.Records, workload.Standard.Keys
	for _, size := range []workload.Size{workload.Standard, {Records: 10 * records, Keys: keys}, {Records: records, Keys: 10 * keys}, {Records: 10 * records, Keys: 10 * keys}} {
		loaded := filepath.Join(dir, "loaded")
		if err := load(ctx, loaded, size); err != nil {
			return err
		}
		for _, job := range workload.Jobs {
			c, err := trial{job: job, size: size, dir: filepath.Join(dir, "trial"), from: loaded, digest: workload.Written, want: job.Expected(size)}.run(ctx)
			if err != nil {
				return fmt.Errorf("%s of %+v: %w", job.Name, size, err)
			}
			fmt.Printf("%-7s%9d records %8d keys %6.1f s%v\n", job.Name, size.Records, size.Keys, c.time.Seconds(), c)
		}
		if err := os.RemoveAll(loaded); err != nil {
			return err
		}
	}
	return nil
}
