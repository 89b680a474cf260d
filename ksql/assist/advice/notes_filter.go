package advice

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// Conditions that let other rows through than their writer may expect.

// binary returns an expression if it has one of some operators, or nil.
func binary(e syntax.Expr, ops ...syntax.Op) *syntax.Binary {
	if b, ok := e.(*syntax.Binary); ok && slices.Contains(ops, b.Op) {
		return b
	}
	return nil
}

// andBeforeOr speaks of a OR b AND c. It passes over a AND b OR c AND d, which is meant as it reads.
func andBeforeOr(s *statement) *draft {
	for or := range each[*syntax.Binary](s.roots()...) {
		and := binary(or.Right, syntax.And)
		if or.Op != syntax.Or || and == nil || and.End != or.End || binary(or.Left, syntax.And) != nil {
			continue
		}
		word := s.tokenAt(syntax.Conjuncts(and)[0].Range().End)
		for word.is(")") {
			word = word.next
		}
		if s.runOf(and).first.over().Start > word.Start { // That AND is in brackets itself.
			word = s.runOf(and).first.over()
		}
		return s.note(word, "AND binds more tightly than OR", "A row that passes the test before OR gets through, whatever follows AND.").
			choice("Put the OR in brackets", "that what follows AND is to hold for every row.", s.before(or, "("), s.after(word.prev, ")")).
			choice("Put the AND in brackets", "that it is meant as it works now.", s.before(and, "("), s.after(and, ")"))
	}
	return nil
}

// outerJoinFiltered speaks where WHERE compares a column that a LEFT JOIN may leave NULL.
func outerJoinFiltered(s *statement) *draft {
	q := s.query()
	if q == nil {
		return nil
	}
	for _, condition := range syntax.Conjuncts(q.Where) {
		comparison := binary(condition, syntax.Equal, syntax.NotEqual, syntax.Less, syntax.LessEqual, syntax.Greater, syntax.GreaterEqual)
		if comparison == nil {
			continue
		}
		if ref, isColumn := comparison.Left.(*syntax.ColumnRef); isColumn && s.addedByLeftJoin(ref) {
			return s.note(comparison, "This makes the LEFT JOIN an inner one", "Where there is no match, "+s.written(ref)+" is NULL, and NULL passes no comparison.").
				choice("Keep the rows with no match", "that you want those too.", s.before(comparison, "("), s.after(comparison, " OR "+s.written(ref)+" IS NULL)"))
		}
	}
	return nil
}

func (s *statement) addedByLeftJoin(ref *syntax.ColumnRef) bool {
	return slices.ContainsFunc(s.query().Joins, func(join *syntax.Join) bool {
		_, owns := s.typeIn(join.Right, ref)
		return owns && join.Type == syntax.LeftJoin
	})
}

// spreadOfOneRow speaks where HAVING looks for values that hardly vary, and does not count them.
func spreadOfOneRow(s *statement) *draft {
	q := s.query()
	if q == nil {
		return nil
	}
	for call := range each[*syntax.Call](q.Having) {
		if strings.HasPrefix(call.Name.Text, "COUNT") {
			return nil
		}
	}
	for _, condition := range syntax.Conjuncts(q.Having) {
		below := binary(condition, syntax.Less, syntax.LessEqual)
		if below == nil {
			continue
		}
		if call, ok := below.Left.(*syntax.Call); ok && strings.HasPrefix(call.Name.Text, "STDDEV_SAMP") {
			return s.note(below, "A group's first row always passes this", "One value has a deviation of 0. So each group appears, and a tombstone may then take it back.").
				choice("Wait for a second row", "that one row is too few to tell.", s.before(below, "COUNT(*) > 1 AND "))
		}
	}
	return nil
}
