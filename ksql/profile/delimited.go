package profile

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"strconv"
	"unicode/utf8"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/types"
)

// Delimiter returns the delimiter, as a WITH clause spells it, that cuts nine
// lines in ten into the same number of fields. Text with a comma in it is more often
// followed by a space, and does not count. It returns nil if there is none.
func Delimiter(lines [][]byte) *string {
	for _, delimiter := range []string{"TAB", "|", ";", ","} {
		width, rows := commonWidth(lines, delimiter)
		spaced := 0
		for _, row := range rows {
			if width > 1 && len(row[1]) > 0 && row[1][0] == ' ' {
				spaced++
			}
		}
		if width > 1 && 10*(len(rows)-spaced) >= 9*len(lines) {
			return &delimiter
		}
	}
	return nil
}

// commonWidth returns the most common number of fields, and the lines that have it.
func commonWidth(lines [][]byte, delimiter string) (width int, rows [][]string) {
	comma, _ := utf8.DecodeRuneInString(cmp.Or(map[string]string{"TAB": "\t", "SPACE": " "}[delimiter], delimiter))
	byWidth := map[int][][]string{}
	for _, line := range lines {
		reader := csv.NewReader(bytes.NewReader(line))
		reader.Comma, reader.LazyQuotes = comma, true
		if row, err := reader.Read(); err == nil && len(row) <= MaxMembers {
			if byWidth[len(row)] = append(byWidth[len(row)], row); len(byWidth[len(row)]) > len(byWidth[width]) {
				width = len(row)
			}
		}
	}
	return width, byWidth[width]
}

func (in inference) delimited() side {
	s := side{format: serde.Format{Name: serde.Delimited, Delimiter: in.Format.Delimiter}}
	if s.format.Delimiter == nil {
		s.format.Delimiter = cmp.Or(Delimiter(in.data), new(","))
	}
	width, rows := commonWidth(in.data, *s.format.Delimiter)
	prefix := "COL"
	if in.role == types.KeyRole {
		prefix = "KEY"
	}
	for i := range max(width, 1) {
		var shape Shape
		for _, row := range rows {
			shape.AddText(row[i])
		}
		name := FreeName(prefix+strconv.Itoa(i+1), in.value.columns)
		s.columns = append(s.columns, types.Column{Name: name, Type: shape.Type()})
		in.remarks.add(name, shape.Note())
	}
	if in.role == types.ValueRole {
		in.note("DELIMITED records do not name their fields. You can rename the columns in the statement.")
	}
	return s
}
