package server

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"ksqlworkbench/server/links"
)

// makeLink returns a link's id and path.
func makeLink(t *testing.T, s *Server, request string) (id, path string) {
	t.Helper()
	var made struct{ ID, Path string }
	reply := serve(s, newRequest("POST "+s.base+"/connections/embedded/links", request))
	if err := json.Unmarshal(reply.Body.Bytes(), &made); err != nil || made.Path == "" {
		t.Fatalf("making a link gave %d %s", reply.Code, reply.Body)
	}
	return made.ID, made.Path
}

func visit(s *Server, line string, spoil ...func(*http.Request)) *httptest.ResponseRecorder {
	r := newRequest(line, "{}")
	r.Header.Del("Authorization")
	for _, change := range spoil {
		change(r)
	}
	return serve(s, r)
}

func TestALinkOpensItsNotebookAndNothingElse(t *testing.T) {
	for _, s := range []*Server{newServer(t), newServer(t, underBase)} {
		writeFile(t, filepath.Join(s.config.Workspace.Dir(), "team/wall.md"), "![](unlisted.svg)\n\n<!-- panel -->\n![](plan.svg) ![](../secret.txt)\n")
		writeFile(t, filepath.Join(s.config.Workspace.Dir(), "team/unlisted.svg"), "<svg/>")
		_, link := makeLink(t, s, `{"path":"team/wall.md"}`)
		for line, want := range map[string]int{
			"GET " + link:                                         200,
			"GET " + link + "?token=" + token:                     200,
			"GET " + link + "/watch":                              204,
			"GET " + link + "/images/team/plan.svg":               200,
			"GET " + link + "/images/team/unlisted.svg":           404,
			"GET " + link + "/images/secret.txt":                  404,
			"GET " + link + "/images/notes.md":                    404,
			"GET " + link + "/info":                               404,
			"GET " + link + "x":                                   410,
			"GET " + link + "/../../info":                         401,
			"GET " + link + "/%2e%2e/%2e%2e/info":                 401,
			"GET " + strings.Replace(link, "view/", "view%2F", 1): 401,
			"POST " + link + "/watch":                             401,
		} {
			reply := visit(s, line)
			if reply.Code != want || reply.Header().Get("Set-Cookie") != "" || strings.Contains(reply.Body.String(), "embedded") {
				t.Errorf("%s: status %d, want %d; %v %.200s", line, reply.Code, want, reply.Header(), reply.Body)
			}
		}

		secret := link[strings.LastIndex(link, "/")+1:]
		for _, line := range everyRequest(s) {
			got := visit(s, line+"?token="+secret, func(r *http.Request) { r.SetBasicAuth("guest", secret) }).Code
			if got != http.StatusUnauthorized && !public.MatchString(line) && !strings.Contains(line, "/view/") {
				t.Errorf("%s with a link's secret: status %d", line, got)
			}
		}
		for _, spoil := range []func(*http.Request){
			func(r *http.Request) { r.Host = "elsewhere.example" },
			func(r *http.Request) { r.Header.Set("Origin", "http://localhost:7089") },
		} {
			if got := visit(s, "GET "+link+"/watch", spoil).Code; got != http.StatusForbidden {
				t.Errorf("from another host or origin: status %d", got)
			}
		}
	}
}

func TestALinkIsForOneConnection(t *testing.T) {
	store := new(links.Store)
	first := newServer(t, func(c *Config) { c.Links = store })
	id, link := makeLink(t, first, `{"path":"notes.md","kind":"runbook"}`)
	exchange{request: "GET /connections/embedded/links", status: 200, want: []string{`"on":"embedded"`}}.check(t, first)
	second := newServer(t, readOnly, func(c *Config) { c.Links, c.Connections[0].Where = store, "production" })
	if reply := visit(second, "GET "+link); reply.Code != http.StatusGone || !strings.Contains(reply.Body.String(), "made for a connection") {
		t.Errorf("on another connection: %d %s", reply.Code, reply.Body)
	}
	exchange{request: "GET /connections/embedded/links", status: 200, want: []string{`"on":""`}, wantNot: []string{link[len("/view/"):], "sha256"}}.check(t, second)
	exchange{request: "DELETE /connections/embedded/links/" + id, status: 204}.check(t, second)
	if reply := visit(first, "GET "+link); reply.Code != http.StatusGone {
		t.Errorf("once revoked: %d", reply.Code)
	}
}

func TestALinkStaysWithItsNotebook(t *testing.T) {
	s := newServer(t)
	id, _ := makeLink(t, s, `{"path":"notes.md"}`)
	wantPath := func(prefix string) {
		t.Helper()
		if link, err := s.config.Links.Current(id); err != nil || !strings.HasPrefix(link.Path, prefix) {
			t.Errorf("the link is %+v (%v), want it at %s", link, err, prefix)
		}
	}
	exchange{request: "POST /files/move", body: `{"from":"notes.md","to":"ops/wall.md"}`, status: 200}.check(t, s)
	wantPath("ops/wall.md")
	var trashed struct{ ID string }
	_ = json.Unmarshal(serve(s, newRequest("POST /trash", `{"path":"ops/wall.md"}`)).Body.Bytes(), &trashed)
	writeFile(t, filepath.Join(s.config.Workspace.Dir(), "ops/wall.md"), "Another notebook.")
	wantPath(".trash/")
	exchange{request: "POST /trash/restore", body: `{"id":"` + trashed.ID + `"}`, status: 200}.check(t, s)
	wantPath("ops/wall-2.md")
}

func TestMakingALinkTellsOfWhatAGuestCannotRun(t *testing.T) {
	s := newServer(t)
	writeFile(t, filepath.Join(s.config.Workspace.Dir(), "set.md"), "```sql\nSET 'a.b' = 'c'; SELECT * FROM clicks;\n```\n")
	exchange{request: "POST /connections/embedded/links", body: `{"path":"set.md"}`, status: 200, want: []string{"'a.b' cannot be set"}}.check(t, s)
}

func TestScreenPages(t *testing.T) {
	const links = "POST /connections/embedded/links"
	checkExchanges(t, []exchange{
		{name: "a screen", with: underBase, request: "GET /tools/ksql/screens/team/50%25%20off%20%231.md", status: 200, want: []string{
			`data-socket="/tools/ksql/watch/team/50%25%20off%20%231.md"`, "&lt;script&gt;", "Arrange",
		}},
		{name: "read-only", with: readOnly, request: "GET /screens/notes.md", status: 200, wantNot: []string{"Arrange", "view-link"}},
		{name: "no such notebook", request: "GET /screens/.workbench/inner.md", status: 404},
		{name: "a page left from another folder", request: "GET /watch/notes.md?workspace=other", status: 409},
		{name: "the list", request: "GET /connections/embedded/screens", status: 200, want: []string{"1 panel · notes.md"}, wantNot: []string{"broken.md"}},
		{name: "a layout for a cell that has gone", request: "PUT /panels", body: `{"path":"notes.md","changes":[{"id":"old"}]}`, status: 409},
		{name: "a link to no notebook", request: links, body: `{"path":"missing.md"}`, status: 404},
		{name: "of no known kind", request: links, body: `{"path":"notes.md","kind":"admin"}`, status: 400},
		{name: "for no known span", request: links, body: `{"path":"notes.md","lasts":"a week"}`, status: 400, want: []string{"12h or 30d"}},
	})
}
