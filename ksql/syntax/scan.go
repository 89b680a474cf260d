package syntax

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// TokenKind says what sort of text a Token is.
type TokenKind uint8

// The kinds of token.
const (
	EOF        TokenKind = iota
	Word                 // a keyword or an unquoted name
	QuotedName           // `name` or "name"
	String               // 'text'
	Number               // 1, 1.5 or 1E5, without a sign
	Variable             // ${name}
	Symbol               // an operator or punctuation
	Comment              // -- to the end of the line, or /* … */
	Unclosed             // a quote or comment that runs to the end of the text
	Illegal              // a character that KSQL has no use for
)

// Token is a stretch of the scanned text.
type Token struct {
	Span
	Kind TokenKind
	Text string // as written
}

// Is reports whether the token is a keyword, in any case, or a symbol.
func (t Token) Is(text string) bool {
	return (t.Kind == Word || t.Kind == Symbol) && len(t.Text) == len(text) && strings.EqualFold(t.Text, text)
}

// Value returns a word in upper case, a string or quoted name without its
// quotes, and a variable's name.
func (t Token) Value() string {
	switch t.Kind {
	case Word:
		return strings.ToUpper(t.Text)
	case String, QuotedName:
		quote := t.Text[:1]
		return strings.ReplaceAll(t.Text[1:len(t.Text)-1], quote+quote, quote)
	case Variable:
		return t.Text[len("${") : len(t.Text)-len("}")]
	default:
		return t.Text
	}
}

// Scan yields the tokens of a text, comments included, and no EOF.
func Scan(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for t := tokenFrom(text, 0); t.Kind != EOF && yield(t); {
			t = tokenFrom(text, t.End)
		}
	}
}

// tokenFrom returns the first token from an offset on. EOF is placed at the offset.
func tokenFrom(text string, offset int) Token {
	start := offset
	for start < len(text) {
		if c := text[start]; c == ' ' || c == '\t' || c == '\r' || c == '\n' {
			start++
		} else if strings.HasPrefix(text[start:], byteOrderMark) {
			start += len(byteOrderMark)
		} else {
			kind, size := scanToken(text[start:])
			return Token{Span{start, start + size}, kind, text[start : start+size]}
		}
	}
	return Token{Span: Span{offset, offset}}
}

// codeFrom is tokenFrom, but passes over comments.
func codeFrom(text string, offset int) Token {
	t := tokenFrom(text, offset)
	for t.Kind == Comment {
		t = tokenFrom(text, t.End)
	}
	return t
}

// Code yields the tokens of a text that are not comments.
func Code(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for t := range Scan(text) {
			if t.Kind != Comment && !yield(t) {
				return
			}
		}
	}
}

const shortSymbols = "=<>+-*/%()[],.;"

func scanToken(s string) (TokenKind, int) {
	switch c := s[0]; {
	case isDigit(c) || c == '.' && len(s) > 1 && isDigit(s[1]):
		return scanNumber(s)
	case isLetter(c):
		return Word, countWhile(s, isWordPart)
	case c == '\'':
		return scanQuoted(s, String)
	case c == '`' || c == '"':
		return scanQuoted(s, QuotedName)
	case strings.HasPrefix(s, "--"):
		return Comment, countWhile(s, func(c byte) bool { return c != '\n' && c != '\r' })
	case strings.HasPrefix(s, "/*"):
		return scanBlockComment(s)
	}
	if size := variableSize(s); size > 0 {
		return Variable, size
	}
	switch s[:min(2, len(s))] {
	case "<>", "!=", "<=", ">=", "||", ":=", "->", "=>":
		return Symbol, 2
	}
	if strings.IndexByte(shortSymbols, s[0]) >= 0 {
		return Symbol, 1
	}
	_, size := utf8.DecodeRuneInString(s)
	return Illegal, size
}

// scanNumber also finds names that start with a digit: the longer reading wins.
func scanNumber(s string) (TokenKind, int) {
	n := countWhile(s, isDigit)
	if strings.HasPrefix(s[n:], ".") {
		n += 1 + countWhile(s[n+1:], isDigit)
	}
	n += exponentSize(s[n:])
	if word := countWhile(s, isWordPart); word > n {
		return Word, word
	}
	return Number, n
}

func exponentSize(s string) int {
	if len(s) < 2 || s[0] != 'e' && s[0] != 'E' {
		return 0
	}
	n := 1
	if s[n] == '+' || s[n] == '-' {
		n++
	}
	if digits := countWhile(s[n:], isDigit); digits > 0 {
		return n + digits
	}
	return 0
}

func scanQuoted(s string, kind TokenKind) (TokenKind, int) {
	for i := 1; i < len(s); i++ {
		if s[i] != s[0] {
			continue
		}
		if i++; i == len(s) || s[i] != s[0] {
			return kind, i
		}
	}
	return Unclosed, len(s)
}

func scanBlockComment(s string) (TokenKind, int) {
	if body, _, closed := strings.Cut(s[len("/*"):], "*/"); closed {
		return Comment, len(body) + len("/**/")
	}
	return Unclosed, len(s)
}

// variableSize returns the length of a leading ${name}, or 0.
func variableSize(s string) int {
	rest, ok := strings.CutPrefix(s, "${")
	if !ok {
		return 0
	}
	if n := countWhile(rest, isWordPart); n > 0 && strings.HasPrefix(rest[n:], "}") {
		return n + len("${}")
	}
	return 0
}

func countWhile(s string, holds func(byte) bool) int {
	n := 0
	for n < len(s) && holds(s[n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLetter(c byte) bool   { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' }
func isWordPart(c byte) bool { return isLetter(c) || isDigit(c) || c == '@' }

// byteOrderMark counts as space, as some editors put it first.
const byteOrderMark = "\ufeff"
