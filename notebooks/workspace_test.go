package notebooks

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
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

// filesOf returns every file under a workspace, hidden ones too, with its text.
func filesOf(t *testing.T, w *Workspace) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(w.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := w.root.ReadFile(name)
		files[name] = string(text)
		return err
	}))
	return files
}

func wantFiles(t *testing.T, w *Workspace, want map[string]string) {
	t.Helper()
	if got := filesOf(t, w); !maps.Equal(got, want) {
		t.Errorf("the workspace holds %q, want %q", got, want)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTreeShowsNotebooksAndTheirFoldersAndEmptyOnes(t *testing.T) {
	w := workspaceWith(t, map[string]string{
		"b.md": "", "sub/deep/A.MD": "", "c.txt": "", "img/d.png": "", "src/main/e.go": "", "kept/.gitkeep": "",
		".e.md": "", ".git/f.md": "", "node_modules/g.md": "",
	})
	must(t, w.root.Symlink("b.md", "link.md"))
	must(t, w.root.Symlink("sub", "linked"))
	must(t, w.CreateFolder("new/empty"))
	tree, err := w.Tree()
	must(t, err)
	want := Tree{Notebooks: []string{"b.md", "sub/deep/A.MD"}, Folders: []string{"kept", "new", "new/empty", "sub", "sub/deep"}}
	if !reflect.DeepEqual(tree, want) {
		t.Errorf("got %+v, want %+v", tree, want)
	}
}

func TestRecentDescribesTheLastChanged(t *testing.T) {
	w := workspaceWith(t, map[string]string{"a.md": "# A", "b.md": "# B\n```sql\n```", "bad.md": "\xff"})
	for i, name := range []string{"a.md", "bad.md", "b.md"} {
		must(t, w.root.Chtimes(name, time.Time{}, time.Unix(int64(1+i), 0)))
	}
	tree, err := w.Tree()
	must(t, err)
	var got []string
	for _, entry := range w.Recent(tree, 2) {
		got = append(got, fmt.Sprintf("%s %s %d", entry.Path, entry.Title, entry.SQLCells))
	}
	if want := []string{"b.md B 1", "bad.md  0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkThousandsOfNotebooks(b *testing.B) {
	w, err := OpenWorkspace(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	defer w.Close()
	tour, _ := examples.ReadFile("examples/tour.md")
	for i := range 5000 {
		folder := fmt.Sprint("team-", i%50)
		if err := errors.Join(w.root.MkdirAll(folder, 0o700), w.root.WriteFile(fmt.Sprint(folder, "/", i, ".md"), tour, 0o600)); err != nil {
			b.Fatal(err)
		}
	}
	doc, _ := w.Read("team-0/0.md")
	for name, run := range map[string]func() error{
		"Tree":    func() error { _, err := w.Tree(); return err },
		"Search":  func() error { _, err := w.Search(b.Context(), "not there"); return err },
		"Changed": func() error { _, err := w.Changed(doc.Base); return err },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
		})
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

func TestExamplesNeverReplaceAFile(t *testing.T) {
	w := workspaceWith(t, nil)
	must(t, w.AddExamples())
	if tour := read(t, w, "tour.md"); tour.Title != "A tour of KSQL" || tour.Problems != nil {
		t.Errorf("the tour has the title %q and problems %q", tour.Title, tour.Problems)
	}
	writeFile(t, w, "tour.md", "mine")
	must(t, w.AddExamples())
	wantFile(t, w, "tour.md", "mine")

	const edited = "# A tour of KSQL\n\nWith my notes.\n"
	writeFile(t, w, "tour-2.md", edited)
	if path, err := w.AddExample(Tour); path != "tour-2.md" || err != nil {
		t.Errorf("adding the tour again gave %q, %v", path, err)
	}
	if path, changed := w.FindExample(Examples()[0]); path != "tour-2.md" || !changed {
		t.Errorf("found the tour at %q, edited: %v", path, changed)
	}
	wantFile(t, w, "tour-2.md", edited)
}

func TestEveryExampleIsListed(t *testing.T) {
	files, err := examples.ReadDir("examples")
	must(t, err)
	for _, file := range files {
		if !slices.ContainsFunc(Examples(), func(e Example) bool { return e.Name == file.Name() }) {
			t.Errorf("%s is not among the Examples", file.Name())
		}
	}
}
