package server

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
)

// addCells puts statements that a page has written at the end of a notebook
// or, with no path, into a new one. It answers with the line of the first.
func (s *Server) addCells(c echo.Context) error {
	var request struct {
		Path  string           `json:"path"`
		Title string           `json:"title"`
		Cells []notebooks.Cell `json:"cells"`
	}
	err := readJSON(c, &request)
	if err != nil {
		return err
	}
	if len(request.Cells) == 0 {
		return echo.NewHTTPError(http.StatusBadRequest, "There are no cells to add.")
	}
	workspace, path := s.config.Workspace, request.Path
	if path == "" {
		title := titleOf(request.Title)
		if path, err = workspace.Create(fileNameOf(title), fmt.Appendf(nil, "# %s\n", title)); err != nil {
			return fmt.Errorf("create the notebook: %w", err)
		}
	}
	doc, err := workspace.Read(path)
	if err != nil {
		return err
	}
	saved, err := workspace.Save(doc.Base, slices.Concat(doc.Cells, request.Cells))
	if err != nil {
		return err
	}
	if doc, err = workspace.Read(saved.Path); err != nil {
		return err
	}
	line := 1
	if first := len(doc.Cells) - len(request.Cells); first >= 0 { // Another program may have written the file since.
		line = doc.Cells[first].Line
	}
	return c.JSON(http.StatusCreated, echo.Map{"path": saved.Path, "line": line})
}
