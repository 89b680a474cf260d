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
	examples, untouched := s.findExamples()
	view := templates.HomeView{
		Examples:  examples,
		Recent:    s.recent(files.Tree, untouched),
		Workspace: s.config.Workspace.Dir(),
		Where:     conn.Where,
		CanReset:  conn.Reset != nil && !conn.ReadOnly,
		OnKafka:   conn.Access != nil,
		Colors:    cluster.Colors,
		Version:   s.config.Version,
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
	_, untouched := s.findExamples()
	return render(c, templates.RecentNotebooks(s.page(c.Request()), s.recent(tree, untouched)))
}

// findExamples also gives the paths of the tutorials that are as they came.
func (s *Server) findExamples() (all []templates.Example, untouched []string) {
	for _, example := range notebooks.Examples() {
		path, edited := s.config.Workspace.FindExample(example)
		all = append(all, templates.Example{Example: example, Path: path})
		if example.Name != notebooks.Tour && !edited {
			untouched = append(untouched, path)
		}
	}
	return all, untouched
}

// recent leaves out the untouched tutorials, since those have a list of their own.
func (s *Server) recent(tree notebooks.Tree, untouched []string) templates.Recent {
	total := len(tree.Notebooks)
	tree.Notebooks = slices.DeleteFunc(slices.Clone(tree.Notebooks), func(path string) bool { return slices.Contains(untouched, path) })
	return templates.Recent{Entries: s.config.Workspace.Recent(tree, maxRecent), Total: total}
}
