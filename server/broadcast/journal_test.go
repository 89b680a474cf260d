package broadcast

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ksqlworkbench/server/live"
)

// bareChannel has no query and no clock: its test puts rows in and ticks.
func bareChannel(view live.View, l limits) *channel {
	c := newChannel(&Hub{limits: l}, "c", Query{})
	c.opened(live.Header{View: view, From: "latest", Columns: []live.Column{{Name: "V"}}}, nil)
	return c
}

func valued(key string, n int) live.Row {
	return live.Row{Key: key, Values: live.Values(fmt.Sprint(n))}
}

// Whenever it joined and however slowly it read, a viewer ends with the rows that changed last.
func TestEveryViewerOfATableReachesItsState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := bareChannel(live.ViewKeyed, limits{rows: 6, bytes: 1 << 20, deleteBytes: 3 * entryOverhead, batchBytes: 2 * rowOverhead})
		var state []live.Row
		var viewers []*viewer
		var serial int
		var expireBefore int64
		put := func(row live.Row) {
			c.Put(row, expireBefore)
			state = slices.DeleteFunc(append(state, row), func(r live.Row) bool {
				return r.Key == row.Key && (r.Deleted || r.Values != row.Values)
			})
		}
		publish := func() {
			c.tick()
			state = slices.DeleteFunc(state, func(r live.Row) bool { return r.Window < expireBefore })
			state = state[max(0, len(state)-6):]
		}
		t.Repeat(map[string]func(*rapid.T){
			"batch": func(t *rapid.T) {
				expireBefore += int64(rapid.IntRange(0, 9).Draw(t, "age") / 9)
				for i := range rapid.IntRange(1, 2).Draw(t, "rows") {
					key := rapid.IntRange(0, 11).Draw(t, "key")
					serial++
					row := valued(fmt.Sprint(key), serial)
					row.Window, row.Deleted = int64(key), i == 1 && rapid.Bool().Draw(t, "deleted")
					put(row)
				}
				publish()
			},
			"join": func(t *rapid.T) { viewers = append(viewers, &viewer{Receiver: &Receiver{channel: c}, t: t}) },
			"read": func(t *rapid.T) {
				if len(viewers) > 0 {
					rapid.SampledFrom(viewers).Draw(t, "viewer").step()
				}
			},
		})
		want := []string{}
		for _, row := range state {
			want = append(want, string(row.Values))
		}
		for _, v := range viewers {
			v.drain()
			v.want(want...)
		}
	})
}

func TestASlowViewerOfAFeedIsToldWhatItSkipped(t *testing.T) {
	c := bareChannel(live.ViewFeed, defaultLimits)
	quick, stalled := &viewer{Receiver: &Receiver{channel: c}, t: t}, &viewer{Receiver: &Receiver{channel: c}, t: t}
	stalled.drain()
	const total = 50_000
	for n := range total {
		if c.Put(valued("", n), 0); n%2500 == 2499 {
			c.tick()
			quick.drain()
		}
		if held := len(c.journal.entries) + len(c.pending.rows); held > 2*defaultLimits.rows {
			t.Fatalf("the channel holds %d rows", held)
		}
	}
	stalled.drain()
	if quick.heard != total || quick.skipped != 0 {
		t.Errorf("the quick viewer got %d rows and skipped %d", quick.heard, quick.skipped)
	}
	if stalled.heard != defaultLimits.rows || stalled.skipped != total-int64(defaultLimits.rows) {
		t.Errorf("the stalled viewer got %d rows and skipped %d", stalled.heard, stalled.skipped)
	}
	stalled.want(quick.lines()...)
}

func TestASlowViewerOfATableGetsEachKeyOnce(t *testing.T) {
	c := bareChannel(live.ViewKeyed, defaultLimits)
	v := &viewer{Receiver: &Receiver{channel: c}, t: t}
	v.drain()
	for n := range 30_000 {
		c.Put(valued(fmt.Sprint(n%3), n), 0)
	}
	c.tick()
	v.drain()
	if v.want("29997", "29998", "29999"); v.heard != 3 || v.starts != 1 || len(c.journal.entries) > 6 {
		t.Errorf("it got %d rows in %d starts, from a journal of %d", v.heard, v.starts, len(c.journal.entries))
	}
}

func TestKeysThatNeverRepeatStayWithinTheLimits(t *testing.T) {
	l := limits{rows: 1000, bytes: 2000, deleteBytes: 10 * entryOverhead, batchBytes: 1000}
	for _, deleted := range []bool{false, true} {
		c := bareChannel(live.ViewKeyed, l)
		c.Put(valued("quiet", 0), 0)
		for n := range 20_000 {
			c.Put(valued(fmt.Sprint(n), n), 0)
			if deleted {
				c.Put(live.Row{Key: fmt.Sprint(n), Deleted: true}, 0)
			}
		}
		c.tick()
		if j := c.journal; j.bytes > l.bytes || len(j.byKey) > 200 || len(j.entries) > 400 {
			t.Errorf("with deletes %t: %d bytes, %d keys, %d entries", deleted, j.bytes, len(j.byKey), len(j.entries))
		}
		if _, kept := c.journal.byKey["quiet"]; kept != deleted {
			t.Errorf("with deletes %t: the quiet key is kept: %t", deleted, kept)
		}
	}
}

func TestABatchIsEncodedOnceForAllViewers(t *testing.T) {
	c := bareChannel(live.ViewFeed, defaultLimits)
	early, late := &viewer{Receiver: &Receiver{channel: c}, t: t}, &viewer{Receiver: &Receiver{channel: c}, t: t}
	early.drain()
	c.Put(valued("", 1), 0)
	c.tick()
	early.drain()
	late.drain()
	c.Put(valued("", 2), 0)
	c.tick()
	if a, b := early.Next(), late.Next(); &a[0] != &b[0] {
		t.Errorf("they were sent different copies: %s and %s", a, b)
	}
}

// BenchmarkFanOut gives a tick's 1,000 rows to 1,000 viewers.
func BenchmarkFanOut(b *testing.B) {
	c := bareChannel(live.ViewFeed, defaultLimits)
	receivers := make([]Receiver, 1000)
	for b.Loop() {
		for n := range 1000 {
			c.Put(valued("", n), 0)
		}
		c.tick()
		for i := range receivers {
			for receivers[i].channel = c; receivers[i].Next() != nil; {
				continue
			}
		}
	}
}
