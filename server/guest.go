package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/guard"
	"ksqlworkbench/server/links"
	"ksqlworkbench/server/results"
	"ksqlworkbench/server/screen"
	"ksqlworkbench/web/templates"
)

// A guest has come by a view link.
type guest struct {
	links.Link
	// route is the link's own, with its secret.
	route string
	conn  Connection
}

// asGuest is the only check on the routes under guard.ViewPrefix.
func (s *Server) asGuest(handler func(echo.Context, guest) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		secret := c.Param("secret")
		link, err := s.config.Links.Find(secret)
		conn, known := s.connectionFor(link)
		switch {
		case err != nil:
			return echo.NewHTTPError(http.StatusGone, results.Sentence(err))
		case !known:
			return echo.NewHTTPError(http.StatusGone, "This link was made for a connection that the workbench does not have now.")
		}
		return handler(c, guest{link, guard.ViewPrefix + secret, conn})
	}
}

func (s *Server) audienceOf(g guest) screen.Audience {
	return screen.Audience{Guest: true, Runbook: g.Kind == links.Runbook, Files: s.base + "/notebooks/", Images: s.base + g.route + "/images/"}
}

// showToGuest reads nothing of the notebook, so a display that starts while the file is away shows it when it is back.
func (s *Server) showToGuest(c echo.Context, g guest) error {
	page, view := s.barePage(c.Request()), templates.ScreenView{Title: "Connecting", Socket: g.route + "/watch", Guest: true}
	if g.Kind == links.Runbook {
		return render(c, templates.Runbook(page, view))
	}
	return render(c, templates.Screen(page, view))
}

func (s *Server) watchAsGuest(c echo.Context, g guest) error {
	ctx, cancel := s.config.Links.While(c.Request().Context(), g.Link)
	defer cancel()
	return watch(c, g.conn, c.Request().WithContext(ctx), screen.Pass{Audience: s.audienceOf(g), Path: func() (string, error) {
		link, err := s.config.Links.Current(g.ID)
		return link.Path, err
	}})
}

// showImageToGuest serves only the images in the prose that the guest is shown.
func (s *Server) showImageToGuest(c echo.Context, g guest) error {
	image := s.pathUnder(c, g.route+"/images/")
	doc, err := s.config.Workspace.Read(g.Path)
	if err != nil || !screen.Build(doc, s.audienceOf(g), nil, g.conn.Client).Shows(image) || s.showImage(c, image) != nil {
		return echo.ErrNotFound
	}
	return nil
}
