package broadcast

import (
	"testing"
	"time"

	"ksqlworkbench/server/live"
)

func TestTheRestGrowsWithWhatATickCarried(t *testing.T) {
	for name, c := range map[string]struct {
		rows, viewers int
		want          time.Duration
	}{
		"nothing, for a crowd":   {0, 1000, 0},
		"a row, for a few":       {1, 5, 11 * time.Millisecond},
		"a row, for a crowd":     {1, 1000, DefaultTiming.Tick},
		"a flood, for only one":  {defaultLimits.rows, 1, DefaultTiming.Tick},
		"some rows, for several": {5, 50, 60 * time.Millisecond},
	} {
		ch := bareChannel(live.ViewFeed, defaultLimits)
		h := ch.hub
		h.Timing, h.channels, h.ticked = DefaultTiming, map[string]*channel{ch.id: ch}, make(chan struct{})
		ch.viewers["wall.md"] = c.viewers
		for n := range c.rows {
			ch.Put(valued("", n), 0)
		}
		if got, next := h.tick(), h.tick(); got != c.want || next != 0 {
			t.Errorf("%s: it rests for %v and then %v, want %v and then none", name, got, next, c.want)
		}
	}
}
