package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/cluster"
	"ksqlworkbench/web/templates"
)

const maxRecent = 10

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
	for _, example := range notebooks.Examples() {
		path, _ := s.config.Workspace.FindExample(example)
		view.Examples = append(view.Examples, templates.Example{Example: example, Path: path})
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

// recent leaves out the tutorials that are as they came, since those have a list of their own.
func (s *Server) recent(tree notebooks.Tree) templates.Recent {
	total := len(tree.Notebooks)
	tree.Notebooks = slices.Clone(tree.Notebooks)
	for _, example := range notebooks.Examples() {
		if path, edited := s.config.Workspace.FindExample(example); example.Name != notebooks.Tour && !edited {
			tree.Notebooks = slices.DeleteFunc(tree.Notebooks, func(name string) bool { return name == path })
		}
	}
	return templates.Recent{Entries: s.config.Workspace.Recent(tree, maxRecent), Total: total}
}
