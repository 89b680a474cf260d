package server

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/guard"
)

// engineAPI passes on what no route of ours takes, so the API's own routes are
// listed only there. A browser that has lost its way gets our page instead,
// and so does a guest, who has shown no token.
func (s *Server) engineAPI() echo.HandlerFunc {
	api := s.config.API
	if api == nil {
		return echo.NotFoundHandler
	}
	if s.config.ReadOnly {
		api = guard.ReadOnlyAPI(api)
	}
	api = http.StripPrefix(s.base, api)
	return func(c echo.Context) error {
		if r := c.Request(); r.Method == http.MethodGet && acceptsHTML(r) || strings.HasPrefix(r.URL.Path, s.base+guard.ViewPrefix) {
			return echo.ErrNotFound
		}
		api.ServeHTTP(c.Response(), c.Request())
		return nil
	}
}
