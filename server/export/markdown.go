package export

import (
	"bufio"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/types"
)

type markdown struct {
	out     *bufio.Writer
	deletes bool
	cells   []string
}

// Markdown writes a GitHub table. NULL is bare, and text that could be misread
// is quoted as in SQL.
func Markdown(out *bufio.Writer) Format { return &markdown{out: out} }

func (m *markdown) Begin(columns types.Schema, deletes bool) {
	m.deletes = deletes
	for _, column := range columns {
		m.cells = append(m.cells, escapeMarkup(column.Name))
	}
	m.endLine(escapeMarkup(deletedName))
	for _, column := range columns {
		rule := "---"
		if column.Type.Kind.Numeric() {
			rule = "---:"
		}
		m.cells = append(m.cells, rule)
	}
	m.endLine("---")
}

func (m *markdown) Row(values [][]byte, deleted bool) {
	for _, value := range values {
		cell := "NULL"
		if !IsNull(value) {
			cell = escapeMarkup(quoteIfUnclear(Text(value)))
		}
		m.cells = append(m.cells, cell)
	}
	m.endLine(strconv.FormatBool(deleted))
}

func (m *markdown) endLine(deletedCell string) {
	if m.deletes {
		m.cells = append(m.cells, deletedCell)
	}
	m.out.WriteString("| " + strings.Join(m.cells, " | ") + " |\n")
	m.cells = m.cells[:0]
}

// quoteIfUnclear quotes what would be mistaken for NULL or for quoted text, or
// what a table would trim.
func quoteIfUnclear(text string) string {
	if text == "" || text[0] == '\'' || strings.EqualFold(text, "NULL") || text != strings.TrimSpace(text) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return text
}

func escapeMarkup(text string) string {
	escaped := make([]byte, 0, len(text))
	for i, c := range []byte(text) {
		switch {
		case c == '\n':
			escaped = append(escaped, "&#10;"...)
		case c == '\r':
			escaped = append(escaped, "&#13;"...)
		case isMarkup(text[:i], c, text[i+1:]):
			escaped = append(escaped, '\\', c)
		default:
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}

// isMarkup reports whether a character could be taken for markup or make a link where it stands.
func isMarkup(before string, c byte, after string) bool {
	switch c {
	case '_':
		return before == "" || after == "" || !isAlphanumeric(before[len(before)-1]) || !isAlphanumeric(after[0])
	case ':':
		return strings.HasPrefix(after, "//")
	case '.':
		return strings.EqualFold(before[max(0, len(before)-len("www")):], "www")
	default:
		return strings.IndexByte("\\`*[]<>|~&$@", c) >= 0
	}
}

func isAlphanumeric(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
