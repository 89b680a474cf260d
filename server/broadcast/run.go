package broadcast

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/sleep"
	"ksqlworkbench/server/live"
)

// run keeps the query going until ctx ends or it has given all that it has. An
// attempt is closed before the next is opened, so a channel never holds two of the server's queries.
func (c *channel) run(ctx context.Context) {
	timing := c.hub.Timing
	for retry := timing.FirstRetry; ; {
		began, read := time.Now(), c.follow
		if c.query.IsPull() {
			read = c.pull
		}
		err := read(ctx)
		if err == nil || time.Since(began) > 2*timing.LastRetry {
			retry = timing.FirstRetry
		}
		pause := c.query.Refresh
		if err != nil && (pause > 0 || !c.query.IsPull()) {
			// Spread out, so that a server which comes back is not met by every query at once.
			pause, retry = retry-rand.N(retry/4), min(2*retry, timing.LastRetry)
		}
		if err != nil && ctx.Err() == nil {
			c.fail(err, pause)
		}
		if pause == 0 || !c.rest(ctx, pause) {
			return
		}
	}
}

// rest reports false if ctx ended first. A pull query's rest is cut short if its server goes away.
func (c *channel) rest(ctx context.Context, pause time.Duration) bool {
	resting, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	c.mu.Lock()
	c.attempt = attempt{opened: time.Now(), interrupt: interrupt}
	c.mu.Unlock()
	if !sleep.For(resting, pause) && ctx.Err() == nil {
		c.fail(context.Cause(resting), time.Millisecond)
	}
	return ctx.Err() == nil
}

// follow reads a push query. It returns nil only at its LIMIT.
func (c *channel) follow(ctx context.Context) error {
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	watched := ksql.OnReplyHeld(ctx, func(held error) { c.fail(held, 0) }) // A header that still comes puts that right.
	_, err := c.query.Read(watched, c.hub.Log, func(header live.Header) { c.opened(header, interrupt) }, c)

	c.mu.Lock()
	defer c.mu.Unlock()
	c.publish()
	c.attempt = attempt{}
	if err = cmp.Or(context.Cause(ctx), err); err == nil {
		c.caughtUpAt = c.journal.head
		c.setStatus(Status{Phase: Ended, Notices: c.status.Notices})
	}
	return err
}

func (c *channel) opened(header live.Header, interrupt context.CancelCauseFunc) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.attempt = attempt{queryID: header.QueryID, opened: time.Now(), interrupt: interrupt}
	c.begin(header)
	if header.From == "latest" {
		c.setStatus(Status{Phase: Live})
	} else {
		c.setStatus(Status{Phase: CatchingUp})
	}
}

// fail tells viewers why the rows have stopped. With no pause there is no other attempt.
func (c *channel) fail(err error, pause time.Duration) {
	now, status := time.Now(), c.statusAfter(err)
	lostAt := now
	if silence, ok := errors.AsType[*silenceError](err); ok {
		lostAt = silence.since
	}
	if pause > 0 {
		status.RetryAt = now.Add(pause).UnixMilli()
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.status.LostAt == 0 && status.Phase == Lost {
		c.hub.Log.Warn("a screen's query was lost, and will be opened again", "error", c.query.Explain(err))
	}
	status.LostAt = cmp.Or(c.status.LostAt, c.status.AnsweredAt, lostAt.UnixMilli())
	c.setStatus(status)
}

func (c *channel) statusAfter(err error) Status {
	missing, isMissing := errors.AsType[*live.MissingError](err)
	switch {
	case isMissing:
		return Status{Phase: Failed, Message: "There is no stream or table named " + missing.Source + ".", Missing: missing.Source}
	case live.IsFull(err):
		return Status{Phase: Failed, Message: "The server is running as many push queries as it allows. This one starts when another ends."}
	case live.IsAway(err) && !errors.Is(err, ksql.ErrReplyHeld):
		return Status{Phase: Lost, Message: "The link to the source is down."}
	default:
		return Status{Phase: Failed, Message: c.query.Explain(err)}
	}
}
