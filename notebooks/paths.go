package notebooks

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// ErrBadPath is the error for a path that a workspace does not serve.
var ErrBadPath = errors.New("the path is not allowed")

var (
	notebookTypes = map[string]string{".md": "text/markdown", ".markdown": "text/markdown"}
	imageTypes    = map[string]string{
		".avif": "image/avif", ".gif": "image/gif", ".jpeg": "image/jpeg", ".jpg": "image/jpeg",
		".png": "image/png", ".svg": "image/svg+xml", ".webp": "image/webp",
	}
)

// dependencies is a folder whose markdown is other people's, and is not listed.
const dependencies = "node_modules"

// IsImage reports whether a name is that of an image that a workspace serves.
func IsImage(name string) bool { return imageTypes[extensionOf(name)] != "" }

func isNotebook(name string) bool { return notebookTypes[extensionOf(name)] != "" }

// checkFile accepts a name that is, or could become, a plain file of one of the types.
func (w *Workspace) checkFile(name string, types map[string]string) error {
	if err := checkNames(name); err != nil {
		return err
	}
	if types[extensionOf(name)] == "" {
		return fmt.Errorf("%s: %w: a notebook's name ends in .md, and an image's in .png or the like", name, ErrBadPath)
	}
	return w.checkSteps(name, 0)
}

// checkFolder accepts a name that is, or could become, a listed folder.
func (w *Workspace) checkFolder(name string) error {
	if err := checkNames(name); err != nil {
		return err
	}
	if slices.Contains(strings.Split(name, "/"), dependencies) {
		return fmt.Errorf("%s: %w: %s is never listed", name, ErrBadPath, dependencies)
	}
	return w.checkSteps(name, fs.ModeDir)
}

// checkItem accepts the name of a folder, or else of a notebook.
func (w *Workspace) checkItem(name string, folder bool) error {
	if folder {
		return w.checkFolder(name)
	}
	return w.checkFile(name, notebookTypes)
}

// findItem accepts a notebook or a folder that exists, and tells which it is.
func (w *Workspace) findItem(name string) (folder bool, err error) {
	folder = w.isFolder(name)
	if err := w.checkItem(name, folder); err != nil {
		return false, err
	}
	_, err = w.root.Lstat(name)
	return folder, err
}

func (w *Workspace) isFolder(name string) bool {
	info, err := w.root.Lstat(name)
	return err == nil && info.IsDir()
}

func checkNames(name string) error {
	if slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return !isPlainName(part) }) {
		return fmt.Errorf(`%q: %w: it must lie in the workspace, and no name in it may start with a dot or hold a \`, name, ErrBadPath)
	}
	return nil
}

// checkSteps refuses a link anywhere in a path. The root stops those that lead
// out of it; this also stops those that lead to a hidden file inside.
func (w *Workspace) checkSteps(name string, last fs.FileMode) error {
	for step, want := name, last; step != "."; step, want = path.Dir(step), fs.ModeDir {
		if info, err := w.root.Lstat(step); err == nil && info.Mode().Type() != want {
			return fmt.Errorf("%s: %w: %s is a link, or not a plain %s", name, ErrBadPath, step, kindName(want.IsDir()))
		}
	}
	return nil
}

func kindName(folder bool) string {
	if folder {
		return "folder"
	}
	return "file"
}

func isPlainName(name string) bool {
	return fs.ValidPath(name) && name[0] != '.' && !strings.ContainsFunc(name, func(r rune) bool { return r == '\\' || r < ' ' })
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

// withSuffix adds to a notebook's name, before its extension.
func withSuffix(name, suffix string) string {
	return strings.TrimSuffix(name, path.Ext(name)) + suffix + path.Ext(name)
}

// within reports whether name is parent or lies in it.
func within(name, parent string) bool { return strings.HasPrefix(name+"/", parent+"/") }
