// Package broadcast runs each query once for all who watch it, for as long as any does.
//
// A channel keeps its query's current rows in a journal, and each viewer has
// only a place in that. So a viewer that joins late gets the state and then the
// changes, and a slow one gets fewer updates, while neither costs the server a
// queue or slows another. Viewers at one place are sent the very same bytes.
//
// A query that is lost is opened again, with back-off. Its last rows stay meanwhile.
//
// A Hub is safe for concurrent use. A Receiver belongs to one goroutine.
package broadcast

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/live"
	"ksqlworkbench/server/overview"
)

// MaxChannels bounds the queries that a Hub runs, and so its memory.
const MaxChannels = 200

// ErrTooMany refuses a query past MaxChannels.
var ErrTooMany = fmt.Errorf("screens are running %d different queries, which is the limit", MaxChannels)

// A Query is what a channel runs.
type Query struct {
	live.Select
	// Refresh is the pause between a pull query's answers. With none it answers once.
	Refresh time.Duration
}

// ID is the same for queries that share a channel, also after a restart.
func (q Query) ID() string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, q.Identity(), q.Refresh)))
}

// Timing holds the delays, which tests shorten.
type Timing struct {
	// Tick is the longest time between two batches.
	Tick time.Duration
	// Linger is how long a query outlives its last viewer, so that a reload does not restart it.
	Linger time.Duration
	// The pause before another attempt doubles from FirstRetry to LastRetry.
	FirstRetry, LastRetry time.Duration
	// Check is the time between two looks at the server, and Patience how long it may take to answer.
	Check, Patience time.Duration
	// Lull is the silence after which a query is taken to have caught up, if the server does not tell.
	Lull time.Duration
}

// DefaultTiming is for a Config that has none.
var DefaultTiming = Timing{
	Tick: 200 * time.Millisecond, Linger: 5 * time.Second, FirstRetry: 500 * time.Millisecond, LastRetry: 10 * time.Second,
	Check: 5 * time.Second, Patience: 10 * time.Second, Lull: 2 * time.Second,
}

// Config is the one connection that a Hub serves.
type Config struct {
	Client    *ksql.Client
	Overviews *overview.Reader
	Log       *slog.Logger
	Timing    Timing
}

// A Hub has a channel for each query that is being watched.
type Hub struct {
	Config
	limits limits
	life   context.Context
	end    context.CancelFunc
	tasks  sync.WaitGroup
	// news holds an element once a channel has rows for the next tick.
	news chan struct{}

	mu       sync.Mutex
	channels map[string]*channel
	ticked   chan struct{}
}

// NewHub returns a Hub. Close it when it is done.
func NewHub(config Config) *Hub {
	if config.Timing == (Timing{}) {
		config.Timing = DefaultTiming
	}
	h := &Hub{Config: config, limits: defaultLimits, news: make(chan struct{}, 1), channels: map[string]*channel{}, ticked: make(chan struct{})}
	h.life, h.end = context.WithCancel(context.Background())
	h.tasks.Go(h.keepTime)
	h.tasks.Go(h.keepWatch)
	return h
}

// Tune joins a query's channel, and starts the query if there is none or, with anew, if it has ended.
// where names the viewer's page in List.
func (h *Hub) Tune(query Query, where string, anew bool) (*Receiver, error) {
	id := query.ID()
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.life.Err(); err != nil {
		return nil, err
	}
	c := h.channels[id]
	if c == nil && len(h.channels) >= MaxChannels {
		return nil, ErrTooMany
	}
	if c == nil || anew && c.isOver() {
		c = h.start(id, query)
	}
	c.viewers[where]++
	return &Receiver{channel: c, where: where}, nil
}

func (h *Hub) start(id string, query Query) *channel {
	c := newChannel(h, id, query)
	var ctx context.Context
	ctx, c.stop = context.WithCancel(h.life)
	h.channels[id] = c
	h.tasks.Go(func() {
		defer c.stop()
		c.run(ctx)
	})
	return c
}

func (h *Hub) leave(c *channel, where string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if c.viewers[where]--; c.viewers[where] == 0 {
		delete(c.viewers, where)
	}
	c.leftAt = time.Now()
}

// endUnwatched needs the hub's lock.
func (h *Hub) endUnwatched() {
	for id, c := range h.channels {
		if len(c.viewers) == 0 && time.Since(c.leftAt) >= h.Timing.Linger {
			c.stop()
			delete(h.channels, id)
		}
	}
}

func (h *Hub) all() []*channel {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.channels))
}

// Close ends every query, and waits for that.
func (h *Hub) Close() {
	h.mu.Lock()
	h.end()
	h.mu.Unlock()
	h.tasks.Wait()
}
