package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/web/templates"
)

func (s *Server) showTopic(c echo.Context, conn Connection) error {
	name := c.Param("topic")
	if err := topic.ValidateName(name); err != nil {
		return echo.NewHTTPError(http.StatusBadRequest, err.Error())
	}
	return render(c, templates.Topic(s.page(c.Request()), templates.TopicView{Name: name, Direct: conn.Topics != nil}))
}
