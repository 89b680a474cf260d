package server

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"ksqlworkbench/web/static"
)

func TestHome(t *testing.T) {
	checkExchanges(t, []exchange{
		{
			name: "lists the notebooks", request: "GET /", accept: html, status: 200,
			want:    []string{"Field notes", "1 cell<", `href="/notebooks/team/50%25%20off%20%231.md"`, "Reset engine data", "the data folder"},
			wantNot: []string{"<script>alert", "inner.md", "secret.txt", token},
		},
		{name: "a remote server has no reset", with: remote, request: "GET /", accept: html, status: 200, wantNot: []string{"Reset engine data"}},
		{
			name: "read-only says so and offers no write", with: readOnly, request: "GET /", accept: html, status: 200,
			want: []string{"Read-only"}, wantNot: []string{"Reset engine data", `"newNotebook"`, `"addExample"`, "Sample data"},
		},
	})
}

func TestExamplesAreAddedOnlyWhenAskedFor(t *testing.T) {
	s := newServer(t)
	writeFile(t, filepath.Join(s.config.Workspace.Dir(), "push-queries.md"), "# My own")
	for _, e := range []exchange{
		{request: "GET /", accept: html, status: 200, want: []string{`data-name="tour.md"`, `data-name="push-queries.md"`}, wantNot: []string{"/notebooks/tour.md"}},
		{request: "POST /examples", body: `{"path":"tour.md"}`, status: 201, want: []string{`"path":"tour.md"`}},
		{request: "POST /examples", body: `{"path":"push-queries.md"}`, status: 201, want: []string{`"path":"push-queries-2.md"`}},
		{request: "POST /examples", body: `{"path":"notes.md"}`, status: 400, want: []string{"there is no example"}},
		{
			request: "GET /", accept: html, status: 200,
			want:    []string{`href="/notebooks/tour.md"`, `href="/notebooks/push-queries-2.md"`, `data-name="stopped-cars.md"`},
			wantNot: []string{`data-name="tour.md"`, `data-name="push-queries.md"`},
		},
		{request: "GET /files/recent", status: 200, want: []string{"My own", "tour.md"}, wantNot: []string{"push-queries-2.md"}},
	} {
		e.check(t, s)
	}
	wantFile(t, s, "push-queries.md", "# My own")
}

func TestNotebookFiles(t *testing.T) {
	checkExchanges(t, []exchange{
		{
			name: "a notebook comes with its prose and its cells' kinds", request: "GET /notebooks/notes.md", accept: html, status: 200,
			want: []string{"<title>Field notes", `em\u003eprose`, "Streams rows until you stop it", "/connections/embedded/catalog"},
		},
		{name: "odd names open, and a title stays text", request: "GET /notebooks/team/50%25%20off%20%231.md", accept: html, status: 200, wantNot: []string{"<script>alert"}},
		{name: "bad front matter is pointed out", request: "GET /notebooks/broken.md", accept: html, status: 200, want: []string{"front matter: line", "Still here."}},
		{name: "another encoding is named", request: "GET /notebooks/latin.md", accept: html, status: 422, want: []string{"line 1", "not UTF-8"}},
		{name: "an image is sandboxed", request: "GET /notebooks/team/plan.svg", status: 200, want: []string{"image/svg+xml", "sandbox", "<svg/>"}},
		{name: "a missing notebook", request: "GET /notebooks/gone.md", accept: html, status: 404, want: []string{"There is nothing here"}},
		{name: "other files are not served", request: "GET /notebooks/secret.txt", status: 404, wantNot: []string{"hunter2"}},
		{name: "nor hidden ones", request: "GET /notebooks/.workbench/inner.md", status: 404, wantNot: []string{"hunter2"}},
		{name: "nor any by way of dots", request: "GET /notebooks/team/%2e%2e/notes.md", status: 404},
		{
			name: "prose holds no markup of its own", request: "POST /prose", body: `{"text":"*hi* <img src=x>"}`, status: 200,
			want: []string{`\u003cem\u003ehi`}, wantNot: []string{`\u003cimg`},
		},
	})
}

func TestNewNotebookIsNamedAfterItsTitle(t *testing.T) {
	s := newServer(t)
	for _, c := range []struct{ title, path, heading string }{
		{"Orders: by region", "orders-by-region.md", "Orders: by region"},
		{"", "untitled.md", "Untitled"},
		{"?!", "untitled-2.md", "?!"},
		{"notes.md", "notes-2.md", "notes"},
		{`../Café\n  crème`, "café-crème.md", "../Café crème"},
		{strings.Repeat("語", 80), strings.Repeat("語", 50) + ".md", strings.Repeat("語", 80)},
	} {
		exchange{request: "POST /notebooks", body: `{"title":"` + c.title + `"}`, status: 201, want: []string{`"` + c.path + `"`}}.check(t, s)
		wantFile(t, s, c.path, "# "+c.heading+"\n\n```sql\n```\n")
	}
	wantFile(t, s, "notes.md", notes)
}

func TestFailures(t *testing.T) {
	resetting := func(reset func(context.Context) error) func(*Config) {
		return func(c *Config) { c.Connections[0].Reset = reset }
	}
	const reset = "POST /connections/embedded/reset"
	checkExchanges(t, []exchange{
		{name: "an unknown page", request: "GET /nowhere", accept: html, status: 404, want: []string{"There is nothing here", "app.css"}},
		{
			name: "a browser without the token learns nothing else", with: func(c *Config) { c.Token = "another" },
			request: "GET /", accept: html, status: 401, want: []string{"needs its token", "app.css"}, wantNot: []string{"Field notes", "embedded"},
		},
		{name: "a body that is not JSON", request: "POST /prose", body: "{", status: 400, want: []string{`"message":"The request is not`}},
		{name: "a body past the limit", request: "POST /prose", body: `{"text":"` + strings.Repeat("x", maxBody), status: 413},
		{
			name: "a cause that the user can mend is shown", with: resetting(func(context.Context) error { return errors.New("no space left") }),
			request: reset, accept: html, status: 500, want: []string{"Something went wrong", "no space left"},
		},
		{
			name: "a panic is not", with: resetting(func(context.Context) error { panic("inner detail") }),
			request: reset, status: 500, want: []string{"has a bug"}, wantNot: []string{"inner detail"},
		},
	})
}

func TestStaticFilesAreCompressedAndRevalidated(t *testing.T) {
	s := newServer(t)
	r := newRequest("GET /static/app.js", "")
	r.Header.Set("Accept-Encoding", "gzip, deflate, br, zstd") // As Chromium does.
	first := serve(s, r)
	if size := first.Body.Len(); size > 300_000 {
		t.Errorf("the script is sent as %d bytes, which is over its budget", size)
	}
	unzipped, err := gzip.NewReader(first.Body)
	if err != nil {
		t.Fatal(err)
	}
	got, _ := io.ReadAll(unzipped)
	if want, _ := fs.ReadFile(static.Files, "app.js"); len(got) == 0 || string(got) != string(want) {
		t.Errorf("got %d bytes that are not the bundle", len(got))
	}

	for line, want := range map[string]int{
		"GET /static/app.js":  http.StatusNotModified,
		"GET /static/app.css": http.StatusOK,
		"GET /static/fonts":   http.StatusNotFound,
	} {
		r := newRequest(line, "")
		r.Header.Set("If-None-Match", first.Header().Get("ETag"))
		if got := serve(s, r).Code; got != want {
			t.Errorf("%s: status %d, want %d", line, got, want)
		}
	}
}
