package plan

import (
	"errors"
	"regexp"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func (c *compiler) like(e *syntax.Like) compiled {
	subject := c.compileAs(e.X, types.String, "what LIKE matches").required()
	pattern := c.compileAs(e.Pattern, types.String, "the pattern of LIKE").required()
	var source string
	var match func(string) bool
	return combine(boolean, subject, pattern, func(s, p types.Value) (types.Value, error) {
		if match == nil || p.Text() != source {
			var err error
			if match, err = likeMatcher(p.Text(), e.Escape); err != nil {
				return types.Value{}, err
			}
			source = p.Text()
		}
		return types.NewBoolean(match(s.Text())), nil
	})
}

func likeMatcher(pattern, escape string) (func(string) bool, error) {
	var expr strings.Builder
	escaped := false
	for _, r := range pattern {
		switch {
		case !escaped && string(r) == escape:
			escaped = true
			continue
		case !escaped && r == '%':
			expr.WriteString(anyInLine + "*")
		case !escaped && r == '_':
			expr.WriteString(anyInLine)
		default:
			expr.WriteString(regexp.QuoteMeta(string(r)))
		}
		escaped = false
	}
	re, err := regexp.Compile(`\A` + expr.String() + `\z`)
	if err != nil {
		return nil, errors.New("the pattern is too long")
	}
	return re.MatchString, nil
}

// anyInLine is Java's dot, which stops at every kind of line break.
const anyInLine = `[^\n\r\x{85}\x{2028}\x{2029}]`
