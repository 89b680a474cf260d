package notebooks

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func errorOf[T any](_ T, err error) error { return err }

func TestNoPathReachesHiddenOrOutsideFiles(t *testing.T) {
	secrets := map[string]string{"secret.md": "secret", "secret.png": "secret", "secret/a.md": "secret"}
	outside := workspaceWith(t, secrets)
	w := workspaceWith(t, map[string]string{"own.md": "", "own/a.md": "", "notes.txt": "secret", "folder.md/a": ""})
	for name, text := range secrets {
		writeFile(t, w, ".hidden/"+name, text)
	}
	must(t, os.Symlink(outside.Dir(), filepath.Join(w.Dir(), "out")))
	must(t, w.root.Symlink(".hidden", "in"))
	before := filesOf(t, w)

	for ext, own := range map[string]string{".md": "own.md", ".png": "own.md", "": "own"} {
		must(t, w.root.Symlink(".hidden/secret"+ext, "link"+ext))
		for _, name := range []string{
			"../" + filepath.Base(outside.Dir()) + "/secret", outside.Dir() + "/secret", ".hidden/secret", "a/../.hidden/secret",
			"out/secret", "in/secret", "link", `a\b`, "a\nb", "a//b", "", ".", "..",
		} {
			name += ext
			_, _, imageErr := w.Image(name)
			_, _, trashErr := w.Trash(name)
			for operation, err := range map[string]error{
				"Read":         errorOf(w.Read(name)),
				"Image":        imageErr,
				"Changed":      errorOf(w.Changed(Base{Path: name})),
				"Save":         errorOf(w.Save(Base{Path: name, Version: versionOf([]byte("secret"))}, nil)),
				"Create":       errorOf(w.Create(name, nil)),
				"CreateFolder": w.CreateFolder(name),
				"Duplicate":    errorOf(w.Duplicate(name)),
				"Upload":       errorOf(w.Upload(name, strings.NewReader(""))),
				"Move from":    w.Move(name, "exposed"+ext),
				"Move to":      w.Move(own, name),
				"Trash":        trashErr,
				"Restore":      errorOf(w.Restore(name)),
				"Purge":        w.Purge(name),
			} {
				if !errors.Is(err, ErrBadPath) && !errors.Is(err, ErrWrongType) {
					t.Errorf("%s %q: got %v, want ErrBadPath", operation, name, err)
				}
			}
		}
		must(t, w.root.Remove("link"+ext))
	}
	wantError(t, errorOf(w.Read("folder.md")), ErrBadPath)
	wantError(t, errorOf(w.Read("notes.txt")), ErrBadPath)
	wantError(t, w.Move("notes.txt", "exposed.md"), ErrBadPath)
	if found, err := w.Search(t.Context(), "secret"); err != nil || found.Total != 0 {
		t.Errorf("a search finds %+v (%v)", found, err)
	}
	wantFiles(t, outside, secrets)
	wantFiles(t, w, before)
}
