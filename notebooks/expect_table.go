package notebooks

import (
	"regexp"
	"slices"
	"strings"

	"ksqlworkbench/ksql/words"
)

// table is a GitHub table. Its cells are still markdown, but for escaped pipes.
type table struct {
	header tableRow
	rows   []tableRow
}

type tableRow struct {
	line  int
	cells []string
}

var (
	ruleCell   = regexp.MustCompile(`^:?-+:?$`)
	blockStart = regexp.MustCompile("^\\s*(#{1,6}(\\s|$)|>|```|~~~|<!--|([-*+]|\\d+[.)])\\s[^|]*$)")
)

// readTable reads the table that lines start with, the first of which has the
// number first. Used counts the lines that belong to it, even with an error.
func readTable(lines []string, first int) (t table, used int, err error) {
	head := skipBlanks(lines, 0)
	if head == len(lines) || !strings.Contains(lines[head], "|") {
		return t, 0, errorAt(first-1, "%s needs a table under it, with | between the columns", expectMarker)
	}
	t.header = tableRow{first + head, splitRow(lines[head])}
	used = head + 1
	if rule := skipBlanks(lines, used); rule < len(lines) && isRule(lines[rule]) {
		used = rule + 1
	} else {
		err = errorAt(t.header.line, "the table needs a line such as |---|---| under the names of its columns")
	}
	for at := t.nextRow(lines, used); at >= 0; at = t.nextRow(lines, used) {
		t.rows, used = append(t.rows, tableRow{first + at, splitRow(lines[at])}), at+1
	}
	if err != nil {
		return t, used, err
	}
	return t, used, t.checkWidths()
}

// nextRow returns the index of the row at or after from, or -1. In markdown a
// blank line ends a table, but rows after one are surely meant to be checked.
func (t table) nextRow(lines []string, from int) int {
	at := skipBlanks(lines, from)
	switch {
	case at == len(lines) || blockStart.MatchString(lines[at]):
		return -1
	case at == from:
		return at
	case at+1 < len(lines) && isRule(lines[at+1]): // Another table begins.
		return -1
	case strings.HasPrefix(strings.TrimSpace(lines[at]), "|"):
		return at
	case !strings.HasPrefix(strings.TrimSpace(lines[from-1]), "|") && len(splitRow(lines[at])) > 1:
		return at
	default:
		return -1
	}
}

func (t table) checkWidths() error {
	for _, row := range t.rows {
		switch have, want := len(row.cells), len(t.header.cells); {
		case have > want:
			return errorAt(row.line, `this row has %d cells, and the table has %s: write a | in a value as \|`, have, words.Counted(want, "column"))
		case have < want:
			return errorAt(row.line, "this row has %s, and the table has %d columns: a row needs a value for each, and other text needs a blank line before it", words.Counted(have, "cell"), want)
		}
	}
	return nil
}

func skipBlanks(lines []string, at int) int {
	for at < len(lines) && isBlank(lines[at]) {
		at++
	}
	return at
}

func isRule(line string) bool {
	return !slices.ContainsFunc(splitRow(line), func(cell string) bool { return !ruleCell.MatchString(cell) })
}

// splitRow cuts a line at each pipe that has no backslash before it, as GitHub does.
func splitRow(line string) []string {
	const escapedPipe = "\x00" // A notebook cannot hold this character.
	line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, escapedPipe)
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), escapedPipe, "|")
	}
	return cells
}

// joinRow undoes splitRow.
func joinRow(cells []string) string {
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	return row.String() + "|"
}
