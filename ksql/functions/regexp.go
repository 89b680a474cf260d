package functions

import (
	"fmt"

	"ksqlworkbench/ksql/functions/internal/javaregex"
	"ksqlworkbench/ksql/types"
)

var regexpDoc = fmt.Sprintf(" The pattern is Java's, and its backslashes are not doubled. A bad pattern, or a search that "+
	"takes over %v, gives NULL.", javaregex.TimeLimit)

var regexpFunctions = family(Scalar, regexpCategory,
	define("REGEXP_EXTRACT", "The first match of a pattern, or one of its groups; NULL if there is none."+regexpDoc).
		takes("pattern VARCHAR, input VARCHAR, group INT -> VARCHAR", extracting(firstMatch)).defaults(newInt(0)).
		example(`REGEXP_EXTRACT('(\d+)ms', 'GET 200 13ms', 1)`, "13"),

	define("REGEXP_EXTRACT_ALL", "Every match of a pattern, or one group of each."+regexpDoc+sizeLimitDoc).
		takes("pattern VARCHAR, input VARCHAR, group INT -> ARRAY<VARCHAR>", extracting(everyMatch)).defaults(newInt(0)).
		example(`REGEXP_EXTRACT_ALL('\d+', 'GET 200 13ms')`, "[200, 13]"),

	define("REGEXP_REPLACE", "Text with every match of a pattern replaced. In the replacement $1 and ${name} stand for groups, "+
		`and \$ for a dollar sign.`+regexpDoc+textLimitDoc).
		takes("str VARCHAR, regexp VARCHAR, newStr VARCHAR -> VARCHAR", perCall(replaceMatches)).
		example(`REGEXP_REPLACE('Ada Lovelace', '(\w+) (\w+)', '$2, $1')`, "Lovelace, Ada"),

	define("REGEXP_SPLIT_TO_ARRAY", "The pieces between the matches of a pattern, empty ones included. If the pattern can "+
		"match empty text, empty pieces at the end are dropped."+regexpDoc+arrayLimitDoc).
		takes("string VARCHAR, regexp VARCHAR -> ARRAY<VARCHAR>", compiling(javaregex.Compile, splitAtMatches)).
		example(`REGEXP_SPLIT_TO_ARRAY('a, b;c', '[,;]\s*')`, "[a, b, c]"),
)

func extracting(extract func(p *javaregex.Pattern, text []rune, group int) (types.Value, error)) scalar {
	return perCall(func(call Call) scalar {
		compile := remembering(call.Args[0], javaregex.Compile)
		return tryTernary(func(source, text string, group int) (types.Value, error) {
			p, err := compile(source)
			if err != nil || group < 0 || group > p.Groups() {
				return null, err
			}
			return extract(p, []rune(text), group)
		})
	})
}

func firstMatch(p *javaregex.Pattern, text []rune, group int) (types.Value, error) {
	for m, err := range p.Matches(text) {
		if err != nil {
			return null, err
		}
		return captured(m, group), nil
	}
	return null, nil
}

func everyMatch(p *javaregex.Pattern, text []rune, group int) (types.Value, error) {
	var all []types.Value
	var total size // A group in a look-ahead can capture the same text again and again.
	for m, err := range p.Matches(text) {
		if err != nil {
			return null, err
		}
		all = append(all, captured(m, group))
		if err := total.add(all[len(all)-1]); err != nil {
			return null, err
		}
	}
	return types.NewArray(all), nil
}

func captured(m javaregex.Match, group int) types.Value {
	if text, ok := m.Group(group); ok {
		return types.NewString(text)
	}
	return null
}

func replaceMatches(call Call) scalar {
	compile := remembering(call.Args[1], javaregex.Compile)
	return tryTernary(func(s, source, replacement string) (string, error) {
		p, err := compile(source)
		if err != nil {
			return "", err
		}
		text, copied := []rune(s), 0
		var out []byte
		for m, err := range p.Matches(text) {
			if err == nil {
				out, err = p.Expand(append(out, string(text[copied:m.Start])...), replacement, m, maxTextBytes)
			}
			if err != nil {
				return "", err
			}
			if copied = m.End; len(out) > maxTextBytes {
				return "", errTextLimit
			}
		}
		return string(out) + string(text[copied:]), nil
	})
}

func splitAtMatches(s string, p *javaregex.Pattern) (pieces []string, _ error) {
	onEmpty, err := firstMatch(p, nil, 0)
	if s == "" || err != nil {
		return []string{s}, err
	}
	matchesEmpty := !onEmpty.IsNull()
	text, start, endsBare := []rune(s), 0, false
	for m, err := range p.Matches(text) {
		if err != nil {
			return nil, err
		}
		// A match of no width where a piece starts does not end it.
		if m.End > start || matchesEmpty && m.End > 0 {
			pieces, start = append(pieces, string(text[start:m.Start])), m.End
		}
		if endsBare = m.Start == len(text); len(pieces) > maxArrayLength {
			return nil, errArrayLimit
		}
	}
	if !endsBare {
		pieces = append(pieces, string(text[start:]))
	}
	for matchesEmpty && len(pieces) > 0 && pieces[len(pieces)-1] == "" {
		pieces = pieces[:len(pieces)-1]
	}
	return pieces, nil
}
