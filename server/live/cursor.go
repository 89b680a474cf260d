package live

import (
	"unicode/utf16"

	"ksqlworkbench/ksql/syntax"
)

// cursor walks forward through a text, counting as CodeMirror does and as people do.
type cursor struct {
	text     string
	offset   int
	units    int
	position syntax.Position
}

// moveTo returns a byte offset in UTF-16 units.
func (c *cursor) moveTo(offset int) int {
	offset = min(max(offset, c.offset), len(c.text))
	for _, r := range c.text[c.offset:offset] {
		c.units += utf16.RuneLen(r)
		if c.position.Column++; r == '\n' {
			c.position = syntax.Position{Line: c.position.Line + 1, Column: 1}
		}
	}
	c.offset = offset
	return c.units
}
