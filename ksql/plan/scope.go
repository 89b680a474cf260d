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
	typ       types.Type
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

func (s *scope) matching(ref *syntax.ColumnRef) []column {
	var matches []column
	for _, c := range s.columns {
		if c.name == ref.Name.Text && (ref.Source.Text == "" || c.qualifier == ref.Source.Text) {
			matches = append(matches, c)
		}
	}
	return matches
}

func (s *scope) resolve(ref *syntax.ColumnRef) column {
	matches := s.matching(ref)
	switch len(matches) {
	case 0:
		panic(s.unknown(ref))
	case 1:
		return matches[0]
	default:
		panic(syntax.Errorf(ref, "more than one source has a column %s", ref.Name).
			WithHint("write " + matches[0].id() + " or " + matches[1].id()))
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
	if isWindowBound(ref.Name.Text) {
		err.Hint = "a window's bounds can be selected from a windowed source or aggregate, and not used inside the aggregation"
	}
	return err
}

func (s *scope) checkQualifier(qualifier, member syntax.Name) {
	if s.sources[qualifier.Text] != nil {
		return
	}
	err := syntax.Errorf(qualifier, "the query has no source or alias %s", qualifier).Because(UnknownQualifier)
	if len(s.matching(&syntax.ColumnRef{Name: qualifier})) > 0 {
		err.Hint = fmt.Sprintf("a struct's field is written %s->%s", qualifier, member)
	}
	panic(err)
}

func noColumn(name syntax.Name, owner string, columns []string) *syntax.Error {
	own := slices.DeleteFunc(slices.Clone(columns), IsPseudocolumn)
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
	return slotValue(c.slot, c.typ), true
}

// id is the same for every way to write an expression.
func (s *scope) id(e syntax.Expr) string {
	return syntax.FormatResolved(e, func(ref *syntax.ColumnRef) string {
		if matches := s.matching(ref); len(matches) == 1 {
			return matches[0].id()
		}
		return syntax.Format(ref)
	})
}

// shared reports whether more than one source has a column of some name.
func (s *scope) shared(name string) bool {
	return len(s.matching(&syntax.ColumnRef{Name: syntax.Name{Text: name}})) > 1
}

// namer makes up names for the columns that a query leaves unnamed.
type namer struct {
	taken map[string]bool
	next  map[series]int // all numbers before it are taken
}

type series struct {
	base  string
	first int
}

func newNamer() namer { return namer{map[string]bool{}, map[series]int{}} }

func (s *scope) namer() namer {
	names := newNamer()
	for _, c := range s.columns {
		names.taken[c.name] = true
	}
	return names
}

// nameFor names an expression that is not a column: a struct's field after the
// field, and anything else by number.
func (names namer) nameFor(e syntax.Expr) string {
	if field, ok := e.(*syntax.FieldRef); ok {
		return names.unique(field.Field.Text)
	}
	return names.numbered("KSQL_COL", 0)
}

func (names namer) unique(name string) string {
	if !names.taken[name] {
		names.taken[name] = true
		return name
	}
	base := strings.TrimRight(name, "0123456789")
	if base, numbered := strings.CutSuffix(base, "_"); numbered && base+"_" != name {
		return names.numbered(base, 1)
	}
	return names.numbered(name, 1)
}

func (names namer) numbered(base string, first int) string {
	for n := max(first, names.next[series{base, first}]); ; n++ {
		if name := fmt.Sprintf("%s_%d", base, n); !names.taken[name] {
			names.taken[name], names.next[series{base, first}] = true, n+1
			return name
		}
	}
}
