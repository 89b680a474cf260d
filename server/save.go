package server

import (
	"errors"
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
)

// draft is a page's cells, to be saved over the version that they started from.
type draft struct {
	Workspace string `json:"workspace"`
	Version   string `json:"version"`
	// Author identifies the page, and Sequence grows with each edit there.
	Author   string           `json:"author"`
	Sequence int              `json:"sequence"`
	Cells    []notebooks.Cell `json:"cells"`
}

// saved says where a draft went. After a conflict, Path is that of a copy.
type saved struct {
	Path    string `json:"path"`
	Version string `json:"version"`
}

func (s *Server) saveNotebook(c echo.Context) error {
	var d draft
	if err := readJSON(c, &d); err != nil {
		return err
	}
	if d.Author == "" || d.Cells == nil {
		return echo.NewHTTPError(http.StatusBadRequest, "A save must have an author and cells.")
	}
	if d.Workspace != identify(s.config.Workspace) {
		return echo.NewHTTPError(http.StatusConflict,
			"The workbench now serves another folder. This browser keeps your edits until it serves this notebook's again.")
	}
	result, err := s.saver.save(s.filePath(c), d)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, result)
}

// maxAuthors bounds a saver's memory. Forgetting an author loses nothing: at
// worst its next save makes a needless copy.
const maxAuthors = 10_000

// A saver keeps a page from conflicting with itself. A page that is closing
// cannot wait for the answer to one save before it sends the next, so its
// saves may come twice, out of order, or with a version that its own last save
// has replaced.
type saver struct {
	workspace *notebooks.Workspace

	mu   sync.Mutex
	last map[string]lastSave // by author
}

type lastSave struct {
	saved
	sequence int
}

func newSaver(workspace *notebooks.Workspace) *saver {
	return &saver{workspace: workspace, last: map[string]lastSave{}}
}

func (s *saver) save(path string, d draft) (saved, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	base := saved{path, d.Version}
	if last, known := s.last[d.Author]; known {
		if d.Sequence <= last.sequence {
			return last.saved, nil
		}
		base = last.saved
	}
	result, err := s.write(base, d.Cells)
	if err != nil {
		return saved{}, err
	}
	if len(s.last) >= maxAuthors {
		clear(s.last)
	}
	s.last[d.Author] = lastSave{result, d.Sequence}
	return result, nil
}

func (s *saver) write(base saved, cells []notebooks.Cell) (saved, error) {
	version, err := s.workspace.Save(base.Path, base.Version, cells)
	conflict, conflicted := errors.AsType[*notebooks.ConflictError](err)
	if !conflicted {
		return saved{base.Path, version}, err
	}
	doc, err := s.workspace.Read(conflict.Copy)
	if err != nil {
		return saved{}, err
	}
	return saved{doc.Path, doc.Version}, nil
}
