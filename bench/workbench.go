//go:build linux

package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"ksqlworkbench/bench/workload"
	"ksqlworkbench/internal/launched"
	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/builtin"
)

const token = launched.Token

// A workbench is the binary, running with its default settings.
type workbench struct {
	*ksql.Session
	client  *ksql.Client
	url     string
	process *exec.Cmd
}

// withWorkbench serves a folder for as long as use takes, and returns the peak of the process's memory.
func withWorkbench(ctx context.Context, dir string, flags []string, use func(*workbench) error) (peak int, err error) {
	p, err := launched.Start(ctx, binary, dir, os.Stderr, append(flags, dir)...)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, p.Process.Process.Signal(os.Interrupt), p.Process.Wait()) }()
	defer p.Client.Close()
	w := &workbench{Session: p.Client.NewSession(), client: p.Client, url: p.URL, process: p.Process}
	if err := use(w); err != nil {
		return 0, err
	}
	return megabytes(w.process.Process.Pid, residentPeak)
}

// withLog opens the built-in log in the data folder of a workspace that is not being served.
func withLog(data string, use func(topic.Log) error) error {
	s, err := store.Open(data)
	if err != nil {
		return err
	}
	log, err := builtin.Open(s)
	if err == nil {
		err = use(log)
	}
	return errors.Join(err, s.Close())
}

func dataFolder(workspace string) string { return filepath.Join(workspace, ".workbench", "engine") }

// load makes a workspace whose built-in log has the workload's topics.
func load(ctx context.Context, workspace string, size workload.Size) error {
	return withLog(dataFolder(workspace), func(log topic.Log) error { return size.Load(ctx, log) })
}

// finish times a persistent query from its CREATE until all of its output is on disk.
func (w *workbench) finish(ctx context.Context, create string) (time.Duration, error) {
	began := time.Now()
	if _, err := w.Execute(ctx, create); err != nil {
		return 0, err
	}
	err := w.await(ctx, workload.Output)
	return time.Since(began), err
}

// await returns once the query that writes a stream or table has caught up.
func (w *workbench) await(ctx context.Context, source string) error {
	// A pull query waits a few seconds for the query that feeds it, and then says if that is still behind.
	for behind := true; behind; {
		rows, err := w.Query(ctx, "SELECT * FROM "+source+" LIMIT 1;")
		if err != nil {
			return err
		}
		behind = false
		rows.OnNotice(func(notice ksql.Notice) { behind = behind || notice.Kind == "behind" })
		if _, err := count(rows); err != nil {
			return err
		}
	}
	return nil
}

// count decodes all of some rows.
func count(rows *ksql.Rows) (n int, _ error) {
	defer rows.Close()
	for ; rows.Next(); n++ {
		if _, err := rows.Row().Values(); err != nil {
			return 0, err
		}
	}
	return n, rows.Err()
}
