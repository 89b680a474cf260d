package advice

import (
	"regexp"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Operators that take other operands than in other SQLs.

func nullComparison(s *statement, err *syntax.Error) *draft {
	e := exprAt[*syntax.Binary](s, err.Span)
	if e == nil {
		return nil
	}
	test, ok := map[syntax.Op]string{
		syntax.Equal: "IS NULL", syntax.NotDistinct: "IS NULL", syntax.NotEqual: "IS NOT NULL", syntax.Distinct: "IS NOT NULL",
	}[e.Op]
	whole := s.runOf(e)
	operator := whole.first.until(oneOf("=", "<>", "!=", "IS"))
	switch {
	case !ok || !s.verbatim(whole.first) && whole.first.is("NULL") || !s.verbatim(whole.last) && whole.last.is("NULL"):
		return nil
	case whole.last.is("NULL"):
		if operator.prev.touchesNext() {
			return s.relay(err).fix("Write "+test, s.replace(run{operator, whole.last}, " "+test))
		}
		return s.relay(err).fix("Write "+test, s.replace(run{operator, whole.last}, test))
	case whole.first.is("NULL") && !operator.is("IS"):
		return s.relay(err).fix("Write "+test, s.replace(e, s.written(run{operator.next, whole.last})+" "+test))
	default:
		return nil
	}
}

var plainNumber = regexp.MustCompile(`^-?\d{1,18}(\.\d{1,18})?$`)

func quotedNumber(s *statement, err *syntax.Error) *draft {
	comparison := exprAt[syntax.Expr](s, err.Span)
	if comparison == nil {
		return nil
	}
	d, operands := s.relay(err), comparison.Operands()
	for i, e := range operands {
		literal, isLiteral := e.(*syntax.Literal)
		if !isLiteral || !s.verbatim(e) {
			continue
		}
		opposite := s.typeOf(operands[max(0, 1-i)]).Kind
		if text, ok := textOf(e); ok && plainNumber.MatchString(text) && opposite.Numeric() {
			d.Hint = "In quotes a number is text, and KSQL does not convert it."
			return d.fix("Write "+text, s.replace(e, text))
		}
		if literal.Value.Kind().Numeric() && opposite == types.String {
			quoted := syntax.QuoteString(s.written(e))
			d.Hint = "KSQL does not convert text to a number, unless with CAST."
			return d.choice("Write "+quoted, "that the values are to be compared as text, where '10' comes before '9'.", s.replace(e, quoted))
		}
	}
	return d
}

func concatOperator(s *statement, err *syntax.Error) *draft {
	parts := s.runOf(err.Span).split("||")
	concat, plus := s.wrap(err.Span, "CONCAT"), []Edit{}
	for i, part := range parts[1:] {
		operator := part.first.prev
		concat = append(concat, s.after(parts[i], ","), s.remove(operator))
		plus = append(plus, s.replace(operator, "+"))
	}
	return s.fault(err.Span, "ksqlDB does not run ||", "Text is joined with CONCAT or with +, and neither gives NULL for a NULL part as || does elsewhere.").
		choice("Write CONCAT(…)", "that a NULL part is to be left out.", concat...).
		choice("Write +", "that no part is NULL, which would be spelt out as null.", plus...)
}
