package server

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ksqlworkbench/ksql"
)

// alsoOn adds a connection named prod.
func alsoOn(t *testing.T, handler http.HandlerFunc, adjust ...func(*Connection)) func(*Config) {
	return func(c *Config) {
		conn := c.Connections[0]
		conn.Name, conn.Color, conn.Where, conn.Client = "prod", "red", "far away", ksql.NewInProcess(handler)
		t.Cleanup(conn.Client.Close)
		for _, change := range adjust {
			change(&conn)
		}
		c.Connections = append(c.Connections, conn)
	}
}

func TestEachConnectionHasItsOwnHome(t *testing.T) {
	s := newServer(t, underBase, alsoOn(t, fakeKSQL))
	writeFile(t, filepath.Join(s.config.Workspace.Dir(), "pinned.md"), "---\nconnection: Prod\n---\n")
	writeFile(t, filepath.Join(s.config.Workspace.Dir(), "lost.md"), "---\nconnection: http://elsewhere\n---\n")
	const prod = "/tools/ksql/connections/prod"
	for _, e := range []exchange{
		{request: "GET /tools/ksql/", status: 200, want: []string{`href="/tools/ksql/notebooks/notes.md"`, "the data folder"}, wantNot: []string{"data-color="}},
		{request: "GET " + prod + "/", status: 200, want: []string{`href="` + prod + `/notebooks/notes.md"`, "far away", `data-color="red"`}},
		{request: "GET " + prod + "/notebooks/team/50%25%20off%20%231.md", status: 200, want: []string{`data-connection="prod"`}, wantNot: []string{"data-pinned"}},
		{request: "GET " + prod + "/notebooks/team/plan.svg", status: 200, want: []string{"<svg/>"}},
		{request: "GET " + prod + "/screens/notes.md", status: 200, want: []string{`data-socket="` + prod + `/watch/notes.md"`}},
		{request: "GET /tools/ksql/connections/none/notebooks/notes.md", status: 404, want: []string{"no connection named none"}},
		{request: "GET /tools/ksql/notebooks/pinned.md?region=a", status: 302, want: []string{"Location: " + prod + "/notebooks/pinned.md?region=a"}},
		{request: "GET /tools/ksql/screens/pinned.md", status: 302, want: []string{"Location: " + prod + "/screens/pinned.md"}},
		{request: "GET " + prod + "/notebooks/pinned.md", status: 200, want: []string{"data-pinned"}},
		{request: "GET /tools/ksql/notebooks/lost.md", status: 200, want: []string{"has no connection named"}},
		{request: "GET /tools/ksql/screens/lost.md", status: 404, want: []string{"does not have"}},
	} {
		e.accept = html
		t.Run(e.request, func(t *testing.T) { e.check(t, s) })
	}
}

func TestWhoeverHasNoTokenLearnsOfNoConnection(t *testing.T) {
	r := newRequest("GET /connections/prod/", "")
	r.Header = http.Header{"Accept": {html}}
	if w := serve(newServer(t, alsoOn(t, fakeKSQL)), r); w.Code != http.StatusUnauthorized || strings.Contains(w.Body.String(), "prod") {
		t.Errorf("status %d: %s", w.Code, w.Body)
	}
}

func TestAReadOnlyConnectionRefusesItsOwnWritesAndNoOthers(t *testing.T) {
	s := newServer(t, alsoOn(t, fakeKSQL, func(conn *Connection) { conn.ReadOnly = true }))
	const body = `{"ksql":"DROP STREAM clicks;","sql":"DROP STREAM clicks;"}`
	for _, line := range everyRequest(s) {
		if strings.HasSuffix(line, "/exports") { // They take only a SELECT anywhere.
			continue
		}
		if got := serve(s, newRequest(line, body)).Code; got == http.StatusForbidden {
			t.Errorf("%s is refused", line)
		}
		method, route, ofConnection := strings.Cut(line, " /connections/embedded/")
		inWorkspace := strings.HasPrefix(route, "links") || route == "debug"
		if !ofConnection || method == http.MethodGet || inWorkspace || readingPosts.MatchString(line) {
			continue
		}
		if got := serve(s, newRequest(method+" /connections/prod/"+route, body)).Code; got != http.StatusForbidden {
			t.Errorf("%s %s: status %d on the read-only connection", method, route, got)
		}
	}
}

