package output

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Printable spells out the control characters in text, except for line feeds
// and tabs, so that data cannot give commands to a terminal.
func Printable(text string) string {
	if !strings.ContainsFunc(text, isCommand) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if isCommand(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func isCommand(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t'
}

// Width returns how many columns of a terminal a line of text takes.
func Width(text string) (columns int) {
	for _, r := range text {
		switch {
		case r <= unicode.MaxASCII:
			columns++
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case width.LookupRune(r).Kind() == width.EastAsianWide, width.LookupRune(r).Kind() == width.EastAsianFullwidth:
			columns += 2
		default:
			columns++
		}
	}
	return columns
}
