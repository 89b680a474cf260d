package live

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// ErrNotPull refuses to export a statement that writes, or that may never end.
var ErrNotPull = errors.New("only a pull query can be run for an export")

// Pull is a pull query that is open on the server, to be read past what a cell shows.
type Pull struct {
	statement *statement
	rows      *ksql.Rows
	hasRow    bool
	stop      context.CancelFunc
	warnings  map[string]string // the newest of each kind
}

// OpenPull runs one statement of a cell, with the settings before it and none
// of the other statements. It waits for the first row, so that most failures
// come before a file is begun. Only that wait ends with ctx: the query stays
// open until the Pull or the Hub is closed.
func (h *Hub) OpenPull(ctx context.Context, request Request, index int) (*Pull, error) {
	st, err := h.preparePull(request, index)
	if err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(h.life)
	defer context.AfterFunc(ctx, stop)()
	p := &Pull{statement: st, stop: stop, warnings: map[string]string{}}
	if err := p.open(life); err != nil {
		p.Close()
		return nil, p.explain(err)
	}
	return p, nil
}

func (h *Hub) preparePull(request Request, index int) (*statement, error) {
	connection := h.connection(request.Connection)
	if connection.Client == nil {
		return nil, fmt.Errorf("there is no connection named %q; reload the page", request.Connection)
	}
	statements, err := prepareRequest(connection.Client, request, connection.ReadOnly)
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= len(statements) {
		return nil, fmt.Errorf("the cell has no statement %d", index+1)
	}
	// A variable can stand for EMIT, so what will be sent is checked too.
	if st := statements[index]; st.kind != syntax.Pull || st.err == nil && syntax.Classify(st.bound.Text) != syntax.Pull {
		return nil, ErrNotPull
	}
	return pickOut(statements, index)
}

func (p *Pull) open(ctx context.Context) error {
	result, err := p.statement.runAsWritten(ctx, p.statement.ownSession())
	if err != nil {
		return err
	}
	p.rows = result.Rows
	p.rows.OnNotice(p.note)
	p.hasRow = p.rows.Next()
	return p.rows.Err()
}

func (p *Pull) note(notice ksql.Notice) {
	if notice.Count > 0 {
		notice.Message = fmt.Sprintf("Records skipped: %d. %s", notice.Count, notice.Message)
	}
	p.warnings[notice.Kind] = notice.Message
}

// explain words an error as a cell does, with no secret in it.
func (p *Pull) explain(err error) error {
	return errors.New(p.statement.failure(err).Message)
}

// Columns describes the rows.
func (p *Pull) Columns() types.Schema { return p.rows.Schema() }

// Read gives each row to take, as a JSON value for each column. It reads no
// faster than take returns, and its error is nil only if it has read them all.
func (p *Pull) Read(take func(values [][]byte)) error {
	for ; p.hasRow; p.hasRow = p.rows.Next() {
		take(p.rows.Row().Columns)
	}
	if err := p.rows.Err(); err != nil {
		return p.explain(err)
	}
	return nil
}

// Warnings tell what makes the rows that were read less than they seem.
func (p *Pull) Warnings() []string { return slices.Sorted(maps.Values(p.warnings)) }

// Stop makes Read fail. Any goroutine may call it.
func (p *Pull) Stop() { p.stop() }

// Close ends the query on the server.
func (p *Pull) Close() {
	p.stop()
	if p.rows != nil {
		p.rows.Close()
	}
}
