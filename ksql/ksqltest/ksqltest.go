// Package ksqltest runs KSQL in memory, for tests of programs that use package ksql.
//
// Each engine starts empty, shares nothing with the others, and needs no Kafka,
// Java or disk. A pull query on it first waits for the queries upstream to take
// in what has been inserted, so a test needs no sleep between the two.
package ksqltest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/syntax"
)

// New starts an engine that ends with the test, runs the setup statements on it
// in one session, and returns its client. If a statement fails, so does the test.
func New(tb testing.TB, setup ...string) *ksql.Client {
	tb.Helper()
	return Config{}.New(tb, setup...)
}

// Config starts engines that have more than the default.
type Config struct {
	// Functions is a folder of Starlark files that stand in for a server's user-defined
	// functions, as a workspace's functions folder does. A broken file fails the start.
	Functions string
}

// New is the function [New] with this configuration.
func (c Config) New(tb testing.TB, setup ...string) *ksql.Client {
	tb.Helper()
	s, err := c.start(setup)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(s.Close)
	return s.client
}

// A Server is an engine that its caller closes, as a TestMain or an example must. It is safe for concurrent use.
type Server struct {
	engine  *engine.Engine
	handler http.Handler
	client  *ksql.Client

	mu     sync.Mutex
	socket *httptest.Server
}

// NewServer is [New] with no test. Like [httptest.NewServer], it panics if it fails.
func NewServer(setup ...string) *Server { return Config{}.NewServer(setup...) }

// NewServer is the function [NewServer] with this configuration.
func (c Config) NewServer(setup ...string) *Server {
	s, err := c.start(setup)
	if err != nil {
		panic(err)
	}
	return s
}

func (c Config) start(setup []string) (*Server, error) {
	if _, err := os.ReadDir(c.Functions); err != nil && c.Functions != "" {
		return nil, fmt.Errorf("ksqltest: %w", err)
	}
	e, err := engine.Open(engine.Config{Functions: c.Functions})
	if err != nil {
		return nil, fmt.Errorf("ksqltest: %w", err)
	}
	s := &Server{engine: e, handler: restapi.New(e)}
	s.client = ksql.NewInProcess(s.handler)
	if faults := e.Functions().Faults(); len(faults) > 0 {
		s.Close()
		return nil, errors.New("ksqltest: " + faults[0].Message)
	}
	session := s.client.NewSession()
	for _, script := range setup {
		if _, err := session.Execute(context.Background(), script); err != nil {
			s.Close()
			return nil, fmt.Errorf("ksqltest: %w", located(err, script))
		}
	}
	return s, nil
}

// Client returns a client that reaches the engine through memory. Close closes it.
func (s *Server) Client() *ksql.Client { return s.client }

// URL returns an address on the loopback interface, for code that makes its own
// client. The port opens with the first call, and asks for no credentials.
func (s *Server) URL() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.socket == nil {
		s.socket = httptest.NewUnstartedServer(s.handler)
		s.socket.Config.Protocols = new(http.Protocols)
		s.socket.Config.Protocols.SetHTTP1(true)
		s.socket.Config.Protocols.SetUnencryptedHTTP2(true)
		s.socket.Start()
	}
	return s.socket.URL
}

// Close ends the engine's queries and discards its data.
func (s *Server) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.client.Close()
	if s.socket != nil {
		s.socket.CloseClientConnections() // Close would wait for each push query.
		s.socket.Close()
	}
	_ = s.engine.Close() // Its data is in memory, so nothing can be lost.
}

// located names the line of a script that was refused.
func located(err error, script string) error {
	refusal, ok := errors.AsType[*ksql.Error](err)
	if !ok || refusal.Span == nil {
		return err
	}
	line := syntax.Locate(script, refusal.Span.Start).Line
	return fmt.Errorf("%w\n\tin line %d of the setup: %s", err, line, strings.TrimSpace(strings.Split(script, "\n")[line-1]))
}
