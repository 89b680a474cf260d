package server

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/results"
	"ksqlworkbench/server/screen"
	"ksqlworkbench/web/templates"
)

// maxListedScreens bounds the notebooks that the list of screens reads.
const maxListedScreens = 60

func (s *Server) showScreen(c echo.Context, conn Connection) error {
	doc, err := s.config.Workspace.Read(s.pathUnder(c, "/screens/"))
	if err != nil {
		return err
	}
	switch pinned, known := s.connections.named(doc.Connection); {
	case known && pinned.Name != conn.Name:
		return s.moveTo(c, pinned, "/screens/"+doc.Path)
	case !known && doc.Connection != "": // A wall would show another's figures under this one's title.
		return echo.NewHTTPError(http.StatusNotFound, "The notebook's front matter names the connection "+doc.Connection+", which the workbench does not have.")
	}
	view := templates.ScreenView{Title: doc.Name(), Workspace: identify(s.config.Workspace), Socket: s.home(conn) + "/watch/" + doc.Path}
	return render(c, templates.Screen(s.page(c.Request()), view))
}

func (s *Server) watchScreen(c echo.Context, conn Connection) error {
	path := s.pathUnder(c, "/watch/")
	files := s.base + s.home(conn) + "/notebooks/"
	return watch(c, conn, c.Request(), screen.Pass{
		Audience: screen.Audience{ReadOnly: s.config.ReadOnly, Files: files, Images: files},
		Path:     func() (string, error) { return path, nil },
	})
}

// watch serves a viewer's socket for as long as the request's context lasts.
func watch(c echo.Context, conn Connection, r *http.Request, pass screen.Pass) error {
	err := conn.screens.Serve(c.Response(), r, pass)
	if errors.Is(err, screen.ErrFull) || errors.Is(err, http.ErrServerClosed) {
		return echo.NewHTTPError(http.StatusServiceUnavailable, results.Sentence(err))
	}
	return err
}

// setPanels writes the attributes that a screen's page has changed.
func (s *Server) setPanels(c echo.Context) error {
	var request struct {
		Path    string                 `json:"path"`
		Changes []notebooks.AttrChange `json:"changes"`
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	version, err := s.config.Workspace.SetAttrs(request.Path, request.Changes)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]string{"version": version})
}

func (s *Server) showScreens(c echo.Context, conn Connection) error {
	tree, err := s.config.Workspace.Tree()
	if err != nil {
		return err
	}
	view := templates.ScreensView{Unlisted: max(0, len(tree.Notebooks)-maxListedScreens)}
	for _, entry := range s.config.Workspace.Recent(tree, maxListedScreens) {
		doc, err := s.config.Workspace.Read(entry.Path)
		if err != nil {
			continue // The list of notebooks says what is wrong with it.
		}
		if panels := len(screen.Build(doc, screen.Audience{}, nil, conn.Client).Parts); panels > 0 {
			view.Screens = append(view.Screens, templates.ListedScreen{Path: doc.Path, Title: doc.Name(), Panels: panels})
		}
	}
	return render(c, templates.Screens(s.page(c.Request()), view))
}

func listLiveQueries(c echo.Context, conn Connection) error {
	return c.JSON(http.StatusOK, conn.broadcasts.List())
}
