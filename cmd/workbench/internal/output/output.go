// Package output writes results as a table, as CSV or as JSON Lines.
//
// Values arrive as the JSON that the server sent and are never parsed as
// numbers, so every digit is kept. A Writer belongs to one goroutine.
package output

import (
	"bufio"
	"fmt"
	"io"

	"ksqlworkbench/ksql/types"
	"ksqlworkbench/server/export"
)

// Formats are the names that [New] takes.
var Formats = []string{"table", "csv", "json"}

// A Header begins a result.
type Header struct {
	Columns types.Schema
	// Title, if there is one, is shown above a table.
	Title string
	// Deletes says that a row of the result may be a delete.
	Deletes bool
}

// A format turns results into text. It may hold rows back until flush. A write
// error sticks to the bufio.Writer, so formats do not check for one.
type format interface {
	begin(Header)
	row(values [][]byte, deleted bool)
	flush()
}

// direct is a format that holds nothing back.
type direct struct{ export.Format }

func (d direct) begin(h Header)                    { d.Begin(h.Columns, h.Deletes) }
func (d direct) row(values [][]byte, deleted bool) { d.Row(values, deleted) }
func (d direct) flush()                            {}

// A Writer writes one result after another.
type Writer struct {
	out     *bufio.Writer
	name    string
	format  format
	started bool
	// forPeople allows text that is not rows.
	forPeople bool
}

// New returns a Writer for one of the [Formats].
func New(to io.Writer, name string) (*Writer, error) {
	w := &Writer{out: bufio.NewWriterSize(to, 64<<10), name: name}
	switch name {
	case "table":
		w.format, w.forPeople = &table{out: w.out}, true
	case "csv":
		w.format = direct{export.CSV(w.out)}
	case "json":
		w.format = direct{export.JSONLines(w.out)}
	default:
		return nil, fmt.Errorf("there is no format %q: use table, csv or json", name)
	}
	return w, nil
}

// NeedsDeletes reports whether the format goes by [Header.Deletes], which is
// otherwise not worth finding out.
func (w *Writer) NeedsDeletes() bool { return w.name == "csv" }

// Begin starts a result. The one before must have been flushed.
func (w *Writer) Begin(h Header) {
	if w.started && w.name != "json" {
		w.out.WriteByte('\n')
	}
	w.started = true
	w.format.begin(h)
}

// Row writes a row, which has a JSON value for each column.
func (w *Writer) Row(values [][]byte, deleted bool) {
	w.format.row(values, deleted)
}

// TextRow writes a row of strings.
func (w *Writer) TextRow(texts ...string) {
	values := make([][]byte, len(texts))
	for i, text := range texts {
		values[i] = export.Quote(text)
	}
	w.Row(values, false)
}

// BeginText starts a result that is lines of text, such as a plan. Where the
// format has only rows, they go in one column with the given name.
func (w *Writer) BeginText(name string) {
	if !w.forPeople {
		w.Begin(Header{Columns: TextColumns(name)})
	} else if w.started {
		w.out.WriteByte('\n')
	}
	w.started = true
}

// Text writes one or more lines of a result that [Writer.BeginText] started.
func (w *Writer) Text(text string) {
	if w.forPeople {
		fmt.Fprintln(w.out, Printable(text))
	} else {
		w.TextRow(text)
	}
}

// Flush sends on all that has been written, and reports any failure so far.
func (w *Writer) Flush() error {
	w.format.flush()
	if err := w.out.Flush(); err != nil {
		return fmt.Errorf("write the results: %w", err)
	}
	return nil
}

// TextColumns returns columns of type STRING.
func TextColumns(names ...string) types.Schema {
	columns := make(types.Schema, len(names))
	for i, name := range names {
		columns[i] = types.Column{Name: name, Type: types.Of(types.String)}
	}
	return columns
}
