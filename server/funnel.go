package server

import (
	"context"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/funnel"
)

func showFunnel(c echo.Context, conn Connection) error {
	return answerAbout(c, func(ctx context.Context, id string) (any, error) {
		return funnel.Look(ctx, conn.Client, conn.overviews, funnel.Subject{ID: id, Sources: c.QueryParams()["source"]})
	})
}

func showProcessingLog(c echo.Context, conn Connection) error {
	return answerAbout(c, func(ctx context.Context, id string) (any, error) { return funnel.ReadLog(ctx, conn.Client, id) })
}
