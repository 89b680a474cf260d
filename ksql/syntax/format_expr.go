package syntax

import (
	"fmt"
	"strings"

	"ksqlworkbench/ksql/types"
)

// Format prints a statement, an expression, a select item, a window or a type
// on one line, as text that parses to the same tree. A statement ends with
// its semicolon. The tree must be free of syntax errors.
func Format(n Node) string {
	var p printer
	p.write(n)
	if _, ok := n.(Statement); ok {
		p.write(";")
	}
	return p.String()
}

// FormatResolved is Format with the caller's spelling of each column, so that
// two ways to write one expression give one text.
func FormatResolved(e Expr, column func(*ColumnRef) string) string {
	p := printer{column: column}
	p.write(e)
	return p.String()
}

type printer struct {
	strings.Builder
	column func(*ColumnRef) string
}

// write prints strings as they are, and nodes as KSQL.
func (p *printer) write(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			p.WriteString(part)
		case Expr:
			p.expr(part)
		case Statement:
			p.statement(part)
		case Name:
			p.WriteString(part.String())
		case Node:
			p.clause(part)
		default:
			fmt.Fprint(p, part)
		}
	}
}

func (p *printer) writeIf(condition bool, parts ...any) {
	if condition {
		p.write(parts...)
	}
}

func writeList[T any](p *printer, open string, items []T, closer string) {
	p.write(open)
	for i, item := range items {
		p.writeIf(i > 0, ", ")
		p.write(item)
	}
	p.write(closer)
}

// Precedence, from the loosest binding to the tightest.
const (
	orLevel = iota
	andLevel
	notLevel
	predicateLevel
	valueLevel
	sumLevel
	productLevel
	signLevel
	primaryLevel
)

var opLevels = map[Op]int{
	Or: orLevel, And: andLevel, Concat: valueLevel, Plus: sumLevel, Minus: sumLevel,
	Times: productLevel, Divide: productLevel, Modulo: productLevel,
}

func level(e Expr) int {
	switch e := e.(type) {
	case *Binary:
		if l, ok := opLevels[e.Op]; ok {
			return l
		}
		return predicateLevel
	case *Unary:
		if e.Op == Not {
			return notLevel
		}
		return signLevel
	case *IsNull, *Between, *In, *Like:
		return predicateLevel
	default:
		return primaryLevel
	}
}

// operand prints e, in brackets if it binds more loosely than least.
func (p *printer) operand(e Expr, least int) {
	if level(e) < least {
		p.write("(", e, ")")
	} else {
		p.write(e)
	}
}

func (p *printer) expr(e Expr) {
	switch e := e.(type) {
	case *Literal:
		p.write(FormatLiteral(e.Value))
	case *VariableRef:
		p.write("${", e.Name, "}")
	case *ColumnRef:
		p.columnRef(e)
	case *FieldRef:
		p.operand(e.X, primaryLevel)
		p.write("->", e.Field)
	case *Subscript:
		p.subscript(e)
	case *Unary:
		p.unary(e)
	case *Binary:
		p.binary(e)
	case *IsNull, *Between, *In, *Like:
		p.operand(e.Operands()[0], valueLevel)
		p.predicate(e)
	case *Case:
		p.caseExpr(e)
	case *Cast:
		p.write("CAST(", e.X, " AS ", e.Type, ")")
	case *Call:
		p.call(e)
	case *Lambda:
		writeList(p, "(", e.Params, ") => ")
		p.write(e.Body)
	case *IntervalUnit:
		p.write(e.Unit)
	case *ArrayOf:
		writeList(p, "ARRAY[", e.Elems, "]")
	case *MapOf:
		p.assignments("MAP(", len(e.Entries), func(i int) (any, Expr) { return e.Entries[i].First, e.Entries[i].Second })
	case *StructOf:
		p.assignments("STRUCT(", len(e.Names), func(i int) (any, Expr) { return e.Names[i], e.Values[i] })
	}
}

