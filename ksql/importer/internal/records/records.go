// Package records reads CSV, TSV, JSON and JSON Lines as a stream of records.
//
// It holds one record at a time, and finds a file's layout from its start
// alone, so reading a file again gives the same records and the same columns.
package records

import (
	"bufio"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding"

	"ksqlworkbench/ksql/importer/internal/spelling"
)

const (
	// MaxSize is the most bytes in a record. Kafka takes no more by default.
	MaxSize = 1 << 20
	// MaxColumns is the most columns in a file.
	MaxColumns = 1000
	// NoHeader is the Header of a file whose first row is data.
	NoHeader = -1
	// WholeObject is the RowsIn of a JSON file whose outermost object is itself a row.
	WholeObject = "."
)

// A File can be read many times.
type File struct {
	// Name is used for its extension.
	Name string
	Data io.ReaderAt
	Size int64
	// Cut says that Data is only the file's start, whose last record may be incomplete.
	Cut bool
}

// Options say what would otherwise be found out.
type Options struct {
	// Encoding is that of a file with no byte-order mark. Nil is UTF-8.
	Encoding  encoding.Encoding
	Separator rune
	// Header is the line with the columns' names, or NoHeader.
	Header int
	// RowsIn is the member of a JSON object that holds the rows, or WholeObject.
	RowsIn string
	// Skip holds the lines whose records are left out.
	Skip []Lines
	// Expected are names that the header is likely to have.
	Expected []string
}

// Lines is a range of lines, with both its ends.
type Lines struct{ First, Last int }

func (o *Options) skips(line int) bool {
	return slices.ContainsFunc(o.Skip, func(l Lines) bool { return l.First <= line && line <= l.Last })
}

// Kind is how a cell's text is to be read.
type Kind uint8

// The kinds.
const (
	Null Kind = iota // an empty field, a missing member or null
	Text             // a field, or what a JSON string holds
	JSON             // any other JSON value
)

// A Cell is one value of a record.
type Cell struct {
	Kind Kind
	Text string
}

// A Record is one row of a file.
type Record struct {
	// Line is where it starts.
	Line int
	// Row is its number, if it starts on the same line as the one before, and otherwise 0.
	Row int
	// Err says why it has no cells. The records after it can still be read.
	Err   error
	cells []Cell
}

// Cell returns the value in a column.
func (r *Record) Cell(column int) Cell {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return Cell{}
}

// Layout is what has been found out about a file.
type Layout struct {
	// JSON is false for delimited text, which alone has a Separator and a Header.
	JSON      bool
	Separator rune
	Header    int
	// Names are those of the columns. In JSON, each record can add more.
	Names []string
	// Titles is the number of rows above the header, Repeats of copies of
	// the header among the rows, and Skipped of rows that Options.Skip names.
	Titles, Repeats, Skipped int
}

// A Reader gives a file's records in order. It belongs to one goroutine.
type Reader struct {
	Layout
	options Options
	// expected holds Options.Expected, folded.
	expected map[string]bool
	text     *text
	next     func(*Record) error
	record   Record
}

// Open finds a file's layout. What is wrong with the file is a *fault.Fault,
// with which the Reader has as much of the layout as was found.
func Open(file File, options Options) (*Reader, error) {
	r := &Reader{options: options, text: openText(file, options.Encoding), expected: map[string]bool{}}
	for _, name := range options.Expected {
		r.expected[spelling.Fold(name)] = true
	}
	head, err := r.text.head()
	if err != nil {
		return r, err
	}
	if r.JSON = isJSON(file.Name, head); r.JSON {
		return r, r.openJSON(file.Name, head)
	}
	return r, r.openDelimited(head)
}

// Next returns a record that is valid until the next call, or io.EOF.
func (r *Reader) Next() (*Record, error) {
	r.record = Record{cells: r.record.cells[:0]}
	err := r.next(&r.record)
	if errors.Is(err, errCut) {
		err = io.EOF
	}
	return &r.record, err
}

// Offset is about how many of the file's bytes have been read.
func (r *Reader) Offset() int64 {
	offset, _ := r.text.file.Seek(0, io.SeekCurrent) // A section's own offset cannot fail.
	return offset
}

// headText reads a file's start again, without moving on in the file.
func (r *Reader) headText(head io.Reader) *text {
	return &text{in: bufio.NewReader(head), line: 1, cut: r.text.cut || r.text.in.Buffered() == r.text.in.Size()}
}
