package server

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/audit"
	"ksqlworkbench/server/guard"
)

// apiRoute follows a connection's route, where its engine's API is.
const apiRoute = "/api"

// defaultAPI takes what no route of ours does, so the API's own routes are listed only there.
func (s *Server) defaultAPI(c echo.Context) error {
	// A guest has shown no token.
	if strings.HasPrefix(c.Request().URL.Path, s.base+guard.ViewPrefix) {
		return echo.ErrNotFound
	}
	return s.serveAPI(c, s.atRoot(), "")
}

// atRoot is the connection whose API needs no prefix: the first if that has one, or else the embedded engine by itself.
func (s *Server) atRoot() Connection {
	conn, _ := s.connections.find(func(conn Connection) bool { return conn.API != nil && (conn.Access == nil || s.home(conn) == "") })
	return conn
}

func (s *Server) namedAPI(c echo.Context, conn Connection) error {
	return s.serveAPI(c, conn, connectionsRoute+c.Param("connection")+apiRoute)
}

// serveAPI gives a browser that has lost its way our own page.
func (s *Server) serveAPI(c echo.Context, conn Connection, prefix string) error {
	r := c.Request()
	if conn.API == nil || r.Method == http.MethodGet && acceptsHTML(r) {
		return echo.ErrNotFound
	}
	if conn.ReadOnly {
		http.StripPrefix(s.base+prefix, guard.ReadOnlyAPI(conn.API)).ServeHTTP(c.Response(), r)
		return nil
	}
	serve := echo.WrapHandler(http.StripPrefix(s.base+prefix, conn.API))
	change, writes := audit.ChangeIn(r, strings.TrimPrefix(r.URL.Path, s.base+prefix))
	if change.Connection = conn.Name; !writes {
		return serve(c)
	}
	return s.audited(c, change, func() error { return serve(c) })
}
