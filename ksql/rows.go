package ksql

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Rows is the result of a query, read as it arrives:
//
//	defer rows.Close()
//	for rows.Next() {
//		values, err := rows.Row().Values()
//		…
//	}
//	return rows.Err()
//
// One goroutine reads it. Any goroutine may call Close.
type Rows struct {
	envelope envelope
	ending
	queryID  string
	row      Row
	decoder  jx.Decoder
	onNotice func(Notice)
}

// A Notice is something that the embedded engine says about a running query. ksqlDB sends none.
type Notice struct {
	// Kind is "skipped" for records that could not be processed, "lost" for a row
	// that a window gave up, or "behind" for a pull query that answered before the
	// queries upstream of it had caught up.
	Kind    string `json:"kind"`
	Message string `json:"message"`
	// Count is the number of records skipped so far.
	Count int64 `json:"count"`
}

// openRows sends text to /query-stream. The envelope is the one framing that has tombstones and says why it ends.
func (c *Client) openRows(ctx context.Context, text string, properties map[string]string, kind syntax.Kind) (*Rows, error) {
	r := &Rows{envelope: envelope{stream: stream{client: c, kind: kind, text: text}}}
	r.stream = &r.envelope.stream
	if err := r.stream.open(ctx, "/query-stream", wire.QueryRequest{SQL: text, Properties: properties}, r.readHeader); err != nil {
		return nil, err
	}
	if kind != syntax.Push {
		r.stream.quietLimit = c.waitLimit
	}
	return r, nil
}

// A message is any element of the envelope but a row. Those of other kinds are ignored.
type message struct {
	Header *wire.Header    `json:"header"`
	Notice *Notice         `json:"notice"`
	Final  *string         `json:"finalMessage"`
	Error  json.RawMessage `json:"errorMessage"`
}

func (r *Rows) readHeader() error {
	data, err := r.envelope.next()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	var first message
	switch err := json.Unmarshal(data, &first); {
	case err == nil && first.failed():
		return decodeRefusal(http.StatusOK, first.Error)
	case err != nil || first.Header == nil:
		return r.stream.client.notKSQL(errors.New("the result has no header"))
	}
	r.queryID = first.Header.QueryID
	// A pull query on a table cannot be closed by its id, which is not even unique.
	if !strings.HasPrefix(r.queryID, "query_") {
		r.stream.closeID = r.queryID
	}
	r.row.schema, err = r.stream.client.schemas.Parse(first.Header.Schema)
	return err
}

func (m message) failed() bool { return len(m.Error) > 0 && string(m.Error) != "null" }

// QueryID returns the id under which SHOW QUERIES lists a push query.
func (r *Rows) QueryID() string { return r.queryID }

// Schema returns the result's columns. Only a pull query on a table marks its keys.
func (r *Rows) Schema() types.Schema { return r.row.schema }

// OnNotice sets a function that Next calls with each notice. The default is to drop them.
func (r *Rows) OnNotice(handle func(Notice)) { r.onNotice = handle }

// Next waits for the next row, and returns false when there will be no more.
func (r *Rows) Next() bool {
	for r.reading() {
		data, err := r.envelope.next()
		switch {
		case errors.Is(err, io.EOF):
			r.serverEnded(wire.QueryCompleted)
		case err != nil:
			r.fail(err)
		case r.readMessage(data):
			return true
		}
	}
	return false
}

// Row returns the row that Next found.
func (r *Rows) Row() Row { return r.row }

// Buffered reports whether another row has already arrived, so that Next will
// not wait. To batch rows with no delay, flush the batch whenever it is false.
func (r *Rows) Buffered() bool { return r.end == NotEnded && r.envelope.rowReady() }

// Err returns the error that ended the rows: an [*Error], [ErrQueryLost],
// [ErrTimeout] or the context's. It is nil after a full result, and after Close.
func (r *Rows) Err() error { return r.err }

// End says why there are no more rows.
func (r *Rows) End() End { return r.reason() }

// Close ends the query on the server, if it still runs.
func (r *Rows) Close() { r.stream.close() }

// readMessage reports whether the message was a row.
func (r *Rows) readMessage(data []byte) (isRow bool) {
	if r.row.readUsual(&r.decoder, data) {
		return true
	}
	r.decoder.ResetBytes(data)
	err := r.decoder.ObjBytes(func(d *jx.Decoder, name []byte) error {
		if string(name) != "row" || d.Next() == jx.Null {
			return d.Skip()
		}
		isRow = true
		return r.row.read(d)
	})
	if err == nil && !isRow {
		err = r.readOther(data)
	}
	if err != nil {
		r.fail(r.stream.client.notKSQL(fmt.Errorf("%.80q: %w", data, err)))
		return false
	}
	return isRow
}

func (r *Rows) readOther(data []byte) error {
	var m message
	switch err := json.Unmarshal(data, &m); {
	case err != nil:
		return err
	case m.failed():
		r.serverFailed(decodeRefusal(http.StatusOK, m.Error))
	case m.Final != nil:
		r.serverEnded(*m.Final)
	case m.Notice != nil && r.onNotice != nil:
		r.onNotice(*m.Notice)
	}
	return nil
}

func (r *Rows) serverFailed(refusal *Error) {
	if refusal.Code == CodeShuttingDown {
		r.fail(fmt.Errorf("%w: %w", ErrQueryLost, refusal))
	} else {
		r.fail(refusal)
	}
}

func (r *Rows) serverEnded(finalMessage string) {
	switch {
	case finalMessage == wire.LimitReached:
		r.finish(EndLimit, nil)
	case r.stream.kind == syntax.Push:
		r.finish(EndFailed, errEndedByServer)
	default:
		r.finish(EndCompleted, nil)
	}
}
