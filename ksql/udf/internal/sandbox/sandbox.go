// Package sandbox runs Starlark within limits of time and memory.
//
// The interpreter counts loops and calls, but not what one operator or built-in
// does: "x" * n and list(range(n)) are one step each. So a file is rewritten
// before it is compiled, to pay in steps for the data that each of them handles.
//
// What [Load] leaves behind is frozen, and any goroutine may [Call] it.
package sandbox

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// The limits of one call, and of loading one file. Steps decide, so that a row
// gives the same result on any machine. The clock is for what they miss.
const (
	maxSteps = 10_000_000
	maxTime  = 10 * time.Second
	maxDepth = 200 // of calls, and of values inside each other
)

var errSteps = errors.New("it passed the limit of 10,000,000 steps")

var dialect = syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}

// Load runs a file, which sees the given names beside the library. The roots
// are then frozen with its globals. An error begins with the file and line.
func Load(path, source string, names starlark.StringDict, roots func() []starlark.Value) error {
	predeclared := maps.Clone(library)
	maps.Copy(predeclared, meters)
	maps.Copy(predeclared, names)
	file, err := dialect.Parse(path, source, 0)
	if err != nil {
		return err
	}
	for _, stmt := range file.Stmts {
		if load, ok := stmt.(*syntax.LoadStmt); ok {
			return fmt.Errorf("%s: load() is not available: a file stands alone, and has decimal, json, math and time without it", load.Load)
		}
	}
	file.Stmts = meterAll(file.Stmts)
	program, err := starlark.FileProgram(file, predeclared.Has)
	if list, ok := errors.AsType[resolve.ErrorList](err); ok {
		return list[0]
	} else if err != nil {
		return err
	}
	return limited(syntax.MakePosition(&path, 1, 1), func(thread *starlark.Thread) error {
		globals, err := program.Init(thread, predeclared)
		if err != nil {
			return err
		}
		kept := starlark.Tuple(slices.AppendSeq(roots(), maps.Values(globals)))
		if err := payFor(thread, kept); err != nil {
			return err
		}
		kept.Freeze()
		return nil
	})
}

// Call calls a function of a loaded file. An error begins with the file and line.
func Call(fn *starlark.Function, args starlark.Tuple) (result starlark.Value, err error) {
	err = limited(fn.Position(), func(thread *starlark.Thread) error {
		if result, err = starlark.Call(thread, fn, args, nil); err != nil {
			return err
		}
		return payFor(thread, result)
	})
	return result, err
}

// limited places an error at the innermost line of the file that was running, or else at start.
func limited(start syntax.Position, run func(*starlark.Thread) error) (err error) {
	thread := &starlark.Thread{Print: logPrint, OnMaxSteps: func(t *starlark.Thread) { t.Cancel(errSteps.Error()) }}
	thread.SetMaxExecutionSteps(maxSteps)
	defer time.AfterFunc(maxTime, func() { thread.Cancel("it ran for more than " + maxTime.String()) }).Stop()
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("%s:%d: the interpreter failed: %v", start.Filename(), start.Line, crash)
		}
	}()
	if err = run(thread); err == nil {
		return nil
	}
	at := start
	if failure, ok := errors.AsType[*starlark.EvalError](err); ok {
		for _, frame := range failure.CallStack {
			if frame.Pos.Line > 0 {
				at = frame.Pos
			}
		}
	}
	if thread.Steps >= maxSteps {
		err = errSteps
	}
	return fmt.Errorf("%s:%d: %.1000s", at.Filename(), at.Line, err.Error())
}

func logPrint(thread *starlark.Thread, text string) {
	at := thread.CallFrame(1).Pos
	slog.Info("a local function printed", "at", fmt.Sprintf("%s:%d", at.Filename(), at.Line), "text", fmt.Sprintf("%.1000s", text))
}
