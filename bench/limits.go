//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"ksqlworkbench/ksql/topic"
)

// memoryCap is the most that a process may map for its data. Go ends one that asks for more.
const memoryCap = 1 << 30

// A strain is some input near a limit or far past it, and what must come of it.
type strain struct {
	name string
	// records are in the topic "given" from the start, and setup is run before the clock starts.
	records func() []topic.Record
	setup   string
	input   func() string
	wants   []expectation
}

// measureLimits tries every strain, or those that the pattern in STRAINS picks.
func measureLimits(ctx context.Context, dir string) error {
	picked, err := regexp.Compile(os.Getenv("STRAINS"))
	if err != nil {
		return err
	}
	if err := checkCap(ctx, dir); err != nil {
		return err
	}
	return tryStrains(ctx, dir, picked)
}

// tryStrains gives each strain to a new workbench by each of its ways in.
func tryStrains(ctx context.Context, dir string, picked *regexp.Regexp) error {
	var wrong []error
	var tried bool
	for _, s := range slices.Concat(statementStrains, valueStrains, recordStrains, crowdStrains) {
		for _, by := range s.wants {
			if !picked.MatchString(s.name+" by "+by.name) || ctx.Err() != nil {
				continue
			}
			tried = true
			told, c, err := s.try(ctx, dir, by)
			fmt.Printf("%-52s%-8s%7.2f s%5d MB  %.90s\n", s.name, by.name, c.time.Seconds(), c.megabytes, strings.Join(strings.Fields(told), " "))
			if err != nil {
				wrong = append(wrong, fmt.Errorf("%s by %s: %w", s.name, by.name, err))
			}
		}
	}
	if !tried {
		wrong = append(wrong, fmt.Errorf("no input matches %q", picked))
	}
	return errors.Join(append(wrong, ctx.Err())...)
}

func (s strain) try(ctx context.Context, parent string, by expectation) (told string, c cost, err error) {
	const patience = 15 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	dir, err := s.workspace(ctx, parent)
	if err != nil {
		return "", c, err
	}
	defer os.RemoveAll(dir)
	v := &visit{dir: dir, setup: s.setup}
	var refusal error
	peak, err := withWorkbench(ctx, dir, nil, func(w *workbench) (err error) {
		if err := capMemory(w.process.Process.Pid, memoryCap); err != nil {
			return err
		}
		if _, err := w.Execute(ctx, s.setup); err != nil {
			return fmt.Errorf("the setup failed: %.200s", err.Error())
		}
		v.workbench, v.input = w, s.input()
		v.began = time.Now()
		told, refusal = by.enter(ctx, v)
		c.time = time.Since(v.began)
		return w.goesOn(ctx)
	})
	c.megabytes = max(peak, v.commandPeak)
	err = cmp.Or(err, by.judge(told, refusal))
	if refusal != nil {
		told = refusal.Error()
	}
	return told, c, err
}

func (s strain) workspace(ctx context.Context, parent string) (string, error) {
	dir, err := os.MkdirTemp(parent, "")
	if err != nil || s.records == nil {
		return dir, err
	}
	return dir, withLog(dataFolder(dir), func(log topic.Log) error {
		records := s.records()
		given, err := log.Create(ctx, "given", topic.Config{Partitions: records[len(records)-1].Partition + 1, Replicas: 1})
		for batch := range slices.Chunk(records, 1000) {
			if err == nil {
				err = given.Append(ctx, batch...)
			}
		}
		return err
	})
}

// goesOn checks that a workbench still takes statements and answers queries.
func (w *workbench) goesOn(ctx context.Context) error {
	_, err := w.Execute(ctx, "CREATE STREAM later (n INT) WITH (KAFKA_TOPIC='later', VALUE_FORMAT='JSON', PARTITIONS=1); INSERT INTO later VALUES (1);")
	if err == nil {
		_, err = w.expect(ctx, 1, "SELECT n FROM later;")
	}
	if err != nil {
		return fmt.Errorf("the workbench did not go on: %w", err)
	}
	return nil
}

func capMemory(pid int, bytes uint64) error {
	return unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: bytes, Max: bytes}, nil)
}

// checkCap makes sure that a cap bites, which depends on how the kernel is set.
func checkCap(ctx context.Context, dir string) error {
	const enoughToStart = 160 << 20 // With far less, Go's runtime dies before it can say why.
	v := &visit{dir: dir}
	if _, err := v.command(ctx, enoughToStart, strings.NewReader(strings.Repeat(" ", 60<<20)), "run", "-"); !strings.Contains(fmt.Sprint(err), "memory") {
		return fmt.Errorf("a cap of 160 MiB did not stop a process from reading 60 MiB: it said %.200q", fmt.Sprint(err))
	}
	return nil
}
