package ksql

// QueryActivity is what a query has done with its records. Only the embedded
// engine sends it: in answer to EXPLAIN with the id of a persistent, push or
// pull query, and as bare counts to SHOW QUERIES EXTENDED. Its times are in
// milliseconds since 1970, and its texts are cut short.
type QueryActivity struct {
	// Since is when the counts began. They begin again when a query is resumed,
	// replaced or retried, and when the engine starts.
	Since int64 `json:"since"`
	// LastRead is when the query last read a record, or 0.
	LastRead int64 `json:"lastRead,omitempty"`
	// Ended is set for a push or pull query that has.
	Ended bool `json:"ended,omitempty"`
	// Steps has inputs before the steps that they feed, and the last one emits
	// the result. It is empty until the query has begun to read.
	Steps List[StepActivity] `json:"steps"`
}

// Counts returns the activity without its samples and explanations.
func (a *QueryActivity) Counts() *QueryActivity {
	if a == nil {
		return nil
	}
	bare := *a
	bare.Steps = make([]StepActivity, len(a.Steps))
	for i, s := range a.Steps {
		bare.Steps[i] = StepActivity{Step: s.Step, Taken: s.Taken, Emitted: s.Emitted, Held: s.Held, Stored: s.Stored}
		for _, drop := range s.Drops {
			bare.Steps[i].Drops = append(bare.Steps[i].Drops, Drop{Reason: drop.Reason, Count: drop.Count})
		}
	}
	return &bare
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
	// Held counts the rows that wait for a window to close.
	Held int64 `json:"held,omitempty"`
	// Stored counts the changes to a table that a join only keeps, to look up.
	Stored int64 `json:"stored,omitempty"`
	// Drops has an entry for each reason that has applied.
	Drops []Drop `json:"drops,omitempty"`
	// Samples are of the rows that a source has read, or that the last step has emitted.
	Samples []Sample `json:"samples,omitempty"`
	// Nulls has the first of the last step's columns that were NULL in every row, and another
	// step's keys that were NULL for a known reason.
	Nulls []NullValue `json:"nulls,omitempty"`

	// At most one of these is set, but a join of two streams can have Windows too.
	Source  *SourceActivity `json:"source,omitempty"`
	Filter  *FilterActivity `json:"filter,omitempty"`
	Join    *JoinActivity   `json:"join,omitempty"`
	Windows *WindowActivity `json:"windows,omitempty"`
}

// Passed counts the rows that went into what the step has emitted. Emitted is
// less where a window merges rows, and more where one row gives several.
func (s StepActivity) Passed() int64 {
	passed := s.Taken - s.Held - s.Stored
	for _, drop := range s.Drops {
		passed -= drop.Count
	}
	return passed
}

// A Drop counts the rows that a step gave up for one reason.
type Drop struct {
	Reason  DropReason `json:"reason"`
	Count   int64      `json:"count"`
	Samples []Sample   `json:"samples,omitempty"`
}

// DropReason is why a row went no further.
type DropReason string

// The reasons to drop a row.
const (
	DropUndecodable DropReason = "undecodable"
	DropBadTime     DropReason = "badTime"
	DropNullValue   DropReason = "nullValue" // a record with no value, where it deletes nothing
	DropFiltered    DropReason = "filtered"
	DropNullKey     DropReason = "nullKey"
	DropLate        DropReason = "late"
	DropNoMatch     DropReason = "noMatch" // a join of two streams takes this back if a match comes
	DropExpired     DropReason = "expired" // in a window that was past its retention when it closed
)

// A Sample is the record that was being processed when something happened.
type Sample struct {
	// Topic is empty for a row that a pull query read from a table.
	Topic     string `json:"topic,omitempty"`
	Partition int    `json:"partition"`
	Offset    int64  `json:"offset"`
	// Time is the row's, or the record's if it made no row.
	Time int64 `json:"time"`
	// Text has the columns that the query uses, or the bytes that it could not decode.
	Text  string `json:"text,omitempty"`
	Cause string `json:"cause,omitempty"`
	// StreamTime is set for a row that was late.
	StreamTime *int64 `json:"streamTime,omitempty"`
	// MatchTime is set for a row whose match came to the table after it.
	MatchTime *int64 `json:"matchTime,omitempty"`
}
