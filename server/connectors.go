package server

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/connectors"
	"ksqlworkbench/web/templates"
)

func (s *Server) showConnectors(c echo.Context, _ Connection) error {
	return render(c, templates.Connectors(s.page(c.Request()), pathName(c, "name")))
}

func showConnectorReport(c echo.Context, conn Connection) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), catalogTimeout)
	defer cancel()
	report, err := connectors.Read(ctx, conn.Client, c.QueryParam("name"))
	if err != nil {
		return badGateway(err)
	}
	return c.JSON(http.StatusOK, report)
}
