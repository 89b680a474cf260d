// Package server serves the workbench: its pages, the requests that they make,
// the websocket, and on the same port the embedded engine's ksqlDB API.
//
// It reaches data only through a ksql.Client and a topic.Log, so no handler knows
// which engine answers. The guard wraps every route. A Server is safe for concurrent use.
package server

import (
	"cmp"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/audit"
	"ksqlworkbench/server/guard"
	"ksqlworkbench/server/history"
	"ksqlworkbench/server/imports"
	"ksqlworkbench/server/links"
	"ksqlworkbench/server/live"
	"ksqlworkbench/server/rerun"
)

// Config is what a Server serves, and to whom.
type Config struct {
	Workspace *notebooks.Workspace
	// Connections has at least one. The first is the default.
	Connections []Connection
	// Adding is nil if the page cannot add any.
	Adding *Adding
	// History, if it is not nil, is where statements are remembered. Otherwise they are in memory.
	History *history.History
	// Inserts is as in live.Connection.
	Inserts *rerun.Inserts
	// Links, if it is not nil, is where view links are kept. Otherwise they are in memory.
	Links *links.Store

	// Token, BasePath and Hosts are as in guard.Config.
	Token    string
	BasePath string
	Hosts    []string
	// ReadOnly refuses saves, resets and statements that write.
	ReadOnly bool

	// Audit, if it is not nil, gets every change that the connections' clients do not record themselves.
	Audit *audit.Log
	// UserHeader is where a proxy names the user, for the audit log.
	UserHeader string

	Log *slog.Logger
	// Version is shown on the home page.
	Version string
}

// Server is the workbench's http.Handler.
type Server struct {
	config      Config
	base        string // with no slash at its end
	hub         *live.Hub
	saver       *saver
	catalogs    catalogs
	imports     imports.Running
	connections connections
	traffic     *traffic
	migrating   sync.Mutex
	handler     http.Handler
}

// New returns a Server. Close it when it is done.
func New(config Config) *Server {
	config.History = cmp.Or(config.History, new(history.History))
	config.Links = cmp.Or(config.Links, new(links.Store))
	config.Audit = cmp.Or(config.Audit, audit.New(io.Discard))
	s := &Server{
		config:  config,
		base:    strings.TrimSuffix(path.Join("/", config.BasePath), "/"),
		saver:   newSaver(config.Workspace),
		hub:     live.NewHub(config.Log),
		traffic: newTraffic(),
	}
	for _, conn := range config.Connections {
		s.attach(conn)
	}
	gate := guard.New(guard.Config{Token: config.Token, BasePath: s.base, Hosts: config.Hosts, Refuse: s.showProblem})
	router := s.router()
	s.handler = s.observed(router, gate.Wrap(router))
	return s
}

func (s *Server) router() *echo.Echo {
	e := echo.New()
	e.HTTPErrorHandler = s.handleError
	e.Use(recoverPanic, s.nameActor)
	for _, r := range s.routes() {
		e.Add(r.method, s.base+r.path, r.handler)
	}
	return e
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.handler.ServeHTTP(w, r) }

// EndSockets ends every websocket and its queries, which http.Server.Shutdown does not.
func (s *Server) EndSockets() {
	s.hub.Close()
	for _, conn := range s.connections.all() {
		conn.endScreens()
	}
}

// Close ends the sockets, and closes the connections side by side, so that a dead one holds up no other.
func (s *Server) Close() error {
	s.EndSockets()
	all := s.connections.all()
	errs := make([]error, len(all))
	var closing sync.WaitGroup
	for i, conn := range all {
		closing.Go(func() { errs[i] = conn.close() })
	}
	closing.Wait()
	return errors.Join(errs...)
}
