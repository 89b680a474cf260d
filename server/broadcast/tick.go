package broadcast

import (
	"time"

	"ksqlworkbench/ksql/sleep"
)

// The rest after a tick grows with what the tick carried, up to Timing.Tick. So a trickle of rows reaches a few viewers
// at once, while over 100 rows a second, which nobody reads one by one, or a crowd get them in the largest batches.
const (
	restPerRow    = 10 * time.Millisecond
	restPerViewer = 200 * time.Microsecond
)

// Tick returns what is closed when the channels next have news, or might have.
func (h *Hub) Tick() <-chan struct{} {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.ticked
}

// keepTime ticks when a channel has rows and the last tick's rest is over, and after Timing.Tick in any case.
func (h *Hub) keepTime() {
	for rest := time.Duration(0); sleep.For(h.life, rest); rest = h.tick() {
		select {
		case <-h.news:
		case <-time.After(h.Timing.Tick - rest):
		case <-h.life.Done():
		}
	}
}

func (h *Hub) announce() {
	select {
	case h.news <- struct{}{}:
	default:
	}
}

// tick publishes all channels together, so that a viewer needs one write for all of its panels.
func (h *Hub) tick() (rest time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.endUnwatched()
	for _, c := range h.channels {
		if rows := c.tick(); rows > 0 {
			rest += time.Duration(rows)*restPerRow + time.Duration(c.audience())*restPerViewer
		}
	}
	close(h.ticked)
	h.ticked = make(chan struct{})
	return min(rest, h.Timing.Tick)
}
