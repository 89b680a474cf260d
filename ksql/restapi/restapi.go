// Package restapi serves ksqlDB's REST API over the embedded engine, so that
// any client of ksqlDB can use it.
//
// Replies have ksqlDB's shapes. A refusal may also carry a hint and a span, and
// a query's envelope has notices if the request asks for them. A command is on
// disk before it is answered, so no request waits for a commandSequenceNumber.
//
// The handler is safe for concurrent use, and checks no credentials. A query
// ends with its request's context. /inserts-stream needs a server with HTTP/2.
package restapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/internal/wire"
)

// maxRequestBytes limits a request's body, and each line sent to /inserts-stream.
const maxRequestBytes = 8 << 20

type api struct {
	engine   *engine.Engine
	commands commandLog
}

// New returns the API of an engine, which the caller closes.
func New(e *engine.Engine) http.Handler {
	a := &api{engine: e}
	mux := http.NewServeMux()
	for pattern, handler := range map[string]http.Handler{
		"GET /{$}":                      streaming(redirectToInfo),
		"GET /info":                     constant(info),
		"GET /healthcheck":              constant(health),
		"GET /chc/live":                 constant(struct{}{}),
		"GET /chc/ready":                constant(struct{}{}),
		"GET /v1/metadata":              constant(metadata),
		"GET /v1/metadata/id":           constant(clusterID),
		"GET /clusterStatus":            streaming(clusterStatus),
		"GET /is_valid_property/{name}": answering(isValidProperty),
		"GET /status":                   answering(a.commands.statuses),
		"GET /status/{id...}":           answering(a.commands.status),
		"POST /ksql":                    answering(a.runScript),
		"POST /query":                   streaming(a.query),
		"POST /query-stream":            streaming(a.queryStream),
		"POST /close-query":             streaming(a.closeQuery),
		"POST /inserts-stream":          streaming(a.insertsStream),
		"/":                             streaming(func(http.ResponseWriter, *http.Request) error { return errNoRoute }),
	} {
		mux.Handle(pattern, handler)
	}
	return mux
}

// A streaming handler writes its own reply, or returns an error before it has begun to.
type streaming func(http.ResponseWriter, *http.Request) error

func (h streaming) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch err := h(w, r); {
	case errors.Is(err, errNoRoute):
		w.WriteHeader(http.StatusNotFound)
		_, _ = io.WriteString(w, err.Error())
	case err != nil:
		failure := describeError(err)
		writeJSON(w, failure.Code/100, failure)
	}
}

// An answering handler returns the whole of its reply.
type answering func(*http.Request) (any, error)

func (h answering) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	streaming(func(w http.ResponseWriter, r *http.Request) error {
		if negotiate(r, wire.MediaJSON, wire.MediaJSON, wire.MediaV1) == "" {
			return errNoRoute
		}
		reply, err := h(r)
		if err == nil {
			writeJSON(w, http.StatusOK, reply)
		}
		return err
	}).ServeHTTP(w, r)
}

func constant(reply any) answering {
	return func(*http.Request) (any, error) { return reply, nil }
}

func readJSON(r *http.Request, request any) error {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxRequestBytes+1))
	switch {
	case err != nil:
		return badRequest("the request broke off: %v", err)
	case len(body) > maxRequestBytes:
		return badRequest("the request is over the limit of %d MiB", maxRequestBytes>>20)
	}
	return decodeRequest(body, request)
}

func decodeRequest(body []byte, request any) error {
	if len(bytes.TrimSpace(body)) == 0 {
		return badRequest("the request is empty: it must be a JSON object")
	}
	if err := json.Unmarshal(body, request); err != nil {
		return badRequest("the request is not the JSON that this endpoint takes: %v", err)
	}
	return nil
}

func writeJSON(w http.ResponseWriter, status int, reply any) {
	w.Header().Set("Content-Type", wire.MediaJSON)
	w.WriteHeader(status)
	_, _ = w.Write(appendJSON(nil, reply)) // A client that has left cannot be told.
}
