package server

import (
	"context"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/reference"
	"ksqlworkbench/web/templates"
)

func (s *Server) showFunctions(c echo.Context, conn Connection) error {
	return render(c, templates.Functions(s.page(c.Request()), strings.ToUpper(pathName(c, "name")), conn.API != nil))
}

// showReference has the built-in functions even for a connection that does not answer.
func showReference(c echo.Context, conn Connection) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), healthTimeout)
	defer cancel()
	var reply struct {
		reference.Reference
		Unread string `json:"unread,omitempty"`
	}
	var err error
	if reply.Reference, err = reference.Read(ctx, conn.Client); err != nil {
		reply.Reference, reply.Unread = reference.Builtin(), causeOf(err)
	}
	return c.JSON(http.StatusOK, reply)
}
