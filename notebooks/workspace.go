package notebooks

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"sync"
)

// MaxImageSize is the most bytes that an image may have.
const MaxImageSize = 16 << 20

// Workspace is a folder of notebooks. Paths are relative to it, with slashes.
// It reaches only markdown files and images, follows no symbolic link, and
// keeps out of every name that starts with a dot.
type Workspace struct {
	root *os.Root
	disk disk

	mu    sync.Mutex // makes looking at a file and changing it one step
	moves moveLog
	swept bool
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
	return &Workspace{root: root, disk: syncedDisk{root}, moves: newMoveLog()}, nil
}

// Dir returns the folder's absolute path.
func (w *Workspace) Dir() string { return w.root.Name() }

// Close releases the folder.
func (w *Workspace) Close() error { return w.root.Close() }

// Document is a notebook as it was on disk.
type Document struct {
	*Notebook
	Base
}

// Name is what to call a notebook: its title or, with none, its file's name.
func (d *Document) Name() string { return cmp.Or(d.Title, path.Base(d.Path)) }

// Base is what an editor's cells started from. The editor holds it, so a save
// can be made sense of even by a workbench that has restarted since.
type Base struct {
	Path string `json:"path"`
	// Moves tells which renames Path already reflects.
	Moves int64 `json:"moves"`
	// Version identifies the file's content.
	Version string `json:"version"`
	// Outline may be nil. Then no change from elsewhere can be merged.
	Outline *Outline `json:"outline"`
}

// Read loads a notebook.
func (w *Workspace) Read(name string) (*Document, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.read(name)
}

func (w *Workspace) read(name string) (*Document, error) {
	src, err := w.readNotebook(name)
	if err != nil {
		return nil, err
	}
	return w.document(name, src)
}

func (w *Workspace) document(name string, src []byte) (*Document, error) {
	nb, err := Parse(src)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	w.noteIdentity(name)
	return &Document{nb, Base{Path: name, Moves: w.moves.latest, Version: versionOf(src), Outline: nb.outline()}}, nil
}

// Image loads a picture that a notebook shows.
func (w *Workspace) Image(name string) (data []byte, mediaType string, err error) {
	if err := w.checkFile(name, imageTypes); err != nil {
		return nil, "", err
	}
	data, err = w.readFile(name, MaxImageSize)
	return data, imageTypes[extensionOf(name)], err
}

func versionOf(src []byte) string {
	sum := sha256.Sum256(src)
	return hex.EncodeToString(sum[:16])
}

func (w *Workspace) readNotebook(name string) ([]byte, error) {
	if err := w.checkFile(name, notebookTypes); err != nil {
		return nil, err
	}
	return w.readFile(name, MaxSize)
}

// readFile trusts that name has been checked.
func (w *Workspace) readFile(name string, limit int) ([]byte, error) {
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
