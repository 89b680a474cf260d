package broadcast

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"ksqlworkbench/server/results"
)

// Listed describes a channel. Times are in epoch milliseconds.
type Listed struct {
	ID string `json:"id"`
	// QueryID is the server's, while a push query is open there.
	QueryID   string `json:"queryId,omitempty"`
	SQL       string `json:"sql"`
	RefreshMs int64  `json:"refreshMs,omitempty"`
	Status    Status `json:"status"`
	Started   int64  `json:"started"`
	// Viewers counts them by the page that they have open.
	Viewers map[string]int `json:"viewers"`
	// Rate is in rows a second, and is missing at first. Rows counts those that the channel holds.
	Rate *float64 `json:"rate,omitempty"`
	Rows int      `json:"rows"`
}

// Len returns the number of channels.
func (h *Hub) Len() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.channels)
}

// List returns the channels, oldest first.
func (h *Hub) List() []Listed {
	h.mu.Lock()
	defer h.mu.Unlock()
	list := make([]Listed, 0, len(h.channels))
	for _, c := range h.channels {
		list = append(list, c.listed())
	}
	slices.SortFunc(list, func(a, b Listed) int { return cmp.Or(cmp.Compare(a.Started, b.Started), cmp.Compare(a.ID, b.ID)) })
	return list
}

func (c *channel) listed() Listed {
	l := Listed{
		ID: c.id, SQL: results.MaskStatement(c.query.Text()), RefreshMs: c.query.Refresh.Milliseconds(),
		Started: c.started.UnixMilli(), Viewers: maps.Clone(c.viewers),
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	l.QueryID, l.Status, l.Rate = c.attempt.queryID, c.status, c.meter.rate
	if c.journal != nil {
		l.Rows = c.journal.rows
	}
	return l
}

const meterPeriod = 2 * time.Second

// A meter turns a growing total into a rate.
type meter struct {
	total, marked int64
	markedAt      time.Time
	rate          *float64
}

func (m *meter) measure(now time.Time) {
	elapsed := now.Sub(m.markedAt)
	if elapsed < meterPeriod {
		return
	}
	if !m.markedAt.IsZero() {
		m.rate = new(float64(m.total-m.marked) / elapsed.Seconds())
	}
	m.marked, m.markedAt = m.total, now
}
