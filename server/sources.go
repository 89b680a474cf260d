package server

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/importer"
	"ksqlworkbench/server/rerun"
	"ksqlworkbench/server/sources"
	"ksqlworkbench/web/templates"
)

// sourceTimeout bounds what a source's page reads. A write that has begun is not cut short.
const sourceTimeout = 20 * time.Second

func (s *Server) showSources(c echo.Context, _ Connection) error {
	return render(c, templates.Sources(s.page(c.Request())))
}

func (s *Server) showSource(c echo.Context, conn Connection) error {
	return render(c, templates.SourcePage(s.page(c.Request()), templates.SourceView{Name: c.Param("source"), Shared: conn.AskBeforeWrite}))
}

// describeSource answers null if there is no such source, which its page then waits for.
func describeSource(c echo.Context, conn Connection) error {
	source, err := readSource(c, conn, sources.Describe)
	if err != nil && !errors.Is(err, sources.ErrMissing) {
		return sourceFailure(err)
	}
	return c.JSON(http.StatusOK, source)
}

func writeQuery(c echo.Context, conn Connection) error {
	var form sources.Form
	zone, err := readTyped(c, &form)
	if err != nil {
		return err
	}
	source, err := readSource(c, conn, sources.Describe)
	if err != nil {
		return sourceFailure(err)
	}
	sql, err := source.Query(form, zone)
	return showWritten(c, sql, err)
}

func writeInsert(c echo.Context, conn Connection) error {
	var row sources.Row
	zone, err := readTyped(c, &row)
	if err != nil {
		return err
	}
	target, err := readSource(c, conn, importer.Describe)
	if err != nil {
		return sourceFailure(err)
	}
	sql, err := row.InsertSQL(target, zone)
	return showWritten(c, sql, err)
}

// showWritten answers a form that is being filled in, in which a mistake is no failure of the request.
func showWritten(c echo.Context, sql string, mistake error) error {
	if mistake != nil {
		return c.JSON(http.StatusOK, map[string]string{"problem": mistake.Error()})
	}
	return c.JSON(http.StatusOK, map[string]string{"sql": sql})
}

func deleteKey(c echo.Context, conn Connection) error {
	var row sources.Row
	zone, err := readTyped(c, &row)
	if err != nil {
		return err
	}
	target, err := readSource(c, conn, importer.Describe)
	if err != nil {
		return sourceFailure(err)
	}
	key, err := importer.ParseRow(target.Columns.Keys(), row.Values, zone)
	if err == nil {
		err = target.DeleteKey(c.Request().Context(), conn.Client, key)
	}
	if err != nil {
		return sourceFailure(err)
	}
	return c.NoContent(http.StatusNoContent)
}

func readSource[T any](c echo.Context, conn Connection, read func(context.Context, *ksql.Client, string) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(c.Request().Context(), sourceTimeout)
	defer cancel()
	return read(ctx, conn.Client, c.Param("source"))
}

// readTyped reads a form, and returns the zone in which its times were typed.
func readTyped(c echo.Context, form any) (*time.Location, error) {
	zone, err := time.LoadLocation(c.QueryParam("zone"))
	if err != nil {
		return nil, echo.NewHTTPError(http.StatusBadRequest, err.Error())
	}
	return zone, readJSON(c, form)
}

func sourceFailure(err error) error {
	status := http.StatusBadGateway
	if _, mistyped := errors.AsType[*importer.Fault](err); mistyped {
		status = http.StatusUnprocessableEntity
	} else if errors.Is(err, rerun.ErrChanged) || errors.Is(err, sources.ErrMissing) || errors.Is(err, importer.ErrNoSource) {
		status = http.StatusConflict
	}
	return echo.NewHTTPError(status, causeOf(err))
}
