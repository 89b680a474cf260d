// Package overview tells what a connection holds and what moves through it: its
// topics, sources, queries and connectors, their links, rates, lag and errors.
//
// A figure that the server does not report is nil, never 0. Rates are measured
// here, from how far offsets move between reads, so the first read has none.
// Secrets are masked. A Reader is safe for concurrent use, and what it returns
// is shared and must not be changed.
package overview

import (
	"cmp"
	"slices"

	"ksqlworkbench/ksql"
)

// An Overview is a connection at one moment. Its lists are ordered by name.
// Times are in milliseconds since 1970, and rates in records a second.
type Overview struct {
	At int64 `json:"at"`
	// Measured is false while some rate is missing only because it is too early to know it.
	Measured   bool        `json:"measured"`
	Topics     []Topic     `json:"topics"`
	Sources    []Source    `json:"sources"`
	Queries    []Query     `json:"queries"`
	Connectors []Connector `json:"connectors"`
	// TopicsError and ConnectorsError say why a list could not be read. Topics then has
	// those of the sources, and the local ones.
	TopicsError     string `json:"topicsError,omitempty"`
	ConnectorsError string `json:"connectorsError,omitempty"`
}

// Traffic is what is known of a topic's records.
type Traffic struct {
	// Partitions is 0 for a source whose topic is gone.
	Partitions int `json:"partitions"`
	// Records goes by offsets. AtMost says that compaction or transactions may have left some of them with no record.
	Records *int64   `json:"records,omitempty"`
	AtMost  bool     `json:"atMost,omitempty"`
	Rate    *float64 `json:"rate,omitempty"`
	// ActiveAt is when a record was last seen to arrive.
	ActiveAt int64 `json:"activeAt,omitempty"`
	// Failed counts the times that a query could not decode a record.
	Failed *int64 `json:"failed,omitempty"`
}

// A Topic is one that is not internal to Kafka or ksqlDB.
type Topic struct {
	Name string `json:"name"`
	Traffic
	Sources []string `json:"sources,omitempty"`
	// Place and Hides are as in [ksql.Placed], and so empty unless the connection has two places.
	Place ksql.TopicPlace `json:"place,omitempty"`
	Hides bool            `json:"hides,omitempty"`
}

// A Source is a stream or a table, with the traffic of its topic.
type Source struct {
	Name string `json:"name"`
	// Kind is "stream" or "table".
	Kind        string `json:"kind"`
	Topic       string `json:"topic"`
	KeyFormat   string `json:"keyFormat"`
	ValueFormat string `json:"valueFormat"`
	// Window is "tumbling", "hopping", "session" or empty.
	Window  string `json:"window,omitempty"`
	Columns int    `json:"columns"`
	// Derived means that a CREATE … AS SELECT made it.
	Derived bool `json:"derived,omitempty"`
	// Place is its topic's. Hidden means that the topic of that name in Topics is the other place's.
	Place  ksql.TopicPlace `json:"place,omitempty"`
	Hidden bool            `json:"hidden,omitempty"`
	Traffic
	// Readers and Writers are the ids of persistent queries.
	Readers []string `json:"readers,omitempty"`
	Writers []string `json:"writers,omitempty"`
}

// State is how a query or a connector is doing.
type State string

// The states.
const (
	Running      State = "running"
	Paused       State = "paused"
	Failed       State = "failed"
	Unresponsive State = "unresponsive"
	// Waiting is for a query of the embedded engine whose cluster or registry is away.
	Waiting State = "waiting"
)

// A Query is a persistent query or a push query.
type Query struct {
	ID   string `json:"id"`
	Push bool   `json:"push,omitempty"`
	SQL  string `json:"sql"`
	// State is that of the server on which it does worst.
	State  State   `json:"state"`
	Inputs []Input `json:"inputs"`
	// Sink is empty for a push query, and for the query of a CREATE SOURCE TABLE.
	Sink string `json:"sink,omitempty"`
	// Read and Written count rows since the query last started, which was at Since.
	Since   int64    `json:"since,omitempty"`
	Read    *int64   `json:"read,omitempty"`
	Written *int64   `json:"written,omitempty"`
	InRate  *float64 `json:"inRate,omitempty"`
	OutRate *float64 `json:"outRate,omitempty"`
	Lag     *int64   `json:"lag,omitempty"`
	// BehindMillis is how long a record has been seen to wait for the query, once that is long.
	BehindMillis int64 `json:"behindMs,omitempty"`
	ErrorCount   int   `json:"errorCount,omitempty"`
	// LastError is the first line of the newest error.
	LastError string `json:"lastError,omitempty"`
	// WaitsFor is why its State is Waiting.
	WaitsFor string `json:"waitsFor,omitempty"`

	Detail Detail `json:"-"`
}

// An Input is a source as one query reads it.
type Input struct {
	Source string   `json:"source"`
	Rate   *float64 `json:"rate,omitempty"`
	Lag    *int64   `json:"lag,omitempty"`
}

// Detail is the part of a Query that is too large to send for all of them.
type Detail struct {
	// Hosts counts the servers by the query's status on them.
	Hosts      map[string]int `json:"hosts,omitempty"`
	Partitions []Position     `json:"partitions,omitempty"`
	// Errors has the newest first.
	Errors []Fault `json:"errors,omitempty"`
}

// A Position says how far a query has read a partition.
type Position struct {
	Topic     string `json:"topic"`
	Partition int    `json:"partition"`
	// Next is the offset that it reads next, and End the one that the next record gets.
	Next int64 `json:"next,string"`
	End  int64 `json:"end,string"`
	Lag  int64 `json:"lag"`
}

// A Fault is an error that a query ran into.
type Fault struct {
	At int64 `json:"at"`
	// Type is USER, SYSTEM or UNKNOWN.
	Type    string `json:"type"`
	Message string `json:"message"`
}

// A Connector moves records between topics and another system.
type Connector struct {
	Name string `json:"name"`
	// Kind is "source" or "sink".
	Kind  string `json:"kind"`
	Class string `json:"class"`
	// State is Failed if any of its tasks does not run.
	State State `json:"state"`
	// Status is in the server's words, such as "RUNNING (1/1 tasks RUNNING)".
	Status string `json:"status"`
	// Topics is known for few classes.
	Topics []string `json:"topics,omitempty"`
}

// Query finds a query by its exact id.
func (o *Overview) Query(id string) (Query, bool) {
	i, found := slices.BinarySearchFunc(o.Queries, id, func(q Query, id string) int { return cmp.Compare(q.ID, id) })
	if !found {
		return Query{}, false
	}
	return o.Queries[i], true
}

// Upstream returns the persistent queries that write to some sources, or to what those queries read, and so on.
func (o *Overview) Upstream(sources []string) (queries []Query) {
	sources = slices.Clone(sources)
	for i := 0; i < len(sources); i++ {
		for _, q := range o.Queries {
			if q.Sink != sources[i] {
				continue
			}
			queries = append(queries, q)
			for _, input := range q.Inputs {
				if !slices.Contains(sources, input.Source) {
					sources = append(sources, input.Source)
				}
			}
		}
	}
	return queries
}
