package syntax

import "strings"

// Piece is one statement of a script, without the comments around it.
type Piece struct {
	Span        // in the script
	Text string // ends with its semicolon, unless the script left it out
}

// Terminated returns the text with the semicolon that a server insists on.
func (p Piece) Terminated() string {
	for at := 0; ; {
		end, closed := endOfStatement(p.Text, at)
		switch {
		case !closed:
			return p.Text + ";"
		case codeFrom(p.Text, end).Kind == EOF:
			return p.Text
		}
		at = end
	}
}

// Split cuts a script at the semicolons outside its strings, quoted names and
// comments. Empty statements are left out.
func Split(script string) []Piece {
	var pieces []Piece
	for t := codeFrom(script, 0); t.Kind != EOF; t = codeFrom(script, t.End) {
		if !t.Is(";") {
			t.End, _ = endOfStatement(script, t.Start)
			pieces = append(pieces, Piece{t.Span, t.In(script)})
		}
	}
	return pieces
}

// endOfStatement returns the end of the next semicolon from a token's start on or, if there is
// none, of the last token. It scans only what can hide a semicolon, so it is quick on any text.
func endOfStatement(text string, start int) (end int, closed bool) {
	end = start
	for at := start; at < len(text); {
		switch text[at] {
		case ';':
			return at + 1, true
		case ' ', '\t', '\r', '\n':
			at++
		case '\'', '"', '`', '-', '/':
			kind, size := scanToken(text[at:])
			if at += size; kind != Comment {
				end = at
			}
		default:
			if strings.HasPrefix(text[at:], byteOrderMark) {
				at += len(byteOrderMark)
			} else {
				at++
				end = at
			}
		}
	}
	return end, false
}
