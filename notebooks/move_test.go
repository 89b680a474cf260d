package notebooks

import (
	"errors"
	"io/fs"
	"testing"
	"testing/synctest"
	"time"
)

func TestMove(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": "a", "team/b.md": "b", "team/key.txt": "key", "team/.git/HEAD": "head"})
	must(t, w.Move("a.md", "A.md"))
	must(t, w.Move("A.md", "team/new/my notes.md"))
	must(t, w.Move("team", "old/Team"))
	wantFiles(t, w, map[string]string{
		"old/Team/new/my notes.md": "a", "old/Team/b.md": "b", "old/Team/key.txt": "key", "old/Team/.git/HEAD": "head",
	})
}

func TestARefusedMoveChangesNothing(t *testing.T) {
	files := map[string]string{"a.md": "a", "b.md": "b", "team/a.md": "team", "other/c.md": "c"}
	w := workspaceWith(t, files)
	must(t, w.CreateFolder("empty"))
	for _, test := range []struct {
		from, to string
		want     error
	}{
		{"a.md", "b.md", ErrTaken},
		{"a.md", "B.MD", ErrTaken},
		{"a.md", "team/A.md", ErrTaken},
		{"team", "other", ErrTaken},
		{"team", "empty", ErrTaken},
		{"team", "OTHER", ErrTaken},
		{"team", "team/inner", ErrBadPath},
		{"team", "node_modules", ErrBadPath},
		{"a.md", "a.txt", ErrBadPath},
		{"a.md", "b.md/a.md", ErrBadPath},
		{"gone.md", "new.md", fs.ErrNotExist},
	} {
		if err := w.Move(test.from, test.to); !errors.Is(err, test.want) {
			t.Errorf("%s to %s: got %v, want %v", test.from, test.to, err, test.want)
		}
	}
	wantError(t, w.CreateFolder("Team"), ErrTaken)
	wantFiles(t, w, files)
}

// wantAt checks where an editor is told that its notebook has gone, and that its save goes there.
func wantAt(t *testing.T, w *Workspace, base Base, want string) {
	t.Helper()
	if doc, err := w.Changed(base); err != nil || doc == nil || doc.Path != want {
		t.Fatalf("got %+v (%v), want it at %s", doc, err, want)
	}
	if saved := save(t, w, base, proseCells("edited")); saved.Path != want || saved.Conflict != "" {
		t.Errorf("got %+v, want it saved as %s", saved, want)
	}
	wantFile(t, w, want, "edited\n")
}

func TestAnEditorFollowsItsNotebook(t *testing.T) {
	open := func(t *testing.T) (*Workspace, Base) {
		w := workspaceWith(t, map[string]string{"team/a.md": "old", "team/a.md.md": "old"})
		return w, read(t, w, "team/a.md").Base
	}
	t.Run("through renames, and not to the next holder of its name", func(t *testing.T) {
		w, base := open(t)
		must(t, w.Move("team/a.md", "team/b.md"))
		must(t, w.Move("team", "crew"))
		writeFile(t, w, "team/a.md", "old")
		newcomer := read(t, w, "team/a.md").Base
		wantAt(t, w, base, "crew/b.md")
		if doc, err := w.Changed(newcomer); doc != nil || err != nil {
			t.Errorf("the new notebook is given %+v (%v)", doc, err)
		}
	})
	t.Run("when another program renames it", func(t *testing.T) {
		w, base := open(t)
		must(t, w.root.Rename("team", "crew"))
		wantAt(t, w, base, "crew/a.md")
	})
	t.Run("not to a twin when it is deleted", func(t *testing.T) {
		w, base := open(t)
		must(t, w.root.Remove("team/a.md"))
		wantError(t, errorOf(w.Changed(base)), fs.ErrNotExist)
	})
	t.Run("into the trash and out", func(t *testing.T) {
		w, base := open(t)
		item := trash(t, w, "team")
		writeFile(t, w, "team/a.md", "another")
		if trashed, ok := errors.AsType[*TrashedError](errorOf(w.Changed(base))); !ok || trashed.ID != item.ID {
			t.Errorf("got %v, want the item %s", trashed, item.ID)
		}
		must(t, errorOf(w.Restore(item.ID)))
		wantAt(t, w, base, "team-2/a.md")
		wantFile(t, w, "team/a.md", "another")
	})
}

func TestAFileThatIsBeingWrittenIsNotTakenForEmpty(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := workspaceWith(t, map[string]string{"a.md": "old"})
		base := read(t, w, "a.md").Base
		writeFile(t, w, "a.md", "")
		time.AfterFunc(settleTime/3, func() { writeFile(t, w, "a.md", "new") })
		if doc, err := w.Changed(base); err != nil || len(doc.Cells) != 1 {
			t.Errorf("while it is written: got %+v, %v", doc, err)
		}

		writeFile(t, w, "a.md", "")
		if doc, err := w.Changed(base); err != nil || len(doc.Cells) != 0 {
			t.Errorf("once it is emptied for good: got %+v, %v", doc, err)
		}
	})
}
