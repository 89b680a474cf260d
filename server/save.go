package server

import (
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
)

// draft is a page's cells, to be saved over the version that they started from.
type draft struct {
	notebooks.Base
	Workspace string `json:"workspace"`
	// Author identifies the page, and Sequence grows with each edit there.
	Author   string           `json:"author"`
	Sequence int              `json:"sequence"`
	Cells    []notebooks.Cell `json:"cells"`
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
	d.Path = s.filePath(c)
	result, err := s.saver.save(d)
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
	notebooks.Saved
	sequence int
}

func newSaver(workspace *notebooks.Workspace) *saver {
	return &saver{workspace: workspace, last: map[string]lastSave{}}
}

func (s *saver) save(d draft) (notebooks.Saved, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	last, known := s.last[d.Author]
	if known && d.Sequence <= last.sequence {
		return last.Saved, nil
	}
	if known {
		d.Base = last.Base
	}
	result, err := s.workspace.Save(d.Base, d.Cells)
	if err != nil {
		return notebooks.Saved{}, err
	}
	if result.Conflict == "" { // The page may have missed the answer that told of one.
		result.Conflict, result.Deleted = last.Conflict, last.Deleted
	}
	if len(s.last) >= maxAuthors {
		clear(s.last)
	}
	s.last[d.Author] = lastSave{result, d.Sequence}
	return result, nil
}
