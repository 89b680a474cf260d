package assist

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// A place is a gap in a statement, with the tokens on either side of it.
//
// Completion reads tokens and not a tree, since the text is rarely whole, and
// a mistake in one clause must not silence the next.
type place struct {
	Cursor
	before, after tokens
}

// place takes a span out of the text, and finds the statement around it.
func (c Cursor) place(span syntax.Span) place {
	p := place{Cursor: c}
	for t := range syntax.Code(c.Text[:span.Start]) {
		if t.Is(";") || opensStatement(t, p.before) {
			p.before = p.before[:0]
		}
		if !t.Is(";") {
			p.before = append(p.before, t)
		}
	}
	all := slices.Clone(p.before)
	for t := range syntax.Code(c.Text[span.End:]) {
		if t.Is(";") || opensStatement(t, all) {
			break
		}
		t.Span = t.Shift(span.End)
		all = append(all, t)
	}
	p.after = all[len(p.before):]
	return p
}

// opensStatement finds the start of a statement whose neighbour lacks its semicolon.
func opensStatement(t syntax.Token, previous tokens) bool {
	if is(t, "SELECT") {
		return previous.has("SELECT") || len(previous) > 0 && is(previous[0], "SHOW", "LIST", "DROP", "DESCRIBE", "PRINT", "SET")
	}
	return is(t, "CREATE", "INSERT", "DROP", "DESCRIBE", "PRINT") && !is(previous.last(), ".", "->", ",", "(")
}

func (p place) last() syntax.Token { return p.before.last() }

func (p place) nextIs(text string) bool { return len(p.after) > 0 && p.after[0].Is(text) }

// sourceName resolves the variable, if any, that stands for a source's name.
func (p place) sourceName(t syntax.Token) string {
	if value, ok := syntax.LookupVariable(p.Catalog.Variables, t.Value()); ok && t.Kind == syntax.Variable {
		return tokens(slices.Collect(syntax.Code(value))).last().Value()
	}
	return t.Value()
}

// tokens has no comments.
type tokens []syntax.Token

// back returns the token n places from the end, or the zero token.
func (ts tokens) back(n int) syntax.Token {
	if n >= len(ts) {
		return syntax.Token{}
	}
	return ts[len(ts)-1-n]
}

func (ts tokens) last() syntax.Token { return ts.back(0) }

func (ts tokens) has(word string) bool { return ts.lastIndex(word) >= 0 }

func (ts tokens) lastIndex(words ...string) int {
	for i, t := range slices.Backward(ts) {
		if is(t, words...) {
			return i
		}
	}
	return -1
}

// since returns the tokens after the last of some words, or all if there is none.
func (ts tokens) since(words ...string) tokens { return ts[ts.lastIndex(words...)+1:] }

// split cuts at the commas.
func (ts tokens) split() []tokens {
	items := []tokens{nil}
	for _, t := range ts {
		if t.Is(",") {
			items = append(items, nil)
		} else {
			items[len(items)-1] = append(items[len(items)-1], t)
		}
	}
	return items
}

func (ts tokens) in(text string) string {
	if len(ts) == 0 {
		return ""
	}
	return text[ts[0].Start:ts.last().End]
}

// levels sorts tokens by the brackets that are open after them: first those in
// none, and last those in the innermost. Each level but the last ends with its
// opening bracket. A closed pair becomes one symbol, "()" or "[]", that spans it.
func (ts tokens) levels() []tokens {
	levels := []tokens{nil}
	for _, t := range ts {
		inner := len(levels) - 1
		if is(t, ")", "]") && inner > 0 {
			levels = levels[:inner]
			opener := &levels[inner-1][len(levels[inner-1])-1]
			opener.Text, opener.End = opener.Text+t.Text, t.End
			continue
		}
		levels[inner] = append(levels[inner], t)
		if is(t, "(", "[") {
			levels = append(levels, nil)
		}
	}
	return levels
}

func is(t syntax.Token, texts ...string) bool { return slices.ContainsFunc(texts, t.Is) }

func isName(t syntax.Token) bool {
	return t.Kind == syntax.QuotedName || t.Kind == syntax.Variable || t.Kind == syntax.Word && syntax.QuoteName(t.Value()) == t.Value()
}

// inWritersCase lowers options as the statement does: all of them if its first
// word is in lower case, and names if any word is.
func (p place) inWritersCase(options []Option) []Option {
	all := len(p.before) > 0 && isLowerWord(p.before[0])
	names := slices.ContainsFunc(slices.Concat(p.before, p.after), isLowerWord)
	for i, o := range options {
		if all || names && o.isName() {
			options[i].Insert = lowerWords(o.Insert)
		}
	}
	return options
}

func isLowerWord(t syntax.Token) bool {
	return t.Kind == syntax.Word && t.Text == strings.ToLower(t.Text)
}

// lowerWords leaves alone what is in quotes, where case matters.
func lowerWords(text string) string {
	lowered := []byte(text)
	for t := range syntax.Scan(text) {
		if t.Kind == syntax.Word {
			copy(lowered[t.Start:], strings.ToLower(t.Text))
		}
	}
	return string(lowered)
}
