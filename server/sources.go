package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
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

func showDrop(c echo.Context, conn Connection) error {
	drop, err := readSource(c, conn, planDrop)
	if err != nil {
		return sourceFailure(err)
	}
	return c.JSON(http.StatusOK, drop)
}

func (s *Server) dropSource(c echo.Context, conn Connection) error {
	var consent rerun.Consent
	if err := readJSON(c, &consent); err != nil {
		return err
	}
	drop, err := readSource(c, conn, planDrop)
	if err != nil {
		return sourceFailure(err)
	}
	deleted := topicsNamed(c.Request().Context(), conn.Client, consent.DeleteTopics)
	ran, err := drop.CarryOut(c.Request().Context(), conn.Client.NewSession(), consent)
	if err != nil {
		return sourceFailure(err)
	}
	s.remember(conn)(ran, false)
	s.forgetInserts(deleted)
	return c.NoContent(http.StatusNoContent)
}

// topicsNamed identifies topics by the sources on them, and so must come before
// a drop. It leaves out what it cannot read: at worst, an insert asks needlessly.
func topicsNamed(ctx context.Context, client *ksql.Client, names []string) (topics []rerun.Topic) {
	if len(names) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, sourceTimeout)
	defer cancel()
	var all []ksql.Source
	if list, err := ksql.Ask[*ksql.StreamList](ctx, client.NewSession(), "SHOW STREAMS"); err == nil {
		all = list.Streams
	}
	if list, err := ksql.Ask[*ksql.TableList](ctx, client.NewSession(), "SHOW TABLES"); err == nil {
		all = append(all, list.Tables...)
	}
	for _, source := range all {
		if !slices.Contains(names, source.Topic) {
			continue
		}
		if topic, err := rerun.TopicOf(ctx, client, source.Name); err == nil {
			topics = append(topics, topic)
		}
	}
	return topics
}

func (s *Server) forgetInserts(deleted []rerun.Topic) {
	inserts := s.config.Inserts
	if inserts == nil {
		return
	}
	for _, topic := range deleted {
		inserts.Forget(topic)
	}
	if err := inserts.Save(); err != nil {
		slog.Warn("after a restart, inserts into the deleted topics may ask before they are repeated", "error", err)
	}
}

func planDrop(ctx context.Context, client *ksql.Client, name string) (*rerun.Drop, error) {
	return rerun.PlanDrop(ctx, client.NewSession(), name)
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
