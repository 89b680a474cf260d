package notebooks

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// contents are the notebooks and images that make up a folder, or a notebook
// by itself. Their paths are relative to it, so its own is empty.
type contents struct {
	files   []string
	folders []string // parents first
	// others says that it also holds files which a workspace does not serve.
	others bool
}

func (w *Workspace) contentsOf(item string) (contents, error) {
	if !w.isFolder(item) {
		return contents{files: []string{""}}, nil
	}
	held := contents{folders: []string{""}}
	err := w.walk(item, func(name string, entry fs.DirEntry) error {
		switch name = strings.TrimPrefix(name, item+"/"); {
		case isListedFolder(entry):
			held.folders = append(held.folders, name)
		case entry.Type().IsRegular() && isPlainName(entry.Name()) && (isNotebook(name) || IsImage(name)):
			held.files = append(held.files, name)
		default:
			held.others = true
		}
		return nil
	})
	return held, err
}

// fits reports whether contents can go to a path, replace nothing and pass no link.
func (w *Workspace) fits(held contents, to string) bool {
	blocked := func(folder string) bool { return w.checkSteps(path.Join(to, folder), fs.ModeDir) != nil }
	taken := func(file string) bool {
		_, err := w.root.Lstat(path.Join(to, file))
		return err == nil
	}
	return !slices.ContainsFunc(held.folders, blocked) && !slices.ContainsFunc(held.files, taken)
}

// transfer moves contents a file at a time. If it is cut off, each file is
// whole, in one place or the other.
func (w *Workspace) transfer(held contents, from, to string) error {
	for _, folder := range held.folders {
		if err := w.disk.MkdirAll(path.Join(to, folder), 0o777); err != nil {
			return err
		}
	}
	for _, file := range held.files {
		if err := w.rename(path.Join(from, file), path.Join(to, file)); err != nil {
			return err
		}
		w.moves.add(path.Join(from, file), path.Join(to, file))
	}
	w.removeEmptied(held, from)
	return nil
}

func (w *Workspace) removeEmptied(held contents, item string) {
	for _, folder := range slices.Backward(held.folders) {
		_ = w.disk.Remove(path.Join(item, folder)) // This fails, as it should, for one with other files.
	}
}
