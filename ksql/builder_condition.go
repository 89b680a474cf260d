package ksql

import (
	"cmp"
	"errors"

	"ksqlworkbench/ksql/syntax"
)

// Eq is e = other. Like every comparison, it is false for a row in which a side is NULL.
func (e Expr) Eq(other any) Expr { return e.compare(syntax.Equal, other) }

// Ne is e <> other.
func (e Expr) Ne(other any) Expr { return e.compare(syntax.NotEqual, other) }

// Lt is e < other.
func (e Expr) Lt(other any) Expr { return e.compare(syntax.Less, other) }

// Le is e <= other.
func (e Expr) Le(other any) Expr { return e.compare(syntax.LessEqual, other) }

// Gt is e > other.
func (e Expr) Gt(other any) Expr { return e.compare(syntax.Greater, other) }

// Ge is e >= other.
func (e Expr) Ge(other any) Expr { return e.compare(syntax.GreaterEqual, other) }

func (e Expr) compare(op syntax.Op, other any) Expr {
	right := comparand(other)
	return built(&syntax.Binary{Op: op, Left: e.node, Right: right.node}, e, right)
}

// Between includes both ends.
func (e Expr) Between(low, high any) Expr {
	from, to := comparand(low), comparand(high)
	return built(&syntax.Between{X: e.node, Low: from.node, High: to.node}, e, from, to)
}

// In holds if e is one of the options, and so never if there are none. Give a slice as In(ksql.Each(ids)...).
func (e Expr) In(options ...any) Expr { return e.in(options, false) }

// NotIn is the opposite of [Expr.In], and so also holds if e is NULL.
func (e Expr) NotIn(options ...any) Expr { return e.in(options, true) }

func (e Expr) in(options []any, not bool) Expr {
	if len(options) == 0 { // KSQL has no empty list.
		return built(Value(not).node, e)
	}
	list := make([]Expr, len(options))
	for i, option := range options {
		list[i] = comparand(option)
	}
	return Expr{node: &syntax.In{X: e.node, List: nodes(list), Not: not}, err: cmp.Or(e.fault(), firstError(list))}
}

// Each turns a slice of any type into the arguments of [Expr.In].
func Each[T any](items []T) []any {
	all := make([]any, len(items))
	for i, item := range items {
		all[i] = item
	}
	return all
}

// comparand spells a value plainly, which is also the only way that ksqlDB compares a time with ROWTIME.
func comparand(v any) Expr {
	e := Value(v)
	if value, ok := e.node.(*syntax.Literal); ok && value.Value.IsNull() {
		return Expr{err: errors.New("nothing can be compared with NULL: use IsNull")}
	}
	return Expr{node: cmp.Or(e.plain, e.node), err: e.err}
}

// IsNull holds if e is NULL.
func (e Expr) IsNull() Expr { return built(&syntax.IsNull{X: e.node}, e) }

// IsNotNull holds unless e is NULL.
func (e Expr) IsNotNull() Expr { return built(&syntax.IsNull{X: e.node, Not: true}, e) }

// Like matches a pattern, in which % stands for any text and _ for any one character. Neither stands for a line break.
func (e Expr) Like(pattern string) Expr {
	right := Value(pattern)
	return built(&syntax.Like{X: e.node, Pattern: right.node}, e, right)
}

// Contains holds if e has the text in it, whatever its characters.
func (e Expr) Contains(text string) Expr { return Call("INSTR", e, text).Gt(0) }

// HasPrefix holds if e starts with the text.
func (e Expr) HasPrefix(text string) Expr { return Call("INSTR", e, text).Eq(1) }

// And holds if all the conditions do, and so always if there are none.
func And(conditions ...Expr) Expr { return chain(syntax.And, conditions) }

// Or holds if any of the conditions does, and so never if there are none.
func Or(conditions ...Expr) Expr { return chain(syntax.Or, conditions) }

// Not holds unless the condition does.
func Not(condition Expr) Expr {
	return built(&syntax.Unary{Op: syntax.Not, X: condition.node}, condition)
}

func chain(op syntax.Op, conditions []Expr) Expr {
	if len(conditions) == 0 {
		return Value(op == syntax.And)
	}
	node := conditions[0].node
	for _, next := range conditions[1:] {
		node = &syntax.Binary{Op: op, Left: node, Right: next.node}
	}
	return built(node, conditions...)
}
