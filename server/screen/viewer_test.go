package screen

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/broadcast"
	"ksqlworkbench/server/overview"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience only keeps a failing test from hanging.
const patience = time.Minute

const watchClicks = "SELECT k FROM clicks EMIT CHANGES;"

// wall serves wall.md on an engine that has a stream CLICKS.
type wall struct {
	*Server
	t         *testing.T
	workspace *notebooks.Workspace
	url       string
}

func newWall(t *testing.T, audience Audience, src string, adjust ...func(*timing)) *wall {
	e, err := engine.Open(engine.Config{})
	must(t, err)
	client := ksql.NewInProcess(restapi.New(e))
	workspace, err := notebooks.OpenWorkspace(t.TempDir())
	must(t, err)
	delays := broadcast.DefaultTiming
	delays.Tick, delays.Linger = 5*time.Millisecond, 0
	hub := broadcast.NewHub(broadcast.Config{Client: client, Overviews: overview.NewReader(client, nil, 0), Log: slog.New(slog.DiscardHandler), Timing: delays})
	w := &wall{Server: NewServer(workspace, "staging", hub), t: t, workspace: workspace}
	w.timing = timing{beat: patience, deadline: patience, reread: time.Millisecond}
	for _, change := range adjust {
		change(&w.timing)
	}
	pass := Pass{Audience: audience, Path: func() (string, error) { return "wall.md", nil }}
	web := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) { _ = w.Serve(rw, r, pass) }))
	t.Cleanup(func() {
		w.Close()
		web.Close()
		hub.Close()
		client.Close()
		must(t, e.Close())
		must(t, workspace.Close())
	})
	w.url = "ws" + strings.TrimPrefix(web.URL, "http")
	w.execute("CREATE STREAM clicks (k STRING) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', PARTITIONS=1);")
	w.write(src)
	return w
}

func (w *wall) execute(script string) {
	_, err := w.hub.Client.Execute(w.t.Context(), script)
	must(w.t, err)
}

// write replaces the file in one step, as an editor does.
func (w *wall) write(src string) {
	draft := filepath.Join(w.workspace.Dir(), ".draft")
	must(w.t, os.WriteFile(draft, []byte(src), 0o600))
	must(w.t, os.Rename(draft, filepath.Join(w.workspace.Dir(), "wall.md")))
}

func (w *wall) awaitChannels(want int) {
	w.t.Helper()
	for deadline := time.Now().Add(patience); len(w.hub.List()) != want; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("the hub has %+v, want %d channels", w.hub.List(), want)
		}
	}
}

// A tab counts what it is sent.
type tab struct {
	*websocket.Conn
	t             *testing.T
	screen        *Screen
	gone          string
	starts, ups   int
	rows, skipped int64
}

func (w *wall) open(wish Wish) *tab {
	conn, response, err := websocket.DefaultDialer.Dial(w.url, nil)
	must(w.t, err)
	response.Body.Close()
	w.t.Cleanup(func() { conn.Close() })
	must(w.t, conn.WriteJSON(wish))
	return &tab{Conn: conn, t: w.t}
}

func (b *tab) until(holds func() bool) *tab {
	b.t.Helper()
	for !holds() {
		var m Message
		must(b.t, b.SetReadDeadline(time.Now().Add(patience)))
		must(b.t, b.ReadJSON(&m))
		if m.Screen != nil || m.Gone != "" {
			b.screen, b.gone = m.Screen, m.Gone
		}
		for _, u := range m.Updates {
			b.count(u)
		}
	}
	return b
}

func (b *tab) count(u broadcast.Update) {
	b.rows, b.skipped = b.rows+int64(len(u.Rows)), b.skipped+u.Skipped
	if u.Start != nil {
		b.starts++
	}
	if u.Status != nil && slices.Contains([]broadcast.Phase{broadcast.Live, broadcast.Ended}, u.Status.Phase) {
		b.ups++
	}
}

func (b *tab) untilUp(queries int) *tab { return b.until(func() bool { return b.ups >= queries }) }

func TestManyViewersCostTheServerOneQueryAPanel(t *testing.T) {
	var src strings.Builder
	for n := range 12 {
		src.WriteString(fence("", fmt.Sprintf("SELECT k, %d AS n FROM clicks EMIT CHANGES;", n)))
	}
	w := newWall(t, Audience{}, src.String())
	var tabs []*tab
	for range 100 {
		tabs = append(tabs, w.open(Wish{}))
	}
	tabs[0].untilUp(12)
	w.execute("INSERT INTO clicks VALUES ('a'); INSERT INTO clicks VALUES ('b');")
	for _, b := range tabs {
		b.until(func() bool { return b.rows == 24 })
	}
	list, err := ksql.Ask[*ksql.QueryList](t.Context(), w.hub.Client.NewSession(), "SHOW QUERIES;")
	if must(t, err); len(list.Queries) != 12 {
		t.Errorf("the server runs %d queries", len(list.Queries))
	}
	for _, b := range tabs {
		b.Close()
	}
	w.awaitChannels(0)
}

