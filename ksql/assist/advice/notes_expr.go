package advice

import (
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Expressions that give another value than their writer may expect.

func indexZero(s *statement) *draft {
	for e := range each[*syntax.Subscript](s.roots()...) {
		if n, ok := wholeNumber(e.Index); ok && n == 0 && s.verbatim(e.Index) && s.typeOf(e.X).Kind == types.Array {
			return s.note(e, "Arrays start at 1", "So [0] is always NULL. [1] is the first element, and [-1] the last.").
				choice("Write [1]", "that you mean the first element. Other indexes may be one too low as well.", s.replace(e.Index, "1"))
		}
	}
	return nil
}

// wholeDivision passes over thousands, by which milliseconds are cut down on purpose.
func wholeDivision(s *statement) *draft {
	for e := range each[*syntax.Binary](s.roots()...) {
		if n, ok := wholeNumber(e.Right); e.Op != syntax.Divide || ok && n%1000 == 0 || !isWhole(s.typeOf(e).Kind) {
			continue
		}
		return s.note(e, "This division drops its remainder", "Both sides are whole numbers, so 5 / 2 is 2.").
			choice("Divide as DOUBLE", "that you want the fraction.", s.before(e.Left, "CAST("), s.after(e.Left, " AS DOUBLE)"))
	}
	return nil
}

// decimalLiteral speaks where the literal alone makes a result a DECIMAL.
func decimalLiteral(s *statement) *draft {
	var literals []syntax.Expr
	if q := s.query(); q != nil {
		for _, item := range q.Items {
			literals = append(literals, item.Expr)
		}
	}
	for e := range each[*syntax.Binary](s.roots()...) {
		if e.Op == syntax.Divide && isDecimal(e.Right) && isWhole(s.typeOf(e.Left).Kind) {
			literals = append(literals, e.Right)
		} else if e.Op == syntax.Divide && isDecimal(e.Left) && isWhole(s.typeOf(e.Right).Kind) {
			literals = append(literals, e.Left)
		}
	}
	literal := first(literals, func(e syntax.Expr) bool { return isDecimal(e) && s.verbatim(e) })
	if literal == nil {
		return nil
	}
	double := strings.TrimSuffix(s.written(literal), ".") + "E0"
	return s.note(literal, s.written(literal)+" is a DECIMAL, and "+double+" a DOUBLE", "A DECIMAL has a fixed number of digits. A division whose result needs more gives NULL.").
		choice("Write "+double, "that a floating-point number will do.", s.replace(literal, double))
}

func isDecimal(e syntax.Expr) bool {
	literal, ok := e.(*syntax.Literal)
	return ok && literal.Value.Kind() == types.Decimal
}

func stddevSamp(s *statement) *draft {
	call := s.calls("STDDEV_SAMP")
	if call == nil {
		return nil
	}
	return s.note(call.Name, "STDDEV_SAMP gives the variance", "Despite its name. STDDEV_SAMPLE gives its root, the standard deviation.").
		choice("Write STDDEV_SAMPLE", "that you want the standard deviation.", s.replace(call.Name, "STDDEV_SAMPLE"))
}
