package broadcast

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"sync"
	"time"

	"ksqlworkbench/server/live"
)

// A channel is one query, with what its viewers are to know of it.
type channel struct {
	id      string
	query   Query
	hub     *Hub
	started time.Time
	stop    context.CancelFunc

	// The hub's lock guards these two. viewers counts them by their page.
	viewers map[string]int
	leftAt  time.Time

	mu sync.Mutex
	// journal is nil until the query has first opened.
	journal *journal
	batches map[int64]batch // by the place that they start from
	pending pending
	// sinceTick also counts the rows that could not wait in pending.
	sinceTick int
	// lastAt is Update.LastAt, and caughtUpAt the place in the journal from which its rows were the present ones.
	lastAt, caughtUpAt int64
	meter              meter
	attempt            attempt

	status     Status
	statusJSON []byte
	statuses   int
}

// pending is what has come since the last tick. Viewers stay in step because the journal moves only in whole batches.
type pending struct {
	rows         []live.Row
	bytes        int
	expireBefore int64
}

func newChannel(hub *Hub, id string, query Query) *channel {
	c := &channel{id: id, query: query, hub: hub, started: time.Now(), viewers: map[string]int{}, batches: map[int64]batch{}}
	c.setStatus(Status{Phase: Connecting})
	return c
}

func (c *channel) setStatus(status Status) {
	if data := encode(Update{Channel: c.id, Status: &status}); !bytes.Equal(data, c.statusJSON) {
		c.status, c.statusJSON, c.statuses = status, data, c.statuses+1
	}
}

// audience needs the hub's lock.
func (c *channel) audience() (viewers int) {
	for _, n := range c.viewers {
		viewers += n
	}
	return viewers
}

// isOver reports whether the query has ended for good.
func (c *channel) isOver() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.status.Phase == Ended || c.status.LostAt != 0 && c.status.RetryAt == 0
}

// begin starts a reading, which replaces the last one's rows.
func (c *channel) begin(header live.Header) {
	header.AsTable, header.QueryID = "", "" // A view link shows neither.
	c.journal = newJournal(Start{Reading: rand.Text()[:12], Header: header, Since: time.Now().UnixMilli()}, c.hub.limits)
	c.pending, c.caughtUpAt = pending{}, 0
	clear(c.batches)
}

// Put never waits for a viewer.
func (c *channel) Put(row live.Row, expireBefore int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	c.attempt.lastRow = now
	c.meter.total++
	c.sinceTick++
	if c.status.Phase == CatchingUp { // The row is as old as its record.
		c.lastAt = max(c.lastAt, min(row.Time, now.UnixMilli()))
	} else {
		c.lastAt = now.UnixMilli()
	}
	row.Time = cmp.Or(row.Time, now.UnixMilli())
	c.pending = pending{append(c.pending.rows, row), c.pending.bytes + row.Size(), expireBefore}
	if len(c.pending.rows) == 1 {
		c.hub.announce()
	}
	if len(c.pending.rows) >= c.hub.limits.rows/2 || c.pending.bytes >= c.hub.limits.bytes/2 {
		c.publish()
	}
}

func (c *channel) Notify(notice live.Notice) {
	c.mu.Lock()
	defer c.mu.Unlock()
	status := c.status
	status.Notices = withNotice(status.Notices, notice)
	c.setStatus(status)
}

func (c *channel) publish() {
	if len(c.pending.rows) > 0 {
		c.journal.add(c.pending.rows, c.pending.expireBefore)
	}
	c.pending = pending{}
	clear(c.batches)
}

// tick returns how many rows have been put since the last one.
func (c *channel) tick() (rows int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.publish()
	c.meter.measure(time.Now())
	if c.status.Phase == CatchingUp && c.attempt.hasCaughtUp(c.hub.Timing) {
		status := c.status
		status.Phase, c.caughtUpAt = Live, c.journal.head
		c.setStatus(status)
	}
	rows, c.sinceTick = c.sinceTick, 0
	return rows
}
