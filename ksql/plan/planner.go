// Package plan turns a parsed statement into what the engine runs: it resolves
// names, checks types, compiles expressions to closures and lays out the steps.
//
// It refuses what ksqlDB refuses, and every error is a *syntax.Error with a
// span. Planning has no side effects. The closures of a plan share scratch
// space, so a plan belongs to one goroutine.
package plan

import (
	"maps"
	"slices"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Env is what a statement is planned against.
type Env struct {
	Sources    map[string]*Source
	Types      map[string]types.Type
	Properties map[string]string
	// Functions is nil where there are only the built-in ones.
	Functions *functions.Library
}

// Source finds a stream or table, or says that it does not exist.
func (env Env) Source(name syntax.Name) (*Source, error) {
	if source, ok := env.Sources[name.Text]; ok {
		return source, nil
	}
	return nil, syntax.Errorf(name, "there is no stream or table %s", name).Because(UnknownSource).
		WithHint(nearest(name.Text, slices.Sorted(maps.Keys(env.Sources)), "SHOW STREAMS and SHOW TABLES list them"))
}

// enabled reads a property that is true unless it is set to false.
func (env Env) enabled(property string) bool { return env.Properties[property] != "false" }

// nearest suggests a name for a misspelt one, or else gives the fallback.
func nearest(name string, candidates []string, fallback string) string {
	quoted := make([]string, len(candidates))
	for i, candidate := range candidates {
		quoted[i] = syntax.QuoteName(candidate)
	}
	for _, spelling := range []string{name, "`" + name + "`"} {
		if hint := syntax.DidYouMean(spelling, quoted); hint != "" {
			return hint
		}
	}
	return fallback
}

// The planner gives up on a statement by panicking with a *syntax.Error, which
// keeps its rules free of error plumbing. Each entry point recovers it here.
func attempt[T any](rule func() T) (result T, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *syntax.Error:
			err = failure
		default:
			panic(failure)
		}
	}()
	return rule(), nil
}

func refuse(at syntax.Node, format string, args ...any) {
	panic(syntax.Errorf(at, format, args...))
}

// must passes on the result of a call that fails only with a *syntax.Error.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}
