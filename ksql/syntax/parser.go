package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const maxErrors = 20

// parser is recursive descent. A rule that cannot go on panics with an *Error,
// and try recovers it.
type parser struct {
	text      string
	tok, prev Token
	ahead     []Token // those after tok that peek has scanned
	start     int     // of the current statement
	depth     int
	errs      ErrorList
	asName    []int // where the variables that stand for names start, in order
	// names, unless it is nil, collects where the words that are not keywords start.
	names map[int]bool
}

func newParser(text string) *parser {
	first := codeFrom(text, 0)
	return &parser{text: text, tok: first, start: first.Start}
}

// try runs a rule and reports whether it got through.
func (p *parser) try(rule func()) (ok bool) {
	defer func(depth int) {
		p.depth = depth
		switch failure := recover().(type) {
		case nil:
		case *Error:
			p.report(failure)
		default:
			panic(failure)
		}
	}(p.depth)
	rule()
	return true
}

// report drops an error that only follows from the one before it.
func (p *parser) report(err *Error) {
	if len(p.errs) == 0 || err.Span.Start > p.errs[len(p.errs)-1].Span.Start {
		p.errs = append(p.errs, err)
	}
}

func (p *parser) err() error {
	if len(p.errs) == 0 {
		return nil
	}
	return p.errs
}

func (p *parser) advance() {
	if p.tok.Kind != EOF {
		p.prev, p.tok = p.tok, p.peek(1)
		if len(p.ahead) == 1 {
			p.ahead = p.ahead[:0] // Its room is used again.
		} else {
			p.ahead = p.ahead[1:]
		}
	}
}

// next returns the current token and moves on.
func (p *parser) next() Token {
	p.advance()
	return p.prev
}

// peek returns the token n places after the current one.
func (p *parser) peek(n int) Token {
	if n == 0 {
		return p.tok
	}
	for len(p.ahead) < n {
		p.ahead = append(p.ahead, codeFrom(p.text, p.peek(len(p.ahead)).End))
	}
	return p.ahead[n-1]
}

// at reports whether some keywords or symbols come next, in that order.
func (p *parser) at(texts ...string) bool {
	for i, text := range texts {
		if !p.peek(i).Is(text) {
			return false
		}
	}
	return true
}

func (p *parser) accept(texts ...string) bool {
	if !p.at(texts...) {
		return false
	}
	for range texts {
		p.next()
	}
	return true
}

func (p *parser) expect(texts ...string) {
	for _, text := range texts {
		if !p.accept(text) {
			p.expected(describe(text))
		}
	}
}

// oneOf takes the first of some phrases that comes next, if any does.
func oneOf[T ~string](p *parser, phrases ...T) (T, bool) {
	for _, phrase := range phrases {
		if p.acceptPhrase(string(phrase)) {
			return phrase, true
		}
	}
	return "", false
}

// acceptPhrase is accept for words with spaces between them.
func (p *parser) acceptPhrase(phrase string) bool {
	words := 0
	for more := true; more; words++ {
		var word string
		if word, phrase, more = strings.Cut(phrase, " "); !p.peek(words).Is(word) {
			return false
		}
	}
	for range words {
		p.advance()
	}
	return true
}

func (p *parser) expected(what string) {
	err := Errorf(p.tok, "expected %s, but found %s", what, p.found())
	if p.tok.Kind == Unclosed {
		opener := p.tok.Text[:1]
		if opener == "/" {
			opener = "/*"
		}
		err = Errorf(Span{p.tok.Start, p.tok.Start + len(opener)}, "this %s is never closed", opener)
	}
	panic(err.WithHint(p.hint(what)))
}

func (p *parser) found() string {
	switch p.tok.Kind {
	case EOF:
		return "the end of the text"
	case Symbol:
		return describe(p.tok.Text)
	case Illegal:
		r, _ := utf8.DecodeRuneInString(p.tok.Text)
		return fmt.Sprintf("the character %#U", r)
	default:
		return fmt.Sprintf("%.40s", p.tok.Text)
	}
}

func describe(text string) string {
	if isLetter(text[0]) {
		return text
	}
	return "'" + text + "'"
}

// since returns the span from an offset to the end of the last token taken.
func (p *parser) since(start int) Span { return Span{start, max(start, p.prev.End)} }

// nest counts a level of the tree, and returns the depth for unnest to go back to.
func (p *parser) nest() (outer int) {
	p.deepen()
	return p.depth - 1
}

func (p *parser) unnest(outer int) { p.depth = outer }

func (p *parser) deepen() {
	if p.depth++; p.depth > MaxDepth {
		panic(Errorf(p.tok, "the statement nests deeper than the limit of %d levels", MaxDepth))
	}
}

func (p *parser) atName() bool {
	return p.tok.Kind == Word && !reserved[p.tok.Value()] ||
		p.tok.Kind == QuotedName && p.tok.Value() != "" ||
		p.tok.Kind == Variable
}

func (p *parser) name(what string) Name {
	if !p.atName() {
		p.expected(what)
	}
	t := p.nextName()
	if t.Kind == Variable {
		p.asName = append(p.asName, t.Start)
		return Name{t.Span, t.Text}
	}
	return Name{t.Span, t.Value()}
}

func (p *parser) nextName() Token {
	if p.names != nil {
		p.names[p.tok.Start] = true
	}
	return p.next()
}

func (p *parser) stringValue(what string) string {
	if p.tok.Kind != String {
		p.expected(what + " in single quotes")
	}
	return p.next().Value()
}

// columns makes a rule count its uses. Work on columns grows by the square of their number.
func columns[T any](p *parser, item func() T) func() T {
	count := 0
	return func() T {
		if count++; count > MaxColumns {
			panic(Errorf(p.tok, "the list has more columns or fields than the limit of %d", MaxColumns))
		}
		return item()
	}
}

// list reads one or more items with commas between them.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// closedList reads a list and the symbol that closes it.
func closedList[T any](p *parser, closer string, item func() T) []T {
	items := list(p, item)
	if !p.accept(closer) {
		p.expected("',' or " + describe(closer))
	}
	return items
}

// listUntil is closedList for a list that may be empty.
func listUntil[T any](p *parser, closer string, item func() T) []T {
	if p.accept(closer) {
		return nil
	}
	return closedList(p, closer, item)
}
