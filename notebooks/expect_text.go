package notebooks

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/util"
)

// A table's cell is markdown, so text is escaped in markdown's own ways, and
// any viewer shows the value itself.

var (
	codeSpan = regexp.MustCompile("^`([^`]+)`$")
	escaped  = regexp.MustCompile(`\\[[:punct:]]|&#\d{1,7};|&#[xX][[:xdigit:]]{1,6};|&\w+;|(?i:<br\s*/?>)`)
)

// textCell quotes text that would read as something else, or as nothing.
func textCell(text string) string {
	if text == "" || meansNull(text) || strings.HasPrefix(text, "'") || text != strings.TrimSpace(text) {
		text = "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	var cell strings.Builder
	runes := []rune(text)
	for i, r := range runes {
		switch {
		case !unicode.IsPrint(r):
			fmt.Fprintf(&cell, "&#%d;", r)
		case isMarkup(runes, i):
			cell.WriteString(`\` + string(r))
		default:
			cell.WriteRune(r)
		}
	}
	return cell.String()
}

func isMarkup(text []rune, at int) bool {
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (unicode.IsLetter(text[i]) || unicode.IsDigit(text[i]))
	}
	switch text[at] {
	case '_':
		return !inWord(at-1) || !inWord(at+1)
	case '&', '<':
		return at+1 < len(text) && text[at+1] != ' '
	default:
		return strings.ContainsRune("\\*`[~$", text[at])
	}
}

// cellText undoes textCell.
func cellText(cell string) string {
	text, isCode := cutCode(cell)
	if len(text) >= 2 && text[0] == '\'' && text[len(text)-1] == '\'' {
		text = strings.ReplaceAll(text[1:len(text)-1], "''", "'")
	}
	if isCode {
		return text
	}
	return escaped.ReplaceAllStringFunc(text, unescape)
}

// cutCode returns what is inside a cell that is one code span, or else the cell.
func cutCode(cell string) (text string, isCode bool) {
	if m := codeSpan.FindStringSubmatch(cell); m != nil {
		return m[1], true
	}
	return cell, false
}

func unescape(escape string) string {
	name := strings.Trim(escape, "&;")
	switch {
	case escape[0] == '\\':
		return escape[1:]
	case escape[0] == '<':
		return "\n"
	case name[0] == '#':
		digits, base := name[1:], 10
		if digits[0] == 'x' || digits[0] == 'X' {
			digits, base = digits[1:], 16
		}
		code, _ := strconv.ParseInt(digits, base, 32) // The pattern allows only what fits.
		return string(rune(code))
	}
	if entity, known := util.LookUpHTML5EntityByName(name); known {
		return string(entity.Characters)
	}
	return escape
}

// jsonCell keeps JSON's own backslashes, in a code span if markdown would take them or other marks.
func jsonCell(json string) string {
	if !strings.ContainsAny(json, "\\*_`<&~$") && !strings.Contains(json, "](") {
		return json
	}
	return "`" + strings.ReplaceAll(json, "`", `\u0060`) + "`"
}

func meansNull(text string) bool { return strings.EqualFold(text, "NULL") }
