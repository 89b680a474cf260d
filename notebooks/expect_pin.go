package notebooks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/types"
	"ksqlworkbench/ksql/words"
)

// The most that Pin writes. People have to read an expect table.
const (
	maxPinnedRows  = 1000
	maxPinnedBytes = 256 << 10
)

// Pin returns prose that starts with the expect table for a result. Values are
// as the server spelled them, or nil for NULL. If prose started with an expect
// table, that is replaced, and the rest is kept.
func Pin(prose string, columns types.Schema, rows [][]*string) (string, error) {
	switch {
	case len(columns) == 0:
		return "", errors.New("it has no columns")
	case len(rows) > maxPinnedRows:
		return "", fmt.Errorf("it has %d rows, and the limit is %d", len(rows), maxPinnedRows)
	}
	pinned := []string{expectMarker, writeHeader(columns)}
	for _, row := range rows {
		line, err := pinRow(columns, row)
		if err != nil {
			return "", err
		}
		pinned = append(pinned, line)
	}
	text := strings.Join(pinned, "\n")
	if len(text) > maxPinnedBytes {
		return "", fmt.Errorf("its table would take %d KiB, and the limit is %d", (len(text)+1023)>>10, maxPinnedBytes>>10)
	}
	if rest := withoutExpected(prose); rest != "" {
		text += "\n\n" + rest
	}
	return text, nil
}

func writeHeader(columns types.Schema) string {
	names, rule := make([]string, len(columns)), "|"
	for i, column := range columns {
		names[i] = textCell(column.Name)
		if column.Type.Kind.Numeric() {
			rule += "--:|"
		} else {
			rule += "---|"
		}
	}
	return joinRow(names) + "\n" + rule
}

func pinRow(columns types.Schema, row []*string) (string, error) {
	if len(row) != len(columns) {
		return "", fmt.Errorf("a row has %s for %s", words.Counted(len(row), "value"), words.Counted(len(columns), "column"))
	}
	cells := make([]string, len(row))
	for i, column := range columns {
		var value types.Value
		var err error
		if row[i] != nil {
			value, err = parseValue(*row[i], column.Type)
		}
		if err == nil { // A time far from now, inside a STRUCT, has no spelling that reads back.
			cells[i] = writeCell(value, column.Type)
			_, err = readCell(cells[i], column.Type)
		}
		if err != nil {
			return "", fmt.Errorf("in column %s, %w", column.Name, err)
		}
	}
	return joinRow(cells), nil
}

func withoutExpected(prose string) string {
	lines := strings.Split(prose, "\n")
	start := skipBlanks(lines, 0)
	if start < len(lines) && isExpectMarker(lines[start]) {
		t, used, _ := readTable(lines[start+1:], 0) // A faulty table is replaced too.
		// A line with no pipe is a row to markdown, but it may be prose that was typed too close.
		if i := slices.IndexFunc(t.rows, func(row tableRow) bool { return !strings.Contains(lines[start+1+row.line], "|") }); i >= 0 {
			used = t.rows[i].line
		}
		start = skipBlanks(lines, start+1+used)
	}
	return strings.Join(lines[start:], "\n")
}
