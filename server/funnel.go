package server

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/funnel"
)

const funnelTimeout = 25 * time.Second

func showFunnel(c echo.Context, conn Connection) error {
	return answerAbout(c, func(ctx context.Context, id string) (any, error) {
		return funnel.Look(ctx, conn.Client, conn.overviews, funnel.Subject{ID: id, Sources: c.QueryParams()["source"]})
	})
}

func showProcessingLog(c echo.Context, conn Connection) error {
	return answerAbout(c, func(ctx context.Context, id string) (any, error) { return funnel.ReadLog(ctx, conn.Client, id) })
}

// answerAbout answers with what the connection says of the query that the URL names.
func answerAbout(c echo.Context, ask func(ctx context.Context, id string) (any, error)) error {
	id := c.QueryParam("query")
	if id == "" {
		return echo.NewHTTPError(http.StatusBadRequest, "Name a query with ?query=ID.")
	}
	ctx, cancel := context.WithTimeout(c.Request().Context(), funnelTimeout)
	defer cancel()
	answer, err := ask(ctx, id)
	if err != nil {
		return badGateway(err)
	}
	return c.JSON(http.StatusOK, answer)
}
