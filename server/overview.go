package server

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/overview"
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

func showOverview(c echo.Context, conn Connection) error {
	o, err := readOverview(c, conn)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, o)
}

// showQueryDetail has nothing to say of a query that has ended, as its page learns that from the overview.
func showQueryDetail(c echo.Context, conn Connection) error {
	o, err := readOverview(c, conn)
	if err != nil {
		return err
	}
	q, _ := o.Query(c.QueryParam("id"))
	return c.JSON(http.StatusOK, q.Detail)
}

func readOverview(c echo.Context, conn Connection) (*overview.Overview, error) {
	read := conn.overviews.Recent
	if c.QueryParams().Has("fresh") {
		read = conn.overviews.Fresh
	}
	o, err := read(c.Request().Context())
	if err != nil {
		return nil, badGateway(err)
	}
	return o, nil
}
