package records

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/importer/internal/spelling"
)

// headRows is how many rows the separator and the header are found from.
const headRows = 100

// firstRows splits the start of a file, as far as it can, and leaves out the empty rows.
func (r *Reader) firstRows(head string, separator rune) (rows []row) {
	s := splitter{r.headText(strings.NewReader(strings.ToValidUTF8(head, "?"))), string(separator)}
	_, declares := declaredSeparator(head)
	for len(rows) < headRows {
		var next row
		if s.split(&next) != nil {
			break
		}
		if next.err == nil && next.filled() > 0 && (next.line > 1 || !declares) && next.line >= r.options.Header {
			rows = append(rows, next)
		}
	}
	return rows
}

func (r *Reader) expectedIn(row row) (n int) {
	for _, f := range row.fields {
		if r.expected[spelling.Fold(f.text)] {
			n++
		}
	}
	return n
}

// typedIn counts the fields that are numbers or times, which names seldom are.
func typedIn(row row) (n int) {
	for _, f := range row.fields {
		if spelling.IsNumberOrTime(f.text) {
			n++
		}
	}
	return n
}

// findHeader returns the line of the row that names the columns, below any titles.
func (r *Reader) findHeader(rows []row) (line int, err error) {
	_, width := commonWidth(rows)
	filled := make([]int, len(rows))
	for i := range rows {
		filled[i] = min(rows[i].filled(), max(width, 1)) // A row with too many fields is no better a header.
		if filled[i] == width-1 && width > 2 && rows[i].fields[0].text == "" {
			filled[i]++ // A table's corner is often blank.
		}
	}
	usual := slices.Sorted(slices.Values(filled))[len(rows)*3/4]
	first := slices.IndexFunc(filled, func(n int) bool { return n*2 > usual })
	// A row of group names, or of an export's details, has fewer fields than the header below it.
	header := first
	if data := slices.IndexFunc(rows, func(row row) bool { return row.filled() >= usual && typedIn(row) > 0 }); data > first {
		header += slices.Index(filled[first:], slices.Max(filled[first:data]))
	}
	known := r.expectedIn(rows[header])
	for i, row := range rows[:min(len(rows), header+10)] {
		if n := r.expectedIn(row); n > known && (known == 0 && i < header || n > 1) {
			header, known = i, n
		}
	}
	if known > 0 {
		return rows[header].line, nil
	}
	return rows[header].line, doubtHeader(rows, header)
}

// doubtHeader asks about a header that has none of the names that were expected, if it could be data.
func doubtHeader(rows []row, header int) error {
	line := rows[header].line
	allText := !slices.ContainsFunc(rows, func(row row) bool { return typedIn(row) > 0 })
	switch {
	case typedIn(rows[header]) > 0:
		return fault.At(line, "this row has numbers or dates, so it may be data and not the columns' names").
			Or("header", itoa(line), "It has the names").Or("header", "none", "It is data")
	case allText && header == 1 && len(rows[0].fields) == 1 && rows[0].line == line-1:
		return fault.At(line-1, "%s is ambiguous: it may be a title above the columns' names, or the name of the only column", fault.Quote(rows[0].fields[0].text)).
			Or("header", itoa(line), "It is a title").Or("header", itoa(line-1), "It is the name")
	}
	return nil
}
