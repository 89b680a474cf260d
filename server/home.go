package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/cluster"
	"ksqlworkbench/web/templates"
)

const (
	tourPath  = "tour.md"
	maxRecent = 10
)

func (s *Server) showHome(c echo.Context, conn Connection) error {
	page := s.page(c.Request())
	if s.atRoot().API != nil && page.Home == "" && !acceptsHTML(c.Request()) {
		return c.Redirect(http.StatusTemporaryRedirect, page.URL("/info")) // As ksqlDB does, for its CLI.
	}
	files, err := s.listFiles()
	if err != nil {
		return err
	}
	view := templates.HomeView{
		Recent:    s.recent(files.Tree),
		Workspace: s.config.Workspace.Dir(),
		Where:     conn.Where,
		CanReset:  conn.Reset != nil && !conn.ReadOnly,
		OnKafka:   conn.Access != nil,
		Colors:    cluster.Colors,
		Version:   s.config.Version,
	}
	if slices.Contains(files.Notebooks, tourPath) {
		view.Tour = tourPath
	}
	if view.Files, err = files.view(); err != nil {
		return err
	}
	return render(c, templates.Home(page, view))
}

// showRecent renders the home page's list again, once the tree has changed.
func (s *Server) showRecent(c echo.Context, _ Connection) error {
	tree, err := s.config.Workspace.Tree()
	if err != nil {
		return err
	}
	return render(c, templates.RecentNotebooks(s.page(c.Request()), s.recent(tree)))
}

func (s *Server) recent(tree notebooks.Tree) templates.Recent {
	return templates.Recent{Entries: s.config.Workspace.Recent(tree, maxRecent), Total: len(tree.Notebooks)}
}
