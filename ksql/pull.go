package ksql

import (
	"context"
	"iter"

	"ksqlworkbench/ksql/internal/rowmap"
	"ksqlworkbench/ksql/syntax"
)

// A fault in mapping rows to Go values, or back, wraps one of these. Its text names the field and the column.
var (
	// ErrMismatch means that a Go type and the columns disagree in their names or types. It is found before any row.
	ErrMismatch = rowmap.ErrMismatch
	// ErrValue means that one value would overflow or be rounded, or is a NULL with no pointer to take it.
	ErrValue = rowmap.ErrValue
)

// Pull runs a pull query and returns all of its rows, or else none and an error.
func Pull[T any](ctx context.Context, on Querier, query Statement) ([]T, error) {
	all := []T{}
	for row, err := range Scan[T](ctx, on, query) {
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, nil
}

// First runs a pull query and returns its first row, if it has one.
func First[T any](ctx context.Context, on Querier, query Statement) (row T, found bool, err error) {
	rows, decoder, err := openPull[T](ctx, on, query)
	if err != nil {
		return row, false, err
	}
	defer rows.Close()
	if !rows.Next() {
		return row, false, rows.Err()
	}
	row, err = decoder.Decode(rows.Row().Columns)
	if rows.stream.closeID == "" {
		rows.Next() // A look-up in a table ends here, and reading its end saves the connection.
	}
	return row, err == nil, err
}

// Scan is [Pull] for a result too large to hold. Each loop over it runs the query, and an error is its last element.
func Scan[T any](ctx context.Context, on Querier, query Statement) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		rows, decoder, err := openPull[T](ctx, on, query)
		if err != nil {
			yield(none, err)
			return
		}
		defer rows.Close()
		for rows.Next() {
			if row, err := decoder.Decode(rows.Row().Columns); !yield(row, err) || err != nil {
				return
			}
		}
		if rows.Err() != nil {
			yield(none, rows.Err())
		}
	}
}

func openPull[T any](ctx context.Context, on Querier, query Statement) (*Rows, *rowmap.Decoder[T], error) {
	session, st, err := ready(ctx, on, query)
	if err != nil {
		return nil, nil, err
	}
	if st.kind != syntax.Pull && (st.tree != nil || st.kind == syntax.Push) {
		return nil, nil, st.refuse("expected a pull query, which is a SELECT with no EMIT; Push runs one that has it")
	}
	rows, err := session.query(ctx, st)
	if err != nil {
		return nil, nil, err
	}
	decoder, err := rowmap.NewDecoder[T](rows.Schema())
	if err != nil {
		rows.Close()
		return nil, nil, err
	}
	return rows, decoder, nil
}