func TestAViewerThatStopsReadingSlowsNobody(t *testing.T) {
	w := newWall(t, Audience{}, fence("", "SELECT EXPLODE(GENERATE_SERIES(1, 1000)) AS n, LPAD(k, 1000, 'x') AS text FROM clicks EMIT CHANGES;"))
	quick, stalled := w.open(Wish{}).untilUp(1), w.open(Wish{}).untilUp(1)
	const total = 40_000 // In bytes, far more than sockets hold.
	for quick.rows < total {
		w.execute("INSERT INTO clicks VALUES ('a');")
		want := quick.rows + 1000
		quick.until(func() bool { return quick.rows == want })
	}
	stalled.until(func() bool { return stalled.rows+stalled.skipped == total })
	if quick.skipped != 0 || stalled.skipped == 0 {
		t.Errorf("the quick viewer skipped %d rows, and the stalled one %d", quick.skipped, stalled.skipped)
	}
}

func TestAScreenFollowsItsFile(t *testing.T) {
	w := newWall(t, Audience{}, fence("", watchClicks))
	b := w.open(Wish{}).untilUp(1)
	w.write("# Renamed\n\n" + fence("width=3", strings.ToLower(watchClicks)) + fence("", "SELECT k AS other FROM clicks EMIT CHANGES;"))
	if b.untilUp(2); b.screen.Title != "Renamed" || b.starts != 2 {
		t.Errorf("after an edit, %d queries have started, and the screen is %+v", b.starts, b.screen)
	}

	must(t, w.workspace.Move("wall.md", "ops/wall.md"))
	b.until(func() bool { return b.screen != nil && b.screen.Path == "ops/wall.md" })
	item, _, err := w.workspace.Trash("ops")
	must(t, err)
	b.until(func() bool { return b.gone != "" })
	w.awaitChannels(0)
	_, err = w.workspace.Restore(item.ID)
	must(t, err)
	b.untilUp(4)
}

func TestAViewLinkShowsNoNotebookThatIsPinnedToAnotherConnection(t *testing.T) {
	w := newWall(t, Audience{Guest: true}, fence("", watchClicks))
	b := w.open(Wish{}).untilUp(1)
	w.write("---\nconnection: production\n---\n" + fence("", watchClicks))
	if b.until(func() bool { return b.gone != "" }); !strings.Contains(b.gone, "another connection") {
		t.Errorf("the viewer is told %q", b.gone)
	}
	w.awaitChannels(0)
	w.write("---\nconnection: Staging\n---\n" + fence("", watchClicks))
	b.untilUp(2)
}

func TestARunbookRunsOnlyItsOwnQueriesAndOnlyWhenAsked(t *testing.T) {
	w := newWall(t, Audience{Guest: true, Runbook: true}, fence("", "SELECT k FROM clicks;")+fence("", watchClicks))
	w.execute("INSERT INTO clicks VALUES ('a');")
	foreign := build(t, fence("", "SELECT * FROM clicks EMIT CHANGES;"), Audience{}, nil).Parts[0].Queries[0].Channel
	b := w.open(Wish{Running: map[string]int{foreign: 1}})
	if b.until(func() bool { return b.screen != nil }); len(w.hub.List()) != 0 {
		t.Errorf("it runs %+v", w.hub.List())
	}

	pull := b.screen.Parts[0].Queries[0].Channel
	for run := 1; run <= 2; run++ {
		must(t, b.WriteJSON(map[string]any{"running": map[string]int{pull: run}, "sql": "DROP STREAM clicks;"}))
		if b.untilUp(run); b.rows != int64(run) || len(w.hub.List()) != 1 {
			t.Errorf("after run %d it has had %d rows, and runs %+v", run, b.rows, w.hub.List())
		}
	}
	must(t, b.WriteJSON(Wish{}))
	w.awaitChannels(0)
}

func TestAQuietSocketIsKeptAliveAndADeadOneIsDropped(t *testing.T) {
	w := newWall(t, Audience{}, fence("", watchClicks), func(delays *timing) { delays.beat, delays.deadline = 5*time.Millisecond, time.Second })
	b := w.open(Wish{}).untilUp(1)
	began := time.Now()
	b.until(func() bool { return time.Since(began) > 2*time.Second }) // Reading answers the pings.
	w.awaitChannels(1)
	w.awaitChannels(0)
}
