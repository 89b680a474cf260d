package ksql

import (
	"bytes"
	"fmt"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/types"
)

// A Row is one row of a result, still in the server's JSON. Its bytes are
// valid only until the next call of [Rows.Next]; those of [Row.Values] are the caller's to keep.
type Row struct {
	// Columns holds a valid JSON value for each column of the schema.
	Columns [][]byte
	// Tombstone marks a row that was deleted from a table. Only the columns that bear the key's names are filled in.
	Tombstone bool

	schema types.Schema
}

// Values decodes the row. Every digit that the server sent is kept.
func (r Row) Values() ([]types.Value, error) {
	values := make([]types.Value, len(r.Columns))
	for i := range values {
		var err error
		if values[i], err = r.Value(i); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Value decodes one column.
func (r Row) Value(column int) (types.Value, error) {
	v, err := wire.DecodeColumn(r.Columns[column], &r.schema[column].Type)
	if err != nil {
		return types.Value{}, fmt.Errorf("column %s: %w", r.schema[column].Name, err)
	}
	return v, nil
}

// AppendJSON appends the row as a JSON array.
func (r Row) AppendJSON(dst []byte) []byte {
	dst = append(dst, '[')
	for i, column := range r.Columns {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(dst, column...)
	}
	return append(dst, ']')
}

// readUsual reports whether a message was a row with nothing but its columns, and in the usual spelling.
func (r *Row) readUsual(d *jx.Decoder, message []byte) bool {
	rest, usual := bytes.CutPrefix(message, []byte(`{"row":{"columns":[`))
	r.Columns, r.Tombstone = r.Columns[:0], false
	for usual && len(rest) > 0 && rest[0] > ' ' {
		d.ResetBytes(rest)
		column, err := d.Raw()
		if err != nil {
			return false
		}
		r.Columns = append(r.Columns, column)
		rest, usual = bytes.CutPrefix(rest[len(column):], []byte(","))
		if !usual {
			return string(rest) == "]}}" && len(r.Columns) == len(r.schema)
		}
	}
	return false
}

// read takes {"columns":[…],"tombstone":true} apart, with no copy.
func (r *Row) read(d *jx.Decoder) error {
	r.Columns, r.Tombstone = r.Columns[:0], false
	err := d.ObjBytes(func(d *jx.Decoder, name []byte) (err error) {
		switch {
		case string(name) == "columns":
			return d.Arr(r.readColumn)
		case string(name) == "tombstone" && d.Next() == jx.Bool:
			r.Tombstone, err = d.Bool()
			return err
		default:
			return d.Skip()
		}
	})
	if err == nil && len(r.Columns) != len(r.schema) {
		return fmt.Errorf("a row has %d columns, but the header has %d", len(r.Columns), len(r.schema))
	}
	return err
}

func (r *Row) readColumn(d *jx.Decoder) error {
	d.Next() // Skips white space, which Raw would keep.
	column, err := d.Raw()
	r.Columns = append(r.Columns, column)
	return err
}
