package notebooks

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
)

// ConflictError says that a notebook changed on disk after it was read. That
// file is left alone, and the cells that were to be saved are in another.
type ConflictError struct {
	Path string
	Copy string
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%s was changed elsewhere; your version is saved as %s", e.Path, e.Copy)
}

// Save replaces the cells of the notebook that was read at the given version,
// and returns its new version. A crash leaves the old file or the new one.
// If the file has changed or gone since, the error is a *ConflictError.
func (w *Workspace) Save(name, version string, cells []Cell) (string, error) {
	w.saving.Lock()
	defer w.saving.Unlock()

	current, err := w.Read(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrNotUTF8) || errors.Is(err, ErrTooLarge) {
		current, err = &Document{Notebook: &Notebook{newline: "\n"}}, nil
	}
	if err != nil {
		return "", err
	}
	src, err := current.WithCells(cells)
	if err != nil {
		return "", fmt.Errorf("save %s: %w", name, err)
	}
	switch {
	case versionOf(src) == current.Version: // Nothing changed, or a save is repeated after its answer was lost.
	case current.Version == "" || version != current.Version:
		return "", w.keepBoth(name, src)
	default:
		if err := w.replace(name, src); err != nil {
			return "", fmt.Errorf("save %s: %w", name, err)
		}
	}
	return versionOf(src), nil
}

// keepBoth saves a copy, unless the same one is there from an earlier attempt.
func (w *Workspace) keepBoth(name string, src []byte) error {
	copyName, err := w.create(withSuffix(name, "-conflict"), src, func(taken string) bool {
		old, err := w.readFile(taken, notebookTypes, MaxSize)
		return err == nil && bytes.Equal(old, src)
	})
	if err != nil {
		return fmt.Errorf("%s was changed elsewhere, and your version could not be saved beside it: %w", name, err)
	}
	return &ConflictError{Path: name, Copy: copyName}
}

// Create writes a new notebook and returns its path, which is name or, if that
// is taken, name with a number: notes.md, notes-2.md, notes-3.md.
func (w *Workspace) Create(name string, src []byte) (string, error) {
	if _, err := Parse(src); err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return w.create(name, src, func(string) bool { return false })
}

// create settles for a file that exists if willDo says so.
func (w *Workspace) create(name string, src []byte, willDo func(taken string) bool) (string, error) {
	if err := w.checkPath(name, notebookTypes); err != nil {
		return "", err
	}
	if err := w.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return "", err
	}
	for n, free := 2, name; ; n++ {
		switch err := w.writeNew(free, src, 0o666); {
		case err == nil:
			w.syncFolder(free)
			return free, nil
		case !errors.Is(err, fs.ErrExist):
			return "", err
		case willDo(free):
			return free, nil
		}
		free = withSuffix(name, fmt.Sprintf("-%d", n))
	}
}

func withSuffix(name, suffix string) string {
	return strings.TrimSuffix(name, path.Ext(name)) + suffix + path.Ext(name)
}

func (w *Workspace) replace(name string, src []byte) error {
	info, err := w.root.Stat(name)
	if err != nil {
		return err
	}
	mode := info.Mode().Perm()
	if mode&0o200 == 0 { // A rename would not notice.
		return fmt.Errorf("the file is read-only: %w", fs.ErrPermission)
	}
	draft := path.Join(path.Dir(name), ".saving-"+rand.Text())
	if err := w.writeNew(draft, src, mode); err != nil {
		return err
	}
	_ = w.root.Chmod(draft, mode) // Undoes the umask, where the file system has modes.
	if err := w.root.Rename(draft, name); err != nil {
		return errors.Join(err, w.root.Remove(draft))
	}
	w.syncFolder(name)
	return nil
}

// writeNew leaves a whole, synced file or none.
func (w *Workspace) writeNew(name string, src []byte, mode fs.FileMode) error {
	file, err := w.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(src)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, w.root.Remove(name))
	}
	return nil
}

// syncFolder makes a file's name durable, on the systems that can sync a folder.
func (w *Workspace) syncFolder(name string) {
	if folder, err := w.root.Open(path.Dir(name)); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
