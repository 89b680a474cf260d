package server

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/cluster"
)

const (
	token = "open-sesame"
	html  = "text/html,application/xhtml+xml,*/*;q=0.8"
	notes = "# Field notes\n\nSome *prose*.\n\n```sql\nSELECT * FROM clicks EMIT CHANGES;\n```\n"
)

// fakeKSQL has one stream and one table, and tells which path it was asked for.
func fakeKSQL(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	const source = `[{"@type":"source_descriptions","sourceDescriptions":[{"name":%q,"type":%q,"fields":[
		{"name":"ID","type":"KEY","schema":{"type":"STRING"}},
		{"name":"PRICE","schema":{"type":"DECIMAL","parameters":{"precision":9,"scale":2}}}]}]}]`
	switch {
	case r.URL.Path == "/info":
		fmt.Fprint(w, `{"KsqlServerInfo":{"version":"8.3.1"}}`)
	case r.URL.Path == "/healthcheck":
		fmt.Fprint(w, `{"isHealthy":true}`)
	case strings.Contains(string(body), "DESCRIBE STREAMS"):
		fmt.Fprintf(w, source, "<b>CLICKS", "STREAM")
	case strings.Contains(string(body), "DESCRIBE TABLES"):
		fmt.Fprintf(w, source, "USERS", "TABLE")
	default:
		fmt.Fprint(w, "the API got ", r.URL.Path)
	}
}

// newServer serves a fresh workspace, after each option has changed the configuration.
func newServer(t *testing.T, options ...func(*Config)) *Server {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{
		"notes.md":            notes,
		"team/50% off #1.md":  "# <script>alert(1)</script>\n",
		"team/plan.svg":       "<svg/>",
		"broken.md":           "---\ntitle: [\n---\nStill here.\n",
		"latin.md":            "caf\xe9\n",
		"secret.txt":          "hunter2",
		".workbench/inner.md": "hunter2",
	} {
		writeFile(t, filepath.Join(dir, name), content)
	}
	workspace, err := notebooks.OpenWorkspace(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = workspace.Close() })

	config := Config{
		Workspace: workspace,
		Connections: []Connection{{
			Name: "embedded", Where: "the data folder", API: http.HandlerFunc(fakeKSQL), Reset: func(context.Context) error { return nil },
		}},
		Adding: &Adding{Saved: cluster.Saved(t.TempDir()), Reserved: []string{"ksqldb"}, Open: openOnServer},
		Token:  token,
		Log:    slog.New(slog.DiscardHandler),
	}
	answering(t, fakeKSQL)(&config)
	for _, option := range options {
		option(&config)
	}
	s := New(config)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func openOnServer(settings cluster.Settings) ([]Connection, error) {
	access, err := cluster.Open(settings)
	if err != nil {
		return nil, err
	}
	return []Connection{{
		Name: settings.Name, Client: access.Client, Where: settings.Where(), ReadOnly: settings.ReadOnly, Access: access, Saved: true, Close: access.Close,
	}}, nil
}

func answering(t *testing.T, handler http.HandlerFunc) func(*Config) {
	return func(c *Config) {
		c.Connections[0].Client = ksql.NewInProcess(handler)
		t.Cleanup(c.Connections[0].Client.Close)
	}
}

func readOnly(c *Config)  { c.ReadOnly = true }
func underBase(c *Config) { c.BasePath = "/tools/ksql/" }
func remote(c *Config)    { c.Connections[0].API, c.Connections[0].Reset = nil, nil }

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, s *Server, name, want string) {
	t.Helper()
	got, err := os.ReadFile(filepath.Join(s.config.Workspace.Dir(), name))
	if err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

// newRequest makes a request that has the token from a line such as "GET /".
func newRequest(line, body string) *http.Request {
	method, target, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, "http://localhost:7088"+target, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+token)
	return r
}

func serve(s *Server, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

// An exchange is a request, and what its reply's headers and body must and must not contain.
type exchange struct {
	name    string
	with    func(*Config)
	request string
	accept  string
	body    string
	status  int
	want    []string
	wantNot []string
}

func checkExchanges(t *testing.T, exchanges []exchange) {
	t.Helper()
	for _, e := range exchanges {
		t.Run(e.name, func(t *testing.T) {
			if e.with == nil {
				e.with = func(*Config) {}
			}
			e.check(t, newServer(t, e.with))
		})
	}
}

func (e exchange) check(t *testing.T, s *Server) {
	t.Helper()
	r := newRequest(e.request, e.body)
	r.Header.Set("Accept", e.accept)
	w := serve(s, r)
	var reply strings.Builder
	_ = w.Header().Write(&reply)
	reply.Write(w.Body.Bytes())

	if w.Code != e.status {
		t.Errorf("status %d, want %d", w.Code, e.status)
	}
	for _, text := range e.want {
		if !strings.Contains(reply.String(), text) {
			t.Errorf("the reply lacks %q", text)
		}
	}
	for _, text := range e.wantNot {
		if strings.Contains(reply.String(), text) {
			t.Errorf("the reply has %q", text)
		}
	}
	if t.Failed() {
		t.Log(reply.String())
	}
}
