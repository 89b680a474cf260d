package server

import (
	"context"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/rerun"
)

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
		s.config.Log.Warn("after a restart, inserts into the deleted topics may ask before they are repeated", "error", err)
	}
}

func planDrop(ctx context.Context, client *ksql.Client, name string) (*rerun.Drop, error) {
	return rerun.PlanDrop(ctx, client.NewSession(), name)
}
