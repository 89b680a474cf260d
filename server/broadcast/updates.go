package broadcast

import "ksqlworkbench/server/live"

// An Update is the JSON that Receiver.Next returns. It has a Status, or else it is a batch.
// Times are in epoch milliseconds, by the workbench's clock.
type Update struct {
	// Channel is the ID of the Query.
	Channel string  `json:"channel"`
	Status  *Status `json:"status,omitempty"`

	// Start says that the viewer holds nothing of what follows: the rows come from their beginning.
	Start *Start `json:"start,omitempty"`
	Rows  []Row  `json:"rows,omitempty"`
	// Once Rows are applied, those with an N below Oldest are gone, and so are those with a Window below ExpireBefore.
	Oldest       int64 `json:"oldest,omitempty"`
	ExpireBefore int64 `json:"expireBefore,omitempty"`
	// Evicted counts the rows that the channel has ever let go to stay within its limits.
	Evicted int64 `json:"evicted,omitempty"`
	// Skipped counts the events before these that this viewer was too slow for.
	Skipped int64 `json:"skipped,omitempty"`
	// LastAt is when the result last changed, if that is known.
	LastAt int64 `json:"lastAt,omitempty"`
}

// Start describes one reading: the rows from one opening of a push query, or one answer of a pull query.
type Start struct {
	// Reading differs between any two. The same one starts again for a viewer that has to be sent all of it anew.
	Reading string      `json:"reading"`
	Header  live.Header `json:"header"`
	Since   int64       `json:"since"`
}

// A Row replaces any with its Key. Its Time is that of its arrival if its record's is not known,
// and a delete in a keyed result has no Values.
type Row struct {
	live.Row
	// N grows with each change in a reading.
	N int64 `json:"n"`
}

// Status says how far the rows can be trusted. It comes after all the rows that it speaks of.
type Status struct {
	Phase Phase `json:"phase"`
	// Message is a sentence on a Lost or Failed query. It names no host.
	Message string `json:"message,omitempty"`
	// Missing names the stream or table that a Failed query lacks.
	Missing string `json:"missing,omitempty"`
	// LostAt is when such a query was last known to be right, and RetryAt when it is next tried, if ever.
	LostAt  int64 `json:"lostAt,omitempty"`
	RetryAt int64 `json:"retryAt,omitempty"`
	// AnsweredAt is when a pull query last answered.
	AnsweredAt int64 `json:"answeredAt,omitempty"`
	// Behind is set while the query, or one that feeds it, does not keep up.
	Behind  Delay         `json:"behind,omitzero"`
	Notices []live.Notice `json:"notices,omitempty"`
}

// A Delay is why rows come late, and how long records have been seen to wait.
type Delay struct {
	Cause  string `json:"cause"`
	Millis int64  `json:"ms,omitempty"`
}

// Phase is where a query is in its life.
type Phase string

// The phases.
const (
	Connecting Phase = "connecting"
	CatchingUp Phase = "catching-up" // it is reading older records, so its rows are not yet the present ones
	Live       Phase = "live"
	Ended      Phase = "ended"  // it has reached its LIMIT, or was to answer once
	Lost       Phase = "lost"   // the server is away
	Failed     Phase = "failed" // the server refuses it
)
