package engine

import (
	"context"
	"errors"
	"time"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/sleep"
	"ksqlworkbench/ksql/topic"
)

// A reader asks again after these pauses, doubling from the one to the other.
const firstPause, longestPause = 100 * time.Millisecond, 2 * time.Second

// interruption is a read that failed because the cluster or its registry is away.
// It has left the query as it was, which can so go on from the same record.
type interruption struct{ error }

func (i interruption) Unwrap() error { return i.error }

// interrupting marks the error of a read, if that is all it is.
func interrupting(err error) error {
	if err != nil && (errors.Is(err, topic.ErrUnavailable) || errors.Is(err, registry.ErrUnavailable)) {
		return interruption{err}
	}
	return err
}

func isInterruption(err error) bool {
	_, ok := errors.AsType[interruption](err)
	return ok
}

// outage is a reader's wait for its interruptions to end. Its zero value is none.
type outage struct {
	cause string // of the first
	since time.Time
	pause time.Duration
}

func (o *outage) lasts() bool { return o.cause != "" }

// note reports whether an interruption is the first of an outage.
func (o *outage) note(cause error) (first bool) {
	if first = !o.lasts(); first {
		o.cause, o.since = cause.Error(), time.Now()
	}
	return first
}

// wait returns when it is time to ask again.
func (o *outage) wait(ctx context.Context) error {
	o.pause = min(max(2*o.pause, firstPause), longestPause)
	sleep.For(ctx, o.pause)
	return ctx.Err()
}
