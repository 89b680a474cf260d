package notebooks

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
)

// Saved says where an editor's cells went.
type Saved struct {
	// Base is for the editor's next save. After a merge it is not the file's:
	// the editor has yet to see the other side, which Changed gives it.
	Base
	// Conflict is set if Path is a copy, and names the notebook that was left alone.
	Conflict string `json:"conflict,omitempty"`
	// Deleted says that the conflict is with a deletion.
	Deleted bool `json:"deleted,omitempty"`
}

// ErrChanged refuses an edit to a part of a notebook that is no longer as the editor saw it.
var ErrChanged = errors.New("was changed elsewhere meanwhile")

var errOvertaken = errors.New("another program is writing the file")

// Save writes an editor's cells to its notebook, wherever that has moved. A
// crash leaves the old file or the new one.
//
// If other cells have changed in the file since base, both changes are kept in
// it. If the same ones have, or the file has gone, it is left alone and the
// editor's version goes to a copy. A base with no Version asks for a deleted
// notebook to be written again.
func (w *Workspace) Save(base Base, cells []Cell) (Saved, error) {
	w.lockToWrite()
	defer w.mu.Unlock()
	saved, err := w.save(base, cells)
	if errors.Is(err, errOvertaken) {
		saved, err = w.save(base, cells)
	}
	if err != nil {
		return Saved{}, fmt.Errorf("save %s: %w", base.Path, err)
	}
	w.noteIdentity(saved.Path)
	return saved, nil
}

func (w *Workspace) save(base Base, cells []Cell) (Saved, error) {
	name, onDisk, err := w.locate(base)
	deleted := errors.Is(err, fs.ErrNotExist)
	if err != nil && !deleted && !errors.Is(err, ErrTooLarge) {
		return Saved{}, err
	}
	var theirs *Notebook // nil if there is no notebook to read
	if err == nil {
		theirs, _ = Parse(onDisk)
	}
	src, err := base.frame(theirs).WithCells(cells)
	if err != nil {
		return Saved{}, err
	}
	ours, err := w.document(name, src)
	if err != nil {
		return Saved{}, err
	}
	saved := Saved{Base: ours.Base}
	switch {
	case deleted && base.Version == "":
		saved.Path, err = w.create(name, src, nil)
		return saved, err
	case theirs == nil:
	case versionOf(onDisk) == base.Version, bytes.Equal(onDisk, src):
		return saved, w.replace(name, onDisk, src)
	default:
		if merged, ok := mergeCells(base.Outline, ours.Notebook, theirs); ok {
			return saved, w.replace(name, onDisk, merged)
		}
	}
	saved.Conflict, saved.Deleted = name, deleted
	saved.Path, err = w.keepBoth(name, src)
	return saved, err
}

// frame returns a notebook with the front matter and line endings that the
// editor's cells belong with.
func (b Base) frame(onDisk *Notebook) *Notebook {
	switch {
	case b.Outline != nil:
		head, _, _ := splitHead(b.Outline.Head)
		return &Notebook{head: head, newline: lines{b.Outline.Newline}.newline("\n")}
	case onDisk != nil:
		return onDisk
	default:
		return &Notebook{newline: "\n"}
	}
}

// keepBoth saves a copy, unless the same one is there from an earlier attempt.
func (w *Workspace) keepBoth(name string, src []byte) (string, error) {
	copyName, err := w.create(withSuffix(name, "-conflict"), src, func(taken string) bool { return w.holds(taken, src) })
	if err != nil {
		return "", fmt.Errorf("it was changed elsewhere, and your version could not be saved beside it: %w", err)
	}
	return copyName, nil
}

func (w *Workspace) holds(name string, src []byte) bool {
	got, err := w.readNotebook(name)
	return err == nil && bytes.Equal(got, src)
}

// edit replaces a notebook with what rewrite makes of it, as it is on disk.
func (w *Workspace) edit(name string, rewrite func(*Notebook) ([]byte, error)) error {
	w.lockToWrite()
	defer w.mu.Unlock()
	old, err := w.readNotebook(name)
	if err != nil {
		return err
	}
	nb, err := Parse(old)
	if err != nil {
		return err
	}
	src, err := rewrite(nb)
	if err != nil {
		return err
	}
	if err := w.replace(name, old, src); err != nil {
		return err
	}
	w.noteIdentity(name)
	return nil
}

// replace changes a file from old to src.
func (w *Workspace) replace(name string, old, src []byte) error {
	if bytes.Equal(old, src) {
		return nil
	}
	info, err := w.root.Stat(name)
	if err != nil {
		return err
	}
	if info.Mode()&0o200 == 0 { // A rename would not notice.
		return fmt.Errorf("the file is read-only: %w", fs.ErrPermission)
	}
	return w.publish(path.Dir(name), src, info.Mode().Perm(), func() (string, error) {
		if !w.holds(name, old) { // Syncing takes long enough for an editor to save meanwhile.
			return "", errOvertaken
		}
		return name, nil
	})
}
