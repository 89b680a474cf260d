package notebooks

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// MaxImageSize is the most bytes that an image may have.
const MaxImageSize = 16 << 20

// ErrBadPath is the error for a path that a workspace does not serve.
var ErrBadPath = errors.New("the path is not allowed")

var (
	notebookTypes = map[string]string{".md": "text/markdown", ".markdown": "text/markdown"}
	imageTypes    = map[string]string{
		".avif": "image/avif", ".gif": "image/gif", ".jpeg": "image/jpeg", ".jpg": "image/jpeg",
		".png": "image/png", ".svg": "image/svg+xml", ".webp": "image/webp",
	}
)

// Workspace is a folder of notebooks. Paths are relative to it, with slashes.
// It reaches only markdown files and images, follows no symbolic link, and
// keeps out of every name that starts with a dot.
type Workspace struct {
	root   *os.Root
	saving sync.Mutex // makes checking a version and replacing it one step
}

// OpenWorkspace opens a folder that exists.
func OpenWorkspace(dir string) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("open the workspace: %w", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("open the workspace: %w", err)
	}
	return &Workspace{root: root}, nil
}

// Dir returns the folder's absolute path.
func (w *Workspace) Dir() string { return w.root.Name() }

// Close releases the folder.
func (w *Workspace) Close() error { return w.root.Close() }

// Entry is a notebook in a list.
type Entry struct {
	Path     string
	Modified time.Time
	// Title and SQLCells are zero for a file that cannot be read.
	Title    string
	SQLCells int
}

// Paths returns the path of every notebook, sorted, and reads none of them. It
// passes over folders that it may not read, and node_modules.
func (w *Workspace) Paths() ([]string, error) {
	var paths []string
	err := fs.WalkDir(w.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case err != nil, entry.IsDir() && (!isPlainName(entry.Name()) || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && isPlainName(entry.Name()) && notebookTypes[extensionOf(name)] != "":
			paths = append(paths, name)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("list the notebooks: %w", err)
	}
	return paths, nil
}

// List reads and describes the notebooks of [Workspace.Paths].
func (w *Workspace) List() ([]Entry, error) {
	paths, err := w.Paths()
	var entries []Entry
	for _, name := range paths {
		if info, err := w.root.Lstat(name); err == nil {
			entries = append(entries, w.describe(name, info))
		}
	}
	return entries, err
}

func (w *Workspace) describe(name string, info fs.FileInfo) Entry {
	entry := Entry{Path: name, Modified: info.ModTime()}
	if doc, err := w.Read(name); err == nil {
		entry.Title = doc.Title
		for _, cell := range doc.Cells {
			if cell.Kind == SQL {
				entry.SQLCells++
			}
		}
	}
	return entry
}

// Document is a notebook as it was on disk.
type Document struct {
	*Notebook
	Path string
	// Version identifies the file's content, for Save.
	Version string
}

// Read loads a notebook.
func (w *Workspace) Read(name string) (*Document, error) {
	src, err := w.readFile(name, notebookTypes, MaxSize)
	if err != nil {
		return nil, err
	}
	nb, err := Parse(src)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &Document{Notebook: nb, Path: name, Version: versionOf(src)}, nil
}

// Image loads a picture that a notebook shows.
func (w *Workspace) Image(name string) (data []byte, mediaType string, err error) {
	data, err = w.readFile(name, imageTypes, MaxImageSize)
	return data, imageTypes[extensionOf(name)], err
}

func versionOf(src []byte) string {
	sum := sha256.Sum256(src)
	return hex.EncodeToString(sum[:16])
}

func (w *Workspace) readFile(name string, types map[string]string, limit int) ([]byte, error) {
	if err := w.checkPath(name, types); err != nil {
		return nil, err
	}
	file, err := w.root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("%s: %w", name, tooLarge(limit))
	}
	return data, err
}

// checkPath accepts a name that is, or could become, a plain file of one of the
// types. The root stops links that lead out of it; this also stops those that
// lead to a hidden file inside.
func (w *Workspace) checkPath(name string, types map[string]string) error {
	parts := strings.Split(name, "/")
	if !fs.ValidPath(name) || slices.ContainsFunc(parts, func(part string) bool { return !isPlainName(part) }) {
		return fmt.Errorf("%q: %w: it must lie in the workspace, and no name in it may start with a dot", name, ErrBadPath)
	}
	if types[extensionOf(name)] == "" {
		return fmt.Errorf("%s: %w: a notebook's name ends in .md, and an image's in .png or the like", name, ErrBadPath)
	}
	for i := range parts {
		step, want := path.Join(parts[:i+1]...), fs.ModeDir
		if step == name {
			want = 0
		}
		if info, err := w.root.Lstat(step); err == nil && info.Mode().Type() != want {
			return fmt.Errorf("%s: %w: %s is a link, or not a plain file or folder", name, ErrBadPath, step)
		}
	}
	return nil
}

func isPlainName(name string) bool {
	return !strings.HasPrefix(name, ".") && !strings.ContainsFunc(name, func(r rune) bool { return r == '\\' || r < ' ' })
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }
