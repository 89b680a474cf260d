package notebooks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func workspaceWith(t *testing.T, files map[string]string) *Workspace {
	t.Helper()
	w, err := OpenWorkspace(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	for name, text := range files {
		writeFile(t, w, name, text)
	}
	return w
}

func writeFile(t *testing.T, w *Workspace, name, text string) {
	t.Helper()
	must(t, w.root.MkdirAll(filepath.Dir(name), 0o700))
	must(t, w.root.WriteFile(name, []byte(text), 0o600))
}

func wantFile(t *testing.T, w *Workspace, name, want string) {
	t.Helper()
	if got, err := w.root.ReadFile(name); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func read(t *testing.T, w *Workspace, name string) *Document {
	t.Helper()
	doc, err := w.Read(name)
	must(t, err)
	return doc
}

func proseCells(text string) []Cell { return []Cell{{Kind: Markdown, Text: text}} }

func TestListShowsOnlyNotebooks(t *testing.T) {
	w := workspaceWith(t, map[string]string{
		"b.md": "# B\n```sql\n```", "sub/A.MD": "", "bad.md": "\xff", "c.txt": "", "d.png": "",
		".e.md": "", ".git/f.md": "", "node_modules/g.md": "",
	})
	must(t, w.root.Symlink("b.md", "link.md"))
	entries, err := w.List()
	must(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, fmt.Sprintf("%s %s %d", entry.Path, entry.Title, entry.SQLCells))
	}
	if want := []string{"b.md B 1", "bad.md  0", "sub/A.MD  0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoPathReachesHiddenOrOutsideFiles(t *testing.T) {
	outside := workspaceWith(t, map[string]string{"secret.md": "secret", "secret.png": "secret"})
	w := workspaceWith(t, map[string]string{".hidden/secret.md": "secret", ".hidden/secret.png": "secret", "folder.md/a": ""})
	must(t, os.Symlink(outside.Dir(), filepath.Join(w.Dir(), "out")))
	must(t, w.root.Symlink(".hidden", "in"))
	for _, ext := range []string{".md", ".png"} {
		must(t, w.root.Symlink(".hidden/secret"+ext, "link"+ext))
		for _, name := range []string{
			"../" + filepath.Base(outside.Dir()) + "/secret", outside.Dir() + "/secret", ".hidden/secret", "a/../.hidden/secret",
			"out/secret", "in/secret", "link", `a\b`, "a\nb", "a//b", "",
		} {
			_, readErr := w.Read(name + ext)
			_, _, imageErr := w.Image(name + ext)
			_, createErr := w.Create(name+ext, nil)
			_, saveErr := w.Save(name+ext, versionOf([]byte("secret")), nil)
			for _, err := range []error{readErr, imageErr, createErr, saveErr} {
				if !errors.Is(err, ErrBadPath) {
					t.Errorf("%q: got %v, want ErrBadPath", name+ext, err)
				}
			}
		}
	}
	for _, name := range []string{"notes.txt", "folder.md"} {
		if _, err := w.Read(name); !errors.Is(err, ErrBadPath) {
			t.Errorf("%s: got %v, want ErrBadPath", name, err)
		}
	}
}

func TestImage(t *testing.T) {
	w := workspaceWith(t, map[string]string{"img/a.PNG": "picture"})
	if data, mediaType, err := w.Image("img/a.PNG"); string(data) != "picture" || mediaType != "image/png" || err != nil {
		t.Errorf("got %q, %q, %v", data, mediaType, err)
	}
}

func TestReadErrors(t *testing.T) {
	w := workspaceWith(t, map[string]string{"big.md": strings.Repeat("a", MaxSize+1), "latin.md": "\xe9"})
	for name, want := range map[string]error{"big.md": ErrTooLarge, "latin.md": ErrNotUTF8, "none.md": fs.ErrNotExist} {
		if _, err := w.Read(name); !errors.Is(err, want) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}

func TestCreateFindsAFreeName(t *testing.T) {
	w := workspaceWith(t, nil)
	names := []string{"new/a.md", "new/a-2.md", "new/a-3.md"}
	for _, want := range names {
		if got, err := w.Create("new/a.md", []byte(want)); got != want || err != nil {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
	for _, name := range names {
		wantFile(t, w, name, name)
	}
}

func TestSaveKeepsFrontMatterAndModeAndLeavesNoDraft(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": "---\ntitle: A\n---\nold\n"})
	must(t, w.root.Chmod("a.md", 0o664))
	first := read(t, w, "a.md").Version
	for range 2 { // The second is a retry after a lost answer.
		version, err := w.Save("a.md", first, proseCells("new"))
		if err != nil || version == first || version != read(t, w, "a.md").Version {
			t.Fatalf("got version %q, %v", version, err)
		}
	}
	wantFile(t, w, "a.md", "---\ntitle: A\n---\nnew\n")
	if info, err := w.root.Stat("a.md"); err != nil || info.Mode() != 0o664 {
		t.Errorf("got %v, %v, want mode 0664", info, err)
	}
	if entries, err := os.ReadDir(w.Dir()); err != nil || len(entries) != 1 {
		t.Errorf("the folder holds %v (%v)", entries, err)
	}
}

func TestSaveLeavesAReadOnlyFile(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": "old"})
	must(t, w.root.Chmod("a.md", 0o400))
	if _, err := w.Save("a.md", read(t, w, "a.md").Version, proseCells("new")); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, want a permission error", err)
	}
	wantFile(t, w, "a.md", "old")
}

func TestStaleSavesKeepEveryVersion(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": "old"})
	stale := read(t, w, "a.md").Version
	saveTo := func(text, wantCopy string) {
		t.Helper()
		var conflict *ConflictError
		if _, err := w.Save("a.md", stale, proseCells(text)); !errors.As(err, &conflict) || conflict.Copy != wantCopy {
			t.Fatalf("got %v, want a conflict saved as %s", err, wantCopy)
		}
		wantFile(t, w, wantCopy, text+"\n")
	}
	writeFile(t, w, "a.md", "on disk")
	saveTo("first tab", "a-conflict.md")
	saveTo("second tab", "a-conflict-2.md")
	saveTo("first tab", "a-conflict.md")
	wantFile(t, w, "a.md", "on disk")

	must(t, w.root.Remove("a.md"))
	saveTo("after a delete", "a-conflict-3.md")
}

func TestOneOfConcurrentSavesWins(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": "old"})
	version := read(t, w, "a.md").Version
	savedAs := make([]string, 4)
	var saves sync.WaitGroup
	for i := range savedAs {
		saves.Go(func() {
			savedAs[i] = "a.md"
			var conflict *ConflictError
			if _, err := w.Save("a.md", version, proseCells(fmt.Sprint(i))); errors.As(err, &conflict) {
				savedAs[i] = conflict.Copy
			}
		})
	}
	saves.Wait()
	for i, name := range savedAs {
		wantFile(t, w, name, fmt.Sprintln(i))
	}
}

func TestExamplesNeverReplaceAFile(t *testing.T) {
	w := workspaceWith(t, nil)
	must(t, w.AddExamples())
	if tour := read(t, w, "tour.md"); tour.Title != "A tour of KSQL" || tour.Problems != nil {
		t.Errorf("the tour has the title %q and problems %q", tour.Title, tour.Problems)
	}
	writeFile(t, w, "tour.md", "mine")
	must(t, w.AddExamples())
	wantFile(t, w, "tour.md", "mine")
}
