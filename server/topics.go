package server

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka"
	"ksqlworkbench/server/browse"
	"ksqlworkbench/web/templates"
)

func (s *Server) showTopics(c echo.Context, conn Connection) error {
	return render(c, templates.Topics(s.page(c.Request()), topicView(conn, "")))
}

func (s *Server) showTopic(c echo.Context, conn Connection) error {
	name := c.Param("topic")
	if err := topic.ValidateName(name); err != nil {
		return echo.NewHTTPError(http.StatusBadRequest, err.Error())
	}
	return render(c, templates.Topic(s.page(c.Request()), topicView(conn, name)))
}

func topicView(conn Connection, name string) templates.TopicView {
	view := templates.TopicView{Name: name, Direct: conn.Topics != nil}
	if view.Direct && conn.AskBeforeWrite {
		view.Cluster, view.CreatesLocally = conn.Name, conn.API != nil
		if conn.Access != nil && conn.Access.Settings.Kafka != nil {
			view.Cluster += ", at " + conn.Access.Settings.Kafka.Address
		}
	}
	return view
}

// onLog is for a handler that needs the connection's topics, and gives its errors their statuses.
func (s *Server) onLog(handler func(echo.Context, Connection) error) echo.HandlerFunc {
	return s.on(func(c echo.Context, conn Connection) error {
		if conn.Topics == nil {
			return echo.NewHTTPError(http.StatusNotImplemented, "This connection reaches only ksqlDB, and that needs access to Kafka.")
		}
		err := handler(c, conn)
		if _, isMistake := errors.AsType[browse.Mistake](err); isMistake {
			return echo.NewHTTPError(http.StatusBadRequest, err.Error())
		}
		for _, known := range logStatuses {
			if errors.Is(err, known.err) {
				return echo.NewHTTPError(known.status, err.Error())
			}
		}
		return err
	})
}

var logStatuses = []struct {
	err    error
	status int
}{
	{topic.ErrNotFound, http.StatusNotFound},
	{topic.ErrDeleted, http.StatusNotFound},
	{topic.ErrExists, http.StatusConflict},
	{topic.ErrGrown, http.StatusConflict},
	{topic.ErrDenied, http.StatusForbidden},
	{kafka.ErrReadOnly, http.StatusForbidden},
	{topic.ErrRefused, http.StatusUnprocessableEntity},
	{topic.ErrUncertain, http.StatusBadGateway},
	{topic.ErrUnavailable, http.StatusServiceUnavailable},
	{registry.ErrUnavailable, http.StatusServiceUnavailable},
}

// onTopic gives a handler the topic that its route names. With ?id= it refuses a later topic of that name.
func (s *Server) onTopic(handler func(echo.Context, Connection, topic.Topic) error) echo.HandlerFunc {
	return s.onLog(func(c echo.Context, conn Connection) error {
		t, err := conn.Topics.Topic(c.Request().Context(), c.Param("topic"))
		if err != nil {
			return err
		}
		if id := c.QueryParam("id"); id != "" && id != t.ID() {
			return echo.NewHTTPError(http.StatusNotFound, "The topic was deleted, and another has its name. Reload the page.")
		}
		return handler(c, conn, t)
	})
}

func createTopic(c echo.Context, conn Connection) error {
	var asked browse.NewTopic
	if err := readJSON(c, &asked); err != nil {
		return err
	}
	if err := asked.Create(c.Request().Context(), conn.Topics); err != nil {
		return err
	}
	return c.NoContent(http.StatusCreated)
}

func deleteTopic(c echo.Context, conn Connection, t topic.Topic) error {
	if err := conn.Topics.Delete(c.Request().Context(), t.Name()); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

func showTopicState(c echo.Context, _ Connection, t topic.Topic) error {
	state, err := browse.StateOf(c.Request().Context(), t)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, state)
}

func showGroups(c echo.Context, _ Connection, t topic.Topic) error {
	groups, err := browse.GroupsOf(c.Request().Context(), t)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, groups)
}

func setCleanup(c echo.Context, conn Connection, t topic.Topic) error {
	var asked browse.Cleanup
	if err := readJSON(c, &asked); err != nil {
		return err
	}
	if err := asked.Apply(c.Request().Context(), t); err != nil {
		return err
	}
	return showTopicState(c, conn, t)
}
