//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A cost is what it took to process some records.
type cost struct {
	records   int
	time      time.Duration
	megabytes int // the peak of the resident set
}

func (c cost) rate() float64 { return float64(c.records) / c.time.Seconds() }

func (c cost) String() string { return fmt.Sprintf("%9.0f records/s %5d MB", c.rate(), c.megabytes) }

// typical has the median time of some runs, and the highest peak.
func typical(costs []cost) cost {
	c, times := costs[0], []time.Duration{}
	for _, run := range costs {
		c.megabytes, times = max(c.megabytes, run.megabytes), append(times, run.time)
	}
	c.time = percentile(times, 50)
	return c
}

func percentile[T cmp.Ordered](samples []T, percent int) T {
	return slices.Sorted(slices.Values(samples))[len(samples)*percent/100]
}

// repeat takes a figure once for each run.
func repeat[T any](take func() (T, error)) (figures []T, _ error) {
	for range runs {
		figure, err := take()
		if err != nil {
			return nil, err
		}
		figures = append(figures, figure)
	}
	return figures, nil
}

// The sizes of a process's resident set.
const (
	residentNow  = "VmRSS"
	residentPeak = "VmHWM"
)

func megabytes(pid int, size string) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	line := regexp.MustCompile(size + `:\s*(\d+) kB`).FindSubmatch(status)
	if line == nil {
		return 0, fmt.Errorf("process %d has ended", pid)
	}
	kibibytes, err := strconv.Atoi(string(line[1]))
	return kibibytes * 1024 / 1e6, err
}
