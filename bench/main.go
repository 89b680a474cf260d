//go:build linux

// Command bench measures the built binary, and prints the figures of docs/performance.md.
// Run it with `make bench`. Its arguments name the measurements to take; the default is all.
//
// It fails if a result is wrong, and never because one is slow. It needs Linux,
// from which it learns each process's peak memory.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"syscall"
)

// Where make leaves what this needs.
const (
	binary      = "./workbench"
	kafkaJars   = ".tools/kafka"
	streamsJars = ".tools/streams"
	streamsJobs = "bench/streams/Jobs.java"
)

// runs is how often a measurement is repeated. The median counts.
const runs = 3

// A measurement prints its figures, and keeps its files in a folder of its own.
type measurement struct {
	name string
	take func(ctx context.Context, dir string) error
}

var measurements = []measurement{
	{"jobs", compareJobs},
	{"push", measurePush},
	{"lookup", measureLookups},
	{"start", measureStart},
	{"scale", measureScale},
	{"crowd", measureCrowd},
	{"latency", inBrowser("latency.bench.ts")},
	{"grid", inBrowser("grid.bench.ts")},
	{"opening", inBrowser("opening.bench.ts")},
	{"limits", measureLimits},
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(names []string) error {
	for _, name := range names {
		if !slices.ContainsFunc(measurements, func(m measurement) bool { return m.name == name }) {
			return fmt.Errorf("there is no measurement %q: docs/performance.md lists them", name)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	for _, m := range measurements {
		if len(names) > 0 && !slices.Contains(names, m.name) {
			continue
		}
		fmt.Printf("\n== %s\n", m.name)
		if err := inTemporaryFolder(ctx, m); err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return nil
}

func inTemporaryFolder(ctx context.Context, m measurement) error {
	dir, err := os.MkdirTemp("", "workbench-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return m.take(ctx, dir)
}
