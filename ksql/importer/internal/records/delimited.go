package records

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/importer/internal/fault"
)

// delimited reads the rows below a header.
type delimited struct {
	*Reader
	splitter splitter
	header   []field
	// least is how many fields a row must have: the header may end in separators.
	least int
	// quotesAll says that "" is how the file writes NULL, and not an empty text.
	quotesAll bool
	row       row
}

func (r *Reader) openDelimited(head string) (err error) {
	if r.Separator = r.options.Separator; r.Separator == 0 {
		r.Separator = r.findSeparator(head)
	}
	separator := cmp.Or(r.Separator, '\n') // No line has that in it.
	d := &delimited{Reader: r, splitter: splitter{r.text, string(separator)}}
	r.next = d.read
	if _, declared := declaredSeparator(head); declared {
		if _, err := r.text.readLine(); err != nil {
			return err
		}
	}
	rows := r.firstRows(head, separator)
	switch r.Header = r.options.Header; {
	case len(rows) == 0:
	case r.Header == NoHeader:
		return d.name(make([]field, len(rows[0].fields)))
	case r.Header == 0:
		if r.Header, err = r.findHeader(rows); err != nil {
			return err
		}
	}
	return d.readHeader()
}

func (d *delimited) readHeader() error {
	for {
		switch err := d.splitter.split(&d.row); {
		case errors.Is(err, io.EOF), errors.Is(err, errCut):
			return fault.At(max(d.Header, 0), "the file ends before the columns' names")
		case err != nil:
			return err
		case d.row.filled() == 0:
		case d.row.line < d.Header:
			d.Titles++
		case d.row.err != nil:
			return fault.At(d.row.line, "%v", d.row.err)
		default:
			d.Header, d.header = d.row.line, slices.Clone(d.row.fields)
			return d.name(d.header)
		}
	}
}

// name numbers the columns that have no name, or one that is taken.
func (d *delimited) name(header []field) error {
	if len(header) > MaxColumns {
		return tooManyColumns(max(d.Header, 0))
	}
	d.quotesAll = len(header) == 1 || !slices.ContainsFunc(header, func(f field) bool { return !f.quoted && f.text != "" })
	for i, f := range header {
		name := strings.Join(strings.Fields(f.text), " ")
		if name != "" || d.Header == NoHeader {
			d.least = i + 1
		}
		if name == "" {
			name = Unnamed(i)
		}
		for slices.Contains(d.Names, name) {
			name += " (" + itoa(i+1) + ")"
		}
		d.Names = append(d.Names, name)
	}
	return nil
}

// Unnamed returns the name of a column that the header leaves blank.
func Unnamed(column int) string { return "column " + itoa(column+1) }

func (d *delimited) read(record *Record) error {
	for {
		switch err := d.splitter.split(&d.row); {
		case err != nil:
			return err
		case d.row.filled() == 0 && (len(d.Names) > 1 || !d.row.fields[0].quoted):
		case d.options.skips(d.row.line):
			d.Skipped++
		case len(d.header) > 1 && slices.Equal(d.row.fields, d.header):
			d.Repeats++
		default:
			d.fill(record)
			return nil
		}
	}
}

func (d *delimited) fill(record *Record) {
	fields := d.row.fields
	for len(fields) > len(d.Names) && fields[len(fields)-1].text == "" {
		fields = fields[:len(fields)-1]
	}
	switch record.Line, record.Err = d.row.line, d.row.err; {
	case record.Err != nil:
	case len(fields) > len(d.Names):
		record.Err = fault.New("the row has %d fields, but there are %d columns: a field with %q in it needs quotes", len(fields), len(d.Names), d.splitter.separator)
	case len(fields) < d.least:
		record.Err = fault.New("the row has only %d of the %d fields: it starts with %s", len(fields), d.least, fault.Quote(fields[0].text))
	default:
		for _, f := range fields {
			record.cells = append(record.cells, d.cell(f))
		}
	}
}

func (d *delimited) cell(f field) Cell {
	switch {
	case f.text == "" && (!f.quoted || d.quotesAll):
		return Cell{}
	case len(f.text) > 1 && f.text[0] == '\'' && strings.IndexByte("=+-@", f.text[1]) >= 0:
		return Cell{Text, f.text[1:]} // An export's guard against formulas.
	default:
		return Cell{Text, f.text}
	}
}

func tooManyColumns(line int) error {
	return fault.At(line, "the file is over the limit of %d columns", MaxColumns)
}

func itoa(n int) string { return strconv.Itoa(n) }
