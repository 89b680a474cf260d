package broadcast

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/server/live"
	"ksqlworkbench/server/overview"
)

func TestATableIsExactlyRightAfterAnOutage(t *testing.T) {
	b := newBench(t, createClicks+createSums+click("a", 1)+click("gone", 1))
	v := b.watch(watchSums, "")
	v.show("a 1", "gone 1")

	b.gate.goDown()
	v.reach(Lost).want("a 1", "gone 1")
	lost := v.status
	v.until("it has tried again", func() bool { return v.status.RetryAt > lost.RetryAt })
	if v.status.LostAt != lost.LostAt || strings.Contains(v.status.Message, b.Client.URL()) {
		t.Errorf("the status went from %+v to %+v", lost, v.status)
	}
	b.watch(watchSums, "").reach(Lost).want("a 1", "gone 1")

	b.execute(click("a", 1) + click("gone", -1) + click("new", 3))
	b.gate.answer(nil)
	v.until("it reads again", func() bool { return v.starts == 2 })
	v.show("a 2", "new 3")
	if v.reach(Live); v.status.LostAt != 0 {
		t.Errorf("the status is %+v", v.status)
	}
}

func TestAQueryIsLiveOnlyOnceItHasReadThePast(t *testing.T) {
	for next, want := range map[int64]Phase{98: CatchingUp, 99: Live} {
		c := newChannel(&Hub{limits: defaultLimits}, "c", Query{})
		v := &viewer{Receiver: &Receiver{channel: c}, t: t}
		c.opened(live.Header{View: live.ViewFeed, From: "earliest", Columns: []live.Column{{Name: "V"}}}, nil)
		c.observe([]overview.Position{{Next: 10, End: 100}}, Delay{})
		v.drain()
		c.Put(live.Row{Values: "1", Time: 5000}, 0)
		c.observe([]overview.Position{{Next: next, End: 200}}, Delay{})
		c.tick()
		if v.step(); v.status.Phase != CatchingUp || v.last.LastAt != 5000 {
			t.Errorf("with its rows it is %s, and last changed at %d", v.status.Phase, v.last.LastAt)
		}
		if v.drain(); v.status.Phase != want {
			t.Errorf("at offset %d it is %s", next, v.status.Phase)
		}
	}
}

// refuse answers the statements that have some text in them.
func refuse(text string, reply http.Handler) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if !strings.Contains(r.URL.Path+string(body), text) {
			return false
		}
		reply.ServeHTTP(w, r)
		return true
	}
}

var forbidden = recording.Reply{Status: http.StatusForbidden, Chunks: []string{`{"error_code":40300,"message":"no"}`}}

func TestWithoutOffsetsALullMeansThatItHasCaughtUp(t *testing.T) {
	b := newBench(t, createClicks+click("a", 1), func(timing *Timing) { timing.Lull = 10 * time.Millisecond })
	b.gate.answer(refuse("SHOW QUERIES", forbidden))
	b.watch(watchClicks, "earliest").reach(Live).show("a 1")
}

func TestARowHasTheTimeOfItsRecord(t *testing.T) {
	b := newBench(t, createClicks+createSums+`
		CREATE TABLE names (k STRING PRIMARY KEY, name STRING) WITH (KAFKA_TOPIC='names', VALUE_FORMAT='JSON', PARTITIONS=1);
		CREATE TABLE hourly AS SELECT k, COUNT(*) AS n FROM clicks WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY k;
		INSERT INTO names (ROWTIME, k, name) VALUES (1000, 'a', 'first');
		INSERT INTO clicks (ROWTIME, k, n) VALUES (5000, 'a', 1);`)
	began := time.Now().UnixMilli()
	for sql, want := range map[string]int64{ // With 0 it is that of its arrival.
		"SELECT * FROM clicks EMIT CHANGES":                                       5000,
		"SELECT total FROM sums EMIT CHANGES":                                     5000,
		"SELECT total FROM sums":                                                  5000,
		"SELECT * FROM hourly EMIT CHANGES":                                       5000,
		"SELECT k, SUM(n) AS n FROM clicks GROUP BY k EMIT CHANGES":               5000,
		"SELECT c.k, name FROM clicks c JOIN names ON c.k = names.k EMIT CHANGES": 5000,
		"SELECT s.k, name FROM names JOIN sums s ON s.k = names.k EMIT CHANGES":   5000,
		"SELECT total, COUNT(*) AS n FROM sums GROUP BY total EMIT CHANGES":       0,
		"SELECT k, n AS workbench_rowtime FROM clicks EMIT CHANGES":               0,
	} {
		v := b.watch(sql, "earliest")
		v.until("it has a row", func() bool { return len(v.rows) == 1 })
		if got := v.last.Rows[0].Time; got != want && (want != 0 || got < began) {
			t.Errorf("%s: the row's time is %d, want %d", sql, got, want)
		}
		if strings.Contains(v.lines()[0], "5000") {
			t.Errorf("%s shows the time that was added: %q", sql, v.lines())
		}
	}
}

