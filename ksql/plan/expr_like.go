package plan

import (
	"strings"
	"unicode/utf8"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func (c *compiler) like(e *syntax.Like) compiled {
	subject := c.compileAs(e.X, types.String, "what LIKE matches").required()
	pattern := c.compileAs(e.Pattern, types.String, "the pattern of LIKE").required()
	var source string
	var parsed likePattern
	return combine(boolean, subject, pattern, func(s, p types.Value) (types.Value, error) {
		if p.Text() != source {
			source, parsed = p.Text(), parseLike(p.Text(), e.Escape)
		}
		matches, err := parsed.matches(s.Text())
		return types.NewBoolean(matches), err
	})
}

// A likePattern has characters and wildcards. As Java's dot, a wildcard stops at every kind of line break.
type likePattern []rune

const (
	anyOne, anyMany rune = -1, -2
	lineBreaks           = "\n\r\u0085\u2028\u2029"
)

func parseLike(text, escape string) (pattern likePattern) {
	escaped := false
	for _, r := range text {
		switch {
		case !escaped && string(r) == escape:
			escaped = true
			continue
		case !escaped && r == '%':
			r = anyMany
		case !escaped && r == '_':
			r = anyOne
		}
		pattern, escaped = append(pattern, r), false
	}
	return pattern
}

// matches only ever goes back to the last %, since an earlier one could reach no more than that does.
func (pattern likePattern) matches(text string) (bool, error) {
	var afterMany likePattern
	var untaken string // by the last %
	for again := 0; text != "" || len(pattern) > 0; {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case len(pattern) > 0 && pattern[0] == anyMany:
			pattern = pattern[1:]
			afterMany, untaken = pattern, text
		case len(pattern) > 0 && size > 0 && (pattern[0] == r || pattern[0] == anyOne && !strings.ContainsRune(lineBreaks, r)):
			pattern, text = pattern[1:], text[size:]
		default:
			if r, size = utf8.DecodeRuneInString(untaken); size == 0 || strings.ContainsRune(lineBreaks, r) {
				return false, nil
			}
			if again += len(afterMany) - len(pattern); again > functions.MaxRereading {
				return false, functions.ErrRereading
			}
			untaken = untaken[size:]
			pattern, text = afterMany, untaken
		}
	}
	return true, nil
}
