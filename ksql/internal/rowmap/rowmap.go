// Package rowmap maps rows to Go values and back, by struct tags.
//
// A mapping is planned once, from a Go type and a schema, and is refused then if
// the two disagree. Each row only runs the plan. A value is carried exactly or
// not at all: nothing is rounded, cut short or turned into a zero.
package rowmap

import (
	"errors"
	"fmt"
	"reflect"

	"ksqlworkbench/ksql/syntax"
)

// Every error of a mapping wraps one of these. Package ksql exports them.
var (
	ErrMismatch = errors.New("the Go type does not match the columns")
	ErrValue    = errors.New("a value does not fit")
)

// A place is where a column meets a Go field, spelt for errors.
type place struct{ column, field string }

func rootOf(t reflect.Type) place {
	if t.Name() != "" {
		return place{field: t.Name()}
	}
	if t.Kind() == reflect.Struct {
		return place{field: "struct"}
	}
	return place{field: t.String()}
}

func (at place) member(column string, f field) place {
	return place{at.within(column), at.field + "." + f.goName}
}

func (at place) within(column string) string {
	if at.column == "" {
		return syntax.QuoteName(column)
	}
	return at.column + "->" + syntax.QuoteName(column)
}

func (at place) element() place { return place{at.column + "[…]", at.field + "[…]"} }

func (at place) String() string {
	if at.column == "" {
		return at.field
	}
	return at.field + " (column " + at.column + ")"
}

// A fault is an error at a place. It has a type so that it can be found again inside those of the JSON decoder.
type fault struct {
	kind    error
	message string
}

func (f *fault) Error() string { return f.message }

func (f *fault) Unwrap() error { return f.kind }

func (at place) mismatch(format string, args ...any) error {
	return &fault{ErrMismatch, at.String() + ": " + fmt.Sprintf(format, args...)}
}

func (at place) unfit(cause error) error {
	if cause == nil {
		return nil
	}
	return &fault{ErrValue, at.String() + ": " + cause.Error()}
}
