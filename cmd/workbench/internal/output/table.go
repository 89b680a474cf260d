package output

import (
	"bufio"
	"fmt"
	"strings"

	"ksqlworkbench/server/export"
)

const (
	// measuredRows is how many rows are held back to find the columns' widths.
	measuredRows = 1000
	// widestColumn keeps one long value from padding every row. It is not cut.
	widestColumn = 60
)

var lineBreaks = strings.NewReplacer("\n", `\n`, "\t", `\t`)

// A table aligns rows for people. A column widens when a later row needs it to.
type table struct {
	out     *bufio.Writer
	header  Header
	widths  []int
	heading []string // nil once it is written
	held    []tableRow
}

type tableRow struct {
	cells   []string
	deleted bool
}

func (t *table) begin(h Header) {
	if h.Title != "" {
		fmt.Fprintln(t.out, Printable(h.Title))
	}
	t.header, t.widths, t.heading = h, make([]int, len(h.Columns)), h.Columns.Names()
	t.measure(t.heading)
}

func (t *table) row(values [][]byte, deleted bool) {
	cells := make([]string, len(values))
	for i, value := range values {
		if cells[i] = export.Text(value); export.IsNull(value) {
			cells[i] = "NULL"
		}
	}
	t.measure(cells)
	if t.held = append(t.held, tableRow{cells, deleted}); len(t.held) == measuredRows {
		t.flush()
	}
}

// measure also makes each cell safe to show on one line.
func (t *table) measure(cells []string) {
	for i := range cells {
		cells[i] = lineBreaks.Replace(Printable(cells[i]))
		t.widths[i] = max(t.widths[i], min(Width(cells[i]), widestColumn))
	}
}

func (t *table) flush() {
	if t.heading != nil {
		rule := make([]string, len(t.widths))
		for i, width := range t.widths {
			rule[i] = strings.Repeat("-", width)
		}
		t.writeRow(tableRow{cells: t.heading})
		t.writeRow(tableRow{cells: rule})
		t.heading = nil
	}
	for _, row := range t.held {
		t.writeRow(row)
	}
	t.held = t.held[:0]
}

func (t *table) writeRow(row tableRow) {
	var line strings.Builder
	for i, cell := range row.cells {
		padding := strings.Repeat(" ", max(0, t.widths[i]-Width(cell)))
		if t.header.Columns[i].Type.Kind.Numeric() {
			line.WriteString(padding + cell + "  ")
		} else {
			line.WriteString(cell + padding + "  ")
		}
	}
	if row.deleted {
		line.WriteString("(deleted)")
	}
	fmt.Fprintln(t.out, strings.TrimRight(line.String(), " "))
}
