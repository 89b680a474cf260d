package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"
)

type route struct {
	method  string
	path    string // under the base path
	handler echo.HandlerFunc
}

func (s *Server) routes() []route {
	return slices.Concat(s.assistRoutes(), s.adviceRoutes(), s.runningRoutes(), s.exportRoutes(), s.fileRoutes(), s.expectRoutes(), []route{
		{http.MethodGet, "", s.showHome},
		{http.MethodGet, "/", s.showHome},
		{http.MethodPost, "/prose", renderProse},
		{http.MethodPost, "/markdown/*", s.writeMarkdown},
		{http.MethodGet, "/history", s.searchHistory},
		{http.MethodDelete, "/history", s.writes(s.clearHistory)},
		{http.MethodGet, "/connections/:connection/health", s.on(showHealth)},
		{http.MethodPost, "/connections/:connection/reset", s.writes(s.on(reset))},
		{http.MethodGet, "/live", echo.WrapHandler(s.hub)},
		{http.MethodGet, "/static/*", s.staticFiles()},
		{http.MethodGet, "/healthz", showAlive},
		{http.MethodHead, "/healthz", showAlive},
		{echo.RouteNotFound, "/*", s.engineAPI()},
	})
}

// writes marks a route that read-only mode refuses.
func (s *Server) writes(handler echo.HandlerFunc) echo.HandlerFunc {
	if !s.config.ReadOnly {
		return handler
	}
	return func(echo.Context) error {
		return echo.NewHTTPError(http.StatusForbidden, "The workbench was started with --read-only, so it changes nothing.")
	}
}

// on gives a handler the connection that its route names.
func (s *Server) on(handler func(echo.Context, Connection) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		if name := c.Param("connection"); name != s.config.Connection.Name {
			return echo.NewHTTPError(http.StatusNotFound, "There is no connection named "+name+". Reload the page.")
		}
		return handler(c, s.config.Connection)
	}
}
