package syntax

import (
	"iter"

	"ksqlworkbench/ksql/types"
)

// Node is any part of a tree.
type Node interface{ Range() Span }

// Name is an identifier, unquoted, or folded to upper case if it had no quotes.
// An optional name that was left out has no Text.
type Name struct {
	Span
	Text string
}

func (n Name) String() string { return QuoteName(n.Text) }

// Expr is an expression.
type Expr interface {
	Node
	// Operands returns the expressions directly inside this one.
	Operands() []Expr
}

// Op is an operator, as it is printed.
type Op string

// The operators. != is read as NotEqual.
const (
	Or           Op = "OR"
	And          Op = "AND"
	Not          Op = "NOT"
	Equal        Op = "="
	NotEqual     Op = "<>"
	Less         Op = "<"
	LessEqual    Op = "<="
	Greater      Op = ">"
	GreaterEqual Op = ">="
	Distinct     Op = "IS DISTINCT FROM"
	NotDistinct  Op = "IS NOT DISTINCT FROM"
	Concat       Op = "||"
	Plus         Op = "+"
	Minus        Op = "-"
	Times        Op = "*"
	Divide       Op = "/"
	Modulo       Op = "%"
)

type (
	// Literal is NULL, a BOOLEAN, a number or a STRING.
	Literal struct {
		Span
		Value types.Value
	}
	// VariableRef is a ${name} where a literal can stand.
	VariableRef struct {
		Span
		Name string
	}
	// ColumnRef is a column, as in id or s.id, or a lambda's parameter.
	ColumnRef struct {
		Span
		Source, Name Name
	}
	// FieldRef is X->Field.
	FieldRef struct {
		Span
		X     Expr
		Field Name
	}
	// Subscript is X[Index].
	Subscript struct {
		Span
		X, Index Expr
	}
	// Unary is NOT X, -X or +X.
	Unary struct {
		Span
		Op Op
		X  Expr
	}
	// Binary is Left Op Right.
	Binary struct {
		Span
		Op          Op
		Left, Right Expr
	}
	// IsNull is X IS [NOT] NULL.
	IsNull struct {
		Span
		X   Expr
		Not bool
	}
	// Between is X [NOT] BETWEEN Low AND High.
	Between struct {
		Span
		X, Low, High Expr
		Not          bool
	}
	// In is X [NOT] IN (List).
	In struct {
		Span
		X    Expr
		List []Expr
		Not  bool
	}
	// Like is X [NOT] LIKE Pattern [ESCAPE 'c'].
	Like struct {
		Span
		X, Pattern Expr
		Escape     string
		Not        bool
	}
	// Case is CASE [Subject] WHEN … THEN … [ELSE …] END.
	Case struct {
		Span
		Subject Expr // may be nil
		Whens   []Pair
		Else    Expr // may be nil
	}
	// Cast is CAST(X AS Type).
	Cast struct {
		Span
		X    Expr
		Type *Type
	}
	// Call is Name(Args), or Name(*).
	Call struct {
		Span
		Name Name
		Args []Expr
		Star bool
	}
	// Lambda is (Params) => Body, as an argument.
	Lambda struct {
		Span
		Params []Name
		Body   Expr
	}
	// IntervalUnit is a unit such as HOURS, as an argument. It is held in the plural.
	IntervalUnit struct {
		Span
		Unit string
	}
	// ArrayOf is ARRAY[Elems].
	ArrayOf struct {
		Span
		Elems []Expr
	}
	// MapOf is MAP(key := value, …).
	MapOf struct {
		Span
		Entries []Pair
	}
	// StructOf is STRUCT(name := value, …).
	StructOf struct {
		Span
		Names  []Name
		Values []Expr
	}
)

// Pair is a WHEN with its THEN, or a key with its value.
type Pair struct{ First, Second Expr }

func (*Literal) Operands() []Expr      { return nil }
func (*VariableRef) Operands() []Expr  { return nil }
func (*ColumnRef) Operands() []Expr    { return nil }
func (*IntervalUnit) Operands() []Expr { return nil }
func (e *FieldRef) Operands() []Expr   { return []Expr{e.X} }
func (e *Subscript) Operands() []Expr  { return []Expr{e.X, e.Index} }
func (e *Unary) Operands() []Expr      { return []Expr{e.X} }
func (e *Binary) Operands() []Expr     { return []Expr{e.Left, e.Right} }
func (e *IsNull) Operands() []Expr     { return []Expr{e.X} }
func (e *Between) Operands() []Expr    { return []Expr{e.X, e.Low, e.High} }
func (e *In) Operands() []Expr         { return append([]Expr{e.X}, e.List...) }
func (e *Like) Operands() []Expr       { return []Expr{e.X, e.Pattern} }
func (e *Cast) Operands() []Expr       { return []Expr{e.X} }
func (e *Call) Operands() []Expr       { return e.Args }
func (e *Lambda) Operands() []Expr     { return []Expr{e.Body} }
func (e *ArrayOf) Operands() []Expr    { return e.Elems }
func (e *MapOf) Operands() []Expr      { return flatten(e.Entries) }
func (e *StructOf) Operands() []Expr   { return e.Values }

func (e *Case) Operands() []Expr {
	operands := flatten(e.Whens)
	if e.Subject != nil {
		operands = append([]Expr{e.Subject}, operands...)
	}
	if e.Else != nil {
		operands = append(operands, e.Else)
	}
	return operands
}

func flatten(pairs []Pair) []Expr {
	exprs := make([]Expr, 0, 2*len(pairs))
	for _, p := range pairs {
		exprs = append(exprs, p.First, p.Second)
	}
	return exprs
}

// Conjuncts returns the conditions that must all hold for e to: the operands of its outermost ANDs, in order.
func Conjuncts(e Expr) []Expr { return appendConjuncts(nil, e) }

func appendConjuncts(dst []Expr, e Expr) []Expr {
	if both, ok := e.(*Binary); ok && both.Op == And {
		return appendConjuncts(appendConjuncts(dst, both.Left), both.Right)
	}
	return append(dst, e)
}

// Walk yields an expression and all those inside it, parents first. A nil
// expression yields nothing.
func Walk(e Expr) iter.Seq[Expr] {
	return func(yield func(Expr) bool) { _ = e == nil || walk(e, yield) }
}

func walk(e Expr, yield func(Expr) bool) bool {
	if !yield(e) {
		return false
	}
	for _, operand := range e.Operands() {
		if !walk(operand, yield) {
			return false
		}
	}
	return true
}
