package server

import (
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
	"ksqlworkbench/web/templates"
)

// listing is the tree as a page gets it.
type listing struct {
	notebooks.Tree
	Workspace string `json:"workspace"`
	ReadOnly  bool   `json:"readOnly"`
	// MaxSize is the most bytes that an upload may have.
	MaxSize int `json:"maxSize"`
	// Version changes with the tree.
	Version string `json:"version"`
}

func (s *Server) listFiles() (listing, error) {
	tree, err := s.config.Workspace.Tree()
	return listing{
		Tree:      tree,
		Workspace: identify(s.config.Workspace),
		ReadOnly:  s.config.ReadOnly,
		MaxSize:   notebooks.MaxSize,
		Version:   fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%#v %t", tree, s.config.ReadOnly))),
	}, err
}

func (l listing) view() (templates.FilesView, error) {
	data, err := templ.JSONString(l)
	return templates.FilesView{Listing: data}, err
}

// showTree is polled, so it answers with nothing if the page has the tree already.
func (s *Server) showTree(c echo.Context) error {
	files, err := s.listFiles()
	if err != nil {
		return err
	}
	if files.Version == c.QueryParam("version") {
		return c.NoContent(http.StatusNoContent)
	}
	return c.JSON(http.StatusOK, files)
}

func (s *Server) searchFiles(c echo.Context) error {
	found, err := s.config.Workspace.Search(c.Request().Context(), c.QueryParam("q"))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, found)
}

func (s *Server) moveFile(c echo.Context) error {
	var request struct {
		From string `json:"from"`
		To   string `json:"to"`
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	if err := s.config.Workspace.Move(request.From, request.To); err != nil {
		return err
	}
	s.moveLinks(request.From, request.To)
	return c.JSON(http.StatusOK, located{request.To})
}
