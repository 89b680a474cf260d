package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
)

// writeMarkdown answers with the file that a notebook would be with other cells, and saves nothing.
func (s *Server) writeMarkdown(c echo.Context) error {
	var request struct {
		Cells []notebooks.Cell `json:"cells"`
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	doc, err := s.config.Workspace.Read(s.pathUnder(c, "/markdown/"))
	if err != nil {
		return err
	}
	file, err := doc.WithCells(request.Cells)
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, "text/markdown; charset=utf-8", file)
}
