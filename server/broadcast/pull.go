package broadcast

import (
	"context"
	"slices"
	"time"

	"ksqlworkbench/server/live"
)

// An answer is all that a pull query gave.
type answer struct {
	header live.Header
	rows   []live.Row
	// room is how many more bytes it may have.
	room    int
	cut     bool
	newest  int64
	notices []live.Notice
}

func (a *answer) Put(row live.Row, _ int64) {
	a.newest = max(a.newest, row.Time)
	if a.room -= row.Size(); a.room >= 0 || len(a.rows) == 0 {
		a.rows = append(a.rows, row)
	} else {
		a.cut = true
	}
}

func (a *answer) Notify(notice live.Notice) { a.notices = withNotice(a.notices, notice) }

// pull shows an answer only once it is whole, and sends no rows for one that is the same as the last.
func (c *channel) pull(ctx context.Context) error {
	a := answer{room: c.hub.limits.bytes}
	ending, err := c.query.Read(ctx, c.hub.Log, func(header live.Header) { a.header = header }, &a)
	if err != nil {
		return err
	}
	if a.cut || ending.Reason == live.ReasonCut {
		a.Notify(live.Notice{Kind: "cut", Message: "The answer is too long, so only its first rows are used."})
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now().UnixMilli()
	c.meter.total += int64(len(a.rows))
	if !c.holds(a) {
		if c.lastAt = now; c.journal == nil { // The first answer is as old as its records.
			c.lastAt = min(a.newest, now)
		}
		c.begin(a.header)
		c.journal.add(a.rows, 0)
	}
	status := Status{Phase: Live, AnsweredAt: now, Behind: c.status.Behind, Notices: a.notices}
	if c.query.Refresh == 0 {
		status.Phase = Ended
	}
	c.setStatus(status)
	return nil
}

// holds ignores the order of rows, which for a table of several partitions differs from one answer to the next.
func (c *channel) holds(a answer) bool {
	j := c.journal
	if j == nil || len(j.entries) != len(a.rows) || !slices.Equal(j.start.Header.Columns, a.header.Columns) {
		return false
	}
	held := map[live.Values]int{}
	for _, e := range j.entries {
		held[e.Values]++
	}
	return !slices.ContainsFunc(a.rows, func(row live.Row) bool { held[row.Values]--; return held[row.Values] < 0 })
}
