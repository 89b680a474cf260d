// Package operator runs the steps of a plan.
//
// An operator is a small state machine: it takes a row, updates its state and
// emits. It has no goroutine, clock or socket. Time comes from the rows, so the
// same input always gives the same output. Every update to a table is emitted.
//
// Each operator counts what it takes, emits and drops, and samples a few of its
// losses. The watch files find out why; they never change a row, and do their
// costly work only for a bounded number of rows or while nothing gets through.
package operator

import "ksqlworkbench/ksql/types"

// Row is one event of a stream, or one change to a table. It and its slices are
// valid only during the Push that it is given to, and must not be changed.
type Row struct {
	Key    []types.Value // nil for a null key
	Window Window
	Values []types.Value
	// Deleted marks a record with a null value. Values then says nothing more than Key.
	Deleted bool
	// Old is the table's row that this one replaces, or nil. It is filled in
	// only where a later step needs it.
	Old  []types.Value
	Time int64
}

// Window is the span of time that is part of a windowed key.
type Window struct{ Start, End int64 }

// current returns the row's values, or nil if it is a deletion.
func (r *Row) current() []types.Value {
	if r.Deleted {
		return nil
	}
	return r.Values
}

// hasKey is false for a key that would be written as null.
func (r *Row) hasKey() bool { return len(r.Key) > 1 || len(r.Key) == 1 && !r.Key[0].IsNull() }

// Push takes a row. An error ends the query.
type Push func(*Row) error
