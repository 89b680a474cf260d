package main

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
)

// An embedded is the engine with its REST API, and a client for that.
type embedded struct {
	engine *engine.Engine
	api    http.Handler
	client *ksql.Client
}

// openEmbedded starts the engine on a folder or, if dir is empty, in memory.
func openEmbedded(dir string, options ...ksql.Option) (*embedded, error) {
	e, err := engine.Open(engine.Config{Dir: dir})
	if err != nil {
		return nil, err
	}
	api := restapi.New(e)
	return &embedded{engine: e, api: api, client: ksql.NewInProcess(api, options...)}, nil
}

func (e *embedded) Close() error {
	e.client.Close()
	return e.engine.Close()
}

// newClusterClient takes a --ksqldb URL, which no message may repeat: it can
// hold a password. The client's own URL is safe to show.
func newClusterClient(address string, options ...ksql.Option) (*ksql.Client, error) {
	// After an unescaped / ? or #, a password would pass for a port and a path.
	if u, err := url.Parse(address); strings.Contains(address, "@") && (err != nil || strings.Contains(u.EscapedPath()+u.RawQuery+u.Fragment, "@")) {
		return nil, errors.New("the --ksqldb URL is not valid: in a password, write / ? # and % as %2F %3F %23 and %25")
	}
	return ksql.New(address, options...)
}
