package notebooks

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

const expectMarker = "<!-- expect -->"

// anyExpectMarker also matches the ways in which expectMarker is mistyped, since a test
// that is taken for a comment would never fail.
var anyExpectMarker = regexp.MustCompile(`(?i)<!--+\s*expect(s|ed)?\s*:?\s*--+>`)

// An Expectation is an expect table: the rows that the SQL cell above it must give.
type Expectation struct {
	// Line is that of the marker.
	Line int
	// Cell is an index into the notebook's Cells, or -1 if the marker is under no SQL cell.
	Cell int
	// Fault is a *LineError if the marker can check nothing.
	Fault error

	table table
}

// A LineError is a fault on one line of a notebook. Its text leaves out the line.
type LineError struct {
	Line int
	Msg  string
}

func (e *LineError) Error() string { return e.Msg }

func errorAt(line int, format string, args ...any) error {
	return &LineError{Line: line, Msg: fmt.Sprintf(format, args...)}
}

// MayExpect reports whether text that does not parse as a notebook was meant to hold a test.
func MayExpect(text string) bool {
	return anyExpectMarker.MatchString(strings.ReplaceAll(text, "\x00", ""))
}

// Expectations returns one for each expect marker that is not shown as code.
func (nb *Notebook) Expectations() []Expectation {
	var found []Expectation
	for i, cell := range nb.Cells {
		for _, offset := range markerLines(cell) {
			e := Expectation{Line: cell.Line + offset, Cell: -1}
			switch {
			case cell.Kind == SQL:
				e.Fault = errorAt(e.Line, "this %s is inside a SQL cell: close the fence above it", expectMarker)
			case offset > 0 || i == 0 || nb.Cells[i-1].Kind != SQL:
				e.Fault = errorAt(e.Line, "this %s checks nothing: it must come right under a SQL cell, with no text between them", expectMarker)
			default:
				e.Cell = i - 1
				e.table, e.Fault = readExpected(strings.Split(cell.Text, "\n"), cell.Line)
			}
			found = append(found, e)
		}
	}
	return found
}

func readExpected(lines []string, first int) (table, error) {
	if !isExpectMarker(lines[0]) {
		return table{}, errorAt(first, "%s must be alone on its line, with the table under it", expectMarker)
	}
	t, _, err := readTable(lines[1:], first+1)
	return t, err
}

func isExpectMarker(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && anyExpectMarker.FindString(line) == line
}

// markerLines returns the lines of a cell that have a marker, counted from 0.
func markerLines(cell Cell) []int {
	if !anyExpectMarker.MatchString(cell.Text) {
		return nil
	}
	var found []int
	if cell.Kind == Markdown {
		found = markersInProse([]byte(cell.Text))
	}
	for i, line := range strings.Split(cell.Text, "\n") {
		// The first line of prose counts even if it is indented like code.
		if (cell.Kind == SQL || i == 0) && isExpectMarker(line) {
			found = append(found, i)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// markersInProse passes over code spans and blocks, in which a marker is only an example.
func markersInProse(source []byte) (found []int) {
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && (node.Kind() == ast.KindHTMLBlock || node.Kind() == ast.KindRawHTML) {
			html, line := rawHTML(node, source), bytes.Count(source[:max(node.Pos(), 0)], []byte("\n"))
			for _, at := range anyExpectMarker.FindAllIndex(html, -1) {
				found = append(found, line+bytes.Count(html[:at[0]], []byte("\n")))
			}
		}
		return ast.WalkContinue, nil
	})
	return found
}
