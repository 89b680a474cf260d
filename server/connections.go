package server

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/server/broadcast"
	"ksqlworkbench/server/cluster"
	"ksqlworkbench/server/live"
	"ksqlworkbench/server/overview"
	"ksqlworkbench/server/screen"
)

// Connection is where SQL runs.
type Connection struct {
	// Name is shown in the top bar, and is part of URLs.
	Name   string
	Color  string
	Client *ksql.Client
	// Topics and Registry are nil where only ksqlDB can be reached.
	Topics   topic.Log
	Registry registry.Registry
	// API is the embedded engine's, and nil for a ksqlDB server.
	API http.Handler
	// Where tells the user where the data is: a folder, or an address without credentials.
	Where string
	// AskBeforeWrite says that a real cluster is behind it.
	AskBeforeWrite bool
	// ReadOnly refuses whatever would change its data.
	ReadOnly bool
	// Twin names the embedded engine over the same topics, for a ksqlDB server with Kafka access.
	Twin string
	// Reset, if it is not nil, deletes all that the embedded engine keeps.
	Reset func(context.Context) error
	// Access is nil for the embedded engine by itself.
	Access *cluster.Access
	// Saved says that it was added in the page.
	Saved bool
	// Close, if it is not nil, is called when the Server is done with it.
	Close func() error

	*services
}

// services are what a Server runs for each connection, so that none waits for another.
type services struct {
	vitals     *vitals
	overviews  *overview.Reader
	broadcasts *broadcast.Hub
	screens    *screen.Server
}

func (s *services) endScreens() {
	s.screens.Close()
	s.broadcasts.Close()
}

// connections are in the order of the picker. The first is the default, and stays.
type connections struct {
	changing sync.Mutex // held while one is added or removed

	mu   sync.Mutex
	list []Connection
	// gone has the names of those that were removed, whose pages may still be open.
	gone []string
}

func (cs *connections) all() []Connection {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return slices.Clone(cs.list)
}

func (cs *connections) first() Connection {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return cs.list[0]
}

func (cs *connections) find(match func(Connection) bool) (Connection, bool) {
	all := cs.all()
	if i := slices.IndexFunc(all, match); i >= 0 {
		return all[i], true
	}
	return Connection{}, false
}

func (cs *connections) named(name string) (Connection, bool) {
	return cs.find(func(conn Connection) bool { return strings.EqualFold(conn.Name, name) })
}

// missing tells a connection that was removed from a page that is not there, which a topic's would take for a deletion.
func (cs *connections) missing(name string) error {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if slices.Contains(cs.gone, name) {
		return echo.NewHTTPError(http.StatusGone, "The connection "+name+" has been removed.")
	}
	return echo.NewHTTPError(http.StatusNotFound, "There is no connection named "+name+".")
}

func (s *Server) attach(conn Connection) {
	conn.ReadOnly = conn.ReadOnly || s.config.ReadOnly
	conn.services = &services{vitals: newVitals(conn), overviews: newOverviews(conn)}
	conn.broadcasts = broadcast.NewHub(broadcast.Config{Client: conn.Client, Overviews: conn.overviews, Log: s.config.Log})
	conn.screens = screen.NewServer(s.config.Workspace, conn.Name, conn.broadcasts)
	cells := live.Connection{Name: conn.Name, Client: conn.Client, ReadOnly: conn.ReadOnly, Inserts: s.config.Inserts, Ran: s.remember(conn)}
	if conn.API == nil {
		cells.AskBeforeWrite = conn.AskBeforeWrite
	} else if conn.AskBeforeWrite && !conn.clusterIsReadOnly() {
		cells.Kafka = conn.Where
	}
	s.hub.Add(cells)
	s.connections.mu.Lock()
	defer s.connections.mu.Unlock()
	s.connections.list = append(s.connections.list, conn)
}

func (s *Server) detach(name string) error {
	conn, attached := s.connections.named(name)
	if !attached {
		return nil
	}
	s.connections.mu.Lock()
	s.connections.list = slices.DeleteFunc(s.connections.list, func(other Connection) bool { return other.Name == conn.Name })
	s.connections.gone = append(s.connections.gone, conn.Name)
	s.connections.mu.Unlock()
	s.hub.Remove(conn.Name)
	s.catalogs.forget(conn)
	conn.endScreens()
	return conn.close()
}

func (conn Connection) clusterIsReadOnly() bool {
	return conn.Access != nil && conn.Access.Settings.ReadOnly
}

func (conn Connection) close() error {
	if conn.Close == nil {
		return nil
	}
	return conn.Close()
}

// home is what the routes of a connection's notebooks and screens begin with.
func (s *Server) home(conn Connection) string {
	if conn.Name == s.connections.first().Name {
		return ""
	}
	return connectionsRoute + conn.Name
}

// connectionOf returns the connection that a request's path names, or the first if it names none.
func (s *Server) connectionOf(r *http.Request) (Connection, bool) {
	rest, named := strings.CutPrefix(r.URL.Path, s.base+connectionsRoute)
	if !named {
		return s.connections.first(), true
	}
	name, _, _ := strings.Cut(rest, "/")
	return s.connections.named(name)
}

// on gives a handler its connection.
func (s *Server) on(handler func(echo.Context, Connection) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		conn, known := s.connectionOf(c.Request())
		if !known {
			return s.connections.missing(c.Param("connection"))
		}
		return handler(c, conn)
	}
}
