package advice

import (
	"slices"
	"sort"

	"ksqlworkbench/ksql/syntax"
)

// token is a link in the chain of a statement's tokens, which has no comments.
// Each end of the chain is an EOF that leads to itself, so a rule can look as
// far as it likes.
type token struct {
	syntax.Token
	prev, next *token
	// closer is set on a bracket or a CASE that is closed, and opener on what closes it.
	closer, opener *token
}

// is also knows the characters that only other SQLs have a use for.
func (t *token) is(texts ...string) bool {
	return slices.ContainsFunc(texts, t.Is) || t.Kind == syntax.Illegal && slices.Contains(texts, t.Text)
}

func (t *token) isName() bool {
	return t.Kind == syntax.QuotedName || t.Kind == syntax.Word && !syntax.IsReserved(t.Text)
}

// endsOperand reports whether an expression can end with the token.
func (t *token) endsOperand() bool {
	return t.isName() || t.opener != nil || t.Kind == syntax.String || t.Kind == syntax.Number || t.is("NULL", "TRUE", "FALSE")
}

// touchesNext reports whether no space follows the token.
func (t *token) touchesNext() bool { return t.next.Kind != syntax.EOF && t.End == t.next.Start }

// tokenize returns a text's tokens and the EOF after them.
func tokenize(text string) []*token {
	last := &token{}
	last.prev = last
	var tokens, open []*token
	for _, scanned := range append(slices.Collect(syntax.Code(text)), syntax.Token{Span: syntax.Span{Start: len(text), End: len(text)}}) {
		t := &token{Token: scanned, prev: last}
		t.next, last.next, last = t, t, t
		tokens = append(tokens, t)
		switch top := len(open) - 1; {
		case t.is("(", "[", "CASE"), t.is("<") && t.prev.is("ARRAY", "MAP", "STRUCT"):
			open = append(open, t)
		case top >= 0 && t.is(closers[open[top].Value()]):
			t.opener, open[top].closer, open = open[top], t, open[:top]
		}
	}
	return tokens
}

var closers = map[string]string{"(": ")", "[": "]", "<": ">", "CASE": "END"}

// tokenAt returns the first token that ends after an offset.
func (s *statement) tokenAt(offset int) *token {
	return s.tokens[sort.Search(len(s.tokens)-1, func(i int) bool { return s.tokens[i].End > offset })]
}

// over returns the token after this one, or after the bracket that it opens.
func (t *token) over() *token {
	if t.closer != nil {
		return t.closer.next
	}
	return t.next
}

// until returns the first token from this one on that matches. It passes over
// brackets, and stops at the end of the one that it is in or of the statement.
func (t *token) until(matches func(*token) bool) *token {
	for t.Kind != syntax.EOF && t.opener == nil && !t.is(";") && !matches(t) {
		t = t.over()
	}
	return t
}

func oneOf(texts ...string) func(*token) bool { return func(t *token) bool { return t.is(texts...) } }

// run is the tokens from first to last.
type run struct{ first, last *token }

func (r run) Range() syntax.Span {
	return syntax.Span{Start: r.first.Start, End: max(r.first.Start, r.last.End)}
}

func (r run) empty() bool { return r.last.End <= r.first.Start }

func (s *statement) runOf(n syntax.Node) run {
	return run{s.tokenAt(n.Range().Start), s.tokenAt(n.Range().End - 1)}
}

// inside returns what a closed bracket holds.
func (t *token) inside() run { return run{t.next, t.closer.prev} }

// split cuts a run at each separator that is in none of its brackets.
func (r run) split(separator string) []run {
	var parts []run
	for from := r.first; ; {
		to := from.until(func(t *token) bool { return t.is(separator) || t.Start >= r.last.End })
		parts = append(parts, run{from, to.prev})
		if !to.is(separator) || to.Start >= r.last.End {
			return parts
		}
		from = to.next
	}
}

// unspaced returns the run from a token to the next space or stop.
func (t *token) unspaced(stops ...string) run {
	last := t
	for last.touchesNext() && !last.next.is(stops...) {
		last = last.next
	}
	return run{t, last}
}

// operandEndingAt returns the operand that ends with a token: a value, a call or a
// bracket with its selectors, and any others that some operators join to it.
func operandEndingAt(last *token, operators ...string) run {
	t := last
	for {
		if t.opener != nil {
			t = t.opener
			if t.is("[") || t.is("(") && (t.prev.isName() || t.prev.is("CAST")) {
				t = t.prev
				continue
			}
		}
		if !t.prev.is(".", "->") && !t.prev.is(operators...) {
			return run{t, last}
		}
		t = t.prev.prev
	}
}

// operandFrom is operandEndingAt, from an operand's first token.
func operandFrom(first *token, operators ...string) run {
	t := first.over()
	for {
		switch {
		case t.is("(", "["):
			t = t.over()
		case t.is(".", "->") || t.is(operators...):
			t = t.next.over()
		default:
			return run{first, t.prev}
		}
	}
}
