package server

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/overview"
	"ksqlworkbench/server/results"
)

// The least time between two overviews, however many tabs ask.
const (
	overviewRest        = time.Second
	clusterOverviewRest = 5 * time.Second
)

func newOverviews(conn Connection) *overview.Reader {
	if conn.AskBeforeWrite { // Others depend on it.
		return overview.NewReader(conn.Client, conn.Topics, clusterOverviewRest)
	}
	return overview.NewReader(conn.Client, conn.Topics, overviewRest)
}

func (s *Server) showOverview(c echo.Context, _ Connection) error {
	o, err := s.readOverview(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, o)
}

// showQueryDetail has nothing to say of a query that has ended, as its page learns that from the overview.
func (s *Server) showQueryDetail(c echo.Context, _ Connection) error {
	o, err := s.readOverview(c)
	if err != nil {
		return err
	}
	q, _ := o.Query(c.QueryParam("id"))
	return c.JSON(http.StatusOK, q.Detail)
}

func (s *Server) readOverview(c echo.Context) (*overview.Overview, error) {
	read := s.overviews.Recent
	if c.QueryParams().Has("fresh") {
		read = s.overviews.Fresh
	}
	o, err := read(c.Request().Context())
	if err != nil {
		return nil, echo.NewHTTPError(http.StatusBadGateway, "The connection cannot be read: "+results.Redact("", causeOf(err)))
	}
	return o, nil
}
