package syntax

import "ksqlworkbench/ksql/types"

// Select is a query. Clauses that were left out are nil or zero.
type Select struct {
	Span
	Items       []*SelectItem
	From        *Relation
	Joins       []*Join
	Window      *Window
	Where       Expr
	GroupBy     []Expr
	PartitionBy []Expr
	Having      Expr
	Emit        Emit
	Limit       *Literal
}

// Kind is Push if the query has an EMIT clause, and else Pull.
func (s *Select) Kind() Kind {
	if s.Emit == "" {
		return Pull
	}
	return Push
}

// Relations returns what the query reads: FROM, then each JOIN.
func (s *Select) Relations() []*Relation {
	relations := []*Relation{s.From}
	for _, join := range s.Joins {
		relations = append(relations, join.Right)
	}
	return relations
}

// SelectItem is Expr [AS Alias] or, with Star, one of *, Source.* and Expr->*.
type SelectItem struct {
	Span
	Expr   Expr
	Alias  Name
	Star   bool
	Source Name
}

// Relation is a stream or table in FROM or JOIN.
type Relation struct {
	Span
	Source, Alias Name
}

// Qualifier returns the name that the query knows the relation by.
func (r *Relation) Qualifier() string {
	if r.Alias.Text != "" {
		return r.Alias.Text
	}
	return r.Source.Text
}

// JoinType says which sides of a join keep their unmatched rows.
type JoinType string

// The types of join.
const (
	InnerJoin JoinType = "INNER"
	LeftJoin  JoinType = "LEFT"
	RightJoin JoinType = "RIGHT"
	FullJoin  JoinType = "FULL"
)

// Join adds a relation to those before it.
type Join struct {
	Span
	Type   JoinType
	Right  *Relation
	Within *Within
	On     Expr
}

// Within is how far apart in time two joined stream rows may be. A single span
// is held as both Before and After.
type Within struct {
	Span
	Before, After, Grace *Duration
}

// WindowType is TUMBLING, HOPPING or SESSION.
type WindowType string

// The types of window.
const (
	Tumbling WindowType = "TUMBLING"
	Hopping  WindowType = "HOPPING"
	Session  WindowType = "SESSION"
)

// Window is a WINDOW clause. Size is a session's gap.
type Window struct {
	Span
	Type                            WindowType
	Size, Advance, Retention, Grace *Duration
}

// Emit is the word after EMIT.
type Emit string

// What a query can emit.
const (
	EmitChanges Emit = "CHANGES"
	EmitFinal   Emit = "FINAL"
)

// Duration is a count of a unit, which is held in the plural.
type Duration struct {
	Span
	Count int64
	Unit  string
}

// Millis returns the duration in milliseconds.
func (d *Duration) Millis() int64 { return d.Count * types.UnitMillis(d.Unit) }
