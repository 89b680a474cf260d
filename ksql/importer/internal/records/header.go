package records

import (
	"slices"
	"strings"
	"unicode/utf8"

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

// declaredSeparator reads a first line such as sep=; which tells Excel the separator.
func declaredSeparator(head string) (rune, bool) {
	head = strings.TrimPrefix(head, `"`)
	if len(head) < len("sep=;") || !strings.EqualFold(head[:4], "sep=") {
		return 0, false
	}
	separator, _ := utf8.DecodeRuneInString(head[4:])
	return separator, true
}

// findSeparator takes the one that cuts the most rows into equally many fields.
// Zero means that the file has one column.
func (r *Reader) findSeparator(head string) (best rune) {
	if declared, ok := declaredSeparator(head); ok {
		return declared
	}
	var most []int
	for _, separator := range "\t;,|" {
		if strings.Trim(head, " \r\n"+string(separator)) == "" { // an empty sheet
			return separator
		}
		rows := r.firstRows(head, separator)
		count, width := commonWidth(rows)
		score := []int{count, width}
		if count > 0 && slices.Compare(score, most) > 0 && !r.isOneColumn(rows, count) {
			best, most = separator, score
		}
	}
	return best
}

// commonWidth finds the number of fields, above one, that the most rows have.
func commonWidth(rows []row) (count, width int) {
	counts := map[int]int{}
	for _, row := range rows {
		if n := len(row.fields); n > 1 {
			if counts[n]++; counts[n] > count {
				count, width = counts[n], n
			}
		}
	}
	return count, width
}

// isOneColumn tells a name above values with commas in them from a title above a table.
func (r *Reader) isOneColumn(rows []row, wideRows int) bool {
	firstWide := slices.IndexFunc(rows, func(row row) bool { return len(row.fields) > 1 })
	switch {
	case firstWide == 0:
		return false
	case r.expectedIn(rows[0]) > r.expectedIn(rows[firstWide]):
		return true
	default:
		return wideRows == 1 || wideRows*2 <= len(rows)-firstWide || firstWide == 1 && typedIn(rows[1]) == len(rows[1].fields)
	}
}

func (r *Reader) expectedIn(row row) (n int) {
	for _, f := range row.fields {
		if spelling.FindName(r.options.Expected, f.text) >= 0 {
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
	if line = rows[header].line; known == 0 && typedIn(rows[header]) > 0 {
		return 0, fault.At(line, "this row has numbers or dates, so it may be data and not the columns' names").
			Or("header", itoa(line), "It has the names").Or("header", "none", "It is data")
	}
	return line, nil
}
