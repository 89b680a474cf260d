package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
	"ksqlworkbench/web/templates"
)

const tourPath = "tour.md"

func (s *Server) showHome(c echo.Context) error {
	page := s.page(c.Request())
	if s.config.API != nil && !acceptsHTML(c.Request()) {
		return c.Redirect(http.StatusTemporaryRedirect, page.URL("/info")) // As ksqlDB does, for its CLI.
	}
	entries, err := s.config.Workspace.List()
	if err != nil {
		return err
	}
	slices.SortStableFunc(entries, func(a, b notebooks.Entry) int { return b.Modified.Compare(a.Modified) })
	view := templates.HomeView{
		Notebooks: entries,
		Workspace: s.config.Workspace.Dir(),
		Where:     s.config.Connection.Where,
		CanReset:  s.config.Connection.Reset != nil && !s.config.ReadOnly,
		Version:   s.config.Version,
	}
	if slices.ContainsFunc(entries, func(e notebooks.Entry) bool { return e.Path == tourPath }) {
		view.Tour = tourPath
	}
	return render(c, templates.Home(page, view))
}
