package plan

import (
	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Step is a node of a plan. Rows flow from its inputs to it.
type Step interface {
	Output() *Shape
	Inputs() []Step
}

// Shape describes the rows that leave a step.
type Shape struct {
	Table  bool
	Key    types.Schema
	Window Windowing
	// Row has a column for each slot of a row. A slot that a query cannot refer
	// to has no name.
	Row types.Schema
}

// Output returns the shape itself, for the steps that embed one.
func (s *Shape) Output() *Shape { return s }

// Evaluator computes an expression for a row. If that fails, it tells
// Query.OnFailure and gives NULL.
type Evaluator func(row []types.Value) types.Value

// Scan reads a source.
type Scan struct {
	Shape
	Source *Source
	Wanted []bool // by column of the source: whether the query uses it
	Time   TimeReader
}

// TimeReader finds a row's time in its TIMESTAMP column. Its zero value has no Read.
type TimeReader struct {
	Column int
	Read   func(types.Value) (millis int64, err error)
}

// Filter keeps the rows for which Condition is true. In a table, a row that
// stops matching is deleted.
type Filter struct {
	Shape
	Input     Step
	Condition Evaluator
	Clause    string // WHERE or HAVING
	Terms     []Term
}

// Rekey gives each row a new key, and appends the key's columns to it.
type Rekey struct {
	Shape
	Input Step
	Keys  []Evaluator
	// NeedsValue marks the keys that use more than the old key. For a record
	// with a null value they are NULL.
	NeedsValue []bool
}

// FlatMap appends one element of each of some arrays to a row, as many times as
// the longest has elements.
type FlatMap struct {
	Shape
	Input  Step
	Arrays []Evaluator
}

// Join pairs the rows of two inputs by key. Its rows hold the left row, the
// right row and then the key's columns.
type Join struct {
	Shape
	Left, Right Step
	Type        syntax.JoinType
	Span        *JoinSpan // only for two streams
	ForeignKey  Evaluator // only for two tables: the right key, from a left row
}

// JoinSpan is how long before and after a left row a right row may be, in milliseconds.
type JoinSpan struct {
	Before, After, Grace int64
	// HoldUnmatched delays an outer join's lone rows until nothing can match them.
	HoldUnmatched bool
}

// Aggregate folds the rows of each group. Its rows hold the key's columns, the
// window's bounds and then a result for each call.
type Aggregate struct {
	Shape
	Input  Step
	Keys   []Evaluator
	Calls  []AggregateCall
	Timing *WindowTiming // nil without a window
	// Repartitioned is false if the groups are the input's own keys.
	Repartitioned bool
	// Uses names the input's columns that the query reads, which an upgrade must keep.
	Uses []string
}

// AggregateCall is one use of an aggregate function.
type AggregateCall struct {
	functions.Aggregator
	Args []Evaluator
	Text string
}

// WindowTiming holds a window's durations in milliseconds. Size is a session's gap.
type WindowTiming struct {
	Size, Advance, Grace, Retention int64
	Final                           bool // emit each window once, when it closes
}

// Project computes the result's columns.
type Project struct {
	Shape
	Input   Step
	Columns []Evaluator
}

func (*Scan) Inputs() []Step        { return nil }
func (s *Filter) Inputs() []Step    { return []Step{s.Input} }
func (s *Rekey) Inputs() []Step     { return []Step{s.Input} }
func (s *FlatMap) Inputs() []Step   { return []Step{s.Input} }
func (s *Join) Inputs() []Step      { return []Step{s.Left, s.Right} }
func (s *Aggregate) Inputs() []Step { return []Step{s.Input} }
func (s *Project) Inputs() []Step   { return []Step{s.Input} }

// Steps returns a step and all that feed it, inputs first.
func Steps(root Step) []Step { return appendSteps(make([]Step, 0, 4), root) }

func appendSteps(steps []Step, root Step) []Step {
	for _, input := range root.Inputs() {
		steps = appendSteps(steps, input)
	}
	return append(steps, root)
}
