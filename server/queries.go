package server

import (
	"github.com/labstack/echo/v4"

	"ksqlworkbench/web/templates"
)

func (s *Server) showQueries(c echo.Context, _ Connection) error {
	return render(c, templates.Queries(s.page(c.Request()), pathName(c, "id")))
}

func (s *Server) showFlow(c echo.Context, _ Connection) error {
	return render(c, templates.Flow(s.page(c.Request())))
}
