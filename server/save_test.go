package server

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A tab has notes.md open, and never learns the answers to its saves.
type tab struct {
	t      *testing.T
	server *Server
	draft  draft
}

func openTab(t *testing.T, s *Server, author string) tab {
	t.Helper()
	doc, err := s.config.Workspace.Read("notes.md")
	if err != nil {
		t.Fatal(err)
	}
	return tab{t, s, draft{Workspace: identify(s.config.Workspace), Base: doc.Base, Author: author, Cells: doc.Cells}}
}

// save makes the query read another stream, and checks the reply.
func (tab tab) save(sequence int, stream string, status int, want string) {
	tab.t.Helper()
	tab.draft.Sequence = sequence
	tab.draft.Cells[1].Text = "SELECT * FROM " + stream + " EMIT CHANGES;"
	body, _ := json.Marshal(tab.draft)
	exchange{request: "PUT /notebooks/notes.md", body: string(body), status: status, want: []string{want}}.check(tab.t, tab.server)
}

func reading(stream string) string { return strings.Replace(notes, "clicks", stream, 1) }

func TestAPageDoesNotConflictWithItself(t *testing.T) {
	s := newServer(t)
	page := openTab(t, s, "a")
	page.save(1, "first", 200, `"notes.md"`)
	wantFile(t, s, "notes.md", reading("first"))

	page.save(3, "third", 200, `"notes.md"`)
	page.save(2, "second", 200, `"notes.md"`)
	wantFile(t, s, "notes.md", reading("third"))
}

func TestARepeatedSaveLeavesLaterChangesAlone(t *testing.T) {
	s := newServer(t)
	page := openTab(t, s, "a")
	page.save(1, "mine", 200, `"notes.md"`)
	openTab(t, s, "b").save(1, "later", 200, `"notes.md"`)
	page.save(1, "mine", 200, `"notes.md"`)
	wantFile(t, s, "notes.md", reading("later"))
}

func TestAConflictKeepsBothVersionsInOneCopy(t *testing.T) {
	s := newServer(t)
	first, second := openTab(t, s, "a"), openTab(t, s, "b")
	first.save(1, "theirs", 200, `"notes.md"`)
	second.save(1, "mine", 200, `"notes-conflict.md"`)
	second.save(2, "mine_again", 200, `"notes-conflict.md"`)
	wantFile(t, s, "notes.md", reading("theirs"))
	wantFile(t, s, "notes-conflict.md", reading("mine_again"))
}

func TestAChangeOnDiskBetweenTwoSavesIsKept(t *testing.T) {
	s := newServer(t)
	page := openTab(t, s, "a")
	page.save(1, "first", 200, `"notes.md"`)
	writeFile(t, filepath.Join(s.config.Workspace.Dir(), "notes.md"), "From an editor.\n")
	page.save(2, "second", 200, `"notes-conflict.md"`)
	wantFile(t, s, "notes.md", "From an editor.\n")
	wantFile(t, s, "notes-conflict.md", reading("second"))
}

func TestAFailedSaveCanBeRepeated(t *testing.T) {
	s := newServer(t)
	page, path := openTab(t, s, "a"), filepath.Join(s.config.Workspace.Dir(), "notes.md")
	for _, step := range []struct {
		mode   os.FileMode
		status int
		want   string
	}{{0o400, 500, "read-only"}, {0o600, 200, `"notes.md"`}} {
		if err := os.Chmod(path, step.mode); err != nil {
			t.Fatal(err)
		}
		page.save(1, "mine", step.status, step.want)
	}
	wantFile(t, s, "notes.md", reading("mine"))
}

func TestRefusedSavesChangeNothing(t *testing.T) {
	s := newServer(t)
	stray := openTab(t, newServer(t), "a")
	stray.server = s
	stray.save(1, "mine", 409, "another folder")
	exchange{request: "PUT /notebooks/notes.md", body: `{"author":"a"}`, status: 400}.check(t, s)
	wantFile(t, s, "notes.md", notes)

	s = newServer(t, readOnly)
	openTab(t, s, "a").save(1, "mine", 403, "--read-only")
	wantFile(t, s, "notes.md", notes)
}
