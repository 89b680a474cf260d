package server

import (
	"errors"
	"io/fs"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
)

// change is what has become of a page's file. It is empty if nothing has.
type change struct {
	Document *document `json:"document,omitempty"`
	Deleted  bool      `json:"deleted,omitempty"`
	// Trash names the item that holds a deleted notebook, if one does.
	Trash string `json:"trash,omitempty"`
	// Unreadable says why the file can no longer be opened.
	Unreadable string `json:"unreadable,omitempty"`
}

// showChange is polled by the page of a notebook.
func (s *Server) showChange(c echo.Context) error {
	moves, _ := strconv.ParseInt(c.QueryParam("moves"), 10, 64) // Without a number, every move is news.
	doc, err := s.config.Workspace.Changed(notebooks.Base{
		Path:    s.pathUnder(c, "/changes/"),
		Moves:   moves,
		Version: c.QueryParam("version"),
	})
	var reply change
	switch trashed, inTrash := errors.AsType[*notebooks.TrashedError](err); {
	case inTrash:
		reply = change{Deleted: true, Trash: trashed.ID}
	case errors.Is(err, fs.ErrNotExist):
		reply.Deleted = true
	case err != nil:
		reply.Unreadable = err.Error()
	case doc != nil:
		reply.Document = s.documentOf(doc)
	}
	return c.JSON(http.StatusOK, reply)
}
