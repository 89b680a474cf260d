// Package funnel answers "why no rows?". It sorts what a query has done with its
// records into stages, and names the likely problem in one sentence.
//
// It blames only what it has evidence against, and a count that the server
// does not report is nil, never 0. Times are in milliseconds since 1970, and
// are left for the page to spell in the user's zone.
package funnel

import (
	"context"
	"errors"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/explain"
	"ksqlworkbench/server/overview"
)

// A Report is the funnel of one query at one moment.
type Report struct {
	At int64 `json:"at"`
	// Since is when the counts began. It is 0 if the server reports none.
	Since int64 `json:"since,omitempty"`
	// LastRead is when the query last read a record, if it is known to have.
	LastRead int64 `json:"lastRead,omitempty"`
	// Ended says that the query does not run, so nothing here will change.
	Ended   bool    `json:"ended,omitempty"`
	Verdict Verdict `json:"verdict"`
	Stages  []Stage `json:"stages"`
	// Notes say what else there is to know, such as why the stages do not simply add up.
	Notes []Sentence `json:"notes,omitempty"`
	// Timeline is set while EMIT FINAL holds a window.
	Timeline *ksql.WindowActivity `json:"timeline,omitempty"`
	// Reported is what a server that has no counts does say.
	Reported []Fact `json:"reported,omitempty"`
}

// A Verdict names the likely problem, or says that there is none.
type Verdict struct {
	Cause    Cause    `json:"cause"`
	Sentence Sentence `json:"sentence"`
	// Title, if it is set, is better than "Why no rows?".
	Title Sentence `json:"title,omitempty"`
	// Stage is the id of the one to blame.
	Stage string `json:"stage,omitempty"`
	// Urgent says that it is worth telling unasked, even though rows come.
	Urgent bool `json:"urgent,omitempty"`
	// FromBeginning says that it may help to start the query from there.
	FromBeginning bool `json:"fromBeginning,omitempty"`
	Fix           *Fix `json:"fix,omitempty"`
}

// A Fix replaces a literal in the query.
type Fix struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Cause is the kind of a verdict. A loss that needs no other name goes by its ksql.DropReason.
type Cause string

// The causes.
const (
	Healthy    Cause = "healthy"
	Unknown    Cause = "unknown"
	Reading    Cause = "reading" // it is too early to tell
	Halted     Cause = "halted"  // the query is paused or has failed
	Upstream   Cause = "upstream"
	TopicGone  Cause = "topicGone"
	EmptyTopic Cause = "emptyTopic"
	FromNow    Cause = "fromNow"
	Quiet      Cause = "quiet"
	NoSuchKey  Cause = "noSuchKey"
	CameLater  Cause = "cameLater"
	OpenWindow Cause = "openWindow"
	NullColumn Cause = "nullColumn"
)

// A Subject is the query to look into.
type Subject struct {
	ID string
	// Sources are for a query that the server no longer knows.
	Sources []string
}

// Look asks a connection about a query. It changes nothing.
func Look(ctx context.Context, client *ksql.Client, overviews *overview.Reader, subject Subject) (*Report, error) {
	query, err := explain.Find(ctx, client.NewSession(), subject.ID)
	gone := errors.Is(err, explain.ErrNoQuery)
	if gone {
		query = ksql.QueryDescription{ID: subject.ID, Sources: subject.Sources}
	} else if err != nil {
		return nil, err
	}
	world, err := overviews.Recent(ctx)
	if err == nil && !gone && predates(world, query) {
		world, err = overviews.Fresh(ctx)
	}
	if err != nil {
		return nil, err
	}
	return newEvidence(query, world, gone, time.Now()).report(), nil
}

func predates(world *overview.Overview, query ksql.QueryDescription) bool {
	if query.Activity != nil {
		return world.At <= query.Activity.Since
	}
	_, listed := world.Query(query.ID)
	return !listed
}

func (e *evidence) report() *Report {
	r := &Report{At: e.now, Ended: e.ended}
	if e.Activity == nil {
		r.Stages, r.Verdict, r.Reported = e.unreportedStages(), e.guess(), e.facts()
		return r
	}
	r.Since, r.LastRead = e.Activity.Since, e.Activity.LastRead
	r.Stages, r.Verdict = e.stages(), e.diagnose()
	r.Notes = e.notes(r.Verdict)
	for _, step := range e.steps {
		if step.Join == nil && waits(step) {
			r.Timeline = step.Windows
		}
	}
	return r
}