// FormatLiteral writes NULL, a BOOLEAN, a finite number or a STRING so that it
// reads back with the same value.
func FormatLiteral(v types.Value) string {
	switch text := v.String(); v.Kind() {
	case types.String:
		return QuoteString(text)
	case types.Boolean:
		return strings.ToUpper(text)
	case types.Double:
		return withMark(text, "E", "E0")
	case types.Decimal:
		return withMark(text, ".", ".")
	default:
		return text
	}
}

// withMark adds a suffix to a number that lacks the mark of its type.
func withMark(number, mark, suffix string) string {
	if strings.Contains(number, mark) {
		return number
	}
	return number + suffix
}

func (p *printer) columnRef(e *ColumnRef) {
	if p.column != nil {
		p.write(p.column(e))
		return
	}
	p.writeIf(e.Source.Text != "", e.Source, ".")
	p.write(e.Name)
}

func (p *printer) subscript(e *Subscript) {
	// Without brackets, a column named ARRAY would start an array.
	if ref, ok := e.X.(*ColumnRef); ok && ref.Name.Text == "ARRAY" {
		p.write("(", ref, ")")
	} else {
		p.operand(e.X, primaryLevel)
	}
	p.write("[")
	p.operand(e.Index, valueLevel)
	p.write("]")
}

func (p *printer) call(e *Call) {
	if e.Name.Text == "MAP" || e.Name.Text == "STRUCT" {
		p.write("`", e.Name, "`")
	} else {
		p.write(e.Name)
	}
	if e.Star {
		p.write("(*)")
	} else {
		writeList(p, "(", e.Args, ")")
	}
}

func (p *printer) unary(e *Unary) {
	if e.Op == Not {
		p.write("NOT ")
		p.operand(e.X, notLevel)
		return
	}
	// Brackets keep the sign from joining a number, or another sign in a comment.
	if _, simple := e.X.(*ColumnRef); simple {
		p.write(e.Op, e.X)
	} else {
		p.write(e.Op, "(", e.X, ")")
	}
}

func (p *printer) binary(e *Binary) {
	own := level(e)
	if own == predicateLevel {
		p.operand(e.Left, valueLevel)
	} else {
		p.operand(e.Left, own)
	}
	p.write(" ", e.Op, " ")
	p.operand(e.Right, own+1)
}

func (p *printer) predicate(e Expr) {
	switch e := e.(type) {
	case *IsNull:
		p.write(" IS", not(e.Not), " NULL")
	case *Between:
		p.write(not(e.Not), " BETWEEN ")
		p.operand(e.Low, valueLevel)
		p.write(" AND ")
		p.operand(e.High, valueLevel)
	case *In:
		writeList(p, not(e.Not)+" IN (", e.List, ")")
	case *Like:
		p.write(not(e.Not), " LIKE ")
		p.operand(e.Pattern, valueLevel)
		p.writeIf(e.Escape != "", " ESCAPE ", QuoteString(e.Escape))
	}
}

func not(negated bool) string { return when(negated, " NOT") }

func (p *printer) caseExpr(e *Case) {
	p.write("CASE")
	if e.Subject != nil {
		p.write(" ")
		p.operand(e.Subject, valueLevel)
	}
	for _, branch := range e.Whens {
		p.write(" WHEN ", branch.First, " THEN ", branch.Second)
	}
	p.writeIf(e.Else != nil, " ELSE ", e.Else)
	p.write(" END")
}

func (p *printer) assignments(open string, count int, item func(int) (any, Expr)) {
	p.write(open)
	for i := range count {
		key, value := item(i)
		p.writeIf(i > 0, ", ")
		p.write(key, " := ", value)
	}
	p.write(")")
}

// values prints a list in which a predicate needs brackets.
func (p *printer) values(open string, exprs []Expr, closer string) {
	p.write(open)
	for i, e := range exprs {
		p.writeIf(i > 0, ", ")
		p.operand(e, valueLevel)
	}
	p.write(closer)
}
