package server

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
)

func metricLines(s *Server, name string) []string {
	text := serve(s, newRequest("GET /tools/ksql/metrics", "")).Body.String()
	return regexp.MustCompile(`(?m)^`+name+`.*$`).FindAllString(text, -1)
}

func TestRequestsAreCountedAndLoggedByRoute(t *testing.T) {
	var log bytes.Buffer
	s := newServer(t, underBase, func(c *Config) {
		c.Log = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	for _, line := range []string{
		"GET /tools/ksql/notebooks/notes.md", "GET /tools/ksql/notebooks/notes.md?token=" + token, "GET /tools/ksql/notebooks/hunter2.md",
		"GET /tools/ksql/view/hunter2", "GET /tools/ksql/view/hunter2/hunter2", "GET /tools/ksql/hunter2", "GET /hunter2", "HUNTER2 /tools/ksql/hunter2",
		"GET /tools/ksql/status/hunter2", "GET /tools/ksql/connections/embedded/api/info", "POST /tools/ksql/ksql",
	} {
		serve(s, newRequest(line, ""))
	}
	stranger := newRequest("POST /tools/ksql/ksql", "")
	stranger.Header.Set("Authorization", "Bearer hunter2")
	serve(s, stranger)

	want := []string{
		`{method="GET",route="/connections/:connection/api/info",status="200"} 1`,
		`{method="GET",route="/notebooks/*",status="200"} 1`,
		`{method="GET",route="/notebooks/*",status="303"} 1`,
		`{method="GET",route="/notebooks/*",status="404"} 1`,
		`{method="GET",route="/status",status="200"} 1`,
		`{method="GET",route="/view/:secret",status="410"} 1`,
		`{method="GET",route="other",status="200"} 1`,
		`{method="GET",route="other",status="404"} 2`,
		`{method="POST",route="/ksql",status="200"} 1`,
		`{method="POST",route="/ksql",status="401"} 1`,
		`{method="other",route="other",status="200"} 1`,
	}
	got := metricLines(s, "workbench_http_requests_total")
	if !slices.EqualFunc(got, want, strings.HasSuffix) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if got := metricLines(s, `workbench_http_first_byte_seconds_count{route="/ksql"} 2`); len(got) != 1 {
		t.Error("the two requests to /ksql were not timed")
	}
	if text := strings.ToLower(log.String()); !strings.Contains(text, "route=/view/:secret status=410") || strings.Contains(text, "hunter2") || strings.Contains(text, token) {
		t.Errorf("the log has\n%s", text)
	}
}

func TestSocketsAndTheBuildAreShown(t *testing.T) {
	s := newServer(t, underBase, func(c *Config) { c.Version = "v1.2.3" })
	listening := httptest.NewServer(s)
	defer listening.Close()
	socket, response, err := websocket.DefaultDialer.Dial("ws://"+listening.Listener.Addr().String()+"/tools/ksql/live", http.Header{"Authorization": {"Bearer " + token}})
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	defer socket.Close()
	for _, want := range []string{"workbench_websockets 1", `workbench_build_info{version="v1.2.3"} 1`} {
		if len(metricLines(s, want)) != 1 {
			t.Errorf("there is no line %s", want)
		}
	}
}