func TestASilentConnectionDoesNotKeepTheBrowsersSockets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		back := make(chan struct{})
		s := newServer(t, alsoOn(t, func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-back:
				fakeKSQL(w, r)
			case <-r.Context().Done():
			}
		}))
		within := func(limit time.Duration, e exchange) {
			t.Helper()
			began := time.Now() // The clock is a fake, which moves only while all wait.
			if e.check(t, s); time.Since(began) > limit {
				t.Errorf("%s waited %s", e.request, time.Since(began))
			}
		}
		within(healthPatience, exchange{request: "GET /connections/prod/health", status: 200, want: []string{"connecting"}})
		within(0, exchange{request: "GET /connections/embedded/catalog", status: 200})
		within(silenceTime-healthPatience, exchange{request: "GET /connections/prod/catalog", status: 502, want: []string{"not answered yet"}})
		time.Sleep(healthTimeout)
		within(0, exchange{request: "GET /connections/prod/health", status: 200, want: []string{"unreachable"}})
		within(0, exchange{request: "GET /connections/prod/catalog", status: 502, want: []string{"did not answer in time"}})
		within(0, exchange{request: "GET /connections/prod/overview", status: 502})
		close(back)
		synctest.Wait()
		within(0, exchange{request: "GET /connections/prod/catalog", status: 200, want: []string{"USERS"}})
	})
}

func TestAServerThatIsOnlySlowCanBeUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(t, answering(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			select {
			case <-time.After(17 * time.Second):
				fakeKSQL(w, r)
			case <-r.Context().Done():
			}
		}))
		const health = "GET /connections/embedded/health"
		serve(s, newRequest(health, ""))
		time.Sleep(time.Minute)
		for range 10 {
			exchange{request: health, status: 200, want: []string{`"healthy"`}}.check(t, s)
			time.Sleep(5 * time.Second)
		}
		exchange{request: "GET /connections/embedded/catalog", status: 200, want: []string{"USERS"}}.check(t, s)
	})
}

func TestTheFormAddsAndRemovesAConnection(t *testing.T) {
	ksqldb := httptest.NewServer(http.HandlerFunc(fakeKSQL))
	defer ksqldb.Close()
	s := newServer(t)
	form := `{"name":"staging","ksqldb":"` + ksqldb.URL + `","ksqldb-user":"u","ksqldb-password":"hunter2"}`
	hidden := []string{"hunter2"}
	for _, e := range []exchange{
		{request: "POST /connections", body: `{}`, status: 422, want: []string{`"key":"ksqldb"`}},
		{request: "POST /connections", body: `{"ksqldb":"https://h","ksqldb-ca":"/etc/ssl/cert.pem"}`, status: 422, want: []string{`"key":"ksqldb-ca"`, "no certificate"}},
		{request: "POST /connections", body: `{"name":"KSQLDB","kafka":"h"}`, status: 422, want: []string{"is taken"}},
		{request: "POST /connections", body: `{"name":"../x","kafka":"h"}`, status: 422, want: []string{`"key":"name"`}},
		{request: "POST /verdicts", body: form, status: 200, want: []string{`"part":"ksqldb"`}, wantNot: hidden},
		{request: "GET /connections/staging/health", status: 404},
		{request: "POST /connections", body: form, status: 201, wantNot: hidden},
		{request: "POST /connections", body: form, status: 422, want: []string{"staging is taken"}},
		{request: "GET /connections/staging/catalog", status: 200, want: []string{"USERS"}},
		{request: "GET /connections/staging/status", status: 200, want: []string{ksqldb.URL, "Basic sign-in", "Remove"}, wantNot: hidden},
		{request: "DELETE /connections/embedded", status: 409},
		{request: "DELETE /connections/staging", status: 204},
		{request: "GET /connections/staging/topics/t/state", status: 410, want: []string{"staging has been removed"}},
	} {
		t.Run(e.request, func(t *testing.T) { e.check(t, s) })
	}
	if left, err := s.config.Adding.Saved.All(); len(left) > 0 || err != nil {
		t.Errorf("still saved: %v, %v", left, err)
	}
	configured := newServer(t, func(c *Config) { c.Adding = nil })
	exchange{request: "POST /verdicts", body: form, status: 403}.check(t, configured)
	exchange{request: "POST /connections", body: form, status: 403}.check(t, configured)
	exchange{request: "GET /", accept: html, status: 200, wantNot: []string{"ksql-connect"}}.check(t, configured)
}
