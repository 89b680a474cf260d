package notebooks

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"
)

func save(t *testing.T, w *Workspace, base Base, cells []Cell) Saved {
	t.Helper()
	saved, err := w.Save(base, cells)
	must(t, err)
	return saved
}

func TestSaveKeepsFrontMatterAndModeAndLeavesNoDraft(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": "---\ntitle: A\n---\nold\n"})
	must(t, w.root.Chmod("a.md", 0o664))
	first := read(t, w, "a.md").Base
	for range 2 { // The second is a retry after a lost answer.
		if saved := save(t, w, first, proseCells("new")); saved.Conflict != "" || saved.Version != read(t, w, "a.md").Version {
			t.Fatalf("got %+v", saved)
		}
	}
	wantFiles(t, w, map[string]string{"a.md": "---\ntitle: A\n---\nnew\n"})
	if info, err := w.root.Stat("a.md"); err != nil || info.Mode() != 0o664 {
		t.Errorf("got %v, %v, want mode 0664", info, err)
	}
}

func TestSaveLeavesAReadOnlyFile(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": "old"})
	must(t, w.root.Chmod("a.md", 0o400))
	wantError(t, errorOf(w.Save(read(t, w, "a.md").Base, proseCells("new"))), fs.ErrPermission)
	wantFile(t, w, "a.md", "old")
}

func TestStaleSavesKeepEveryVersionWithItsOwnFrontMatter(t *testing.T) {
	const head = "\uFEFF---\r\ntitle: Mine\r\n---\r\n"
	w := workspaceWith(t, map[string]string{"a.md": head + "old"})
	stale := read(t, w, "a.md").Base
	saveTo := func(text, wantCopy string, wantDeleted bool) {
		t.Helper()
		if saved := save(t, w, stale, proseCells(text)); saved.Conflict != "a.md" || saved.Path != wantCopy || saved.Deleted != wantDeleted {
			t.Fatalf("got %+v, want a conflict saved as %s", saved, wantCopy)
		}
		wantFile(t, w, wantCopy, head+text+"\r\n")
	}
	for _, theirs := range []string{"---\ntitle: Theirs\n---\non disk", "caf\xe9", strings.Repeat("a", MaxSize+1), ""} {
		writeFile(t, w, "a.md", theirs)
		saveTo("first tab", "a-conflict.md", false)
		saveTo("second tab", "a-conflict-2.md", false)
		wantFile(t, w, "a.md", theirs)
	}
	must(t, w.root.Remove("a.md"))
	saveTo("after a delete", "a-conflict-3.md", true)
}

func TestADeletedNotebookIsWrittenAgainOnlyWhenAskedFor(t *testing.T) {
	const src = "---\ntitle: A\n---\ntext"
	w := workspaceWith(t, map[string]string{"team/a.md": src})
	doc := read(t, w, "team/a.md")
	must(t, w.root.RemoveAll("team"))
	doc.Version = ""
	save(t, w, doc.Base, doc.Cells)
	wantFiles(t, w, map[string]string{"team/a.md": src})
}

func TestABaseWithOnlyAVersionStillSaves(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": "---\ntitle: A\n---\nold\n"})
	base := Base{Path: "a.md", Version: read(t, w, "a.md").Version}
	save(t, w, base, proseCells("new"))
	save(t, w, base, proseCells("stale"))
	wantFiles(t, w, map[string]string{"a.md": "---\ntitle: A\n---\nnew\n", "a-conflict.md": "---\ntitle: A\n---\nstale\n"})
}

func TestAnEditorGoesOnTypingAfterAMerge(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": script("a b")})
	doc := read(t, w, "a.md")
	writeFile(t, w, "a.md", script("a theirs"))
	base, cells := doc.Base, slices.Clone(doc.Cells)
	for _, text := range []string{"m", "mine", "a"} {
		cells[0].Text = text
		base = save(t, w, base, cells).Base
		wantFiles(t, w, map[string]string{"a.md": script(text + " theirs")})
	}
	if changed, err := w.Changed(base); err != nil || changed == nil || changed.Cells[1].Text != "theirs" {
		t.Errorf("the editor is given %+v (%v), want their change", changed, err)
	}
}

// meddlingDisk lets another program in just after a save has been written out.
type meddlingDisk struct {
	disk
	meddle func()
}

func (d meddlingDisk) WriteNew(name string, data []byte, mode fs.FileMode) error {
	defer d.meddle()
	return d.disk.WriteNew(name, data, mode)
}

func TestAChangeDuringASaveIsKept(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": "old"})
	w.disk = meddlingDisk{w.disk, func() { writeFile(t, w, "a.md", "theirs") }}
	save(t, w, read(t, w, "a.md").Base, proseCells("mine"))
	wantFiles(t, w, map[string]string{"a.md": "theirs", "a-conflict.md": "mine\n"})
}

func TestOneOfConcurrentSavesWins(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": "old"})
	base := read(t, w, "a.md").Base
	saved := make([]Saved, 4)
	var saves sync.WaitGroup
	for i := range saved {
		saves.Go(func() { saved[i], _ = w.Save(base, proseCells(fmt.Sprint(i))) })
	}
	saves.Wait()
	for i := range saved {
		wantFile(t, w, saved[i].Path, fmt.Sprintln(i))
	}
}
