package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/browse"
	"ksqlworkbench/server/guard"
	"ksqlworkbench/web/templates"
)

// maxBody has room for the largest notebook as JSON, with its cells' origins.
const maxBody = 8 * notebooks.MaxSize

func readJSON(c echo.Context, into any) error {
	err := json.NewDecoder(http.MaxBytesReader(c.Response(), c.Request().Body, maxBody)).Decode(into)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return echo.NewHTTPError(http.StatusRequestEntityTooLarge,
			fmt.Sprintf("That is too large: the limit is %d MiB for a notebook, and %d MiB for a record.", notebooks.MaxSize>>20, browse.MaxDraftSize>>20))
	}
	if err != nil {
		return echo.NewHTTPError(http.StatusBadRequest, "The request is not the JSON that was expected: "+err.Error())
	}
	return nil
}

// pathName returns a parameter of the route. Echo decodes it for some URLs and not for others.
func pathName(c echo.Context, param string) string {
	name := c.Param(param)
	if c.Request().URL.RawPath != "" {
		name, _ = url.PathUnescape(name) // The request would have been refused.
	}
	return name
}

// pathUnder returns the rest of a path. It does not use c.Param, for the same reason.
func (s *Server) pathUnder(c echo.Context, route string) string {
	if name := c.Param("connection"); name != "" {
		route = connectionsRoute + name + route
	}
	return strings.TrimPrefix(c.Request().URL.Path, s.base+route)
}

func acceptsHTML(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept"), "text/html")
}

// barePage says nothing of the connections, for whoever may have no token.
func (s *Server) barePage(r *http.Request) templates.Page {
	return templates.Page{Base: s.base, Nonce: guard.Nonce(r.Context())}
}

func (s *Server) page(r *http.Request) templates.Page {
	page := s.barePage(r)
	conn, _ := s.connectionOf(r)
	page.Connection, page.Color, page.Home = conn.Name, conn.Color, s.home(conn)
	page.ReadOnly, page.DataReadOnly = s.config.ReadOnly, conn.ReadOnly
	page.Choices, page.CanAdd = s.choices(), s.config.Adding != nil
	page.Debuggable = conn.API == nil && !s.config.ReadOnly
	page.ClusterReadOnly = conn.clusterIsReadOnly()
	return page
}

func render(c echo.Context, component templ.Component) error {
	c.Response().Header().Set("Content-Type", echo.MIMETextHTMLCharsetUTF8)
	return component.Render(c.Request().Context(), c.Response())
}

// attach makes the reply a download.
func attach(w http.ResponseWriter, fileName, mediaType string) {
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": fileName}))
}
