package output

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
)

// csv writes RFC 4180 fields. encoding/csv cannot tell NULL from an empty
// string, and would write a lone NULL as a blank line, which readers skip.
type csv struct {
	out    *bufio.Writer
	header Header
	fields []string
}

func (c *csv) begin(h Header) {
	c.header = h
	for _, column := range h.Columns {
		c.fields = append(c.fields, quoteCSV(keepAsText(column.Name)))
	}
	c.endLine(deletedName)
}

func (c *csv) row(values [][]byte, deleted bool) {
	for i, value := range values {
		switch {
		case isNull(value) && len(values) == 1 && !c.header.Deletes:
			c.fields = append(c.fields, `""`)
		case isNull(value):
			c.fields = append(c.fields, "")
		case value[0] == '"' && !c.header.Columns[i].Type.Kind.Numeric():
			c.fields = append(c.fields, quoteCSV(keepAsText(plainText(value))))
		default:
			c.fields = append(c.fields, quoteCSV(plainText(value)))
		}
	}
	c.endLine(strconv.FormatBool(deleted))
}

func (c *csv) endLine(deletedField string) {
	if c.header.Deletes {
		c.fields = append(c.fields, deletedField)
	}
	fmt.Fprintln(c.out, strings.Join(c.fields, ","))
	c.fields = c.fields[:0]
}

func (c *csv) flush() {}

// keepAsText stops a spreadsheet from running text as a formula.
func keepAsText(text string) string {
	if trimmed := strings.TrimLeft(text, " "); trimmed != "" && strings.IndexByte("=+-@\t\r\n", trimmed[0]) >= 0 {
		return "'" + text
	}
	return text
}

// quoteCSV also quotes the separators that spreadsheets use in other locales.
func quoteCSV(text string) string {
	if text != "" && !strings.ContainsAny(text, ",;\t\"\r\n") {
		return text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}
