package javaregex

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// class reads what follows a [, in which classes can nest and && intersects.
func (t *translator) class() set {
	defer t.nest()()
	negated := t.accept("^")
	all := t.classItem()
	for t.skipComments(); !t.at("]") && !t.at("&&"); t.skipComments() {
		all = union(all, t.classItem())
	}
	for t.accept("&&") {
		var operand set
		for t.skipComments(); !t.at("]") && !t.at("&&"); t.skipComments() {
			operand = union(operand, t.classItem())
		}
		if operand != nil {
			all = all.intersection(operand)
		}
	}
	t.next()
	if negated {
		return all.complement()
	}
	return all
}

func (t *translator) classItem() set {
	if t.rest == "" {
		panic(failure("a [ is not closed"))
	}
	if t.accept("[") {
		return t.class()
	}
	if class, ok := t.namedClass(); ok {
		return class
	}
	lo := t.character()
	hi := lo
	if !t.at("-]") && !t.at("-[") && t.accept("-") {
		if hi = t.character(); hi < lo {
			panic(failure("a range of characters runs backwards"))
		}
	}
	return t.cased(set{{lo, hi}})
}

// namedClass reads an escape that stands for many characters, such as \d.
func (t *translator) namedClass() (class set, ok bool) {
	if len(t.rest) < 2 || t.rest[0] != '\\' || !strings.ContainsAny(t.rest[1:2], "dDsSwWhHvVpP") {
		return nil, false
	}
	letter := rune(t.rest[1])
	t.rest = t.rest[2:]
	switch unicode.ToLower(letter) {
	case 'd':
		class = t.posix("Digit")
	case 's':
		class = t.posix("Space")
	case 'w':
		class = t.posix("Word")
	case 'h':
		class = horizontalSpace
	case 'v':
		class = verticalSpace
	default:
		class = t.cased(t.property())
	}
	if unicode.IsUpper(letter) {
		return class.complement(), true
	}
	return class, true
}

// cased applies the flag i, which is for ASCII alone unless u is on too.
func (t *translator) cased(s set) set {
	switch {
	case !t.on('i'):
		return s
	case t.on('u') || t.on('U'):
		return s.inAnyCase(lastCased)
	default:
		return s.inAnyCase(unicode.MaxASCII)
	}
}

var (
	octalEscape = regexp.MustCompile(`^0([0-3][0-7]{2}|[0-7]{1,2})`)
	hexEscape   = regexp.MustCompile(`^(?:x([[:xdigit:]]{2})|x\{([[:xdigit:]]+)\}|u([[:xdigit:]]{4}))`)
)

// character reads one character, which may be an escape.
func (t *translator) character() rune {
	if !t.accept(`\`) {
		return t.next()
	}
	if r, ok := t.code(octalEscape, 8); ok {
		return r
	}
	if r, ok := t.code(hexEscape, 16); ok {
		if 0xD800 <= r && r < 0xDC00 && t.at(`\u`) {
			return utf16.DecodeRune(r, t.character())
		}
		return r
	}
	r := t.next()
	switch i := strings.IndexRune("tnrfae", r); {
	case i >= 0:
		return rune("\t\n\r\f\a\x1b"[i])
	case r == 'c':
		return t.next() ^ 64
	case r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		panic(failure(`\` + string(r) + " is not a known escape here"))
	default:
		return r
	}
}

func (t *translator) code(escape *regexp.Regexp, base int) (rune, bool) {
	m := t.match(escape)
	if m == nil {
		return 0, false
	}
	n, err := strconv.ParseInt(strings.Join(m[1:], ""), base, 32)
	if err != nil || n > unicode.MaxRune {
		panic(failure(`\` + m[0] + " is past the last character"))
	}
	return rune(n), true
}
