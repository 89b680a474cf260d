package advice

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Quotes, names and operators that are written otherwise in KSQL.

var closingQuotes = map[string]string{"‘": "’'", "’": "’'", "“": `”"`, "”": `”"`}

func curlyQuotes(s *statement, m []*token) *draft {
	closing, isCurly := closingQuotes[m[0].Text]
	if !isCurly {
		return nil
	}
	d := s.fault(m[0], "This quote is curly", "Web pages and word processors bend quotes, and KSQL reads only straight ones.")
	open := s.Source(m[0].Span)
	line, _, _ := strings.Cut(s.source[open.End:], "\n")
	if i := strings.IndexAny(line, closing); i >= 0 {
		straight := closing[len(closing)-1:]
		_, size := utf8.DecodeRuneInString(line[i:])
		d.fix("Straighten the quotes", Edit{open, straight}, Edit{syntax.Span{End: size}.Shift(open.End + i), straight})
	}
	return d
}

func unquotedSetting(s *statement, m []*token) *draft {
	t := m[0]
	isName, isValue := t.prev == s.first && s.first.is("SET", "UNSET"), t.prev.is("=") && s.first.is("SET", "DEFINE")
	if !isName && !isValue || t.Kind == syntax.EOF || t.Kind == syntax.String || t.Kind == syntax.Unclosed || t.is("=", ";") {
		return nil
	}
	return s.wantsQuotes(t.unspaced("=", ";"), s.first.Value()+" takes text in single quotes")
}

func unquotedProperty(s *statement, m []*token) *draft {
	if s.failure.Span != m[1].Span { // A name after = is wrong only in a WITH clause.
		return nil
	}
	return s.wantsQuotes(m[1].unspaced(",", ")", ";"), "A property's value goes in single quotes")
}

func (s *statement) wantsQuotes(r run, title string) *draft {
	text, hint := s.written(r), "Without them it is a name."
	if r.first.Kind == syntax.QuotedName && r.first == r.last && s.verbatim(r) {
		text, hint = r.first.Value(), "Double quotes and backticks make a name."
	}
	quoted := syntax.QuoteString(text)
	return s.fault(r, title, hint).fix("Write "+quoted, s.replace(r, quoted))
}

func hyphenInName(s *statement, m []*token) *draft {
	if !m[0].touchesNext() || !m[1].touchesNext() || s.failure.Span != m[1].Span || s.first.is("SET", "UNSET") {
		return nil
	}
	name := m[0].unspaced("(", ")", ",", ";", "=", "<", ".")
	if s.first.is("PRINT") {
		return s.wantsQuotes(m[0].unspaced(";"), "This topic's name needs quotes")
	}
	d := s.fault(name, "A name cannot have a hyphen", "Unless the name is in backticks, KSQL reads a minus sign.")
	if !s.verbatim(name) {
		return d
	}
	plain, quoted := strings.ReplaceAll(s.written(name), "-", "_"), syntax.Backquote(s.written(name))
	return d.choice("Write "+plain, "that nothing needs the name as it is. A column is read from the field of its name.", s.replace(name, plain)).
		choice("Write "+quoted, "that you write it so everywhere, in backticks and in this letter case.", s.replace(name, quoted))
}

// structural are the reserved words that, in the wrong place, are less likely a name than a part of something unfinished.
var structural = strings.Fields(`ALL AND AS BETWEEN BY CASE CAST CREATE DISTINCT DROP ELSE EXISTS FALSE FROM FULL GROUP HAVING IN INNER
	INSERT INTO IS JOIN LEFT LIKE LIMIT NOT NULL ON OR OUTER RIGHT SELECT STREAM TABLE THEN TRUE VALUES WHEN WHERE WINDOW WITH WITHIN END`)

func reservedWord(s *statement, m []*token) *draft {
	t := m[0]
	if !syntax.IsReserved(t.Text) || t.prev.endsOperand() || !s.verbatim(t) {
		return nil
	}
	standsAsName := t.next.is(",", ")", "->", "=") || t.prev.is(".", "->") && t.prev.touchesNext() ||
		t.prev.is("(", ",", "<") && startsType(t.next) || t.prev.is("SELECT", ",", "AS") && t.next.is("FROM", "AS")
	quoted := syntax.Backquote(t.Value())
	if t.is(structural...) && !standsAsName || !s.parsesFurtherWith(t, quoted) {
		return nil
	}
	return s.fault(t, t.Value()+" is a reserved word", "As a name it goes in backticks, and in upper case so that it is the same name as before.").
		fix("Write "+quoted, s.replace(t, quoted))
}

