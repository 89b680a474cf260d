package advice

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// statement is what a rule looks at. Its tokens and its tree are of the bound
// text. The methods that make findings and edits take them back to the source.
type statement struct {
	Bound
	source   string
	scope    Scope
	catalog  *assist.Catalog
	endsCell bool
	// long is set if it is beyond any rule, and so has no tokens.
	long bool

	tokens []*token
	// first is the first token, and end the semicolon or the place where it would be.
	first, end *token

	// tree is nil if there is a failure. Of an EXPLAIN, it is the statement inside.
	tree      syntax.Statement
	explained bool
	failure   *syntax.Error
	unbound   bool // the failure is of a variable
}

func (scope Scope) read(source string) *statement {
	s := &statement{source: source, scope: scope, catalog: scope.Catalog}
	var err error
	if s.Bound, err = scope.Bind(source, scope.Catalog.Variables); err != nil {
		s.Bound, s.unbound = Bound{source, syntax.Span.Range}, true
	} else {
		s.tree, err = syntax.ParseStatement(s.Text)
	}
	if failure, failed := errors.AsType[*syntax.Error](err); failed {
		s.tree, s.failure = nil, failure
	}
	if explain, ok := s.tree.(*syntax.Explain); ok && explain.Statement != nil {
		s.tree, s.explained = explain.Statement, true
	}
	if s.long = max(len(source), len(s.Text)) > assist.MaxHelpedBytes; s.long {
		return s
	}
	s.tokens = tokenize(s.Text)
	s.first, s.end = s.tokens[0], s.tokens[len(s.tokens)-1]
	if s.end.prev.is(";") {
		s.end = s.end.prev
	}
	return s
}

// written returns a part of the statement as its writer has it.
func (s *statement) written(n syntax.Node) string { return s.Source(n.Range()).In(s.source) }

// verbatim reports whether no variable was filled into a part of the statement.
func (s *statement) verbatim(n syntax.Node) bool { return s.written(n) == n.Range().In(s.Text) }

// spell writes a name as this writer would.
func (s *statement) spell(name string) string {
	if quoted := syntax.QuoteName(name); quoted != name || s.source == strings.ToUpper(s.source) {
		return quoted
	}
	return strings.ToLower(name)
}

// query returns the statement's SELECT, or nil.
func (s *statement) query() *syntax.Select { return syntax.SelectOf(s.tree) }

// pull returns the statement if it is a pull query, or nil.
func (s *statement) pull() *syntax.Select {
	if q, ok := s.tree.(*syntax.Select); ok && q.Emit == "" && !s.explained {
		return q
	}
	return nil
}

// create returns the statement if it is a CREATE STREAM or TABLE, or nil.
func (s *statement) create() *syntax.CreateSource {
	create, _ := s.tree.(*syntax.CreateSource)
	return create
}

// roots returns the statement's outermost expressions, some of which may be nil.
func (s *statement) roots() []syntax.Expr {
	if insert, ok := s.tree.(*syntax.InsertValues); ok {
		return insert.Values
	}
	q := s.query()
	if q == nil {
		return nil
	}
	var roots []syntax.Expr
	for _, item := range q.Items {
		roots = append(roots, item.Expr)
	}
	for _, join := range q.Joins {
		roots = append(roots, join.On)
	}
	return slices.Concat(roots, []syntax.Expr{q.Where}, q.GroupBy, q.PartitionBy, []syntax.Expr{q.Having})
}

// each yields the expressions of one type among and inside some.
func each[T syntax.Expr](roots ...syntax.Expr) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, root := range roots {
			for e := range syntax.Walk(root) {
				if found, ok := e.(T); ok && !yield(found) {
					return
				}
			}
		}
	}
}

// exprAt returns the expression of one type that has a span, or nil.
func exprAt[T syntax.Expr](s *statement, span syntax.Span) (found T) {
	for e := range each[T](s.roots()...) {
		if e.Range() == span {
			return e
		}
	}
	return found
}

// sourceOf returns what a name stands for, if the catalog is certain of it.
func (s *statement) sourceOf(name string) *plan.Source {
	if !s.catalog.Certain(name) {
		return nil
	}
	return s.catalog.Sources[name]
}

// typeOf asks the planner, of each source alone, as a join may be what is
// wrong. It returns the zero Type if it cannot tell.
func (s *statement) typeOf(e syntax.Expr) types.Type {
	var relations []*syntax.Relation
	if q := s.query(); q != nil {
		relations = q.Relations()
	}
	for _, relation := range relations {
		if t, ok := s.typeIn(relation, e); ok {
			return t
		}
	}
	return types.Type{}
}

func (s *statement) typeIn(relation *syntax.Relation, e syntax.Expr) (types.Type, bool) {
	if s.sourceOf(relation.Source.Text) == nil {
		return types.Type{}, false
	}
	probe, err := plan.Explain(&syntax.Select{Items: []*syntax.SelectItem{{Expr: e}}, From: relation}, s.catalog.Env)
	if err != nil {
		return types.Type{}, false
	}
	return probe.Columns[0].Type, true
}

// property returns an entry of a CREATE's WITH clause, or nil.
func property(create *syntax.CreateSource, name string) *syntax.Property {
	return first(create.With, func(p *syntax.Property) bool { return strings.EqualFold(p.Name.Text, name) })
}

// textOf returns the value of a string literal.
func textOf(e syntax.Expr) (string, bool) {
	if literal, ok := e.(*syntax.Literal); ok && literal.Value.Kind() == types.String {
		return literal.Value.Text(), true
	}
	return "", false
}

// first returns the first item that matches, or the zero value.
func first[T any](items []T, matches func(T) bool) (found T) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return found
}

// unqualified spells an expression alike however its columns are qualified.
func unqualified(e syntax.Expr) string {
	return syntax.FormatResolved(e, func(ref *syntax.ColumnRef) string { return ref.Name.String() })
}
