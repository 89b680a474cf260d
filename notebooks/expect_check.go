package notebooks

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ksqlworkbench/ksql/types"
	"ksqlworkbench/ksql/words"
)

// maxListed is the most missing rows, and the most unexpected ones, that a failure shows.
const maxListed = 20

// Check compares a result with the table, in any order of rows and of columns.
// Its error is a *LineError, which lists the rows that differ.
func (e Expectation) Check(columns types.Schema, rows [][]types.Value) error {
	if e.Fault != nil {
		return e.Fault
	}
	order, err := e.table.columnsIn(columns)
	if err != nil {
		return err
	}
	actual, unmatched := make([]string, len(rows)), map[string]int{}
	for i, row := range rows {
		actual[i] = writeRow(row, columns, order)
		unmatched[actual[i]]++
	}
	var missing, unexpected []string
	for _, row := range e.table.rows {
		values, err := row.values(columns, order)
		if err != nil {
			return err
		}
		if text := writeRow(values, columns, order); unmatched[text] > 0 {
			unmatched[text]--
		} else {
			missing = append(missing, fmt.Sprintf("%s  (line %d)", text, row.line))
		}
	}
	for _, text := range actual {
		if unmatched[text]--; unmatched[text] >= 0 {
			unexpected = append(unexpected, text)
		}
	}
	if missing == nil && unexpected == nil {
		return nil
	}
	return errorAt(e.Line, "the result has %s: %d missing, %d unexpected\n%s",
		words.Counted(len(rows), "row"), len(missing), len(unexpected), e.table.difference(missing, unexpected))
}

func (t table) difference(missing, unexpected []string) string {
	text := fmt.Sprintf("%13s%s", "", joinRow(t.header.cells)) + listRows("- missing", missing) + listRows("+ unexpected", unexpected)
	if !norm.NFC.IsNormalString(text) {
		text += "\nnote: some of this text has its accents as separate characters, so rows that look alike may differ"
	}
	return text
}

// columnsIn returns the position in a result of each of the table's columns.
func (t table) columnsIn(columns types.Schema) ([]int, error) {
	names, order := columns.Names(), []int{}
	for _, cell := range t.header.cells {
		i := indexOfName(names, cellText(cell))
		if i < 0 {
			i = indexOfName(names, strings.Trim(cellText(cell), "*")) // It may be in bold.
		}
		switch {
		case i < 0:
			return nil, errorAt(t.header.line, "the result has no column %q: its columns are %s", cellText(cell), strings.Join(names, ", "))
		case slices.Contains(order, i):
			return nil, errorAt(t.header.line, "the table has the column %s twice", names[i])
		}
		order = append(order, i)
	}
	for i, name := range names {
		if !slices.Contains(order, i) {
			return nil, errorAt(t.header.line, "the table lacks the result's column %s: add it, or leave it out of the SELECT", name)
		}
	}
	return order, nil
}

func (r tableRow) values(columns types.Schema, order []int) (values []types.Value, err error) {
	values = make([]types.Value, len(columns))
	for cell, i := range order {
		if values[i], err = readCell(r.cells[cell], columns[i].Type); err != nil {
			return nil, errorAt(r.line, "column %s: %v", columns[i].Name, err)
		}
	}
	return values, nil
}

func writeRow(values []types.Value, columns types.Schema, order []int) string {
	cells := make([]string, len(order))
	for cell, i := range order {
		cells[cell] = writeCell(values[i], columns[i].Type)
	}
	return joinRow(cells)
}

func listRows(label string, rows []string) string {
	var list strings.Builder
	for _, row := range rows[:min(len(rows), maxListed)] {
		fmt.Fprintf(&list, "\n%-13s%s", label, row)
	}
	if len(rows) > maxListed {
		fmt.Fprintf(&list, "\n%-13sand %d more", label, len(rows)-maxListed)
	}
	return list.String()
}
