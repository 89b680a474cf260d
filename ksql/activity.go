package ksql

// QueryActivity is what a query has done with its records. Only the embedded
// engine sends it: in answer to EXPLAIN with the id of a persistent, push or
// pull query, and without samples to SHOW QUERIES EXTENDED.
type QueryActivity struct {
	// Since is when the counts began, in milliseconds since 1970. They begin
	// again when a query is resumed or retried, and when the engine starts.
	Since int64 `json:"since"`
	// Steps has inputs before the steps that they feed. The last one emits the result.
	Steps List[StepActivity] `json:"steps"`
}

// StepActivity says what became of the rows that one step of a plan was given.
type StepActivity struct {
	// Step is the end of the step's logger in the execution plan, after the
	// query's id and a dot, as in "Filter-1". A line of the plan that has no
	// step here, such as the sink's, passes on what its input emits.
	Step string `json:"step"`
	// Taken counts both sides of a join.
	Taken   int64 `json:"taken"`
	Emitted int64 `json:"emitted"`
	// Drops has an entry for each reason that has applied.
	Drops []Drop `json:"drops,omitempty"`
}

// A Drop counts the rows that a step gave up for one reason.
type Drop struct {
	Reason DropReason `json:"reason"`
	Count  int64      `json:"count"`
}

// DropReason is why a row went no further.
type DropReason string

// The reasons to drop a row.
const (
	DropUndecodable DropReason = "undecodable"
	DropFiltered    DropReason = "filtered"
	DropNullKey     DropReason = "nullKey"
	DropLate        DropReason = "late"
	DropNoMatch     DropReason = "noMatch"
	DropExpired     DropReason = "expired" // in a window that was past its retention when it closed
)
