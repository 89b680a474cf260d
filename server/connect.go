package server

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/audit"
	"ksqlworkbench/server/cluster"
)

// maxConnections bounds what the form can add.
const maxConnections = 50

// Adding lets the home page's form add connections.
type Adding struct {
	Saved cluster.Saved
	// Reserved are names that another start of the workbench may need.
	Reserved []string
	// Open returns the connection, and then its twin if it has one.
	Open func(cluster.Settings) ([]Connection, error)
}

// onForm gives a handler what was typed into the form, once that is in order.
// The form cannot name a file or a variable, or it could send the machine's secrets anywhere.
func (s *Server) onForm(handler func(echo.Context, cluster.Settings, cluster.Values) error) echo.HandlerFunc {
	return s.writes(func(c echo.Context) error {
		if s.config.Adding == nil {
			return echo.NewHTTPError(http.StatusForbidden, "This workbench’s connections are those in its configuration file.")
		}
		var values cluster.Values
		if err := readJSON(c, &values); err != nil {
			return err
		}
		settings, err := cluster.FromForm(values)
		if err == nil {
			err = handler(c, settings, values)
		}
		if fault, ok := errors.AsType[*cluster.Fault](err); ok {
			return c.JSON(http.StatusUnprocessableEntity, fault)
		}
		return err
	})
}

func tryConnection(c echo.Context, settings cluster.Settings, _ cluster.Values) error {
	access, err := cluster.Open(settings)
	if err != nil {
		return err
	}
	defer access.Close()
	return showVerdicts(c, access)
}

func (s *Server) addConnection(c echo.Context, settings cluster.Settings, values cluster.Values) error {
	s.connections.changing.Lock()
	defer s.connections.changing.Unlock()
	adding, all := s.config.Adding, s.connections.all()
	taken := slices.Clone(adding.Reserved)
	for _, conn := range all {
		taken = append(taken, conn.Name)
	}
	if name := settings.Clash(taken); name != "" {
		return &cluster.Fault{Key: "name", Message: "the name " + name + " is taken"}
	}
	if len(all) >= maxConnections {
		return echo.NewHTTPError(http.StatusConflict, fmt.Sprintf("The workbench has %d connections, which is the limit. Remove one first.", maxConnections))
	}
	err := s.audited(c, audit.Change{Connection: settings.Name, Action: "add connection", Target: settings.Where()}, func() error {
		if err := adding.Saved.Add(settings.Name, values); err != nil {
			return err
		}
		opened, err := adding.Open(settings)
		if err != nil {
			return errors.Join(err, adding.Saved.Remove(settings.Name))
		}
		for _, conn := range opened {
			s.attach(conn)
		}
		return nil
	})
	if errors.Is(err, fs.ErrExist) {
		return &cluster.Fault{Key: "name", Message: "another workbench has saved a connection named " + settings.Name}
	}
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, map[string]string{"name": settings.Name})
}

// removeConnection keeps what its engine has stored, for when it is added again.
func (s *Server) removeConnection(c echo.Context, conn Connection) error {
	if !conn.Saved || s.config.Adding == nil {
		return echo.NewHTTPError(http.StatusConflict, conn.Name+" was not added in the page, so it cannot be removed there.")
	}
	s.connections.changing.Lock()
	defer s.connections.changing.Unlock()
	err := s.audited(c, audit.Change{Connection: conn.Name, Action: "remove connection"}, func() error {
		if err := s.config.Adding.Saved.Remove(conn.Name); err != nil {
			return err
		}
		return errors.Join(s.detach(conn.Twin), s.detach(conn.Name))
	})
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
