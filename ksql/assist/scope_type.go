package assist

import (
	"slices"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// The planner types only whole queries. This finds the struct before a -> in
// one that is half written.

// typeOf returns the zero Type if it cannot tell.
func (s *scope) typeOf(ts tokens) types.Type {
	e, err := syntax.ParseExpr(ts.in(s.Text))
	if err != nil {
		return types.Type{}
	}
	return s.exprType(e)
}

func (s *scope) exprType(e syntax.Expr) types.Type {
	switch e := e.(type) {
	case *syntax.ColumnRef:
		return s.columnType(e)
	case *syntax.FieldRef:
		if t := s.exprType(e.X); t.FieldIndex(e.Field.Text) >= 0 {
			return t.Fields[t.FieldIndex(e.Field.Text)].Type
		}
	case *syntax.Subscript:
		if t := s.exprType(e.X); t.Elem != nil {
			return *t.Elem
		}
	case *syntax.Cast:
		if t, err := e.Type.Resolve(s.Catalog.Types); err == nil {
			return t
		}
	case *syntax.Call:
		return s.resultType(e)
	case *syntax.Literal:
		if e.Value.Kind() != types.Decimal {
			return types.Of(e.Value.Kind())
		}
	}
	return types.Type{}
}

func (s *scope) columnType(ref *syntax.ColumnRef) types.Type {
	var columns types.Schema
	switch {
	case ref.Source.Text != "":
		columns = s.columnsOf(s.find(ref.Source.Text))
	case len(s.relations) == 0 && len(s.Catalog.Sources) <= maxGuessedSources:
		columns = slices.Clone(s.lambdas)
		for _, source := range s.Catalog.sorted() {
			columns = append(columns, source.Schema...)
		}
	default:
		columns = slices.Clone(s.lambdas)
		for _, r := range s.relations {
			columns = append(columns, s.columnsOf(r)...)
		}
	}
	if i := columns.Index(ref.Name.Text); i >= 0 {
		return columns[i].Type
	}
	return types.Type{}
}

func (s *scope) resultType(call *syntax.Call) types.Type {
	f, ok := functions.Lookup(call.Name.Text)
	if !ok || len(call.Args) == 0 {
		return types.Type{}
	}
	if f.Name == "FILTER" { // Its lambda does not change the type, and would have to be compiled.
		return s.exprType(call.Args[0])
	}
	args := make([]functions.Arg, len(call.Args))
	for i, arg := range call.Args {
		args[i].Type = s.exprType(arg)
		if literal, ok := arg.(*syntax.Literal); ok {
			args[i].Literal = &literal.Value
		}
	}
	bound, _ := f.Resolve(args, nil)
	return bound.Result
}
