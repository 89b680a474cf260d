package records

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// declaredSeparator reads a first line such as sep=; which tells Excel the separator.
func declaredSeparator(head string) (rune, bool) {
	head = strings.TrimPrefix(head, `"`)
	if len(head) < len("sep=;") || !strings.EqualFold(head[:4], "sep=") {
		return 0, false
	}
	separator, _ := utf8.DecodeRuneInString(head[4:])
	return separator, true
}

// findSeparator takes the one that gives the expected names, or else cuts the most
// rows into equally many fields. Zero means that the file has one column.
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
		score := []int{0, count, width}
		for _, row := range rows[:min(len(rows), 10)] {
			score[0] = max(score[0], r.expectedIn(row)-1) // One name can be there by chance.
		}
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
	case r.options.Header == rows[0].line, r.expectedIn(rows[0]) > r.expectedIn(rows[firstWide]):
		return true
	default:
		return wideRows == 1 || wideRows*2 <= len(rows)-firstWide || firstWide == 1 && typedIn(rows[1]) == len(rows[1].fields)
	}
}
