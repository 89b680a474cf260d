package ksql

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"ksqlworkbench/ksql/syntax"
)

// An Expr is a part of a [Query]: a column, a value, a call or a condition. It is immutable.
//
// Wherever a function takes any, that is an Expr or else a value, as for [Value].
// A string is never read as a name or as KSQL.
type Expr struct {
	node syntax.Expr
	// plain, if set, spells a value for a place where a column lends it a type.
	plain syntax.Expr
	alias string
	err   error
}

// Col is a column or, with fields, a field inside a STRUCT column.
//
// Names are exact, and are quoted where they need it. One that was declared
// without quotes is in upper case, as DESCRIBE gives it.
func Col(name string, fields ...string) Expr {
	e := Expr{node: &syntax.ColumnRef{Name: syntax.Name{Text: name}}, err: checkName(name)}
	for _, field := range fields {
		e = e.Field(field)
	}
	return e
}

// Field is a field of a STRUCT.
func (e Expr) Field(name string) Expr {
	return Expr{node: &syntax.FieldRef{X: e.node, Field: syntax.Name{Text: name}}, err: cmp.Or(e.fault(), checkName(name))}
}

// At is an ARRAY's element, counted from 1, or a MAP's value.
func (e Expr) At(index any) Expr {
	at := Value(index)
	return built(&syntax.Subscript{X: e.node, Index: at.node}, e, at)
}

// As names a column of the result.
func (e Expr) As(name string) Expr {
	e.alias, e.err = name, cmp.Or(e.err, checkName(name))
	return e
}

// Call calls a function, such as SUM or one of the server's own.
func Call(function string, args ...any) Expr {
	all := values(args)
	e := built(call(strings.ToUpper(function), nodes(all)...), all...)
	e.err = cmp.Or(e.err, checkName(function))
	return e
}

// CountAll is COUNT(*).
func CountAll() Expr { return Expr{node: &syntax.Call{Name: syntax.Name{Text: "COUNT"}, Star: true}} }

// Raw is an expression written in KSQL, in which each ? stands for the next argument:
//
//	ksql.Raw("price * quantity > ? OR vip", limit)
//
// The text is parsed, so it stays one expression wherever it is put. It must not come from a user.
func Raw(text string, args ...any) Expr {
	filled, err := bind(text, args)
	if err != nil {
		return Expr{err: err}
	}
	node, err := syntax.ParseExpr(filled)
	if err != nil {
		return Expr{err: fmt.Errorf("%q is not an expression: %w", text, err)}
	}
	return Expr{node: node}
}

// SQL returns the expression as KSQL, without its alias.
func (e Expr) SQL() (string, error) {
	if err := e.fault(); err != nil {
		return "", err
	}
	return syntax.Format(e.node), nil
}

// String is to SQL as [Query.String] is.
func (e Expr) String() string { return textOr(e.SQL()) }

func (e Expr) fault() error {
	if e.node == nil && e.err == nil {
		return errors.New("an expression is the zero Expr")
	}
	return e.err
}

// built is a node with the first mistake of the expressions that it was made from.
func built(node syntax.Expr, from ...Expr) Expr { return Expr{node: node, err: firstError(from)} }

func firstError(exprs []Expr) error {
	for _, e := range exprs {
		if err := e.fault(); err != nil {
			return err
		}
	}
	return nil
}

func nodes(exprs []Expr) []syntax.Expr {
	all := make([]syntax.Expr, len(exprs))
	for i, e := range exprs {
		all[i] = e.node
	}
	return all
}

func call(function string, args ...syntax.Expr) syntax.Expr {
	return &syntax.Call{Name: syntax.Name{Text: function}, Args: args}
}

func checkName(name string) error {
	if name == "" || !utf8.ValidString(name) {
		return fmt.Errorf("%q is not a name", name)
	}
	return nil
}
