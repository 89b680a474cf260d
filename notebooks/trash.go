package notebooks

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The trash has a folder for each item, named after the time of its deletion:
//
//	.workbench/trash/20261014T143158.000Z-K3QF7A/
//		.from     the item's path in the workspace, and a line break
//		notes.md  the notebook or folder, under its own name
//
// Releases must go on reading this layout. TestStoredTrash holds a sample.
const (
	trashFolder = ".workbench/trash"
	fromFile    = ".from"
	trashTime   = "20060102T150405.000Z"
)

// MaxTrashed is the most items that the trash holds. Nothing leaves it unasked.
const MaxTrashed = 1000

// Errors for what cannot go to the trash.
var (
	ErrTrashFull = fmt.Errorf("the trash holds its limit of %d items: delete some for good first", MaxTrashed)
	ErrNotOurs   = errors.New("holds only files that are neither notebooks nor images, and the workbench deletes no others")
)

// Trashed is an item in the trash.
type Trashed struct {
	ID string `json:"id"`
	// Path is where it was.
	Path    string    `json:"path"`
	Folder  bool      `json:"folder"`
	Deleted time.Time `json:"deleted"`
}

func (t Trashed) home() string { return path.Join(trashFolder, t.ID) }

func (t Trashed) place() string { return path.Join(t.home(), path.Base(t.Path)) }

// Trash moves a notebook to the trash, or a folder's notebooks and images. Its
// other files stay where they are, and then leftSome is true.
func (w *Workspace) Trash(name string) (item Trashed, leftSome bool, err error) {
	w.lockToWrite()
	defer w.mu.Unlock()
	folder, err := w.findItem(name)
	if err != nil {
		return Trashed{}, false, err
	}
	held, err := w.contentsOf(name)
	if err != nil {
		return Trashed{}, false, err
	}
	if held.others && len(held.files) == 0 {
		return Trashed{}, false, fmt.Errorf("%s %w", name, ErrNotOurs)
	}
	if item, err = w.newTrashed(name, folder); err != nil {
		return Trashed{}, false, err
	}
	return item, held.others, w.transfer(held, name, item.place())
}

func (w *Workspace) newTrashed(name string, folder bool) (Trashed, error) {
	items, err := w.ListTrash()
	if err != nil {
		return Trashed{}, err
	}
	if len(items) >= MaxTrashed {
		return Trashed{}, ErrTrashFull
	}
	now := time.Now().UTC().Truncate(time.Millisecond)
	item := Trashed{ID: now.Format(trashTime) + "-" + rand.Text()[:6], Path: name, Folder: folder, Deleted: now}
	if err := w.disk.MkdirAll(item.home(), 0o700); err != nil {
		return Trashed{}, err
	}
	return item, w.disk.WriteNew(path.Join(item.home(), fromFile), []byte(name+"\n"), 0)
}

// ListTrash returns what the trash holds, the last deleted first.
func (w *Workspace) ListTrash() ([]Trashed, error) {
	if err := w.checkSteps(trashFolder, fs.ModeDir); err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(w.root.FS(), trashFolder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	items := []Trashed{}
	for _, entry := range slices.Backward(entries) {
		if item, err := w.findTrashed(entry.Name()); err == nil {
			items = append(items, item)
		}
	}
	return items, nil
}

func (w *Workspace) findTrashed(id string) (item Trashed, err error) {
	item.ID = id
	stamp, _, _ := strings.Cut(id, "-")
	if item.Deleted, err = time.Parse(trashTime, stamp); err != nil || strings.Contains(id, "/") || !isPlainName(id) {
		return item, fmt.Errorf("%q: %w: it names nothing in the trash", id, ErrBadPath)
	}
	note := path.Join(item.home(), fromFile)
	if err := w.checkSteps(note, 0); err != nil {
		return item, err
	}
	from, err := w.readFile(note, MaxSize)
	if err != nil {
		return item, err
	}
	item.Path = content(string(from))
	if err := checkNames(item.Path); err != nil {
		return item, err
	}
	info, err := w.root.Lstat(item.place())
	if err != nil {
		return item, err
	}
	if item.Folder = info.IsDir(); !item.Folder && (!info.Mode().IsRegular() || !isNotebook(item.Path)) {
		return item, fmt.Errorf("%s: %w: it is no notebook", item.place(), ErrBadPath)
	}
	return item, nil
}

// Restore takes an item out of the trash and returns its path: the old one or,
// if a file would be replaced there, that with a number.
func (w *Workspace) Restore(id string) (string, error) {
	w.lockToWrite()
	defer w.mu.Unlock()
	item, err := w.findTrashed(id)
	if err != nil {
		return "", err
	}
	if err := w.checkSteps(path.Dir(item.Path), fs.ModeDir); err != nil {
		return "", err
	}
	held, err := w.contentsOf(item.place())
	if err != nil {
		return "", err
	}
	name := item.Path
	for n := 2; !w.fits(held, name); n++ {
		if name = item.Path + "-" + strconv.Itoa(n); !item.Folder {
			name = withSuffix(item.Path, "-"+strconv.Itoa(n))
		}
	}
	if err := w.transfer(held, item.place(), name); err != nil {
		return "", err
	}
	w.dropTrashed(item)
	return name, nil
}

// Purge deletes an item in the trash for good.
func (w *Workspace) Purge(id string) error {
	w.lockToWrite()
	defer w.mu.Unlock()
	item, err := w.findTrashed(id)
	if err != nil {
		return err
	}
	held, err := w.contentsOf(item.place())
	if err != nil {
		return err
	}
	for _, file := range held.files {
		if err := w.disk.Remove(path.Join(item.place(), file)); err != nil {
			return err
		}
	}
	w.removeEmptied(held, item.place())
	w.dropTrashed(item)
	return nil
}

// dropTrashed tidies up after an item that has left. What it fails to remove is not listed.
func (w *Workspace) dropTrashed(item Trashed) {
	_ = w.disk.Remove(path.Join(item.home(), fromFile))
	_ = w.disk.Remove(item.home())
}
