package live

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

func TestNoQueryOutlivesItsViewer(t *testing.T) {
	for name, leave := range map[string]func(*bench, *tab, string){
		"stop":          func(_ *bench, tab *tab, run string) { tab.stop(run) },
		"tab closed":    func(_ *bench, tab *tab, _ string) { tab.Close() },
		"shutdown":      func(bench *bench, _ *tab, _ string) { bench.Close() },
		"bad frame":     func(_ *bench, tab *tab, _ string) { must(tab.t, tab.WriteMessage(websocket.TextMessage, []byte("{"))) },
		"reused run id": func(_ *bench, tab *tab, run string) { must(tab.t, tab.WriteJSON(Request{Type: RequestRun, Run: run})) },
		"huge frame": func(_ *bench, tab *tab, _ string) {
			_ = tab.WriteMessage(websocket.TextMessage, make([]byte, maxRequestSize+1)) // It may be cut off midway.
		},
	} {
		t.Run(name, func(t *testing.T) {
			server := newMock(nil)
			bench := newBench(t, server, func(_ *Connection, d *timing) { d.deadline = 10 * patience })
			tab := bench.openTab()
			run := tab.run(Request{SQL: streamPush + streamPush})[0].Run
			if open := server.open.Load(); open != 2 {
				t.Fatalf("%d queries are open, want 2", open)
			}
			leave(bench, tab, run)
			eventually(t, "the queries have ended", func() bool { return server.open.Load() == 0 })
		})
	}
}

func TestACutLinkEndsItsQueriesWhileAQuietOneStays(t *testing.T) {
	server := newMock(nil)
	bench := newBench(t, server, func(_ *Connection, d *timing) { d.ping, d.deadline = 10*time.Millisecond, 2*time.Second })
	quiet := bench.openTab()
	run := quiet.run(Request{SQL: streamPush})[0].Run
	rest := make(chan Message)
	go func() { // Reading answers the pings.
		var m Message
		_ = quiet.ReadJSON(&m) // On an error m stays empty.
		rest <- m
	}()

	bench.openTab().run(Request{SQL: streamPush}) // It reads no more, and sends no close frame.
	eventually(t, "the cut tab's query has ended", func() bool { return server.open.Load() < 2 })
	quiet.stop(run)
	if m := <-rest; m.Type != TypeEnded {
		t.Errorf("the quiet tab got %+v, want its query to have lasted until the stop", m)
	}
}

func TestStoppingBeforeTheHeaderEndsTheQueryWhenItComes(t *testing.T) {
	release := make(chan struct{})
	server := newMock(map[string]http.Handler{streamPush: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		<-release
		held(header(streamSchema)).ServeHTTP(w, r)
	})})
	tab := newBench(t, server).openTab()
	run := tab.start(Request{SQL: streamPush})
	eventually(t, "the query is sent", func() bool { return server.open.Load() == 1 })
	tab.stop(run)
	wantLines(t, tab.until().lines(), "0 started push", "0 ended stopped", "done stopped")
	close(release)
	eventually(t, "the query has ended", func() bool { return server.open.Load() == 0 })
}

func TestAQuerySaysThatItsConnectionWasRemoved(t *testing.T) {
	b := newBench(t, newMock(map[string]http.Handler{streamPush: held(header(streamSchema))}))
	tab, client := b.openTab(), b.connection("test").Client
	tab.run(Request{SQL: streamPush})
	b.Remove("test")
	client.Close()
	if got := tab.until().first(TypeError).Error.Message; got != "the connection test has been removed" {
		t.Errorf("the cell says %q", got)
	}
}

func TestAClosedHubTakesNoSocket(t *testing.T) {
	bench := newBench(t, newMock(nil))
	bench.Close()
	_, response, err := websocket.DefaultDialer.Dial(bench.url, nil)
	if err == nil || response.StatusCode != http.StatusServiceUnavailable {
		t.Fatalf("got %v, %v", response, err)
	}
	response.Body.Close()
}

func TestATabHasALimitOfQueriesThatStoppingFrees(t *testing.T) {
	tab := newBench(t, newMock(nil)).openTab()
	got := tab.run(Request{SQL: strings.Repeat(streamPush, maxQueries+1)})
	if failure := got.first(TypeError); failure.Statement != maxQueries || !strings.Contains(failure.Error.Message, "the limit") {
		t.Errorf("got %+v at statement %d", failure.Error, failure.Statement)
	}
	tab.stop(got[0].Run)
	tab.until()
	wantLines(t, tab.run(Request{SQL: streamPush}).lines(), "0 started push", "0 header feed", "live ok")
}

// flood pushes n rows of about 200 bytes with keys that go round, and then says that it has.
func flood(n, keys int, sent *atomic.Int64) http.Handler {
	padding := strings.Repeat("x", 200)
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, err := io.WriteString(w, header("`K` INTEGER, `N` BIGINT, `P` STRING"))
		for i := 0; i < n && err == nil; i++ {
			_, err = io.WriteString(w, row(fmt.Sprintf(`%d,%d,"%s"`, i%keys, i, padding)))
		}
		sent.Add(1)
		_, _ = io.WriteString(w, limitReached) // A client that has gone needs no ending.
	})
}

func TestATabThatStopsReadingSkipsRowsAndSlowsNoOther(t *testing.T) {
	const rows = 100_000
	var floods atomic.Int64
	bench := newBench(t, newMock(map[string]http.Handler{streamPush: flood(rows, rows, &floods)}))
	stalled, other := bench.openTab(), bench.openTab()
	stalled.start(Request{SQL: streamPush})
	other.finish(Request{SQL: streamPush})
	eventually(t, "the server has sent everything to both", func() bool { return floods.Load() == 2 })

	shown, skipped := 0, 0
	for _, m := range stalled.until() {
		if m.Type == TypeRows {
			skipped += m.Batch.Skipped
			if first := m.Batch.Rows[0].Values.String(); len(m.Batch.Rows) > maxQueuedRows || !strings.HasPrefix(first, fmt.Sprintf(`["%d"`, shown+skipped)) {
				t.Fatalf("after %d shown and %d skipped come %d rows, from %.20s", shown, skipped, len(m.Batch.Rows), first)
			}
			shown += len(m.Batch.Rows)
		}
	}
	if skipped == 0 || shown+skipped != rows {
		t.Errorf("%d rows were shown and %d skipped, of %d", shown, skipped, rows)
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	var log strings.Builder
	err := contain(slog.New(slog.NewTextHandler(&log, nil)), func() error { panic("the cause") })
	if err == nil || !strings.Contains(log.String(), "the cause") {
		t.Errorf("got %v, and logged %q", err, log.String())
	}
}

// BenchmarkFeed measures a row's whole way, from the server's JSON to the browser's end of the socket.
func BenchmarkFeed(b *testing.B) {
	const limited = "SELECT * FROM s EMIT CHANGES LIMIT 1000000000;" // With a LIMIT nothing is skipped.
	tab := newBench(b, newMock(map[string]http.Handler{limited: flood(b.N, b.N, new(atomic.Int64))})).openTab()
	b.ReportAllocs()
	tab.start(Request{SQL: limited})
	for {
		_, frame, err := tab.ReadMessage()
		if must(b, err); strings.HasPrefix(string(frame[:20]), `{"type":"done"`) {
			return
		}
	}
}
