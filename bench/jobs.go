//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"ksqlworkbench/bench/workload"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka"
	"ksqlworkbench/ksql/topic/kafka/apachetest"
)

// compareJobs runs each job on Kafka Streams, on the built-in log and over the same broker, one at a time.
func compareJobs(ctx context.Context, dir string) error {
	broker, err := apachetest.NewBroker(apachetest.Java{Jars: kafkaJars, Options: []string{"-Xms1g", "-Xmx1g"}}, dir)
	if err != nil {
		return err
	}
	if err := broker.Start(); err != nil {
		return err
	}
	defer broker.Kill()
	cluster, err := kafka.Open(kafka.Config{Brokers: []string{broker.Plain}})
	if err != nil {
		return err
	}
	defer cluster.Close()
	size, loaded := workload.Standard, filepath.Join(dir, "loaded")
	if err := errors.Join(size.Load(ctx, cluster), load(ctx, loaded, size)); err != nil {
		return err
	}

	for _, job := range workload.Jobs {
		theirs, want, err := runStreams(ctx, broker.Plain, cluster, filepath.Join(dir, "state"), job)
		if err != nil {
			return fmt.Errorf("%s on Kafka Streams: %w", job.Name, err)
		}
		fmt.Printf("%-7s%-22s%v  %d results\n", job.Name, "Kafka Streams", theirs, want.Rows)
		for _, side := range []trial{{name: "engine, built-in log", from: loaded}, {name: "engine, over Kafka", flags: []string{"--kafka", broker.Plain}}} {
			side.job, side.size, side.dir = job, size, filepath.Join(dir, "trial")
			side.want, side.digest = want, job.Final
			costs, err := repeat(func() (cost, error) { return side.run(ctx) })
			if err != nil {
				return fmt.Errorf("%s on the %s: %w", job.Name, side.name, err)
			}
			ours := typical(costs)
			fmt.Printf("%-7s%-22s%v  %.1f times as fast, in 1/%.1f of the memory\n",
				job.Name, side.name, ours, ours.rate()/theirs.rate(), float64(theirs.megabytes)/float64(ours.megabytes))
		}
	}
	return nil
}

// A trial is a job in a newly started workbench.
type trial struct {
	name  string
	job   workload.Job
	size  workload.Size
	dir   string // the workspace, which lasts for one run
	from  string // a workspace to copy, if any
	flags []string
	// digest reads its results, which must come to want.
	digest func(context.Context, topic.Log, string) (workload.Digest, error)
	want   workload.Digest
}

func (t trial) run(ctx context.Context) (c cost, err error) {
	defer os.RemoveAll(t.dir)
	if err := t.prepare(); err != nil {
		return c, err
	}
	c.records = t.size.Records
	c.megabytes, err = withWorkbench(ctx, t.dir, t.flags, func(w *workbench) (err error) {
		if _, err = w.Execute(ctx, workload.Sources); err == nil {
			c.time, err = w.finish(ctx, t.job.SQL)
		}
		return err
	})
	if err != nil {
		return c, err
	}
	return c, t.check(ctx)
}

func (t trial) prepare() error {
	if t.from == "" {
		return os.Mkdir(t.dir, 0o700)
	}
	defer syscall.Sync() // The job's first sync would otherwise wait for the copy.
	return os.CopyFS(t.dir, os.DirFS(t.from))
}

func (t trial) check(ctx context.Context) error {
	data := dataFolder(t.dir)
	if overKafka, _ := filepath.Glob(filepath.Join(t.dir, ".workbench", "clusters", "*")); len(overKafka) > 0 {
		data = overKafka[0]
	}
	return withLog(data, func(log topic.Log) error {
		got, err := t.digest(ctx, log, workload.Output)
		if err == nil && got != t.want {
			return fmt.Errorf("its results come to %+v, and not to %+v", got, t.want)
		}
		return err
	})
}
