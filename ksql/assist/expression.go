package assist

import (
	"slices"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// inExpression completes after the tokens of a clause, given by their levels.
func (p place) inExpression(levels []tokens, s scope) []Option {
	if len(levels) > syntax.MaxDepth {
		return nil
	}
	inner := levels[len(levels)-1]
	s.enter(levels)
	switch last := inner.last(); {
	case s.within.Is("CAST") && inner.has("AS"):
		return p.inType(inner.since("AS"), atType, nil)
	case last.Is("->"):
		return fields(s.typeOf(inner[:len(inner)-1].operand()))
	case last.Is("."):
		return s.qualified(p.sourceName(inner.back(1)))
	case last.Is("AS") || s.within.Is("STRUCT") && len(inner.since(",")) == 0:
		return nil
	case last.Is("IS"):
		return keywords("NULL", "NOT NULL", "DISTINCT FROM", "NOT DISTINCT FROM")
	case last.Is("NOT") && inner.back(1).Is("IS"):
		return keywords("NULL", "DISTINCT FROM")
	case last.Is("DISTINCT"):
		return keywords("FROM")
	case last.Is("NOT") && inner[:len(inner)-1].endsOperand():
		return keywords("IN", "LIKE", "BETWEEN")
	case inner.endsOperand():
		return p.afterOperand(levels, s)
	default:
		return p.atOperand(inner, s)
	}
}

func (ts tokens) endsOperand() bool {
	switch t := ts.last(); {
	case t.Is("*"): // It multiplies if an operand is before it.
		return !ts.back(1).Is("*") && !ts[:len(ts)-1].endsOperand()
	case t.Kind == syntax.Number || t.Kind == syntax.String || isName(t):
		return true
	default:
		return is(t, "()", "[]", ")", "]", "END", "NULL", "TRUE", "FALSE") || types.UnitMillis(t.Value()) > 0
	}
}

// operand returns the last tokens, as far back as they are one name or call
// with its subscripts and fields.
func (ts tokens) operand() tokens {
	start := len(ts)
	for start > 0 {
		start--
		t, previous := ts[start], ts[:start].last()
		joined := is(t, ".", "->", "[]") || is(previous, ".", "->") || t.Is("()") && (isName(previous) || previous.Is("CAST"))
		if !joined {
			break
		}
	}
	return ts[start:]
}

func (p place) atOperand(inner tokens, s scope) []Option {
	words := []string{"CASE", "CAST", "NULL", "TRUE", "FALSE", "ARRAY", "MAP", "STRUCT"}
	switch {
	case inner.last().Is("CASE"):
		words = slices.Insert(words, 0, "WHEN")
	case len(inner.condition()) == 0 && s.clause != "GROUP" && s.clause != "PARTITION":
		words = append(words, "NOT")
	}
	options := slices.Concat(s.columns(), s.qualifiers(), p.variables(), keywords(words...), s.functions())
	if takesUnit(s.within.Value(), len(inner.split())-1) {
		return append(keywords(units...), options...)
	}
	return options
}

// condition returns the last tokens, back to where a comparison could begin.
func (ts tokens) condition() tokens {
	starters := []string{",", "=>", ":=", "AND", "OR", "CASE", "WHEN", "THEN", "ELSE"}
	start := ts.lastIndex(starters...)
	if start > 0 && ts[start].Is("AND") && ts[:start].since(starters...).has("BETWEEN") {
		return ts[:start].since(starters...)
	}
	return ts[start+1:]
}

// connectives returns the words that can carry on after an operand.
func (ts tokens) connectives() []string {
	switch {
	case ts.since("AND", "WHEN", "THEN", "ELSE").has("BETWEEN"):
		return []string{"AND"}
	case ts.condition().lastIndex("=", "<>", "!=", "<", "<=", ">", ">=", "IS", "IN", "LIKE", "BETWEEN") >= 0:
		return []string{"AND", "OR"}
	default:
		return []string{"AND", "OR", "IS NULL", "IS NOT NULL", "IN", "LIKE", "BETWEEN", "NOT", "IS DISTINCT FROM"}
	}
}

var afterCase = map[string][]string{"WHEN": {"THEN"}, "THEN": {"WHEN", "ELSE", "END"}, "ELSE": {"END"}}

func (p place) afterOperand(levels []tokens, s scope) []Option {
	inner := levels[len(levels)-1]
	item := inner.since(",")
	connectives := item.connectives()
	switch open := item.openCase(); {
	case open == "CASE":
		return keywords("WHEN")
	case len(connectives) == 1: // A BETWEEN needs its AND before anything else.
		return keywords(connectives...)
	case open != "":
		return keywords(slices.Concat(afterCase[open], connectives)...)
	case s.within.Is("CAST"):
		return keywords("AS")
	case len(levels) > 1:
		return keywords(connectives...)
	case s.clause == "SELECT":
		return p.afterSelectItem(item)
	case s.clause == "GROUP" || s.clause == "PARTITION":
		return p.laterClauses(s.clause)
	case s.clause == "ON":
		return append(p.laterClauses("FROM"), keywords(connectives...)...)
	default:
		return append(keywords(connectives...), p.laterClauses(s.clause)...)
	}
}

func (p place) afterSelectItem(item tokens) []Option {
	var words []string
	if !hasClause(p.wholeQuery(), "FROM") {
		words = []string{"FROM"}
	}
	if named := item.has("AS") || item.last().Is("*") || isName(item.last()) && item[:len(item)-1].endsOperand(); !named {
		words = slices.Concat(words, []string{"AS"}, item.connectives())
	}
	return keywords(words...)
}

// openCase returns the latest keyword of the innermost CASE that has no END yet, or "".
func (ts tokens) openCase() string {
	open := []string{""}
	for _, t := range ts {
		switch {
		case t.Is("CASE"):
			open = append(open, "CASE")
		case len(open) == 1:
		case t.Is("END"):
			open = open[:len(open)-1]
		case is(t, "WHEN", "THEN", "ELSE"):
			open[len(open)-1] = t.Value()
		}
	}
	return open[len(open)-1]
}

func fields(t types.Type) []Option {
	options := make([]Option, len(t.Fields))
	for i, field := range t.Fields {
		options[i] = Option{
			Kind: Field, Label: field.Name, Insert: syntax.QuoteName(field.Name), Type: brief(field.Type),
			help: func() *Help { return typedHelp(field.Name, field.Type, "A field of a struct.") },
		}
	}
	return options
}
