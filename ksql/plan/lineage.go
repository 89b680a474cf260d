package plan

import (
	"errors"
	"fmt"
	"slices"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Lineage says what an expression reads, so that a NULL can be traced to its cause.
type Lineage struct {
	Expr   syntax.Expr
	Fields []Field
}

// Field is a column of a source, or a field inside it.
type Field struct {
	Source *Source
	// Path has the column's index in the source, and then each field's in its STRUCT.
	Path []int
}

// Failure is the error of an expression that gave NULL because it could not be computed.
type Failure struct {
	Expr syntax.Expr
	Err  error
}

func (f *Failure) Error() string { return fmt.Sprintf("%.200s: %v", syntax.Format(f.Expr), f.Err) }
func (f *Failure) Unwrap() error { return f.Err }

// Term is one of the conditions that AND joins in a filter. It can be tested
// by itself, and then tells Query.OnFailure nothing.
type Term struct {
	Lineage
	Test func(row []types.Value) (bool, error)
	// Subject is set if the term compares it with values. Value computes it.
	Subject syntax.Expr
	Value   Evaluator
	// Op has the subject on its left. It is Equal for IN, and empty for other tests.
	Op       syntax.Op
	Operands []syntax.Expr
}

// maxTerms is how many of a filter's terms are told apart.
const maxTerms = 16

// trace notes the lineage of some of a step's expressions.
func (b *builder) trace(step Step, s *scope, exprs ...syntax.Expr) {
	lineages := slices.Grow(b.query.Lineages[step], len(exprs))
	for _, e := range exprs {
		lineages = append(lineages, s.lineage(e))
	}
	b.query.Lineages[step] = lineages
}

func (s *scope) lineage(root syntax.Expr) Lineage {
	l, inner := Lineage{Expr: root}, syntax.Expr(nil)
	for e := range syntax.Walk(root) {
		isInner := e == inner
		if ref, ok := e.(*syntax.FieldRef); ok {
			inner = ref.X
		}
		if field, _, ok := s.field(e); ok && !isInner {
			l.Fields = append(l.Fields, field)
		}
	}
	return l
}

func (s *scope) field(e syntax.Expr) (Field, types.Type, bool) {
	switch e := e.(type) {
	case *syntax.ColumnRef:
		if c, rival := s.matching(e); c != nil && rival == nil && c.wanted != nil {
			source := s.sources[c.qualifier]
			return Field{source, []int{source.Schema.Index(c.name)}}, *c.typ, true
		}
	case *syntax.FieldRef:
		if outer, t, ok := s.field(e.X); ok && t.FieldIndex(e.Field.Text) >= 0 {
			i := t.FieldIndex(e.Field.Text)
			return Field{outer.Source, append(outer.Path, i)}, t.Fields[i].Type, true
		}
	}
	return Field{}, types.Type{}, false
}

func (b *builder) terms(condition syntax.Expr) (terms []Term) {
	parts := syntax.Conjuncts(condition)
	for _, e := range parts[:min(len(parts), maxTerms)] {
		// HAVING can use a whole GROUP BY expression, whose parts it cannot.
		if term, err := attempt(func() Term { return b.term(e) }); err == nil {
			terms = append(terms, term)
		}
	}
	return terms
}

func (b *builder) term(e syntax.Expr) Term {
	var failure error
	quiet := b.compiler
	quiet.onFailure = func(err error) { failure = errors.Unwrap(err) }
	test := quiet.evaluator(quiet.compile(e))
	t := Term{Lineage: b.scope.lineage(e), Test: func(row []types.Value) (bool, error) {
		failure = nil
		holds := test(row).Bool()
		return holds, failure
	}}
	if subject, op, operands := comparisonIn(e); subject != nil && !readsRow(operands...) {
		t.Subject, t.Op, t.Operands, t.Value = subject, op, operands, quiet.evaluator(quiet.compile(subject))
	}
	return t
}

var mirrored = map[syntax.Op]syntax.Op{
	syntax.Equal: syntax.Equal, syntax.NotEqual: syntax.NotEqual,
	syntax.Less: syntax.Greater, syntax.LessEqual: syntax.GreaterEqual,
	syntax.Greater: syntax.Less, syntax.GreaterEqual: syntax.LessEqual,
}

func comparisonIn(e syntax.Expr) (subject syntax.Expr, op syntax.Op, operands []syntax.Expr) {
	switch e := e.(type) {
	case *syntax.Binary:
		if mirror, compares := mirrored[e.Op]; compares && readsRow(e.Right) {
			return e.Right, mirror, []syntax.Expr{e.Left}
		} else if compares {
			return e.Left, e.Op, []syntax.Expr{e.Right}
		}
	case *syntax.In:
		if e.Not {
			return e.X, "", e.List
		}
		return e.X, syntax.Equal, e.List
	case *syntax.Between:
		return e.X, syntax.Less, nil // By order, with no one bound.
	case *syntax.Like:
		return e.X, "", []syntax.Expr{e.Pattern}
	}
	return nil, "", nil
}

// readsRow takes any call for an aggregate.
func readsRow(exprs ...syntax.Expr) bool {
	return slices.ContainsFunc(exprs, func(root syntax.Expr) bool {
		for e := range syntax.Walk(root) {
			switch e.(type) {
			case *syntax.ColumnRef, *syntax.Call:
				return true
			}
		}
		return false
	})
}