func TestAPullOnAWindowedTableAlwaysHasItsBounds(t *testing.T) {
	b := newBench(t, createClicks+`
		CREATE TABLE visits AS SELECT k, COUNT(*) AS n FROM clicks WINDOW SESSION (5 MINUTES) GROUP BY k;
		INSERT INTO clicks (ROWTIME, k, n) VALUES (5000, 'a', 1);`)
	for items, shown := range map[string]string{"n": "1", "WINDOWSTART AS began, n": "5000 1", "n, WINDOWEND": "1 5000", "*": "a 5000 5000 1"} {
		v := b.watch("SELECT "+items+" FROM visits WHERE k = 'a';", "").reach(Ended)
		v.want(shown)
		header := v.start.Header
		bounds := slices.DeleteFunc(header.Columns, func(c live.Column) bool { return !c.Time || !strings.HasPrefix(c.Name, "WINDOW") })
		if len(bounds) != 2 || header.SessionGap != 300_000 || v.last.LastAt != 5000 {
			t.Errorf("%s: its bounds are %+v, its gap %d and its last change at %d", items, bounds, header.SessionGap, v.last.LastAt)
		}
	}
}

func TestAPullThatRestsNoticesThatItsServerHasGone(t *testing.T) {
	b := newBench(t, createClicks+createSums+click("a", 1))
	query := b.query("SELECT k, total FROM sums;", "")
	query.Refresh = time.Hour
	v := b.tune(query).reach(Live)
	b.gate.goDown()
	v.reach(Lost).want("a 1")
	b.execute(click("a", 1))
	b.gate.answer(nil)
	v.show("a 2")
}

func TestAMissingSourceIsNamedAndAwaited(t *testing.T) {
	b := newBench(t, createClicks)
	pull := b.query("SELECT k, total FROM sums;", "")
	pull.Refresh = time.Millisecond
	viewers := []*viewer{b.watch(watchSums, ""), b.tune(pull)}
	for _, v := range viewers {
		if v.reach(Failed); v.status.Missing != "SUMS" {
			t.Errorf("the status is %+v", v.status)
		}
	}
	b.execute(createSums + click("a", 1) + click("a", 1))
	for _, v := range viewers {
		v.show("a 2")
	}
}

func TestAPausedQueryUpstreamMakesAPanelBehind(t *testing.T) {
	b := newBench(t, createClicks+"CREATE STREAM copies WITH (KAFKA_TOPIC='copies') AS SELECT * FROM clicks; CREATE STREAM again AS SELECT * FROM copies;")
	far, beside := b.watch("SELECT k FROM again EMIT CHANGES;", "").reach(Live), b.watch(watchClicks, "").reach(Live)
	o, err := b.Overviews.Fresh(t.Context())
	must(t, err)
	id := o.Upstream([]string{"COPIES"})[0].ID
	b.execute("PAUSE " + id + ";")
	far.until("it is behind", func() bool { return far.status.Behind.Cause == "A query that feeds it is paused" })
	if beside.drain(); beside.status.Behind != (Delay{}) {
		t.Errorf("a query on the input is behind: %+v", beside.status)
	}
	b.execute("RESUME " + id + ";")
	far.until("it is not", func() bool { return far.status.Behind == Delay{} })
}

func TestAServerThatGoesSilentIsNotTakenForAQuietOne(t *testing.T) {
	b := newBench(t, createClicks, func(timing *Timing) { timing.Patience = 500 * time.Millisecond })
	v := b.watch(watchClicks, "").reach(Live)
	silent, back := time.Now(), make(chan struct{})
	b.gate.answer(refuse("/info", http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-r.Context().Done():
		case <-back:
		}
	})))
	eventually(t, "the query is given up", func() bool { _, _, ever := b.gate.counts(); return ever > 1 })
	close(back)
	v.until("it has started again", func() bool { return v.starts > 1 && v.status.Phase == Live })
	if v.start.Since < silent.UnixMilli() {
		t.Errorf("it says that it has run since %d", v.start.Since)
	}
}

func TestReconnectsNeverHoldTwoQueries(t *testing.T) {
	b := newBench(t, createClicks)
	var viewers []*viewer
	for range 10 {
		viewers = append(viewers, b.watch(watchClicks, ""))
	}
	for n := range 20 {
		viewers[0].until("it is back", func() bool { return viewers[0].starts > n && viewers[0].status.Phase == Live })
		b.gate.cutQueries()
	}
	viewers[0].until("it is back", func() bool { return viewers[0].starts > 20 })
	b.execute(click("a", 1))
	for _, v := range viewers {
		v.show("a 1")
	}
	if _, most, ever := b.gate.counts(); most != 1 || ever != 21 {
		t.Errorf("the server had %d queries, and %d at one time", ever, most)
	}
}

func TestAServerAtItsLimitSaysSo(t *testing.T) {
	wantWait := func(t *testing.T, b *bench, free func()) {
		v := b.watch(watchSums, "").reach(Failed)
		if !strings.Contains(v.status.Message, "as many push queries as it allows") {
			t.Errorf("the status is %+v", v.status)
		}
		free()
		v.show("a 2")
	}
	script := createClicks + createSums + click("a", 1) + click("a", 1)
	t.Run("the engine", func(t *testing.T) {
		b := newBench(t, script)
		var others []*viewer
		for n := range 100 {
			others = append(others, b.watch(fmt.Sprintf("SELECT %d AS n FROM clicks EMIT CHANGES;", n), "").reach(Live))
		}
		wantWait(t, b, others[0].Close)
	})
	t.Run("ksqlDB", func(t *testing.T) {
		steps := recording.Load(t, filepath.Join(recording.Folder(t), "ending", "max-push.json")).Steps
		at := slices.IndexFunc(steps, func(s recording.Step) bool { return strings.Contains(s.Reply.Body(), "ksql.max.push.queries") })
		b := newBench(t, script)
		b.gate.answer(refuse("/query-stream", steps[at].Reply))
		wantWait(t, b, func() { b.gate.answer(nil) })
	})
}
