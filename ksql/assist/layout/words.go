package layout

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// word is a token that is not a comment, with what its layout depends on.
type word struct {
	text    string
	kind    syntax.TokenKind
	keyword bool
	glued   bool // to the word before it, with no space
	closes  bool
	// inside counts the words up to and including the bracket or END that closes this one.
	inside int
	// above are the comments on lines of their own before it, and beside those after it on its line.
	above, beside []string
}

func (w *word) is(texts ...string) bool {
	return (w.keyword || w.kind == syntax.Symbol) && slices.Contains(texts, w.text)
}

// endsLine reports whether nothing can follow the word on its line.
func (w *word) endsLine() bool {
	return slices.ContainsFunc(w.beside, isLineComment)
}

func isLineComment(comment string) bool { return strings.HasPrefix(comment, "--") }

// endsOperand tells a minus that subtracts from one that is a sign.
func (w *word) endsOperand() bool {
	return w.closes || w.is("NULL", "TRUE", "FALSE") || !w.keyword && w.kind != syntax.Symbol
}

// phrase is a run of words in which each bracket is closed.
type phrase []*word

func read(statement string) (phrase, bool) {
	keywords, ok := findKeywords(statement)
	if !ok {
		return nil, false
	}
	words := scan(statement, keywords)
	words.pairBrackets()
	for i := 1; i < len(words); i++ {
		words[i].glued = words.glues(i)
	}
	return words, true
}

// maxStandIns bounds how often a statement is parsed again.
const maxStandIns = 20

// findKeywords gets past a variable that stands where the grammar has only a
// number, as in LIMIT ${n}, by putting a number of its length there.
func findKeywords(statement string) (map[int]bool, bool) {
	for range maxStandIns {
		keywords, err := syntax.Keywords(statement)
		fault, failed := errors.AsType[*syntax.Error](err)
		if !failed {
			return keywords, true
		}
		found := fault.Span.In(statement)
		if !strings.HasPrefix(found, "${") {
			break
		}
		statement = statement[:fault.Span.Start] + " " + strings.Repeat("0", len(found)-2) + " " + statement[fault.Span.End:]
	}
	return nil, false
}

func scan(statement string, keywords map[int]bool) phrase {
	var words phrase
	var comments []comment
	end := 0
	for t := range syntax.Scan(statement) {
		startsLine := strings.ContainsAny(statement[end:t.Start], "\r\n")
		end = t.End
		if t.Kind == syntax.Comment {
			comments = append(comments, comment{t.Text, startsLine})
			continue
		}
		w := &word{text: t.Text, kind: t.Kind, keyword: keywords[t.Start]}
		if w.keyword {
			w.text = t.Value()
		}
		// Comments before a comma wait for the word after it, so that the comma stays with its item.
		if len(comments) > 0 && !w.is(",") {
			attach(comments, words[len(words)-1], w)
			comments = nil
		}
		words = append(words, w)
	}
	return words
}

type comment struct {
	text       string
	startsLine bool
}

// attach shares out the comments between two words.
func attach(comments []comment, before, after *word) {
	for _, c := range comments {
		if c.startsLine || after.above != nil || before.endsLine() {
			after.above = append(after.above, c.text)
		} else {
			before.beside = append(before.beside, c.text)
		}
	}
}

var closers = map[string]string{"(": ")", "[": "]", "<": ">", "CASE": "END"}

func (p phrase) pairBrackets() {
	var open []int
	for i, w := range p {
		last := len(open) - 1
		switch {
		case w.is("(", "[", "CASE"), w.is("<") && p[i-1].is("ARRAY", "MAP", "STRUCT"):
			open = append(open, i)
		case last >= 0 && w.is(closers[p[open[last]].text]):
			w.closes, p[open[last]].inside = true, i-open[last]
			open = open[:last]
		}
	}
}

// glues reports whether a word follows the one before it with no space.
func (p phrase) glues(i int) bool {
	before, w := p[i-1], p[i]
	switch {
	case before.is("-") && w.is("-"): // Together they would start a comment.
		return false
	case before.is("."): // Before a digit it would start a number.
		return !unicode.IsDigit(rune(w.text[0]))
	case w.is(".", "->"), before.is("->"):
		return true
	case w.is(",", ";"), w.closes && !w.keyword, before.inside > 0 && !before.keyword:
		return true
	case before.is("-", "+"):
		return !p[i-2].endsOperand()
	case w.is("("):
		return p.takesArguments(i - 1)
	default:
		return w.is("[") || w.is("<", "<>") && before.is("ARRAY", "MAP", "STRUCT")
	}
}

// takesArguments tells a function or a type from a clause, or a source with its columns.
func (p phrase) takesArguments(i int) bool {
	w := p[i]
	if w.keyword {
		_, isType := types.KindNamed(w.text)
		return isType || w.is("CAST", "HEADER")
	}
	return w.kind != syntax.Symbol && !p[i-1].is("STREAM", "TABLE", "EXISTS", "INTO")
}

// outer yields the places of the words that are in none of the phrase's brackets.
func (p phrase) outer(yield func(int, *word) bool) {
	for i := 0; i < len(p) && yield(i, p[i]); {
		i += p[i].inside + 1
	}
}

// cut divides the phrase before each outer word that starts a part.
func (p phrase) cut(starts func(i int) bool) []phrase {
	var parts []phrase
	from := 0
	for i := range p.outer {
		if i > 0 && starts(i) {
			parts, from = append(parts, p[from:i]), i
		}
	}
	return append(parts, p[from:])
}

// fits reports whether the phrase can stand on one line, in some columns.
func (p phrase) fits(room int) bool {
	for i, w := range p {
		if room -= utf8.RuneCountInString(w.text); i > 0 && !w.glued {
			room--
		}
		if room < 0 || i > 0 && (w.above != nil || p[i-1].endsLine()) {
			return false
		}
	}
	return true
}
