package live

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience only keeps a failing test from hanging.
const patience = time.Minute

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

// mock is a ksqlDB that answers a statement by the longest of the replies' keys that it starts with.
type mock struct {
	replies map[string]http.Handler
	open    atomic.Int64 // queries being served

	mu       sync.Mutex
	received []string
}

const (
	streamPush   = "SELECT * FROM s EMIT CHANGES;"
	streamSchema = "`K` STRING, `N` BIGINT"
)

// newMock knows a stream S, and accepts any other statement.
func newMock(replies map[string]http.Handler) *mock {
	m := &mock{replies: map[string]http.Handler{
		"":             reply("[]"),
		"DESCRIBE `S`": described(ksql.SourceDescription{Type: "STREAM"}),
		streamPush:     held(header(streamSchema)),
	}}
	maps.Copy(m.replies, replies)
	return m
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		KSQL, SQL                     string
		Properties, StreamsProperties map[string]string
	}
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &request) // A GET has none.
	text := request.KSQL + request.SQL
	if r.Method == http.MethodGet {
		text = "GET " + r.URL.Path
	}
	m.note(text, request.Properties, request.StreamsProperties)
	if request.SQL != "" {
		m.open.Add(1)
		defer m.open.Add(-1)
	}
	best := ""
	for start := range m.replies {
		if strings.HasPrefix(text, start) && len(start) > len(best) {
			best = start
		}
	}
	m.replies[best].ServeHTTP(w, r)
}

func (m *mock) note(text string, properties ...map[string]string) {
	if text == "" || strings.HasPrefix(text, "DESCRIBE `") {
		return
	}
	for _, set := range properties {
		if len(set) > 0 {
			text += fmt.Sprint(" ", set)
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.received = append(m.received, text)
}

// statements returns what was sent, with any properties, leaving out descriptions of sources.
func (m *mock) statements() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.received)
}

func reply(chunks ...string) recording.Reply {
	return recording.Reply{Status: http.StatusOK, Chunks: chunks, End: recording.Clean}
}

// held stays open until the client hangs up.
func held(chunks ...string) recording.Reply {
	return recording.Reply{Status: http.StatusOK, Chunks: chunks, End: recording.Cut}
}

func refusal(message string) recording.Reply {
	return recording.Reply{Status: http.StatusBadRequest, Chunks: []string{fmt.Sprintf(`{"error_code":40001,"message":%q}`, message)}}
}

func entity(e ksql.Entity) recording.Reply {
	body, _ := json.Marshal(ksql.Entities{e})
	return reply(string(body))
}

func described(source ksql.SourceDescription) recording.Reply {
	return entity(&ksql.DescribedSource{Source: source})
}

func header(schema string) string {
	return fmt.Sprintf(`[{"header":{"queryId":"transient_1","schema":%q}},`+"\n", schema)
}

func row(values string) string { return `{"row":{"columns":[` + values + "]}},\n" }

func tombstone(values string) string {
	return `{"row":{"columns":[` + values + `],"tombstone":true}},` + "\n"
}

const (
	limitReached = `{"finalMessage":"Limit Reached"}]`
	completed    = `{"finalMessage":"Query Completed"}]`
)

// bench is a hub whose one connection, "test", leads to a handler.
type bench struct {
	*Hub
	t   testing.TB
	url string
}

func newBench(t testing.TB, server http.Handler, adjust ...func(*Connection, *timing)) *bench {
	connection := Connection{Name: "test", Client: ksql.NewInProcess(server)}
	delays := timing{ping: patience, deadline: patience, batch: time.Millisecond, waiting: patience}
	for _, change := range adjust {
		change(&connection, &delays)
	}
	hub := NewHub(slog.New(slog.DiscardHandler))
	hub.Add(connection)
	hub.timing = delays
	web := httptest.NewServer(hub)
	t.Cleanup(func() {
		hub.Close()
		web.Close()
		connection.Client.Close()
	})
	return &bench{Hub: hub, t: t, url: "ws" + strings.TrimPrefix(web.URL, "http")}
}

// tab is the browser's end of a socket.
type tab struct {
	*websocket.Conn
	t    testing.TB
	runs int
}

