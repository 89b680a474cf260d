package javaregex

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A translator rewrites a Java pattern in regexp2's syntax, which is .NET's.
// It spells every class and anchor out, so that the result needs no flags.
//
// It gives up by panicking with a failure, which translate recovers.
type translator struct {
	rest   string
	flags  string
	depth  int
	groups int
	names  map[string]int
	// loops is set if a group can repeat, and not only a single character.
	loops bool
}

type failure string

func (f failure) Error() string { return string(f) }

func (t *translator) translate() (translated string, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause
		default:
			panic(cause)
		}
	}()
	t.rest = withoutQuoting(t.rest)
	translated = t.alternatives()
	if t.rest != "" {
		return "", failure("a ) has no (")
	}
	return translated, nil
}

// quoting matches \Q…\E, and other escapes so that \\Q is not taken for it.
var quoting = regexp.MustCompile(`(?s)\\Q(.*?)(?:\\E|$)|\\.`)

func withoutQuoting(pattern string) string {
	return quoting.ReplaceAllStringFunc(pattern, func(escape string) string {
		quoted, ok := strings.CutPrefix(escape, `\Q`)
		if !ok {
			return escape
		}
		var text strings.Builder
		for _, r := range strings.TrimSuffix(quoted, `\E`) {
			text.WriteString(escaped(r))
		}
		return text.String()
	})
}

// alternatives reads to the end of the pattern or of a group.
func (t *translator) alternatives() string {
	var out strings.Builder
	for t.skipComments(); t.rest != "" && !t.at(")"); t.skipComments() {
		if t.accept("|") {
			out.WriteByte('|')
		} else if atom := t.atom(); atom != "" {
			out.WriteString(t.repeated(atom))
		}
		if out.Len() > maxTranslatedBytes {
			panic(failure("its classes of characters are too many and too large"))
		}
	}
	return out.String()
}

var quantifier = regexp.MustCompile(`^([?*+]|\{\d+(?:,\d*)?\})([?+]?)`)

func (t *translator) repeated(atom string) string {
	t.skipComments()
	m := t.match(quantifier)
	t.loops = t.loops || m != nil && m[1] != "?" && strings.HasPrefix(atom, "(")
	switch {
	case m == nil:
		return atom
	case m[2] == "+":
		return "(?>" + atom + m[1] + ")"
	default:
		return atom + m[0]
	}
}

