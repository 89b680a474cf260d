package ksql

import (
	"context"
	"errors"
	"iter"
	"slices"

	"ksqlworkbench/ksql/internal/rowmap"
	"ksqlworkbench/ksql/keying"
)

// A Change is one row of a push query.
type Change[T any] struct {
	Row T
	// Tombstone says that a table no longer has the row. Row then has only the
	// fields that hold its key and the bounds of its window, and the rest are zero.
	Tombstone bool
	// Key tells which row of a table or an aggregate this is, also if the query does not select its key.
	// It is a JSON array of the key's columns and any window's start and end. For a stream it is empty.
	Key string
}

// A Feed is a running push query. One goroutine reads it, through either All or Batches, and any may close it.
type Feed[T any] struct {
	rows    *Rows
	decoder *rowmap.Decoder[T]
	keys    *keying.Plan // nil for a stream

	// ahead is set once a goroutine reads the rows. err then belongs to that goroutine, until it closes ahead.
	ahead chan Change[T]
	err   error
}

// Push starts a push query and waits for its header. A [Query] needs no EmitChanges.
// The query runs until ctx ends, a loop over the feed does, or the feed is closed.
//
// It is not started again if it is lost, since ksqlDB cannot resume one.
func Push[T any](ctx context.Context, on Querier, query Statement) (*Feed[T], error) {
	p, err := planPush(ctx, on, query)
	if err != nil {
		return nil, err
	}
	return openFeed[T](ctx, p)
}

func openFeed[T any](ctx context.Context, p *push) (*Feed[T], error) {
	rows, err := p.session.query(ctx, p.statement)
	if err != nil {
		return nil, err
	}
	return newFeed[T](rows, p.keys)
}

func newFeed[T any](rows *Rows, keys *keying.Plan) (f *Feed[T], err error) {
	f = &Feed[T]{rows: rows, keys: keys}
	switch schema := rows.Schema(); {
	case keys == nil:
		f.decoder, err = rowmap.NewDecoder[T](schema)
	case slices.Equal(schema.Names(), keys.Columns):
		f.decoder, err = rowmap.NewDecoder[T](schema[:keys.Shown])
	default:
		err = errors.New("the result's columns are not those that EXPLAIN gave, so its keys cannot be told")
	}
	if err != nil {
		rows.Close()
		return nil, err
	}
	return f, nil
}

// QueryID returns the id under which SHOW QUERIES lists the query.
func (f *Feed[T]) QueryID() string { return f.rows.QueryID() }

// Close ends the query on the server, and a loop over the feed with no error.
func (f *Feed[T]) Close() { f.rows.Close() }

// All gives each change as it arrives. Leaving the loop closes the feed.
//
// Unless the query reaches its LIMIT or is closed, the last element is an error:
// the context's, [ErrQueryLost], an [*Error], or [ErrValue] for a row that T cannot hold.
func (f *Feed[T]) All() iter.Seq2[Change[T], error] {
	return func(yield func(Change[T], error) bool) {
		defer f.Close()
		for change, ok := f.next(); ok; change, ok = f.next() {
			if !yield(change, nil) {
				return
			}
		}
		if f.err != nil {
			yield(Change[T]{}, f.err)
		}
	}
}

func (f *Feed[T]) next() (change Change[T], ok bool) {
	if f.ahead == nil {
		return f.read()
	}
	change, ok = <-f.ahead
	return change, ok
}

func (f *Feed[T]) read() (change Change[T], ok bool) {
	if f.err != nil {
		return change, false
	}
	if !f.rows.Next() {
		f.err = f.rows.Err()
		return change, false
	}
	change, f.err = f.changeOf(f.rows.Row())
	return change, f.err == nil
}

// readAhead moves the reading to a goroutine, for a caller that must wait for something else too.
func (f *Feed[T]) readAhead() <-chan Change[T] {
	if f.ahead != nil {
		return f.ahead
	}
	f.ahead = make(chan Change[T])
	go func() {
		defer close(f.ahead)
		for change, ok := f.read(); ok; change, ok = f.read() {
			select {
			case f.ahead <- change:
			case <-f.rows.stream.ctx.Done(): // The next read says why.
			}
		}
	}()
	return f.ahead
}

func (f *Feed[T]) changeOf(row Row) (change Change[T], err error) {
	columns := row.Columns
	if change.Tombstone = row.Tombstone; row.Tombstone {
		if f.keys == nil {
			return change, errors.New("a row was deleted, but its key cannot be told, as the client could not parse the query")
		}
		columns = keyOfTombstone(f.keys, columns)
	}
	if f.keys != nil {
		change.Key = spellKey(f.keys, columns)
	}
	change.Row, err = f.decoder.Decode(columns)
	return change, err
}