func (b *bench) openTab() *tab {
	conn, response, err := websocket.DefaultDialer.Dial(b.url, nil)
	must(b.t, err)
	response.Body.Close()
	b.t.Cleanup(func() { conn.Close() })
	return &tab{Conn: conn, t: b.t}
}

func (b *tab) start(request Request) string {
	b.runs++
	request.Type, request.Run, request.Connection = RequestRun, fmt.Sprint(b.runs), cmp.Or(request.Connection, "test")
	must(b.t, b.WriteJSON(request))
	return request.Run
}

func (b *tab) stop(run string) { must(b.t, b.WriteJSON(Request{Type: RequestStop, Run: run})) }

func (b *tab) answer(question Message, answer Answer) {
	must(b.t, b.WriteJSON(Request{Type: RequestAnswer, Run: question.Run, Ask: question.Ask, Answer: answer}))
}

func (b *tab) next() (m Message) {
	b.t.Helper()
	must(b.t, b.SetReadDeadline(time.Now().Add(patience)))
	must(b.t, b.ReadJSON(&m))
	return m
}

// until returns the messages up to the first of one of the types, or TypeDone.
func (b *tab) until(types ...MessageType) (messages transcript) {
	b.t.Helper()
	for {
		m := b.next()
		if messages = append(messages, m); m.Type == TypeDone || slices.Contains(types, m.Type) {
			return messages
		}
	}
}

// run runs a cell as Run all does.
func (b *tab) run(request Request) transcript {
	b.t.Helper()
	b.start(request)
	return b.until(TypeLive)
}

// finish runs a cell to its end.
func (b *tab) finish(request Request) transcript {
	b.t.Helper()
	b.start(request)
	return b.until()
}

type transcript []Message

func (messages transcript) first(kind MessageType) Message {
	if i := slices.IndexFunc(messages, func(m Message) bool { return m.Type == kind }); i >= 0 {
		return messages[i]
	}
	panic(fmt.Sprintf("no %s among %q", kind, messages.lines()))
}

// lines has a line for each message, and for each row.
func (messages transcript) lines() (lines []string) {
	for _, m := range messages {
		add := func(detail any) {
			lines = append(lines, strings.TrimSpace(fmt.Sprint(m.Statement, " ", m.Type, " ", detail)))
		}
		switch m.Type {
		case TypeLive, TypeDone, TypeCatalog:
			lines = append(lines, strings.TrimSpace(fmt.Sprint(m.Type, " ", m.Status)))
		case TypeResult:
			add(m.Result.Message)
		case TypeHeader:
			add(m.Header.View)
		case TypeNotice:
			add(m.Notice.Message)
		case TypeEnded:
			add(m.Ending.Reason)
		case TypeError:
			add(m.Error.Message)
		case TypeRows:
			for _, row := range m.Batch.Rows {
				add(row.Values.String())
			}
		default:
			add(m.Kind + m.Question)
		}
	}
	return lines
}

// grid folds a keyed view as the page does.
type grid map[string]Row

func (g grid) apply(messages ...Message) grid {
	for _, m := range messages {
		if m.Type != TypeRows {
			continue
		}
		for _, row := range m.Batch.Rows {
			if g[row.Key] = row; row.Deleted {
				delete(g, row.Key)
			}
		}
		maps.DeleteFunc(g, func(_ string, row Row) bool { return row.Window < m.Batch.ExpireBefore })
	}
	return g
}

func (g grid) lines() (lines []string) {
	for _, row := range g {
		lines = append(lines, row.Values.String())
	}
	slices.Sort(lines)
	return lines
}

// await reads until the grid shows these rows.
func (g grid) await(b *tab, want ...string) {
	b.t.Helper()
	for !slices.Equal(g.lines(), want) {
		var m Message
		must(b.t, b.SetReadDeadline(time.Now().Add(patience)))
		if err := b.ReadJSON(&m); err != nil || m.Type == TypeDone {
			b.t.Fatalf("the grid shows %q, want %q (%v)", g.lines(), want, err)
		}
		g.apply(m)
	}
}
