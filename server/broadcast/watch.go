package broadcast

import (
	"context"
	"errors"
	"slices"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/sleep"
	"ksqlworkbench/server/live"
)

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

func (c *channel) phase() Phase {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.status.Phase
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
