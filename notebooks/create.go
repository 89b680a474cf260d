package notebooks

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
)

// Create writes a new notebook and returns its path, which is name or, if that
// is taken, name with a number: notes.md, notes-2.md, notes-3.md.
func (w *Workspace) Create(name string, src []byte) (string, error) {
	if _, err := Parse(src); err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	w.lockToWrite()
	defer w.mu.Unlock()
	return w.create(name, src, nil)
}

// Duplicate copies a notebook to NAME-copy.md beside it, and returns that path.
func (w *Workspace) Duplicate(name string) (string, error) {
	w.lockToWrite()
	defer w.mu.Unlock()
	src, err := w.readNotebook(name)
	if err != nil {
		return "", err
	}
	return w.create(withSuffix(name, "-copy"), src, nil)
}

// CreateFolder makes an empty folder. If the name is in use, the error is ErrTaken.
func (w *Workspace) CreateFolder(name string) error {
	w.lockToWrite()
	defer w.mu.Unlock()
	if err := w.checkFolder(name); err != nil {
		return err
	}
	if err := w.checkFree(name, ""); err != nil {
		return err
	}
	return w.disk.MkdirAll(name, 0o777)
}

var errWillDo = errors.New("a file that exists will do")

// create settles for a file that exists if willDo, which may be nil, says so.
func (w *Workspace) create(name string, src []byte, willDo func(taken string) bool) (string, error) {
	if err := w.checkFile(name, notebookTypes); err != nil {
		return "", err
	}
	if err := w.disk.MkdirAll(path.Dir(name), 0o777); err != nil {
		return "", err
	}
	free := name
	err := w.publish(path.Dir(name), src, 0, func() (string, error) {
		for n := 2; ; n++ {
			switch _, err := w.root.Lstat(free); {
			case errors.Is(err, fs.ErrNotExist):
				return free, nil
			case err != nil:
				return "", err
			case willDo != nil && willDo(free):
				return "", errWillDo
			}
			free = withSuffix(name, "-"+strconv.Itoa(n))
		}
	})
	if err != nil && !errors.Is(err, errWillDo) {
		return "", err
	}
	return free, nil
}
