package server

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
)

// withTwin makes the first connection a read-only ksqlDB server that has a stream, with Kafka access.
func withTwin(t *testing.T) func(*Config) {
	e, err := engine.Open(engine.Config{})
	if err != nil {
		t.Fatal(err)
	}
	client := ksql.NewInProcess(restapi.New(e))
	t.Cleanup(func() { client.Close(); _ = e.Close() })
	if _, err := client.Execute(t.Context(), "CREATE STREAM clicks (n INT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', PARTITIONS=1);"); err != nil {
		t.Fatal(err)
	}
	return func(c *Config) {
		c.Connections[0].Name = "prod-local"
		c.Connections = append([]Connection{{Name: "prod", Client: client, Twin: "prod-local", ReadOnly: true}}, c.Connections...)
	}
}

func TestDebugHere(t *testing.T) {
	const clicks = `{"source":"CLICKS"}`
	twin := withTwin(t)
	checkExchanges(t, []exchange{
		{name: "a server's source offers it", with: remote, request: "GET /connections/embedded/sources/CLICKS", status: 200, want: []string{"data-debuggable"}},
		{name: "the engine's does not", request: "GET /connections/embedded/queries/Q", status: 200, wantNot: []string{"data-debuggable"}},
		{name: "no Kafka access", with: remote, request: "POST /connections/embedded/debug", body: clicks, status: 409, want: []string{"--kafka"}},
		{name: "no subject", with: twin, request: "POST /connections/prod/debug", body: "{}", status: 400},
		{name: "a query that has ended", with: twin, request: "POST /connections/prod/debug", body: `{"query":"OLD"}`, status: 409, want: []string{"the query OLD is not on the server"}},
	})

	s := newServer(t, twin)
	mine := filepath.Join(s.config.Workspace.Dir(), "debug-clicks.md")
	writeFile(t, mine, notes)
	reply := serve(s, newRequest("POST /connections/prod/debug", clicks))
	if got := strings.TrimSpace(reply.Body.String()); reply.Code != http.StatusCreated || got != `{"home":"/connections/prod-local","path":"debug-clicks-2.md"}` {
		t.Fatalf("status %d: %s", reply.Code, got)
	}
	wantFile(t, s, "debug-clicks.md", notes)
	if written, _ := os.ReadFile(strings.Replace(mine, ".md", "-2.md", 1)); !strings.Contains(string(written), "CREATE STREAM CLICKS") {
		t.Errorf("the notebook is %s", written)
	}
	if moved := serve(s, newRequest("GET /notebooks/debug-clicks-2.md", "")); moved.Header().Get("Location") != "/connections/prod-local/notebooks/debug-clicks-2.md" {
		t.Errorf("opening the notebook on the server gave status %d, and led to %q", moved.Code, moved.Header().Get("Location"))
	}
}
