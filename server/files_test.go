package server

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func fetchJSON[Reply any](t *testing.T, s *Server, line, body string) (reply Reply) {
	t.Helper()
	w := serve(s, newRequest(line, body))
	if err := json.Unmarshal(w.Body.Bytes(), &reply); err != nil || w.Code >= 300 {
		t.Fatalf("%s: status %d, %s (%v)", line, w.Code, w.Body, err)
	}
	return reply
}

func TestFileRoutes(t *testing.T) {
	checkExchanges(t, []exchange{
		{name: "the tree", request: "GET /files", status: 200, want: []string{`"folders":["team"]`, "50% off #1.md"}, wantNot: []string{"inner.md", "secret.txt"}},
		{name: "a search", request: "GET /files/search?q=CLICKS", status: 200, want: []string{`"notes.md"`, `"line":6`}},
		{name: "which sees no hidden file", request: "GET /files/search?q=hunter2", status: 200, want: []string{`"total":0`}},
		{name: "the recent list holds titles as text", request: "GET /files/recent", status: 200, want: []string{"Field notes"}, wantNot: []string{"<script>"}},
		{name: "a notebook in a folder", request: "POST /notebooks", body: `{"title":"A","folder":"team"}`, status: 201, want: []string{`"team/a.md"`}},
		{name: "but not above the workspace", request: "POST /notebooks", body: `{"folder":"team/.."}`, status: 400},
		{name: "a folder", request: "POST /files/folder", body: `{"path":"team/new"}`, status: 201},
		{name: "a duplicate", request: "POST /files/duplicate", body: `{"path":"notes.md"}`, status: 201, want: []string{"notes-copy.md"}},
		{name: "a rename onto a name", request: "POST /files/move", body: `{"from":"notes.md","to":"Broken.md"}`, status: 409, want: []string{"broken.md already exists"}},
		{name: "an upload", request: "POST /files/upload?path=notes.sql", body: "SHOW STREAMS;", status: 201, want: []string{"notes-2.md"}},
		{name: "of another type", request: "POST /files/upload?path=a.html", status: 415},
		{name: "a page from another folder changes nothing", request: "POST /trash?workspace=other", body: `{"path":"notes.md"}`, status: 409, want: []string{"another folder"}},
		{name: "and is shown nothing", request: "GET /changes/notes.md?workspace=other", status: 409, wantNot: []string{"Field notes"}},
		{name: "a file that is no longer text", request: "GET /changes/latin.md", status: 200, want: []string{`"unreadable":"latin.md: line 1`}},
		{name: "no hidden file comes as a change", request: "GET /changes/.workbench/inner.md", status: 200, wantNot: []string{"hunter2"}},
		{name: "read-only offers no change", with: readOnly, request: "GET /notebooks/notes.md", status: 200, wantNot: []string{`"fileMenu"`, `"upload"`, `"trash"`}},
	})
}

func TestTheTreeIsSentAgainOnlyWhenItHasChanged(t *testing.T) {
	s := newServer(t)
	poll := "GET /files?version=" + fetchJSON[listing](t, s, "GET /files", "").Version
	exchange{request: poll, status: 204}.check(t, s)
	writeFile(t, filepath.Join(s.config.Workspace.Dir(), "new.md"), "")
	exchange{request: poll, status: 200, want: []string{"new.md"}}.check(t, s)
}

func TestHomeListsOnlyTheRecentNotebooks(t *testing.T) {
	s := newServer(t)
	for i := range maxRecent {
		writeFile(t, filepath.Join(s.config.Workspace.Dir(), fmt.Sprint(i, ".md")), "")
	}
	exchange{request: "GET /", accept: html, status: 200, want: []string{fmt.Sprintf("All %d notebooks", maxRecent+4)}}.check(t, s)
}

func TestAPageLearnsWhatBecomesOfItsFile(t *testing.T) {
	s := newServer(t)
	base := openTab(t, s, "a").draft.Base
	poll := fmt.Sprintf("GET /changes/notes.md?version=%s&moves=%d", base.Version, base.Moves)
	want := func(text string) {
		t.Helper()
		exchange{request: poll, status: 200, want: []string{text}}.check(t, s)
	}
	want("{}")
	id := fetchJSON[struct{ ID string }](t, s, "POST /trash", `{"path":"notes.md"}`).ID
	want(`{"deleted":true,"trash":"` + id + `"}`)
	fetchJSON[located](t, s, "POST /trash/restore", `{"id":"`+id+`"}`)
	want("{}")
	fetchJSON[located](t, s, "POST /files/move", `{"from":"notes.md","to":"team/new.md"}`)
	want(`"path":"team/new.md"`)
	if err := os.Remove(filepath.Join(s.config.Workspace.Dir(), "team/new.md")); err != nil {
		t.Fatal(err)
	}
	want(`{"deleted":true}`)
}

func TestSavesInFlightFollowARename(t *testing.T) {
	s := newServer(t)
	page := openTab(t, s, "a")
	page.save(1, "first", 200, `"notes.md"`)
	fetchJSON[located](t, s, "POST /files/move", `{"from":"notes.md","to":"new.md"}`)
	page.save(2, "second", 200, `"path":"new.md"`)
	wantFile(t, s, "new.md", reading("second"))
}
