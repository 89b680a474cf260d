package screen

import (
	"sync"
	"time"

	"ksqlworkbench/notebooks"
)

// files reads a notebook once in a while for all of its viewers.
type files struct {
	workspace *notebooks.Workspace

	mu      sync.Mutex
	looks   map[notebooks.Base]look // by what the viewer had
	emptied time.Time
}

type look struct {
	doc *notebooks.Document
	err error
}

// read returns the notebook at a path, as it was at most maxAge ago.
func (f *files) read(path string, maxAge time.Duration) (*notebooks.Document, error) {
	return f.look(notebooks.Base{Path: path}, maxAge, func() (*notebooks.Document, error) { return f.workspace.Read(path) })
}

// follow returns what has become of a notebook, wherever it has moved. If nothing has, that is nil.
func (f *files) follow(doc *notebooks.Document, maxAge time.Duration) (*notebooks.Document, error) {
	base := notebooks.Base{Path: doc.Path, Moves: doc.Moves, Version: doc.Version}
	return f.look(base, maxAge, func() (*notebooks.Document, error) { return f.workspace.Changed(base) })
}

func (f *files) look(key notebooks.Base, maxAge time.Duration, load func() (*notebooks.Document, error)) (*notebooks.Document, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.emptied) >= maxAge {
		f.looks, f.emptied = map[notebooks.Base]look{}, time.Now()
	}
	l, known := f.looks[key]
	if !known {
		l.doc, l.err = load()
		f.looks[key] = l
	}
	return l.doc, l.err
}
