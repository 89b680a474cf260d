package server

import (
	"maps"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/cluster"
	"ksqlworkbench/web/templates"
)

func (s *Server) showStatus(c echo.Context, conn Connection) error {
	view := templates.StatusView{Where: conn.Where, Embedded: conn.API != nil, Twin: conn.Twin, Removable: conn.Saved && s.config.Adding != nil}
	if conn.Access != nil {
		settings := conn.Access.Settings
		view.Secrets = slices.Sorted(maps.Keys(settings.Secrets))
		for _, part := range cluster.Parts {
			if e := settings.Endpoint(part); e != nil {
				view.Parts = append(view.Parts, templates.Part{ID: string(part), Title: part.Title(), Address: e.Address, Security: e.Security()})
			}
		}
	}
	return render(c, templates.Status(s.page(c.Request()), view))
}

func checkConnection(c echo.Context, conn Connection) error {
	if conn.Access == nil {
		return c.NoContent(http.StatusNoContent)
	}
	return showVerdicts(c, conn.Access)
}

// showVerdicts answers with a line of JSON for each, as it comes. Closing the request ends the tests.
func showVerdicts(c echo.Context, access *cluster.Access) error {
	beginLines(c.Response())
	access.Check(c.Request().Context(), func(verdict cluster.Verdict) {
		_ = sendLine(c.Response(), verdict) // A failed write means that the client has gone.
	})
	return nil
}

// choices are what the picker offers.
func (s *Server) choices() (choices []templates.Choice) {
	for _, conn := range s.connections.all() {
		choices = append(choices, templates.Choice{Name: conn.Name, Color: conn.Color, Kind: conn.kind(), Home: s.home(conn)})
	}
	return choices
}

func (conn Connection) kind() string {
	switch {
	case conn.API == nil:
		return "ksqlDB"
	case conn.Access == nil:
		return "Embedded engine"
	default:
		return "Embedded engine on Kafka"
	}
}
