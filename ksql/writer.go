package ksql

import (
	"context"
	"fmt"
	"iter"
	"sync"
	"time"

	"ksqlworkbench/ksql/internal/rowmap"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// A Writer inserts structs into one stream or table, and deletes a table's keys. It is safe for concurrent use.
//
// It reads the source's columns once, so make a new one after altering the source or creating it again.
type Writer[T any] struct {
	client     *Client
	source     SourceDescription
	with       []*syntax.Property
	rows, keys *rowmap.Encoder[T]

	// deleting is held for reading by each Delete, so that Close waits for them.
	deleting sync.RWMutex
	// declaring guards deleter, which names the stream that tombstones go through, if there is one.
	declaring sync.Mutex
	deleter   string
}

// NewWriter checks T against the columns of a stream or table. The name is exact, as for [Col].
func NewWriter[T any](ctx context.Context, client *Client, source string) (*Writer[T], error) {
	described, err := client.Describe(ctx, source)
	if err != nil {
		return nil, err
	}
	create := syntax.DefinitionIn(described.Statement)
	switch {
	case described.Windowed():
		return nil, fmt.Errorf("%s cannot be written to, as its key has a window", source)
	case create.ReadOnly:
		return nil, fmt.Errorf("%s is read-only, as it was made by CREATE SOURCE", source)
	}
	rows, err := rowmap.NewEncoder[T](described.Schema())
	if err != nil {
		return nil, err
	}
	return &Writer[T]{client: client, source: described, with: create.With, rows: rows, keys: rows.Keys()}, nil
}

// Insert is [Writer.Insert] with a writer of its own.
func Insert[T any](ctx context.Context, client *Client, source string, rows ...T) error {
	w, err := NewWriter[T](ctx, client, source)
	if err != nil {
		return err
	}
	return w.Insert(ctx, rows...)
}

// Insert writes rows in order, and returns once all are stored. In a table, each replaces the row that has its key.
//
// If a value does not fit its column, nothing is written. That, and a row that the server refuses, is a [*RowError].
//
// ksqlDB cannot stream a row that has a ROWTIME, a NULL key, a NaN or an infinity, nor any
// row through a proxy that lacks HTTP/2. Each of those is an INSERT statement, which is far slower.
func (w *Writer[T]) Insert(ctx context.Context, rows ...T) error {
	encoded, err := w.encodeAll(w.rows, rows)
	if err != nil {
		return err
	}
	return w.client.insertAll(ctx, w.source.Name, w.rows.Columns, encoded)
}

// InsertSeq is [Writer.Insert] for rows that are too many to hold, or that come over time: none waits
// more than 50 ms to be sent. It stops at the first error, or at the first row after ctx has ended.
//
// It returns how many rows are known to be stored, counted from the first. After an error, more may be.
func (w *Writer[T]) InsertSeq(ctx context.Context, rows iter.Seq[T]) (stored int, err error) {
	out := newOutlet(ctx, w.client, w.source.Name, w.rows.Columns)
	for row := range rows {
		var values []types.Value
		if values, err = w.encode(w.rows, row); err != nil {
			err = &RowError{Row: out.written, Err: err}
		} else {
			err = out.write(values)
		}
		if err != nil {
			break
		}
	}
	return out.finish(err)
}

func (w *Writer[T]) encodeAll(encoder *rowmap.Encoder[T], rows []T) (encoded [][]types.Value, err error) {
	encoded = make([][]types.Value, len(rows))
	for i, row := range rows {
		if encoded[i], err = w.encode(encoder, row); err != nil {
			return nil, &RowError{Row: i, Err: err}
		}
	}
	return encoded, nil
}

// encode also refuses what the server would take, and its readers then skip.
func (w *Writer[T]) encode(encoder *rowmap.Encoder[T], row T) ([]types.Value, error) {
	values, err := encoder.Encode(row)
	for i, v := range values {
		switch column := &encoder.Columns[i]; {
		case column.Role == types.KeyRole && v.IsNull() && w.isTable():
			return nil, fmt.Errorf("%w: the primary key %s is NULL", ErrValue, column.Name)
		case column.Name == rowTime && v.Int() == (time.Time{}).UnixMilli():
			values[i] = types.Value{} // It was not set, so the server takes its own clock.
		case (column.Name == rowTime || column.Name == w.source.Timestamp) && v.Int() < 0:
			return nil, fmt.Errorf("%w: %s is the row's time, which cannot be before 1970", ErrValue, column.Name)
		case column.Name == w.source.Timestamp && v.IsNull():
			return nil, fmt.Errorf("%w: %s is the row's time, which cannot be NULL", ErrValue, column.Name)
		}
	}
	return values, err
}

func (w *Writer[T]) isTable() bool { return w.source.Type == string(syntax.Table) }
