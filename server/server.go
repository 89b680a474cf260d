// Package server serves the workbench: its pages, the requests that they make,
// the websocket, and on the same port the embedded engine's ksqlDB API.
//
// It reaches data only through a ksql.Client and a topic.Log, so no handler knows
// which engine answers. The guard wraps every route. A Server is safe for concurrent use.
package server

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"path"
	"strings"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/broadcast"
	"ksqlworkbench/server/guard"
	"ksqlworkbench/server/history"
	"ksqlworkbench/server/imports"
	"ksqlworkbench/server/links"
	"ksqlworkbench/server/live"
	"ksqlworkbench/server/overview"
	"ksqlworkbench/server/rerun"
	"ksqlworkbench/server/screen"
)

// Config is what a Server serves, and to whom.
type Config struct {
	Workspace  *notebooks.Workspace
	Connection Connection
	// History, if it is not nil, is where statements are remembered. Otherwise they are in memory.
	History *history.History
	// Inserts is as in live.Connection.
	Inserts *rerun.Inserts
	// Links, if it is not nil, is where view links are kept. Otherwise they are in memory.
	Links *links.Store
	// API, if it is not nil, gets the requests that are for no page. It sees
	// their paths without the base path.
	API http.Handler

	// Token, BasePath and Hosts are as in guard.Config.
	Token    string
	BasePath string
	Hosts    []string
	// ReadOnly refuses saves, resets and statements that write.
	ReadOnly bool

	Log *slog.Logger
	// Version is shown on the home page.
	Version string
}

// Connection is where SQL runs.
type Connection struct {
	// Name is shown in the top bar, and is part of URLs.
	Name   string
	Client *ksql.Client
	// Topics and Registry are nil where only ksqlDB can be reached.
	Topics   topic.Log
	Registry registry.Registry
	// Where tells the user where the data is: a folder, or a URL without credentials.
	Where string
	// AskBeforeWrite is as in live.Connection.
	AskBeforeWrite bool
	// Reset, if it is not nil, deletes all of the connection's data.
	Reset func(context.Context) error
}

// Server is the workbench's http.Handler.
type Server struct {
	config     Config
	base       string // with no slash at its end
	hub        *live.Hub
	saver      *saver
	catalogs   catalogs
	imports    imports.Running
	overviews  *overview.Reader
	broadcasts *broadcast.Hub
	screens    *screen.Server
	handler    http.Handler
}

// New returns a Server. Close it when it is done.
func New(config Config) *Server {
	conn := config.Connection
	config.History = cmp.Or(config.History, new(history.History))
	config.Links = cmp.Or(config.Links, new(links.Store))
	s := &Server{
		config:    config,
		base:      strings.TrimSuffix(path.Join("/", config.BasePath), "/"),
		saver:     newSaver(config.Workspace),
		overviews: newOverviews(conn),
		hub: live.NewHub(config.Log, live.Connection{
			Name: conn.Name, Client: conn.Client, AskBeforeWrite: conn.AskBeforeWrite, ReadOnly: config.ReadOnly,
			Inserts: config.Inserts, Ran: remember(config),
		}),
	}
	s.broadcasts = broadcast.NewHub(broadcast.Config{Client: conn.Client, Overviews: s.overviews, Log: config.Log})
	s.screens = screen.NewServer(config.Workspace, s.broadcasts)
	gate := guard.New(guard.Config{Token: config.Token, BasePath: s.base, Hosts: config.Hosts, Refuse: s.showProblem})
	s.handler = gate.Wrap(s.router())
	return s
}

func (s *Server) router() *echo.Echo {
	e := echo.New()
	e.HTTPErrorHandler = s.handleError
	e.Use(recoverPanic)
	for _, r := range s.routes() {
		e.Add(r.method, s.base+r.path, r.handler)
	}
	return e
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.handler.ServeHTTP(w, r) }

// Close ends every websocket and its queries, which http.Server.Shutdown does not.
func (s *Server) Close() {
	s.hub.Close()
	s.screens.Close()
	s.broadcasts.Close()
}
