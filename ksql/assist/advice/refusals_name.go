package advice

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Names that do not resolve.

func unknownSource(s *statement, err *syntax.Error) *draft {
	if d := quotedInOtherCase(s, err); d != nil {
		return d
	}
	return s.offerSpelling(err).bypassWith() // What is wrong with a guess is not wrong with the statement.
}

func unknownColumn(s *statement, err *syntax.Error) *draft {
	for _, explain := range []func(*statement, *syntax.Error) *draft{aliasInClause, quotedInOtherCase, rowKey, textInDoubleQuotes} {
		if d := explain(s, err); d != nil {
			return d
		}
	}
	return nil
}

// quotedInOtherCase is "pageid" for PAGEID, or pageid for `pageid`.
func quotedInOtherCase(s *statement, err *syntax.Error) *draft {
	t, meant := s.tokenAt(err.Span.Start), err.Meant()
	if t.Span != err.Span || !strings.EqualFold(strings.Trim(meant, "`"), t.Value()) || !s.verbatim(t) {
		return nil
	}
	d := s.relay(err)
	d.Hint = "A name in quotes keeps its letter case, and one without them is read in upper case."
	if t.Kind == syntax.QuotedName && meant == strings.ToUpper(t.Value()) {
		meant = t.Value()
	}
	return d.fix("Write "+meant, s.replace(t, meant))
}

func textInDoubleQuotes(s *statement, err *syntax.Error) *draft {
	t := s.tokenAt(err.Span.Start)
	if t.Span != err.Span || !strings.HasPrefix(t.Text, `"`) || t.prev.is(".") || !s.verbatim(t) {
		return nil
	}
	if exprAt[*syntax.ColumnRef](s, t.Span) == nil {
		return nil
	}
	text := syntax.QuoteString(t.Value())
	d := s.fault(t, "Text goes in single quotes", "Double quotes make a name, and there is no column "+syntax.QuoteName(t.Value())+".")
	if err.Meant() == "" && s.standsAsValue(t) {
		return d.fix("Write "+text, s.replace(t, text))
	}
	return s.offerSpelling(err).choice("Write "+text, "that it is text, and not a column's name.", s.replace(t, text))
}

// standsAsValue tells the places where a constant is usual from those where a column is.
func (s *statement) standsAsValue(t *token) bool {
	if _, inserts := s.tree.(*syntax.InsertValues); inserts || t.prev.is(":=", "[") {
		return true
	}
	for e := range each[syntax.Expr](s.roots()...) {
		// In a comparison or a call, the column comes first.
		if slices.IndexFunc(e.Operands(), func(operand syntax.Expr) bool { return operand.Range() == t.Span }) > 0 {
			return true
		}
	}
	return false
}

func aliasInClause(s *statement, err *syntax.Error) *draft {
	q, ref := s.query(), exprAt[*syntax.ColumnRef](s, err.Span)
	if q == nil || ref == nil {
		return nil
	}
	item := first(q.Items, func(item *syntax.SelectItem) bool { return item.Alias.Text == ref.Name.Text })
	clause := first(s.clauses(), func(clause run) bool { return clause.last.End >= ref.End })
	if item == nil || clause.first.is("SELECT", "FROM") {
		return nil
	}
	d := s.fault(ref, clauseName(clause)+" cannot use an alias", "It is worked out before the SELECT list, so it needs the expression behind "+ref.Name.String()+".")
	for inner := range each[*syntax.ColumnRef](item.Expr) {
		if inner.Name.Text == ref.Name.Text {
			return nil // The alias is made of the very column that is missing.
		}
	}
	for call := range each[*syntax.Call](item.Expr) {
		if isAggregate(call) && !clause.first.is("HAVING") {
			d.Hint = "It stands for an aggregate, which only HAVING can test."
			return d
		}
	}
	text := s.written(item.Expr)
	if !isOperand(item.Expr) && !slices.Contains(s.roots(), syntax.Expr(ref)) {
		text = "(" + text + ")"
	}
	return d.fix("Write "+text, s.replace(ref, text))
}

// isOperand reports whether an expression needs no brackets beside an operator.
func isOperand(e syntax.Expr) bool {
	switch e.(type) {
	case *syntax.Unary, *syntax.Binary, *syntax.IsNull, *syntax.Between, *syntax.In, *syntax.Like:
		return false
	default:
		return true
	}
}

func rowKey(s *statement, err *syntax.Error) *draft {
	t := s.tokenAt(err.Span.Start)
	if t.Span != err.Span || t.Value() != "ROWKEY" {
		return nil
	}
	d := s.fault(t, "There is no ROWKEY any more", "A key is a column like others, with a name of its own. A source has one if it is declared, as in (ROWKEY STRING KEY, …).")
	var names []string
	if insert, ok := s.tree.(*syntax.InsertValues); ok {
		names = s.sourceOf(insert.Target.Text).Schema.Keys().Names()
	} else if q := s.query(); q != nil {
		relation := first(q.Relations(), func(r *syntax.Relation) bool { return !t.prev.is(".") || r.Qualifier() == t.prev.prev.Value() })
		if relation != nil {
			names = s.sourceOf(relation.Source.Text).Schema.Keys().Names()
		}
	}
	for _, name := range names {
		d.choice("Write "+s.spell(name), "that the key's own type will do: ROWKEY was always text.", s.replace(t, s.spell(name)))
	}
	return d
}

func unknownQualifier(s *statement, err *syntax.Error) *draft {
	t := s.tokenAt(err.Span.Start)
	if t.next.is(".") && s.typeOf(&syntax.ColumnRef{Name: syntax.Name{Text: t.Value()}}).Kind == types.Struct {
		return s.arrowForDot(t.next)
	}
	return s.relay(err).unlessContinued()
}
