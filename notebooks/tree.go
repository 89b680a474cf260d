package notebooks

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
)

// MaxListed is the most notebooks that a Tree holds, and the most folders.
const MaxListed = 20_000

// Tree is the paths in a workspace.
type Tree struct {
	Notebooks []string `json:"notebooks"`
	// Folders are those that lead to a notebook or are empty. One that holds
	// only other files, as most do in a repository of code, is left out.
	Folders []string `json:"folders"`
	// Truncated says that there is more than MaxListed allows.
	Truncated bool `json:"truncated"`
}

// Tree lists the workspace and reads no file.
func (w *Workspace) Tree() (Tree, error) {
	tree := Tree{Notebooks: []string{}, Folders: []string{}}
	hasNotebook, hasFile := map[string]bool{}, map[string]bool{}
	err := w.walk(".", func(name string, entry fs.DirEntry) error {
		switch {
		case !isPlainName(entry.Name()):
		case isListedFolder(entry):
			tree.Folders = append(tree.Folders, name)
		case !entry.Type().IsRegular() || !isNotebook(name):
			markParents(hasFile, name)
		case len(tree.Notebooks) == MaxListed:
			tree.Truncated = true
			return fs.SkipAll
		default:
			tree.Notebooks = append(tree.Notebooks, name)
			markParents(hasNotebook, name)
		}
		return nil
	})
	if err != nil {
		return Tree{}, fmt.Errorf("list the notebooks: %w", err)
	}
	tree.Folders = slices.DeleteFunc(tree.Folders, func(name string) bool { return hasFile[name] && !hasNotebook[name] })
	if len(tree.Folders) > MaxListed {
		tree.Folders, tree.Truncated = tree.Folders[:MaxListed], true
	}
	return tree, nil
}

func markParents(marked map[string]bool, name string) {
	for dir := path.Dir(name); !marked[dir]; dir = path.Dir(dir) {
		marked[dir] = true
	}
}

func isListedFolder(entry fs.DirEntry) bool {
	return entry.IsDir() && isPlainName(entry.Name()) && entry.Name() != dependencies
}

// walk visits what lies under a folder, parents first. It enters only listed
// folders, and passes over those that it may not read.
func (w *Workspace) walk(folder string, visit func(name string, entry fs.DirEntry) error) error {
	return fs.WalkDir(w.root.FS(), folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == folder:
			return err
		case err != nil:
			return fs.SkipDir
		}
		if err := visit(name, entry); err != nil || !entry.IsDir() || isListedFolder(entry) {
			return err
		}
		return fs.SkipDir
	})
}