func startsType(t *token) bool {
	_, builtIn := types.KindNamed(t.Value())
	return t.Kind == syntax.Word && (builtIn || syntax.ForeignTypes[t.Value()] != "")
}

// parsesFurtherWith reports whether the parser gets past the token after one that is replaced.
func (s *statement) parsesFurtherWith(t *token, text string) bool {
	_, err := syntax.ParseStatement(s.Text[:t.Start] + text + s.Text[t.End:])
	failure, failed := errors.AsType[*syntax.Error](err)
	return !failed || failure.Span.Start > t.next.Start+len(text)-len(t.Text)
}

func trailingComma(s *statement, m []*token) *draft {
	return s.fault(m[0], "Nothing follows this comma", "The last item of a list has none.").fix("Remove the comma", s.replace(m[0], commaStandIn(m[0])))
}

// commaStandIn keeps the words on either side of a comma apart.
func commaStandIn(comma *token) string {
	if comma.touchesNext() && comma.next.Kind == syntax.Word {
		return " "
	}
	return ""
}

func doubleEquals(s *statement, m []*token) *draft {
	both := run{m[0], m[1]}
	return s.fault(both, "KSQL compares with one =", "").fix("Write =", s.replace(both, "="))
}

func postfixCast(s *statement, m []*token) *draft {
	d := s.fault(run{m[0], m[2]}, "KSQL has no ::", "A value is converted with CAST(value AS type).")
	if !m[0].prev.endsOperand() {
		return d
	}
	to := run{m[2], m[2]}
	if m[2].next.is("(", "<") && m[2].next.closer != nil {
		to.last = m[2].next.closer
	}
	return d.fix("Write CAST", s.before(operandEndingAt(m[0].prev), "CAST("), s.replace(run{m[0], m[1]}, " AS "), s.after(to, ")"))
}

func ilike(s *statement, m []*token) *draft {
	d := s.fault(m[0], "KSQL has no ILIKE", "LIKE minds letter case, so compare both sides in lower case.")
	last := m[0].prev
	if last.is("NOT") {
		last = last.prev
	}
	value, pattern := operandEndingAt(last, "+", "||"), operandFrom(m[1], "+", "||")
	if !last.endsOperand() || !pattern.last.endsOperand() || pattern.empty() {
		return d
	}
	edits := append(s.wrap(value, "LCASE"), s.replace(m[0], "LIKE"))
	if m[1].Kind == syntax.String && pattern.last == m[1] && !strings.Contains(s.written(m[1]), "${") {
		edits = append(edits, s.replace(m[1], strings.ToLower(m[1].Text)))
	} else {
		edits = append(edits, s.wrap(pattern, "LCASE")...)
	}
	if escape := pattern.last.next; escape.is("ESCAPE") && s.verbatim(escape.next) {
		edits = append(edits, s.replace(escape.next, strings.ToLower(escape.next.Text)))
	}
	return d.fix("Write LCASE(…) LIKE", edits...)
}

func (s *statement) wrap(n syntax.Node, function string) []Edit {
	return []Edit{s.before(n, function+"("), s.after(n, ")")}
}

// dottedPath is a.b.c, where the second dot can only lead to a field.
func dottedPath(s *statement, m []*token) *draft {
	hasStruct := func(t *token) bool {
		source := s.catalog.Sources[t.Value()]
		return t.prev.is("FROM", "JOIN") && source != nil && slices.ContainsFunc(source.Schema, func(c types.Column) bool {
			return c.Type.Kind == types.Struct && (c.Name == m[0].Value() || c.Name == m[2].Value())
		})
	}
	if !slices.ContainsFunc(s.tokens, hasStruct) {
		return nil
	}
	return s.arrowForDot(m[3])
}

func (s *statement) arrowForDot(dot *token) *draft {
	path := run{dot.prev, dot.next}
	return s.fault(path, "A struct's field comes after ->", "A dot leads only from a stream or table to its column.").
		fix("Write "+s.written(dot.prev)+"->"+s.written(dot.next), s.replace(dot, "->"))
}
