package server

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/samples"
	"ksqlworkbench/web/templates"
)

// showGenerators fills the home page's list, which also says why it cannot be read.
func (s *Server) showGenerators(c echo.Context) error {
	var view templates.GeneratorsView
	request := c.Request()
	err := s.polled(func(c echo.Context, conn Connection) error {
		all, connect, err := readGenerators(c, conn)
		view.Connect, view.Shared = connect, conn.API == nil
		for _, g := range all {
			view.All = append(view.All, templates.Generator{
				Name: g.Name, State: string(g.State), Topic: g.Topic, Problem: g.Problem, Ended: g.State == samples.Finished || g.State == samples.Failed,
			})
		}
		return err
	})(c)
	c.SetRequest(request) // The poll's own has been cancelled.
	if err != nil {
		status, message := statusOf(err, c.Request().Method)
		if status != http.StatusBadGateway {
			return err
		}
		view.Problem = "The generators cannot be listed: " + message
	}
	return render(c, templates.Generators(s.page(c.Request()), view))
}

func readGenerators(c echo.Context, conn Connection) (all []samples.Generator, connect bool, err error) {
	ctx, cancel := context.WithTimeout(c.Request().Context(), catalogTimeout)
	defer cancel()
	if all, connect, err = samples.Generators(ctx, conn.Client); err != nil {
		return nil, false, badGateway(err)
	}
	return all, connect, nil
}

// stopGenerator drops no connector of another class, whose settings could not be brought back so easily.
func (s *Server) stopGenerator(c echo.Context, conn Connection) error {
	all, _, err := readGenerators(c, conn)
	if err != nil {
		return err
	}
	for _, g := range all {
		if g.Name != pathName(c, "name") {
			continue
		}
		_, err := conn.Client.Execute(c.Request().Context(), g.Drop)
		if s.remember(conn)(g.Drop, err != nil); err != nil {
			return badGateway(err)
		}
	}
	return c.NoContent(http.StatusNoContent)
}
