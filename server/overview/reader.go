package overview

import (
	"context"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/topic"
)

const (
	readTimeout = 20 * time.Second
	// A slow read stretches the rest after it, so that a server spends about a tenth of its time on us at most.
	restFactor  = 10
	longestRest = 30 * time.Second
)

// A Reader reads one connection for any number of pages. It asks only when it is asked.
type Reader struct {
	client *ksql.Client
	log    topic.Log
	rest   time.Duration
	now    func() time.Time

	// turn is a lock that a caller can give up waiting for. It guards what follows.
	turn       chan struct{}
	last       outcome
	meter      meter
	memories   map[string]*memory // by query id
	connectors connectorReader
}

type outcome struct {
	overview       *Overview
	err            error
	began, expires time.Time
}

// NewReader returns a Reader that rests for at least the given time between reads. The log may be nil.
func NewReader(client *ksql.Client, log topic.Log, rest time.Duration) *Reader {
	return &Reader{client: client, log: log, rest: rest, now: time.Now, turn: make(chan struct{}, 1)}
}

// Recent returns the last overview, or its error, and reads another once the rest is over.
func (r *Reader) Recent(ctx context.Context) (*Overview, error) {
	return r.readUnless(ctx, func(last outcome) bool { return r.now().Before(last.expires) })
}

// Fresh returns an overview that was read after the call began, for a caller that has just changed something.
func (r *Reader) Fresh(ctx context.Context) (*Overview, error) {
	asked := r.now()
	return r.readUnless(ctx, func(last outcome) bool { return last.began.After(asked) })
}

func (r *Reader) readUnless(ctx context.Context, serves func(outcome) bool) (*Overview, error) {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if serves(r.last) {
		return r.last.overview, r.last.err
	}

	next := outcome{began: r.now()}
	found, err := r.survey(ctx)
	if ctx.Err() != nil { // The page has gone, which says nothing of the connection.
		return nil, ctx.Err()
	}
	if next.err = err; err == nil {
		next.overview = r.assemble(found, next.began)
	}
	ended := r.now()
	next.expires = ended.Add(max(r.rest, min(restFactor*ended.Sub(next.began), longestRest)))
	r.last = next
	return next.overview, next.err
}

func (r *Reader) assemble(found *survey, at time.Time) *Overview {
	r.meter.begin(at)
	o := &Overview{
		At: at.UnixMilli(), Connectors: found.connectors,
		TopicsError: messageOf(found.topicsErr), ConnectorsError: messageOf(found.connectorsErr),
	}
	o.Queries = r.queries(found, at)
	o.Topics, o.Sources = r.topicsAndSources(found, o.Queries)
	o.Measured = !r.meter.early
	r.meter.end()
	return o
}
