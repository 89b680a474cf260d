package server

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/overview"
	"ksqlworkbench/web/templates"
)

// queryTimeout bounds what a page asks about a query.
const queryTimeout = 25 * time.Second

func (s *Server) showQueries(c echo.Context, _ Connection) error {
	return render(c, templates.Queries(s.page(c.Request()), pathName(c, "id")))
}

func (s *Server) showFlow(c echo.Context, _ Connection) error {
	return render(c, templates.Flow(s.page(c.Request())))
}

// showQueryStates is for the cells that have started queries. It costs the connection far less than an overview.
func showQueryStates(c echo.Context, conn Connection) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), queryTimeout)
	defer cancel()
	list, err := ksql.Ask[*ksql.QueryList](ctx, conn.Client.NewSession(), "SHOW QUERIES")
	if err != nil {
		return badGateway(err)
	}
	states := map[string]overview.State{}
	for _, q := range list.Queries {
		states[q.ID] = overview.StateOf(q)
	}
	return c.JSON(http.StatusOK, states)
}

// answerAbout answers with what the connection says of the query that the URL names.
func answerAbout(c echo.Context, ask func(ctx context.Context, id string) (any, error)) error {
	id := c.QueryParam("query")
	if id == "" {
		return echo.NewHTTPError(http.StatusBadRequest, "Name a query with ?query=ID.")
	}
	ctx, cancel := context.WithTimeout(c.Request().Context(), queryTimeout)
	defer cancel()
	answer, err := ask(ctx, id)
	if err != nil {
		return badGateway(err)
	}
	return c.JSON(http.StatusOK, answer)
}
