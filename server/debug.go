package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/debugging"
)

// debugHere writes a new notebook that rebuilds a query or a source on a connection's twin, and answers with its address there.
func (s *Server) debugHere(c echo.Context, conn Connection) error {
	var request debugging.Request
	if err := readJSON(c, &request); err != nil {
		return err
	}
	twin, hasTwin := s.connections.named(conn.Twin)
	switch {
	case (request.Source == "") == (request.Query == ""):
		return echo.NewHTTPError(http.StatusBadRequest, "Name either a source or a query.")
	case conn.API != nil:
		return echo.NewHTTPError(http.StatusConflict, "It runs in the embedded engine already.")
	case !hasTwin:
		return echo.NewHTTPError(http.StatusConflict, "It rebuilds a pipeline in the embedded engine, over the cluster's topics, so it needs Kafka access. "+
			"Start the workbench with --kafka BROKERS beside --ksqldb, or give the connection "+conn.Name+" its brokers.")
	}
	request.Connection, request.Twin, request.HasRegistry = conn.Name, twin.Name, conn.Registry != nil

	ctx, cancel := context.WithTimeout(c.Request().Context(), sourceTimeout)
	defer cancel()
	if catalog, err := s.catalogs.refresh(ctx, twin); err == nil {
		request.Functions = catalog.Functions
	}
	markdown, err := debugging.Notebook(ctx, conn.Client, request)
	if errors.Is(err, debugging.ErrMissing) {
		return echo.NewHTTPError(http.StatusConflict, "No notebook was written: "+err.Error()+".")
	} else if err != nil {
		return echo.NewHTTPError(http.StatusBadGateway, "No notebook was written: "+causeOf(err))
	}
	path, err := s.config.Workspace.Create(fileNameOf("debug "+cmp.Or(request.Query, request.Source)), markdown)
	if err != nil {
		return fmt.Errorf("create the notebook: %w", err)
	}
	return c.JSON(http.StatusCreated, echo.Map{"home": s.home(twin), "path": path})
}
