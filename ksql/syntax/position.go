package syntax

import (
	"strings"
	"unicode/utf8"
)

// Span is a range of bytes in a text, from Start up to End.
type Span struct{ Start, End int }

// Range returns the span itself, which makes every struct that embeds one a Node.
func (s Span) Range() Span { return s }

// In returns the part of text that the span covers.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Shift moves the span by an offset, from a statement into its script.
func (s Span) Shift(offset int) Span { return Span{s.Start + offset, s.End + offset} }

// Position is a place in a text as people count: from 1, and in code points.
type Position struct{ Line, Column int }

// Locate returns the position of a byte offset, which is clamped to the text.
func Locate(text string, offset int) Position {
	before := text[:min(max(offset, 0), len(text))]
	return Position{
		Line:   strings.Count(before, "\n") + 1,
		Column: utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1,
	}
}

// Offset is the reverse of Locate. A column past the end of its line gives
// that line's end.
func (p Position) Offset(text string) int {
	at := Position{1, 1}
	for i, r := range text {
		if at.Line >= p.Line && (at.Column >= p.Column || r == '\n') {
			return i
		}
		if at.Column++; r == '\n' {
			at = Position{at.Line + 1, 1}
		}
	}
	return len(text)
}
