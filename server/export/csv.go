package export

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/types"
)

type csv struct {
	out     *bufio.Writer
	columns types.Schema
	deletes bool
	fields  []string
}

// CSV writes RFC 4180 fields. encoding/csv cannot tell NULL from an empty
// string, and would write a lone NULL as a blank line, which readers skip.
func CSV(out *bufio.Writer) Format { return &csv{out: out} }

func (c *csv) Begin(columns types.Schema, deletes bool) {
	c.columns, c.deletes = columns, deletes
	for _, column := range columns {
		c.fields = append(c.fields, quoteCSV(keepAsText(column.Name)))
	}
	c.endLine(deletedName)
}

func (c *csv) Row(values [][]byte, deleted bool) {
	for i, value := range values {
		switch {
		case IsNull(value) && len(values) == 1 && !c.deletes:
			c.fields = append(c.fields, `""`)
		case IsNull(value):
			c.fields = append(c.fields, "")
		case value[0] == '"' && !c.columns[i].Type.Kind.Numeric():
			c.fields = append(c.fields, quoteCSV(keepAsText(Text(value))))
		default:
			c.fields = append(c.fields, quoteCSV(Text(value)))
		}
	}
	c.endLine(strconv.FormatBool(deleted))
}

func (c *csv) endLine(deletedField string) {
	if c.deletes {
		c.fields = append(c.fields, deletedField)
	}
	fmt.Fprintln(c.out, strings.Join(c.fields, ","))
	c.fields = c.fields[:0]
}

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
