// Package testrunner runs tests of KSQL pipelines, in the file formats of
// ksqlDB's own test tools, on the embedded engine.
//
// Every test gets an empty engine in memory, so tests cannot affect each other
// and can run at the same time. A test that expects an error passes only on a
// deliberate refusal: a crash or an internal error always fails.
package testrunner

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

// timeLimit is how long one test may take. A push query that never reaches its LIMIT ends by it.
const timeLimit = 30 * time.Second

// A Test is one run of a case.
type Test struct {
	// Name is the file's stem and the case's name, then the format and the
	// setting of this run if the case has several.
	Name string
	File string
	run  func(context.Context) error
}

// NewTest makes a test for a [Format]. It fails if run does, which must return once its context ends.
func NewTest(file, title string, run func(context.Context) error) Test {
	return Test{Name: stem(file) + " - " + title, File: file, run: run}
}

// A Result is how a test ended.
type Result struct {
	Test
	// Failure is nil for a test that passed. Its text can have several lines.
	Failure error
	Elapsed time.Duration
}

// Run runs tests on all processors, and yields their results in order. It stops
// early if ctx ends.
func Run(ctx context.Context, tests []Test) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		var workers sync.WaitGroup
		defer workers.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		waiting, results := make(chan int, len(tests)), make([]chan Result, len(tests))
		for i := range tests {
			waiting <- i
			results[i] = make(chan Result, 1)
		}
		close(waiting)
		for range 2 * runtime.GOMAXPROCS(0) { // A test that waits leaves its processor to another.
			workers.Go(func() {
				for i := range waiting {
					results[i] <- tests[i].result(ctx)
				}
			})
		}
		for _, pending := range results {
			if result := <-pending; ctx.Err() != nil || !yield(result) {
				return
			}
		}
	}
}

func (t Test) result(ctx context.Context) (result Result) {
	result = Result{Test: t, Failure: ctx.Err()}
	if result.Failure != nil {
		return result
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, fmt.Errorf("the test took more than %s", timeLimit))
	defer cancel()
	start := time.Now()
	defer func() {
		if crash := recover(); crash != nil {
			result.Failure = fmt.Errorf("the engine crashed: %v\n%s", crash, debug.Stack())
		}
		result.Elapsed = time.Since(start)
	}()
	if result.Failure = t.run(ctx); ctx.Err() != nil && result.Failure != nil {
		result.Failure = fmt.Errorf("%w: %w", context.Cause(ctx), result.Failure)
	}
	return result
}
