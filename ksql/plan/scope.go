package plan

import (
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// column is a name that a query can use, and its slot in the current row.
type column struct {
	qualifier string // empty for a column that the query itself made
	name      string
	typ       *types.Type
	slot      int
	wanted    *bool // tells the scan to decode it
}

// id is the same for every way to refer to the column.
func (c column) id() string {
	if c.qualifier == "" {
		return syntax.QuoteName(c.name)
	}
	return syntax.QuoteName(c.qualifier) + "." + syntax.QuoteName(c.name)
}

// prefixed is the column's name among the columns of a join.
func (c column) prefixed() string {
	if c.qualifier == "" {
		return c.name
	}
	return c.qualifier + "_" + c.name
}

// ref returns an expression that resolves to the column.
func (c column) ref(at syntax.Span) *syntax.ColumnRef {
	return &syntax.ColumnRef{Span: at, Source: syntax.Name{Span: at, Text: c.qualifier}, Name: syntax.Name{Span: at, Text: c.name}}
}

// scope is the columns that a clause can see.
type scope struct {
	columns []column
	sources map[string]*Source // by qualifier
}

// matching returns the first two columns that a reference can mean, as far as there are any.
func (s *scope) matching(ref *syntax.ColumnRef) (first, second *column) {
	for i := range s.columns {
		switch c := &s.columns[i]; {
		case c.name != ref.Name.Text || ref.Source.Text != "" && c.qualifier != ref.Source.Text:
		case first == nil:
			first = c
		default:
			return first, c
		}
	}
	return first, nil
}

func (s *scope) resolve(ref *syntax.ColumnRef) column {
	switch c, rival := s.matching(ref); {
	case c == nil:
		panic(s.unknown(ref))
	case rival != nil:
		panic(syntax.Errorf(ref, "more than one source has a column %s", ref.Name).WithHint("write " + c.id() + " or " + rival.id()))
	default:
		return *c
	}
}

func (s *scope) unknown(ref *syntax.ColumnRef) *syntax.Error {
	if ref.Source.Text != "" {
		s.checkQualifier(ref.Source, ref.Name)
	}
	var names, owners []string
	for _, c := range s.columns {
		if c.qualifier != "" && (ref.Source.Text == "" || c.qualifier == ref.Source.Text) {
			names, owners = append(names, c.name), append(owners, s.sources[c.qualifier].String())
		}
	}
	err := noColumn(ref.Name, strings.Join(slices.Compact(owners), " joined with "), names)
	if types.IsWindowBound(ref.Name.Text) {
		err.Hint = "a window's bounds can be selected from a windowed source or aggregate, and not used inside the aggregation"
	}
	return err
}

func (s *scope) checkQualifier(qualifier, member syntax.Name) {
	if s.sources[qualifier.Text] != nil {
		return
	}
	err := syntax.Errorf(qualifier, "the query has no source or alias %s", qualifier).Because(UnknownQualifier)
	if c, _ := s.matching(&syntax.ColumnRef{Name: qualifier}); c != nil {
		err.Hint = fmt.Sprintf("a struct's field is written %s->%s", qualifier, member)
	}
	panic(err)
}

func noColumn(name syntax.Name, owner string, columns []string) *syntax.Error {
	own := slices.DeleteFunc(slices.Clone(columns), types.IsPseudocolumn)
	return syntax.Errorf(name, "%s has no column %s", owner, name).Because(UnknownColumn).
		WithHint(nearest(name.Text, columns, fmt.Sprintf("the columns are %.300s", strings.Join(own, ", "))))
}

// lookup compiles a column reference.
func (s *scope) lookup(e syntax.Expr) (compiled, bool) {
	ref, ok := e.(*syntax.ColumnRef)
	if !ok {
		return compiled{}, false
	}
	c := s.resolve(ref)
	if c.wanted != nil {
		*c.wanted = true
	}
	return slotValue(c.slot, *c.typ), true
}

// columnsIn resolves the columns that some expressions use. Any of those may be nil.
func (s *scope) columnsIn(exprs ...syntax.Expr) []column { return s.appendColumns(nil, exprs, nil) }

// appendColumns is given the parameters of the lambdas around the expressions, which hide columns.
func (s *scope) appendColumns(columns []column, exprs []syntax.Expr, params []syntax.Name) []column {
	for _, e := range exprs {
		switch e := e.(type) {
		case nil:
		case *syntax.ColumnRef:
			if e.Source.Text != "" || !slices.ContainsFunc(params, func(p syntax.Name) bool { return p.Text == e.Name.Text }) {
				columns = append(columns, s.resolve(e))
			}
		case *syntax.Lambda:
			columns = s.appendColumns(columns, e.Operands(), slices.Concat(params, e.Params))
		default:
			columns = s.appendColumns(columns, e.Operands(), params)
		}
	}
	return columns
}

// id is the same for every way to write an expression.
func (s *scope) id(e syntax.Expr) string {
	if ref, ok := e.(*syntax.ColumnRef); ok {
		return s.columnID(ref)
	}
	return syntax.FormatResolved(e, s.columnID)
}

func (s *scope) columnID(ref *syntax.ColumnRef) string {
	if c, rival := s.matching(ref); c != nil && rival == nil {
		return c.id()
	}
	return syntax.Format(ref)
}

// shared reports whether more than one source has a column of some name.
func (s *scope) shared(name string) bool {
	_, rival := s.matching(&syntax.ColumnRef{Name: syntax.Name{Text: name}})
	return rival != nil
}
