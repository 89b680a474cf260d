// Package debugging writes the notebook of "Debug here": the statements that a
// query or a source of a ksqlDB server depends on, in an order in which the
// embedded engine can run them over the same topics.
//
// It sends the server only statements that read. The notebook holds no connector
// and no secret, and whatever the server has named is text in it.
package debugging

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"ksqlworkbench/ksql"
	"ksqlworkbench/notebooks"
)

// ErrMissing means that the server has no such query or source.
var ErrMissing = errors.New("is not on the server")

// A Request names either a source or a query, exactly.
type Request struct {
	Source string `json:"source"`
	Query  string `json:"query"`

	// Connection names the server, and Twin the embedded engine over its topics.
	Connection string `json:"-"`
	Twin       string `json:"-"`
	// HasRegistry says that the twin can read the cluster's schemas.
	HasRegistry bool `json:"-"`
	// Functions are those of the twin by name, with its local ones.
	Functions map[string]ksql.Function `json:"-"`
}

// Notebook returns the markdown.
func Notebook(ctx context.Context, client *ksql.Client, request Request) ([]byte, error) {
	p, err := trace(ctx, client.NewSession(), request)
	if err != nil {
		return nil, err
	}
	// The notebook names its connection, so that Run all can never send these statements to the server.
	empty, err := notebooks.Parse(fmt.Appendf(nil, "---\nconnection: %s\n---\n", strconv.Quote(request.Twin)))
	if err != nil {
		return nil, err
	}
	return empty.WithCells(p.cells())
}
