package server

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/audit"
	"ksqlworkbench/server/guard"
)

// apiRoute follows a connection's route, where its engine's API is.
const apiRoute = "/api"

// apiEndpoints are the first segments of the API's paths.
var apiEndpoints = []string{
	"ksql", "query", "query-stream", "close-query", "inserts-stream",
	"info", "healthcheck", "chc", "v1", "clusterStatus", "is_valid_property", "status",
}

// apiEndpoint returns the start of a path that is the API's, such as /status, and otherwise "".
func apiEndpoint(path string) string {
	if first, _, _ := strings.Cut(path, "/"); slices.Contains(apiEndpoints, first) {
		return "/" + first
	}
	return ""
}

// defaultAPI takes what no route of ours does.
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
	if conn.API == nil || r.Method == http.MethodGet && acceptsHTML(r) && apiEndpoint(c.Param("*")) == "" {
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
