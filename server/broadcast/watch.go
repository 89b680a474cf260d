package broadcast

import (
	"context"
	"errors"
	"slices"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/sleep"
	"ksqlworkbench/server/live"
	"ksqlworkbench/server/overview"
)

// healthPatience is long because a ksqlDB whose broker is down takes half a minute to say so.
const healthPatience = 40 * time.Second

// A silenceError ends a push query whose server has stopped answering. ksqlDB
// sends no keep-alive, so the query itself would only seem quiet.
type silenceError struct{ since time.Time }

func (*silenceError) Error() string { return "the server has stopped answering" }

func (*silenceError) Unwrap() error { return ksql.ErrTimeout }

// keepWatch asks the server what its queries' rows cannot tell: whether it is there, and whether they keep up.
func (h *Hub) keepWatch() {
	var checked, answered time.Time
	for sleep.For(h.life, h.Timing.Tick) {
		channels := slices.DeleteFunc(h.all(), func(c *channel) bool { return c.phase() != Live && c.phase() != CatchingUp })
		if len(channels) == 0 {
			continue
		}
		if time.Since(checked) >= h.Timing.Check {
			asked := time.Now()
			if h.answers() {
				answered = asked
			} else {
				for _, c := range channels {
					c.giveUpIfSilent(asked, answered)
				}
			}
			checked = time.Now()
		} else if !slices.ContainsFunc(channels, func(c *channel) bool { return c.phase() == CatchingUp }) {
			continue
		}
		if time.Since(answered) < h.Timing.Check+h.Timing.Patience {
			h.measure(channels)
		}
	}
}

// answers counts a refusal as an answer.
func (h *Hub) answers() bool {
	ctx, cancel := context.WithTimeout(h.life, h.Timing.Patience)
	defer cancel()
	_, err := h.Client.Info(ctx)
	return !live.IsAway(err) && !errors.Is(err, context.DeadlineExceeded)
}

func (h *Hub) measure(channels []*channel) {
	o, err := h.Overviews.Recent(h.life)
	if err != nil {
		delay := h.sickness()
		for _, c := range channels {
			c.observe(nil, delay)
		}
		return
	}
	for _, c := range channels {
		own, _ := o.Query(c.queryID())
		c.observe(own.Detail.Partitions, delayOf(o, own, c.query.Sources()))
	}
}

// sickness explains a server that answers, but cannot list its queries.
func (h *Hub) sickness() Delay {
	ctx, cancel := context.WithTimeout(h.life, healthPatience)
	defer cancel()
	if health, err := h.Client.Health(ctx); err == nil && !health.IsHealthy {
		return Delay{Cause: "The server says that it is unhealthy"}
	}
	return Delay{}
}

var stoppages = map[overview.State]string{
	overview.Paused:       "A query that feeds it is paused",
	overview.Failed:       "A query that feeds it has failed",
	overview.Waiting:      "A query that feeds it is waiting for the cluster",
	overview.Unresponsive: "A query that feeds it does not respond",
}

// delayOf returns the worst of a query and those upstream of it. It names none, since a view link shows no catalog.
func delayOf(o *overview.Overview, own overview.Query, sources []string) (worst Delay) {
	if own.State == overview.Waiting {
		return Delay{Cause: "The query is waiting for the cluster", Millis: own.BehindMillis}
	}
	if own.BehindMillis > 0 {
		worst = Delay{Cause: "The query does not keep up", Millis: own.BehindMillis}
	}
	for _, q := range o.Upstream(sources) {
		if cause, stopped := stoppages[q.State]; stopped {
			return Delay{Cause: cause, Millis: q.BehindMillis}
		}
		if q.BehindMillis > worst.Millis {
			worst = Delay{Cause: "A query that feeds it does not keep up", Millis: q.BehindMillis}
		}
	}
	return worst
}

func (c *channel) phase() Phase {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.status.Phase
}

func (c *channel) queryID() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.attempt.queryID
}

func (c *channel) observe(positions []overview.Position, delay Delay) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if status := c.status; status.Phase == Live || status.Phase == CatchingUp {
		c.attempt.observe(positions)
		status.Behind = delay
		c.setStatus(status)
	}
}

// giveUpIfSilent spares a query that has shown life since the server was asked.
func (c *channel) giveUpIfSilent(asked, answered time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	a := c.attempt
	if heard := slices.MaxFunc([]time.Time{a.opened, a.lastRow, answered}, time.Time.Compare); a.interrupt != nil && heard.Before(asked) {
		a.interrupt(&silenceError{since: heard})
	}
}
