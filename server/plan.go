package server

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/explain"
	"ksqlworkbench/server/live"
)

// showCellPlan explains one of a cell's queries, and runs nothing.
func showCellPlan(c echo.Context, conn Connection) error {
	var request struct {
		live.Request
		Statement int
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.Request().Context(), queryTimeout)
	defer cancel()
	plan, err := live.Explain(ctx, conn.Client, request.Request, request.Statement)
	if err != nil {
		return echo.NewHTTPError(http.StatusBadRequest, err.Error())
	}
	return c.JSON(http.StatusOK, plan)
}

func showQueryPlan(c echo.Context, conn Connection) error {
	return showOfQuery(c, conn, func(ctx context.Context, query ksql.QueryDescription) any {
		return explain.Describe(ctx, conn.Client.NewSession(), query)
	})
}

func showPlanProgress(c echo.Context, conn Connection) error {
	return showOfQuery(c, conn, func(_ context.Context, query ksql.QueryDescription) any { return explain.ProgressOf(query) })
}

// showOfQuery answers with something about the running query that the URL names,
// or with null: it is no fault that a query has ended.
func showOfQuery(c echo.Context, conn Connection, read func(context.Context, ksql.QueryDescription) any) error {
	return answerAbout(c, func(ctx context.Context, id string) (any, error) {
		query, err := explain.Find(ctx, conn.Client.NewSession(), id)
		switch {
		case errors.Is(err, explain.ErrNoQuery):
			return nil, nil
		case err != nil:
			return nil, err
		}
		return read(ctx, query), nil
	})
}
