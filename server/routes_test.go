package server

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/guard"
)

// everyRequest has a line such as "GET /live" for each route that Echo knows,
// with the engine's API standing for what no route takes.
func everyRequest(s *Server) []string {
	filled := strings.NewReplacer(":connection", "embedded", "/static/*", "/static/app.css", "*", "notes.md")
	var lines []string
	for _, r := range s.router().Routes() {
		if r.Method == echo.RouteNotFound {
			api := filled.Replace(strings.TrimSuffix(r.Path, "/*"))
			lines = append(lines, "GET "+api+"/info", "POST "+api+"/ksql", "POST "+api+"/query-stream")
		} else {
			lines = append(lines, r.Method+" "+filled.Replace(r.Path))
		}
	}
	return lines
}

var public = regexp.MustCompile(`/(healthz|static/app\.css)$`)

func TestEveryRouteChecksTokenHostAndOrigin(t *testing.T) {
	faults := []struct {
		name   string
		spoil  func(*http.Request)
		status int
	}{
		{"no token", func(r *http.Request) { r.Header.Del("Authorization") }, http.StatusUnauthorized},
		{"a wrong token", func(r *http.Request) { r.SetBasicAuth("ada", "wrong") }, http.StatusUnauthorized},
		{"another host", func(r *http.Request) { r.Host = "elsewhere.example:7088" }, http.StatusForbidden},
		{"another origin", func(r *http.Request) { r.Header.Set("Origin", "http://localhost:7089") }, http.StatusForbidden},
	}
	for _, s := range []*Server{newServer(t), newServer(t, underBase)} {
		for _, line := range everyRequest(s) {
			if got := serve(s, newRequest(line, "{}")).Code; got == 401 || got == 403 || got == 404 {
				t.Errorf("%s: status %d for a good request", line, got)
			}
			for _, fault := range faults {
				r, want := newRequest(line, "{}"), fault.status
				fault.spoil(r)
				if public.MatchString(line) {
					want = http.StatusOK
				} else if strings.Contains(line, guard.ViewPrefix) && want == http.StatusUnauthorized {
					want = http.StatusGone // There the link is checked, and there is no such link.
				}
				if got := serve(s, r).Code; got != want {
					t.Errorf("%s with %s: status %d, want %d", line, fault.name, got, want)
				}
			}
		}
	}
}

// readingPosts change nothing: they are POSTs only because they have a body.
var readingPosts = regexp.MustCompile(`^POST /(prose|describe|formatted|markdown/.*|connections/embedded/(topics/.*/(scan|profile)|complete|help/.*|sources/.*/query|plan|findings|fixed))$`)

func TestReadOnlyRefusesEveryRouteThatCouldWrite(t *testing.T) {
	s := newServer(t, readOnly)
	const body = `{"ksql":"DROP STREAM clicks;","sql":"DROP STREAM clicks;"}`
	for _, line := range everyRequest(s) {
		reads := strings.HasPrefix(line, "GET") || strings.HasPrefix(line, "HEAD") || readingPosts.MatchString(line)
		reads = reads || line == "DELETE /connections/embedded/links/:id" // It only takes access away.
		if got := serve(s, newRequest(line, body)).Code; (got == http.StatusForbidden) == reads {
			t.Errorf("%s: status %d", line, got)
		}
	}
}

func TestPagesKeepToTheBasePathAndThePolicy(t *testing.T) {
	s := newServer(t, underBase)
	link := regexp.MustCompile(`(?:href|src|action)="(/[^"]*)"`)
	inline := regexp.MustCompile(` style=| on[a-z]+="|<script>|<style`)
	for _, path := range []string{"", "/", "/notebooks/notes.md", "/notebooks/missing.md", "/screens/notes.md", "/connections/embedded/screens"} {
		r := newRequest("GET /tools/ksql"+path, "")
		r.Header.Set("Accept", html)
		page := serve(s, r).Body.String()
		if found := inline.FindString(page); found != "" {
			t.Errorf("%q has %q", path, found)
		}
		links := link.FindAllStringSubmatch(page, -1)
		if len(links) == 0 {
			t.Errorf("%q has no links", path)
		}
		for _, match := range links {
			r := newRequest("GET "+match[1], "")
			r.Header.Set("Accept", html)
			if got := serve(s, r).Code; got != http.StatusOK && !strings.HasSuffix(match[1], "latin.md") {
				t.Errorf("%q links to %s, which gives %d", path, match[1], got)
			}
		}
	}
}

func TestEngineAPI(t *testing.T) {
	checkExchanges(t, []exchange{
		{name: "a program at the root is sent to info", request: "GET /", status: 307, want: []string{"Location: /info"}},
		{name: "and under a base path", with: underBase, request: "GET /tools/ksql", status: 307, want: []string{"Location: /tools/ksql/info"}},
		{name: "the API sees no base path", with: underBase, request: "POST /tools/ksql/close-query", status: 200, want: []string{"the API got /close-query"}},
		{name: "nothing lies outside the base path", with: underBase, request: "GET /info", status: 404},
		{name: "nor beside it", with: underBase, request: "GET /tools/ksqlinfo", status: 404},
		{name: "read-only lets a read through", with: readOnly, request: "POST /ksql", body: `{"ksql":"DESCRIBE TABLES;"}`, status: 200, want: []string{"USERS"}},
		{name: "a remote server's API is not passed on", with: remote, request: "GET /info", status: 404},
		{name: "and its root is the home page", with: remote, request: "GET /", status: 200, want: []string{"Get started"}},
	})
}
