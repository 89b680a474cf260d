package broadcast

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"ksqlworkbench/server/live"
)

func click(k string, n int) string { return fmt.Sprintf("INSERT INTO clicks VALUES ('%s', %d);", k, n) }

func TestWhatMakesTwoQueriesOne(t *testing.T) {
	b := newBench(t, "")
	base := b.query("SELECT k FROM clicks WHERE k = 'a' EMIT CHANGES;", "")
	for _, c := range []struct {
		cell, from string
		same       bool
	}{
		{"-- mine\nselect K\n  from Clicks where k='a' emit changes", "", true},
		{"DEFINE x = 'a'; SELECT k FROM clicks WHERE k = '${x}' EMIT CHANGES;", "", true},
		{"SELECT k FROM clicks WHERE k = 'A' EMIT CHANGES;", "", false},
		{"SELECT k FROM `clicks` WHERE k = 'a' EMIT CHANGES;", "", false},
		{"SELECT k FROM clicks WHERE k = 'a' EMIT CHANGES;", "earliest", false},
		{"SET 'auto.offset.reset' = 'earliest'; SELECT k FROM clicks WHERE k = 'a' EMIT CHANGES;", "", false},
	} {
		if same := b.query(c.cell, c.from).ID() == base.ID(); same != c.same {
			t.Errorf("%q from %q: the same is %t", c.cell, c.from, same)
		}
	}
}

func TestOneQueryServesAllAndEndsAfterTheLast(t *testing.T) {
	b := newBench(t, createClicks+createSums+click("a", 1)+click("b", 2))
	first := b.watch(watchSums, "")
	first.show("a 1", "b 2")
	b.execute(click("a", 4) + click("b", -2) + click("c", 3))
	first.show("a 5", "c 3")

	late := b.watch(watchSums, "").reach(Live)
	late.want("a 5", "c 3")
	if listed := b.List(); len(listed) != 1 || listed[0].Viewers["wall.md"] != 2 || listed[0].Rows != 2 {
		t.Errorf("the list is %+v", listed)
	}
	first.Close()
	b.execute(click("c", 1))
	late.show("a 5", "c 4")
	if _, _, ever := b.gate.counts(); ever != 1 || late.heard > 4 {
		t.Errorf("the server had %d queries, and the late viewer got %d rows", ever, late.heard)
	}

	late.Close()
	eventually(t, "the query has ended", func() bool { open, _, _ := b.gate.counts(); return open == 0 && len(b.List()) == 0 })
}

func TestAQueryOutlastsAReload(t *testing.T) {
	b := newBench(t, createClicks, func(timing *Timing) { timing.Linger = patience })
	v := b.watch(watchClicks, "").reach(Live)
	b.execute(click("a", 1))
	v.show("a 1")
	v.Close()
	<-b.Tick()
	<-b.Tick()
	b.watch(watchClicks, "").reach(Live).want("a 1")
}

func TestOnlyTheRowThatEndsASilenceGoesBeforeItsTick(t *testing.T) {
	b := newBench(t, createClicks, func(timing *Timing) { timing.Tick, timing.Linger = time.Hour, patience })
	v := b.watch(watchClicks, "").reach(Live)
	b.execute(click("a", 1))
	v.show("a 1")
	b.execute(click("b", 2))
	eventually(t, "the channel has the second row", func() bool {
		v.channel.mu.Lock()
		defer v.channel.mu.Unlock()
		return v.channel.meter.total == 2
	})
	v.drain()
	v.want("a 1")
}

func TestAPullIsRepeatedForAllAndSendsOnlyAnotherAnswer(t *testing.T) {
	b := newBench(t, createClicks+createSums+click("a", 1))
	query := b.query("SELECT k, total FROM sums;", "")
	query.Refresh = time.Millisecond
	v := b.tune(query).reach(Live)
	answered := v.status.AnsweredAt
	v.until("it has answered again", func() bool { return v.status.AnsweredAt > answered })
	if v.want("a 1"); v.starts != 1 {
		t.Errorf("the same answer was sent %d times", v.starts)
	}
	b.execute(click("a", -1) + click("b", 7))
	v.show("b 7")

	b.gate.goDown()
	v.reach(Lost).want("b 7")
	b.gate.answer(nil)
	v.reach(Live).want("b 7")
}

func TestAnAnswerInAnotherOrderIsNoChange(t *testing.T) {
	c := bareChannel(live.ViewList, defaultLimits)
	answerOf := func(values ...int) answer {
		a := answer{header: c.journal.start.Header}
		for _, n := range values {
			a.rows = append(a.rows, valued("", n))
		}
		return a
	}
	c.journal.add(answerOf(1, 2, 2).rows, 0)
	if !c.holds(answerOf(2, 1, 2)) || c.holds(answerOf(1, 1, 2)) || c.holds(answerOf(1, 2)) {
		t.Error("it takes an answer for another, or for the same")
	}
}

func TestAQueryThatHasEndedRunsAgainOnlyWhenAsked(t *testing.T) {
	for _, sql := range []string{"SELECT k, n FROM clicks;", "SELECT k, n FROM clicks EMIT CHANGES LIMIT 1;"} {
		b := newBench(t, createClicks+click("a", 1))
		first, second := b.watch(sql, "earliest").reach(Ended), b.watch(sql, "earliest").reach(Ended)
		receiver, err := b.Tune(b.query(sql, "earliest"), "runbook.md", true)
		must(t, err)
		third := (&viewer{Receiver: receiver, t: t}).reach(Ended)
		if third.want("a 1"); first.start.Reading != second.start.Reading || third.start.Reading == first.start.Reading {
			t.Errorf("%s: the readings are %s, %s and %s", sql, first.start.Reading, second.start.Reading, third.start.Reading)
		}
	}
}

func TestTheNumberOfChannelsIsLimited(t *testing.T) {
	b := newBench(t, createClicks)
	nth := func(n int) Query { return b.query(fmt.Sprintf("SELECT %d AS n FROM clicks;", n), "") }
	for n := range MaxChannels {
		b.tune(nth(n))
	}
	if _, err := b.Tune(nth(MaxChannels), "wall.md", false); !errors.Is(err, ErrTooMany) {
		t.Errorf("one more gave %v", err)
	}
	b.tune(nth(0)).reach(Ended)
}
