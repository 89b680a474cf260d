package engine

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/sleep"
)

// functionsPause is how long running queries may go on with a function whose file has changed.
const functionsPause = time.Second

// Functions returns the built-in functions and the local ones, as their files have them now.
func (e *Engine) Functions() *functions.Library {
	e.refreshFunctions()
	return e.now.Load().Functions
}

// refreshFunctions takes in a change to the files. The persistent queries that
// it bears on start again from their last commit, or stop there until it is undone.
func (e *Engine) refreshFunctions() {
	if e.functions.Library() == e.now.Load().Functions {
		return
	}
	e.changing.Lock()
	defer e.changing.Unlock()
	old, library := e.now.Load(), e.functions.Library()
	if e.closed || library == old.Functions {
		return
	}
	next, err := old.WithFunctions(library)
	if err != nil {
		slog.Error("the queries keep their local functions as they were", "error", err)
		next = old.Clone()
		next.Functions = library
	}
	e.logFaults(old.Functions, library)
	old.stopAllBut(next)
	e.publish(next)
}

// logFaults is silent in a test, which hears of a fault when it calls the function.
func (e *Engine) logFaults(before, after *functions.Library) {
	for _, fault := range after.Faults() {
		if !e.stepped && !slices.Contains(before.Faults(), fault) {
			slog.Warn("a file of local functions cannot be used", "error", fault.Message)
		}
	}
}

func (e *Engine) followFunctions(ctx context.Context) {
	for e.functions != nil && sleep.For(ctx, functionsPause) {
		e.refreshFunctions()
	}
}
