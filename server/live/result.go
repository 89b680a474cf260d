package live

// Header describes the rows that follow.
type Header struct {
	QueryID string   `json:"queryId,omitempty"`
	Sources []string `json:"sources,omitempty"`
	Columns []Column `json:"columns"`
	View    View     `json:"view"`
	// WhyNotKeyed is a sentence for the user, with ViewChanges.
	WhyNotKeyed string `json:"whyNotKeyed,omitempty"`
	// From is where a push query started: "earliest", "latest", or a time as in RFC 3339.
	From string `json:"from,omitempty"`
	// CountsSince is when an aggregate that started from now or from a time began
	// to count, in epoch milliseconds. Windows that began before it are partial.
	CountsSince int64 `json:"countsSince,omitempty"`
	// Final says that each window comes once, when it has closed.
	Final bool `json:"final,omitempty"`
	// SessionGap is the silence that ends a session window, in milliseconds.
	SessionGap int64 `json:"sessionGap,omitempty"`
	// AsTable is a CREATE TABLE that would keep the result of an aggregate.
	AsTable string `json:"asTable,omitempty"`
}

// View says how rows are to be shown.
type View string

// The views.
const (
	// ViewList is a pull query's result, in the order it comes.
	ViewList View = "list"
	// ViewFeed is a stream's events, or the records of PRINT.
	ViewFeed View = "feed"
	// ViewKeyed shows one row for each Row.Key, and removes deleted ones.
	ViewKeyed View = "keyed"
	// ViewChanges is a table whose keys could not be told: a feed with deletes.
	ViewChanges View = "changes"
)

// Column describes one position of Row.Values.
type Column struct {
	Name string `json:"name"`
	// Type is in ksqlDB's spelling, such as BIGINT or DECIMAL(10, 2).
	Type string `json:"type"`
	Key  bool   `json:"key,omitempty"`
	// Hidden marks a column that was added to tell rows apart. These come last.
	Hidden bool `json:"hidden,omitempty"`
	// Time marks a BIGINT that is an instant in epoch milliseconds: ROWTIME or a window's bound.
	Time bool `json:"time,omitempty"`
}

// Batch is the rows that arrived since the last one. Its counts are not totals.
type Batch struct {
	Rows []Row `json:"rows"`
	// Skipped counts the rows before these that a feed dropped to keep up.
	Skipped int `json:"skipped,omitempty"`
	// Merged counts the updates that a later one of the same key replaced. The
	// keyed view is exact all the same.
	Merged int `json:"merged,omitempty"`
	// ExpireBefore, after Rows are applied, removes every row whose Window is
	// less: the table has dropped those windows, and sends no delete for them.
	ExpireBefore int64 `json:"expireBefore,omitempty"`
}

// Row is one row of a result.
type Row struct {
	Values Values `json:"values"`
	// Key is an opaque text that identifies the row, with ViewKeyed.
	Key string `json:"key,omitempty"`
	// Deleted marks a tombstone, in which only key columns have values.
	Deleted bool `json:"deleted,omitempty"`
	// Window is the time by which a windowed table's row expires, in epoch
	// milliseconds. Absent is 0.
	Window int64 `json:"window,omitempty"`
	// Time is that of the row's newest record, in epoch milliseconds. Only Select.Read gives it.
	Time int64 `json:"time,omitempty"`
}

// Size is about how many bytes a row holds.
func (r Row) Size() int { return len(r.Values) + len(r.Key) }

// Notice tells of something that makes a result less than it seems.
type Notice struct {
	// Kind is "skipped" (records that could not be read; Count is the total so
	// far), "lost" (a window gave up a row), "behind" (a pull query answered
	// before its table had caught up), "partial" (a table's older windows
	// could not be read) or "waiting" (the engine's cluster is away, or has been).
	// "format" only informs: it has PRINT's guess at the formats.
	// "held" (a proxy seems to buffer the reply) comes before the header, and holds until that or the end.
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Count   int64  `json:"count,omitempty"`
}

// Ending says why a statement ended.
type Ending struct {
	Reason Reason `json:"reason"`
	// Message is a sentence for the user, when the reason needs one.
	Message string `json:"message,omitempty"`
}

// Reason is the cause of an Ending. A query that was lost is a Failure instead.
type Reason string

// The reasons.
const (
	ReasonComplete Reason = "complete" // every row has come
	ReasonLimit    Reason = "limit"    // the query reached its LIMIT
	ReasonStopped  Reason = "stopped"  // the user stopped it
	ReasonCut      Reason = "cut"      // it has more rows than a cell shows
)
