package ksql_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	pushQuery = "SELECT * FROM s EMIT CHANGES;"
	pullQuery = "SELECT * FROM s;"

	header    = "[{\"header\":{\"queryId\":\"transient_S_1\",\"schema\":\"`K` STRING, `N` BIGINT\"}},\n"
	rowA      = `{"row":{"columns":["a",1]}},` + "\n"
	rowB      = `{"row":{"columns":["b",2]}},` + "\n"
	completed = `{"finalMessage":"Query Completed"}]`
)

// A request is what a fakeServer was sent.
type request struct {
	Path           string
	KSQL, SQL      string
	QueryID        string
	Properties     map[string]string
	Streams        map[string]string `json:"streamsProperties"`
	Variables      map[string]string `json:"sessionVariables"`
	SequenceNumber *int64            `json:"commandSequenceNumber"`
}

// A fakeServer notes each request, and answers it with the handler that answer picks.
type fakeServer struct {
	answer func(request) http.Handler

	mu       sync.Mutex
	requests []request
}

func (f *fakeServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	sent := request{Path: r.URL.EscapedPath()}
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &sent) // A GET has none.
	f.mu.Lock()
	f.requests = append(f.requests, sent)
	f.mu.Unlock()
	if sent.Path != "/close-query" {
		f.answer(sent).ServeHTTP(w, r)
	}
}

// sentTo returns the requests whose path starts with prefix.
func (f *fakeServer) sentTo(prefix string) (requests []request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, r := range f.requests {
		if strings.HasPrefix(r.Path, prefix) {
			requests = append(requests, r)
		}
	}
	return requests
}

func (f *fakeServer) statements() (texts []string) {
	for _, r := range f.sentTo("/") {
		if text := r.KSQL + r.SQL; text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func connect(tb testing.TB, handler http.Handler, options ...ksql.Option) *ksql.Client {
	client := ksql.NewInProcess(handler, options...)
	tb.Cleanup(client.Close)
	return client
}

func fake(t *testing.T, answer func(request) http.Handler) (*ksql.Client, *fakeServer) {
	server := &fakeServer{answer: answer}
	return connect(t, server), server
}

func always(handler http.Handler) func(request) http.Handler {
	return func(request) http.Handler { return handler }
}

func ok(chunks ...string) recording.Reply {
	return recording.Reply{Status: http.StatusOK, Chunks: chunks, End: recording.Clean}
}

// held is a reply that stays open until the client hangs up.
func held(chunks ...string) recording.Reply {
	return recording.Reply{Status: http.StatusOK, Chunks: chunks, End: recording.Cut}
}

func refused(code int, message string) recording.Reply {
	return recording.Reply{Status: code / 100, Chunks: []string{fmt.Sprintf(`{"error_code":%d,"message":%q}`, code, message)}}
}

func recorded(t *testing.T, name string, step int) recording.Step {
	t.Helper()
	return recording.Load(t, "testdata/recordings/"+name+".json").Steps[step]
}

func query(t *testing.T, reply http.Handler, sql string) *ksql.Rows {
	t.Helper()
	client, _ := fake(t, always(reply))
	rows, err := client.Query(t.Context(), sql)
	check(t, err)
	t.Cleanup(rows.Close)
	return rows
}

func spell(row ksql.Row) string {
	if row.Tombstone {
		return "deleted " + string(row.AppendJSON(nil))
	}
	return string(row.AppendJSON(nil))
}

func drain(rows *ksql.Rows) (spelled []string) {
	for rows.Next() {
		spelled = append(spelled, spell(rows.Row()))
	}
	return spelled
}

func drainLines(lines *ksql.Lines) (texts []string) {
	for lines.Next() {
		texts = append(texts, lines.Line())
	}
	return texts
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// wantError checks that err wraps target, if that is not nil, and that its text holds a phrase.
func wantError(t *testing.T, err, target error, phrase string) {
	t.Helper()
	if err == nil || target != nil && !errors.Is(err, target) || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got error %v, want %v with %q", err, target, phrase)
	}
}

func asRefusal(t *testing.T, err error) *ksql.Error {
	t.Helper()
	refusal, found := errors.AsType[*ksql.Error](err)
	if !found {
		t.Fatalf("got error %v, want a *ksql.Error", err)
	}
	return refusal
}
