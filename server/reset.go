package server

import (
	"context"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"
)

func reset(c echo.Context, conn Connection) error {
	if conn.Reset == nil {
		return echo.NewHTTPError(http.StatusNotFound, "The data of "+conn.Name+" is not the workbench's to reset.")
	}
	// A closed tab must not leave it half done.
	if err := conn.Reset(context.WithoutCancel(c.Request().Context())); err != nil {
		return fmt.Errorf("reset %s: %w", conn.Name, err)
	}
	return c.NoContent(http.StatusNoContent)
}
