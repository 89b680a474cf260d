package server

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/live"
)

const backlogTimeout = 10 * time.Second

// showBacklog says how many records some sources or a topic hold, if that is known and they are many.
func showBacklog(c echo.Context, conn Connection) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), backlogTimeout)
	defer cancel()
	var reply struct {
		Records int64 `json:"records,omitempty"`
	}
	reads := live.Reads{Sources: c.QueryParams()["source"], Topic: c.QueryParam("topic")}
	if records, _ := reads.Backlog(ctx, conn.Client.NewSession()); records >= live.BigBacklog {
		reply.Records = records
	}
	return c.JSON(http.StatusOK, reply)
}
