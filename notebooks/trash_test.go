package notebooks

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func trash(t *testing.T, w *Workspace, name string) Trashed {
	t.Helper()
	item, _, err := w.Trash(name)
	must(t, err)
	return item
}

func wantRestored(t *testing.T, w *Workspace, id, want string) {
	t.Helper()
	if got, err := w.Restore(id); got != want || err != nil {
		t.Errorf("restored as %q (%v), want %q", got, err, want)
	}
}

// TestStoredTrash must pass unchanged in every release.
func TestStoredTrash(t *testing.T) {
	w := workspaceWith(t, map[string]string{
		".workbench/trash/20261014T143158.250Z-K3QF7A/.from":          "team/my notes.md\n",
		".workbench/trash/20261014T143158.250Z-K3QF7A/my notes.md":    "notes",
		".workbench/trash/20261015T090000.000Z-ABCDEF/.from":          "old\n",
		".workbench/trash/20261015T090000.000Z-ABCDEF/old/a.md":       "a",
		".workbench/trash/20261015T090000.000Z-ABCDEF/old/img/a.webp": "picture",
	})
	want := []Trashed{
		{"20261015T090000.000Z-ABCDEF", "old", true, time.Date(2026, 10, 15, 9, 0, 0, 0, time.UTC)},
		{"20261014T143158.250Z-K3QF7A", "team/my notes.md", false, time.Date(2026, 10, 14, 14, 31, 58, 250e6, time.UTC)},
	}
	if got, err := w.ListTrash(); err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %v (%v), want %v", got, err, want)
	}
	for _, item := range want {
		wantRestored(t, w, item.ID, item.Path)
	}
	wantFiles(t, w, map[string]string{"team/my notes.md": "notes", "old/a.md": "a", "old/img/a.webp": "picture"})
}

func TestRestoreReplacesNothing(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": "first"})
	first := trash(t, w, "a.md")
	writeFile(t, w, "a.md", "second")
	second := trash(t, w, "a.md")
	writeFile(t, w, "a.md", "third")
	wantRestored(t, w, first.ID, "a-2.md")
	wantRestored(t, w, second.ID, "a-3.md")
	wantError(t, errorOf(w.Restore(first.ID)), fs.ErrNotExist)
	wantFiles(t, w, map[string]string{"a.md": "third", "a-2.md": "first", "a-3.md": "second"})
}

func TestAnEmptyFolderGoesAndComesBack(t *testing.T) {
	w := workspaceWith(t, nil)
	must(t, w.CreateFolder("a/b"))
	item := trash(t, w, "a")
	wantError(t, errorOf(w.root.Lstat("a")), fs.ErrNotExist)
	wantRestored(t, w, item.ID, "a")
	must(t, errorOf(w.root.Lstat("a/b")))
}

func TestDeletingAFolderForGoodSparesWhatIsNotServed(t *testing.T) {
	others := map[string]string{"team/main.go": "code", "team/.git/a.md": "git", "team/node_modules/a.md": "theirs"}
	w := workspaceWith(t, others)
	writeFile(t, w, "team/a.md", "")
	writeFile(t, w, "team/img/a.png", "")
	must(t, w.root.Symlink("main.go", "team/link.md"))
	item, leftSome, err := w.Trash("team")
	if err != nil || !leftSome {
		t.Fatalf("got %v, %v", leftSome, err)
	}
	must(t, w.Purge(item.ID))
	wantFiles(t, w, others)
	must(t, errorOf(w.root.Readlink("team/link.md")))
	_, _, err = w.Trash("team")
	wantError(t, err, ErrNotOurs)
}

func TestTheTrashPassesNoLink(t *testing.T) {
	outside := workspaceWith(t, nil)
	w := workspaceWith(t, map[string]string{"team/a.md": "a", "old/deep/b.md": "b", "c.md": "c"})
	file, folder := trash(t, w, "team/a.md"), trash(t, w, "old")
	must(t, w.root.Remove("team"))
	must(t, w.root.Mkdir("old", 0o700))
	for _, link := range []string{"team", "old/deep"} {
		must(t, os.Symlink(outside.Dir(), filepath.Join(w.Dir(), link)))
	}
	wantError(t, errorOf(w.Restore(file.ID)), ErrBadPath)
	wantRestored(t, w, folder.ID, "old-2")

	writeFile(t, w, file.home()+"/"+fromFile, "../a.md\n")
	wantError(t, errorOf(w.Restore(file.ID)), ErrBadPath)

	must(t, w.root.RemoveAll(trashFolder))
	must(t, os.Symlink(outside.Dir(), filepath.Join(w.Dir(), trashFolder)))
	_, _, err := w.Trash("c.md")
	wantError(t, err, ErrBadPath)
	wantFiles(t, outside, nil)
}

func TestAFullTrashTakesNoMore(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": "a"})
	for i := range MaxTrashed {
		home := fmt.Sprint(trashFolder, "/20261014T143158.250Z-", i)
		writeFile(t, w, home+"/"+fromFile, "b.md\n")
		writeFile(t, w, home+"/b.md", "")
	}
	_, _, err := w.Trash("a.md")
	wantError(t, err, ErrTrashFull)
	wantFile(t, w, "a.md", "a")
}
