package notebooks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
)

// ErrTaken is the error for a name that a file or folder already has.
var ErrTaken = errors.New("already exists")

// Move renames a notebook, or a folder with all that it holds. It never
// replaces anything: then the error is ErrTaken.
func (w *Workspace) Move(from, to string) error {
	w.lockToWrite()
	defer w.mu.Unlock()
	folder, err := w.findItem(from)
	if err != nil || from == to {
		return err
	}
	if within(to, from) {
		return fmt.Errorf("%s: %w: it lies inside what is being moved", to, ErrBadPath)
	}
	if err := w.checkItem(to, folder); err != nil {
		return err
	}
	if err := w.checkFree(to, from); err != nil {
		return err
	}
	if err := w.rename(from, to); err != nil {
		return err
	}
	w.moves.add(from, to)
	return nil
}

func (w *Workspace) rename(from, to string) error {
	if err := w.disk.MkdirAll(path.Dir(to), 0o777); err != nil {
		return err
	}
	return w.disk.Rename(from, to)
}

// checkFree accepts a name that nothing has, in any letter case, unless it is
// self. Even where the disk could hold both, a clone on a Mac could not.
func (w *Workspace) checkFree(name, self string) error {
	siblings, err := fs.ReadDir(w.root.FS(), path.Dir(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, sibling := range siblings {
		if other := path.Join(path.Dir(name), sibling.Name()); other != self && strings.EqualFold(other, name) {
			return fmt.Errorf("%s %w", other, ErrTaken)
		}
	}
	// A disk may equate more names than that, such as two spellings of é.
	if found, err := w.root.Lstat(name); err == nil {
		if own, err := w.root.Lstat(self); err != nil || !os.SameFile(found, own) {
			return fmt.Errorf("%s %w", name, ErrTaken)
		}
	}
	return nil
}