// atom returns what a quantifier can follow, or nothing for a change of flags.
func (t *translator) atom() string {
	if class, ok := t.namedClass(); ok {
		return class.String()
	}
	if anchor := t.anchor(); anchor != "" {
		return "(?:" + anchor + ")"
	}
	switch {
	case t.accept("("):
		return t.group()
	case t.accept("["):
		return t.class().String()
	case t.at(".") && t.on('s'):
		t.next()
		return set{}.complement().String()
	case t.accept("."):
		return t.lineBreaks().complement().String()
	case t.accept(`\R`):
		return `(?:\r\n|` + verticalSpace.String() + ")"
	case t.accept(`\k<`):
		return t.backReference(t.groupNamed(t.until(">")))
	case len(t.rest) > 1 && t.rest[0] == '\\' && '1' <= t.rest[1] && t.rest[1] <= '9':
		var n int
		n, t.rest = cutGroupNumber(t.rest[1:], t.groups)
		return t.backReference(n)
	case strings.ContainsAny(t.rest[:1], "?*+{"):
		panic(failure(t.rest[:1] + ` repeats nothing; write \` + t.rest[:1] + " for the character itself"))
	default:
		return t.cased(single(t.character())).String()
	}
}

func (t *translator) lineBreaks() set {
	if t.on('d') {
		return single('\n')
	}
	return lineBreaks
}

// Unlike \w, \b takes the letters and digits of every script for parts of words.
const (
	inWord       = `[\p{L}\p{Nd}\p{Mn}_]`
	wordBoundary = "(?<=" + inWord + ")(?!" + inWord + ")|(?<!" + inWord + ")(?=" + inWord + ")"
)

func (t *translator) anchor() string {
	// Unless the flag d is on, \r\n is one line break.
	outsideBreak, lastBreak := `(?!(?<=\r)\n)`, `(?:\r\n|`+lineBreaks.String()+")"
	if t.on('d') {
		outsideBreak, lastBreak = "", `\n`
	}
	switch {
	case t.on('m') && t.accept("^"):
		return `(?<=\A|` + t.lineBreaks().String() + `)(?!\z)` + outsideBreak
	case t.on('m') && t.accept("$"):
		return `(?=\z|` + t.lineBreaks().String() + ")" + outsideBreak
	case t.accept("^"), t.accept(`\A`):
		return `\A`
	case t.accept("$"), t.accept(`\Z`):
		return "(?=" + lastBreak + `?\z)` + outsideBreak
	case t.accept(`\z`):
		return `\z`
	case t.accept(`\G`):
		return `\G`
	case t.accept(`\b`):
		return wordBoundary
	case t.accept(`\B`):
		return "(?!" + wordBoundary + ")"
	default:
		return ""
	}
}

var (
	plainOpening = regexp.MustCompile(`^\?(?:[=!>]|<[=!])`)
	namedOpening = regexp.MustCompile(`^\?<([[:alpha:]][[:alnum:]]*)>`)
	flagsOpening = regexp.MustCompile(`^\?([idmsuxU]*)(?:-([idmsuxU]*))?([:)])`)
)

// group reads what follows a (. Names are dropped, because .NET would number
// the named groups after the others.
func (t *translator) group() string {
	defer t.nest()()
	outerFlags, opening := t.flags, "("
	if m := t.match(plainOpening); m != nil {
		opening += m[0]
	} else if m := t.match(flagsOpening); m != nil {
		t.setFlags(m[1], m[2])
		if opening += "?:"; m[3] == ")" {
			return ""
		}
	} else if t.groups++; t.at("?") {
		t.nameGroup()
	}
	inside := t.alternatives()
	if !t.accept(")") {
		panic(failure("a ( is not closed"))
	}
	t.flags = outerFlags
	return opening + inside + ")"
}

func (t *translator) setFlags(on, off string) {
	t.flags = strings.Map(func(flag rune) rune {
		if strings.ContainsRune(off, flag) {
			return -1
		}
		return flag
	}, t.flags+on)
}

func (t *translator) nameGroup() {
	m := t.match(namedOpening)
	switch {
	case m == nil:
		panic(failure("(? must be followed by flags, a <name> of letters and digits, or one of : = ! > <= <!"))
	case t.names[m[1]] != 0:
		panic(failure("two groups are named " + m[1]))
	}
	t.names[m[1]] = t.groups
}

func (t *translator) groupNamed(name string) int {
	if t.names[name] == 0 {
		panic(failure("no group before here is named " + name))
	}
	return t.names[name]
}

func (t *translator) backReference(group int) string {
	switch {
	case group > t.groups:
		return set{}.String()
	case t.on('i'):
		return fmt.Sprintf(`(?i:\%d)`, group)
	default:
		return fmt.Sprintf(`(?:\%d)`, group)
	}
}

// cutGroupNumber reads a digit, and more for as long as they name a group.
func cutGroupNumber(text string, groups int) (n int, rest string) {
	n, rest = int(text[0]-'0'), text[1:]
	for rest != "" && unicode.IsDigit(rune(rest[0])) && 10*n+int(rest[0]-'0') <= groups {
		n, rest = 10*n+int(rest[0]-'0'), rest[1:]
	}
	return n, rest
}

func (t *translator) on(flag rune) bool { return strings.ContainsRune(t.flags, flag) }

var comments = regexp.MustCompile(`^(?:[\s\v]|#[^\n\r]*)+`)

func (t *translator) skipComments() {
	if t.on('x') {
		t.match(comments)
	}
}

// nest enters a group or a class, and returns the way out.
func (t *translator) nest() (leave func()) {
	if t.depth++; t.depth > maxDepth {
		panic(failure(fmt.Sprintf("it nests over %d deep", maxDepth)))
	}
	return func() { t.depth-- }
}

func (t *translator) at(text string) bool { return strings.HasPrefix(t.rest, text) }

func (t *translator) accept(text string) (ok bool) {
	t.rest, ok = strings.CutPrefix(t.rest, text)
	return ok
}

func (t *translator) match(pattern *regexp.Regexp) []string {
	m := pattern.FindStringSubmatch(t.rest)
	if m != nil {
		t.rest = t.rest[len(m[0]):]
	}
	return m
}

func (t *translator) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	if size == 0 {
		panic(failure("it ends too soon"))
	}
	t.rest = t.rest[size:]
	return r
}

func (t *translator) until(end string) (text string) {
	text, rest, ok := strings.Cut(t.rest, end)
	if !ok {
		panic(failure("a " + end + " is missing"))
	}
	t.rest = rest
	return text
}
