package ksql

// SourceActivity describes a step that reads a stream or table.
type SourceActivity struct {
	Name string `json:"name"`
	// Lookups has the first of the keys that a pull query asked a table for. If
	// it found none, Keys has a few that the table does have. Both are literals.
	Lookups []string `json:"lookups,omitempty"`
	Keys    []string `json:"keys,omitempty"`
}

// FilterActivity says which part of a condition stops the rows. It is sent while none has passed.
type FilterActivity struct {
	// Clause is WHERE or HAVING.
	Clause string `json:"clause"`
	// Examined counts the rows that Terms describes. Of many, it is only some.
	Examined int64        `json:"examined"`
	Terms    []FilterTerm `json:"terms"`
}

// A FilterTerm is one of the conditions that AND joins.
type FilterTerm struct {
	Text string `json:"text"`
	// True counts the rows for which it held.
	True int64 `json:"true"`
	// Null is set if it failed for every row, or reads a field that was always NULL.
	Null *NullValue `json:"null,omitempty"`

	// Subject is what it compares, if the other side is a value.
	Subject string `json:"subject,omitempty"`
	// Equals has the literals that Subject is to equal, and AtLeast the one after >=.
	Equals  []string `json:"equals,omitempty"`
	AtLeast string   `json:"atLeast,omitempty"`
	// Values counts Subject's values, commonest first. Of many, it has only the first to be seen.
	Values     []ValueCount `json:"values,omitempty"`
	MoreValues bool         `json:"moreValues,omitempty"`
	// Min and Max are set for a comparison by order.
	Min string `json:"min,omitempty"`
	Max string `json:"max,omitempty"`
}

// A ValueCount says how often a value, spelled as a literal, was seen.
type ValueCount struct {
	Value string `json:"value"`
	Count int64  `json:"count"`
}

// A NullValue is an expression that gave NULL. It has a Failure or a Field if either is to blame.
type NullValue struct {
	// Name is the column's, or else the expression's text.
	Name    string     `json:"name"`
	Sources []string   `json:"sources,omitempty"` // that it reads
	Failure string     `json:"failure,omitempty"`
	Field   *NullField `json:"field,omitempty"`
	Sample  *Sample    `json:"sample,omitempty"`
}

// A NullField is a column of a source, or a field of its STRUCT, that was NULL in every record.
type NullField struct {
	Source string `json:"source"`
	Name   string `json:"name"`
	// Key is set for a column of the key, in records that have none.
	Key bool `json:"key,omitempty"`
	// Absent is set if no sampled record has a field of that name, not even a null one.
	Absent bool `json:"absent,omitempty"`
	// Similar is the field in the records' values that was likely meant, with a dot at each level.
	Similar string `json:"similar,omitempty"`
	// Unread has fields beside it that the source does not declare.
	Unread []string `json:"unread,omitempty"`
}

// JoinActivity says how the sides of a join have met.
type JoinActivity struct {
	Left  JoinSide `json:"left"`
	Right JoinSide `json:"right"`
	// Streams is set for a join of two streams.
	Streams bool `json:"streams,omitempty"`
	// Matched counts the rows emitted with both sides, and Padded those with NULLs for one.
	Matched int64    `json:"matched"`
	Padded  int64    `json:"padded"`
	Samples []Sample `json:"samples,omitempty"` // of the padded
	// CameLater counts the rows of a stream whose key reached the table after them.
	CameLater int64 `json:"cameLater,omitempty"`
	// Later is the first of those, and LaterKey its key.
	Later    *Sample `json:"later,omitempty"`
	LaterKey string  `json:"laterKey,omitempty"`
	// SharedKey is one that both sides have had, though nothing has matched.
	SharedKey string `json:"sharedKey,omitempty"`
}

// JoinSide is one input of a join.
type JoinSide struct {
	Sources []string `json:"sources"`
	Rows    int64    `json:"rows"`
	// Keys has the first few, as literals, while nothing has matched.
	Keys []string `json:"keys,omitempty"`
}

// WindowActivity describes the windows of EMIT FINAL, or the wait of an outer join of two streams.
type WindowActivity struct {
	// Open has the first few to close. Closed has the last few that did.
	Open   []WindowCounts `json:"open,omitempty"`
	Closed []WindowCounts `json:"closed,omitempty"`
	// Sessions is set for windows that stay open for a gap as well as a grace period.
	Sessions bool `json:"sessions,omitempty"`
	// StreamTime is that of the partition whose window is the first to close. Each has its own.
	StreamTime int64    `json:"streamTime"`
	Partition  int      `json:"partition"`
	Partitions int      `json:"partitions"`
	Samples    []Sample `json:"samples,omitempty"` // of the held
}

// WindowCounts describes a span of time, over all keys and partitions.
type WindowCounts struct {
	Start int64 `json:"start"`
	End   int64 `json:"end"`
	// ClosesAt is the earliest timestamp that closes it.
	ClosesAt int64 `json:"closesAt"`
	// Taken counts the rows that have come into it since the counts began.
	Taken   int64 `json:"taken"`
	Emitted int64 `json:"emitted"`
}
