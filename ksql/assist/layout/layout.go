// Package layout lays KSQL out for people to read.
//
// It changes only white space and the case of keywords, and moves a comma
// ahead of a comment. Comments, names, literals and ${variables} stay as they
// were written, and so does a statement that does not parse. Its functions are
// safe for concurrent use.
package layout

import (
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// Format lays out each statement of a script, and counts those that it had to
// leave as they are. Formatting its result changes nothing more.
func Format(script string) (formatted string, skipped int) {
	var out strings.Builder
	end := 0
	for i, piece := range syntax.Split(script) {
		gap := script[end:piece.Start]
		if words, ok := read(piece.Text); ok {
			out.WriteString(toLineStart(gap, i == 0) + printStatement(words))
		} else {
			out.WriteString(gap + piece.Text)
			skipped++
		}
		end = piece.End
	}
	return out.String() + script[end:], skipped
}

// toLineStart ends the gap before a statement so that the statement starts a line.
func toLineStart(gap string, first bool) string {
	gap = strings.TrimRight(gap, " \t")
	if strings.HasSuffix(gap, "\n") || first && gap == "" {
		return gap
	}
	return gap + "\n"
}
