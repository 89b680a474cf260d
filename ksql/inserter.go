package ksql

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/types"
)

const insertBatchSize = 32 << 10

// An Inserter writes rows to a stream or a table. Like a [bufio.Writer] it
// batches them: a row is known to be stored only once Flush or Close has returned nil.
//
// When the server refuses a row, the rows before it are stored, those after it
// may not be, and every later call gives that error. An Inserter belongs to one goroutine.
type Inserter struct {
	client  *Client
	rowType types.Type
	ctx     context.Context
	cancel  context.CancelCauseFunc
	body    *io.PipeWriter
	batch   []byte
	written int
	closed  bool

	acked atomic.Int64
	// progress holds a token when acked has grown. done is closed when no more acks will come.
	progress, done chan struct{}
}

// A RowError says which row of an insert was refused.
type RowError struct {
	// Row is the number of rows that were written before this one.
	Row int
	Err error
}

func (e *RowError) Error() string { return fmt.Sprintf("row %d: %v", e.Row+1, e.Err) }

func (e *RowError) Unwrap() error { return e.Err }

// Insert starts writing rows with the given columns, which must include every
// key column. Names are exact, as DESCRIBE gives them, and so mostly in upper case.
// The server stamps each row with its own clock, unless the target has a TIMESTAMP column.
//
// No row is sent until the server has accepted the insert. If a proxy stands in
// the way of that, Insert fails within seconds with [ErrNoInsertStream].
//
// Cancelling ctx ends the insert. Rows that were sent by then may or may not be stored.
func (c *Client) Insert(ctx context.Context, target string, columns types.Schema) (*Inserter, error) {
	return c.insert(ctx, target, columns, false)
}

// InsertRecords is Insert for what only INSERT … VALUES can do on ksqlDB. Each row
// ends with one more value, its ROWTIME as a BIGINT or NULL, and a stream's key may be NULL.
//
// Only the embedded engine can do this. With another server it fails with
// [errors.ErrUnsupported], and nothing is written.
func (c *Client) InsertRecords(ctx context.Context, target string, columns types.Schema) (*Inserter, error) {
	return c.insert(ctx, target, wire.WithRowTime(columns), true)
}

func (c *Client) insert(ctx context.Context, target string, columns types.Schema, records bool) (*Inserter, error) {
	in := &Inserter{client: c, rowType: wire.RowType(columns), progress: make(chan struct{}, 1), done: make(chan struct{})}
	in.ctx, in.cancel = c.whileOpen(ctx)
	response, err := in.start(target, records) //nolint:bodyclose // The reader of acks closes it.
	if err != nil {
		in.cancel(err)
		return nil, c.whyNoInsert(ctx, err)
	}
	go func() {
		defer close(in.done)
		defer response.Body.Close()
		in.cancel(in.readAcks(response.Body))
	}()
	if records && response.Header.Get(wire.RecordsHeader) == "" {
		return nil, errors.Join(errors.ErrUnsupported, in.Close())
	}
	return in, nil
}

func (in *Inserter) start(target string, records bool) (*http.Response, error) {
	first, err := json.Marshal(wire.InsertsRequest{Target: wire.QuoteName(target)})
	if err != nil {
		return nil, err
	}
	rows, body := io.Pipe()
	in.body = body
	context.AfterFunc(in.ctx, func() { rows.CloseWithError(context.Cause(in.ctx)) })
	content := struct {
		io.Reader
		io.Closer
	}{io.MultiReader(strings.NewReader(string(first)+"\n"), rows), rows}
	request, err := in.client.newRequest(in.ctx, http.MethodPost, "/inserts-stream", content, wire.MediaDelimited)
	if err != nil {
		return nil, err
	}
	if records {
		request.Header.Set(wire.RecordsHeader, "true")
	}
	defer in.limitWait().Stop()
	defer time.AfterFunc(insertPatience, func() { in.cancel(errInsertUnanswered) }).Stop()
	return in.client.do(in.client.http2, request)
}

// Write adds a row, with a value for each column. A row that does not fit the
// columns is a [*RowError], is not sent, and does not end the insert.
func (in *Inserter) Write(row []types.Value) (err error) {
	switch {
	case in.closed:
		return errors.New("the inserter is closed")
	case in.ctx.Err() != nil:
		return context.Cause(in.ctx)
	}
	if in.batch, err = wire.AppendInsert(in.batch, in.rowType, row); err != nil {
		return &RowError{Row: in.written, Err: err}
	}
	if in.written++; len(in.batch) < insertBatchSize {
		return nil
	}
	return in.send()
}

// Flush sends the rows that have been written, and waits until all are acknowledged.
func (in *Inserter) Flush() error {
	if err := in.send(); err != nil {
		return err
	}
	limit := in.limitWait()
	defer limit.Stop()
	for in.Acknowledged() < in.written {
		select {
		case <-in.progress:
			limit.Reset(in.client.timeout)
		case <-in.done:
			if in.Acknowledged() < in.written {
				return context.Cause(in.ctx)
			}
		}
	}
	return nil
}

// Close flushes and ends the insert.
func (in *Inserter) Close() error {
	err := in.Flush()
	if err == nil {
		// Ending the request ends the reply. A reset would do too, but the server logs it as a fault.
		in.body.Close()
		defer in.limitWait().Stop()
	} else {
		in.cancel(err)
	}
	<-in.done
	in.closed = true
	return err
}

// Acknowledged returns how many rows the server has confirmed, from the first on
// and with no gap. After an error, more may be stored.
func (in *Inserter) Acknowledged() int { return int(in.acked.Load()) }

func (in *Inserter) send() error {
	if len(in.batch) == 0 {
		return nil
	}
	defer in.limitWait().Stop()
	if _, err := in.body.Write(in.batch); err != nil {
		<-in.done // The reply has the reason.
		return context.Cause(in.ctx)
	}
	in.batch = in.batch[:0]
	return nil
}

func (in *Inserter) limitWait() *time.Timer {
	return time.AfterFunc(in.client.timeout, func() { in.cancel(in.client.timedOut()) })
}

// readAcks returns the reason why no more rows can be written.
func (in *Inserter) readAcks(body io.Reader) error {
	early := map[int]bool{} // ksqlDB answers in any order.
	for decoder := json.NewDecoder(body); ; {
		var ack wire.Ack
		if err := decoder.Decode(&ack); err != nil {
			return fmt.Errorf("%w at %s: the insert broke off after %d rows were acknowledged: %w", ErrUnreachable, in.client.url, in.Acknowledged(), err)
		}
		if ack.Status != "ok" {
			return &RowError{Row: ack.Seq, Err: &Error{Status: http.StatusOK, Code: ack.Code, Message: ack.Message}}
		}
		for early[ack.Seq] = true; early[in.Acknowledged()]; in.acked.Add(1) {
			delete(early, in.Acknowledged())
		}
		select {
		case in.progress <- struct{}{}:
		default:
		}
	}
}
