package broadcast

import (
	"context"
	"time"

	"ksqlworkbench/server/overview"
)

// healthPatience is long because a ksqlDB whose broker is down takes half a minute to say so.
const healthPatience = 40 * time.Second

// measure tells each channel how far its query has read, and why its rows come late if they do.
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
