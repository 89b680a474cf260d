package syntax

import (
	"strconv"
	"strings"

	"ksqlworkbench/ksql/types"
)

func (p *parser) expr() Expr { return p.chain(p.conjunction, Or) }

func (p *parser) conjunction() Expr { return p.chain(p.negation, And) }

func (p *parser) value() Expr { return p.chain(p.sum, Concat) }

func (p *parser) sum() Expr { return p.chain(p.product, Plus, Minus) }

func (p *parser) product() Expr { return p.chain(p.signed, Times, Divide, Modulo) }

// chain reads operands with operators of one precedence between them.
func (p *parser) chain(operand func() Expr, ops ...Op) Expr {
	defer p.unnest(p.depth)
	start := p.tok.Start
	left := operand()
	for {
		op, ok := oneOf(p, ops...)
		if !ok {
			return left
		}
		p.deepen()
		right := operand()
		left = &Binary{p.since(start), op, left, right}
	}
}

func (p *parser) negation() Expr {
	start := p.tok.Start
	if !p.accept("NOT") {
		return p.predicate()
	}
	defer p.unnest(p.nest())
	x := p.negation()
	return &Unary{p.since(start), Not, x}
}

func (p *parser) predicate() Expr {
	start := p.tok.Start
	x := p.value()
	if op, ok := p.comparison(); ok {
		right := p.value()
		return &Binary{p.since(start), op, x, right}
	}
	if p.accept("IS") {
		not := p.accept("NOT")
		p.expect("NULL")
		return &IsNull{p.since(start), x, not}
	}
	not := p.accept("NOT")
	switch {
	case p.accept("BETWEEN"):
		low := p.value()
		p.expect("AND")
		high := p.value()
		return &Between{p.since(start), x, low, high, not}
	case p.accept("IN"):
		defer p.unnest(p.nest())
		p.expect("(")
		options := closedList(p, ")", p.expr)
		return &In{p.since(start), x, options, not}
	case p.accept("LIKE"):
		pattern, escape := p.value(), p.escape()
		return &Like{p.since(start), x, pattern, escape, not}
	case not:
		p.expected("BETWEEN, IN or LIKE")
	}
	return x
}

func (p *parser) comparison() (Op, bool) {
	if p.accept("!=") {
		return NotEqual, true
	}
	return oneOf(p, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Distinct, NotDistinct)
}

func (p *parser) escape() string {
	if !p.at("ESCAPE") || p.peek(1).Kind != String {
		return ""
	}
	p.next()
	t := p.next()
	if len([]rune(t.Value())) != 1 {
		panic(Errorf(t, "ESCAPE takes one character"))
	}
	return t.Value()
}

func (p *parser) signed() Expr {
	defer p.unnest(p.nest())
	start := p.tok.Start
	if !p.atNumber() {
		if op, ok := oneOf(p, Minus, Plus); ok {
			x := p.signed()
			return &Unary{p.since(start), op, x}
		}
	}
	return p.selectors(start, p.primary())
}

// selectors reads the subscripts and field references after x. It leaves a ->*
// to the select item.
func (p *parser) selectors(start int, x Expr) Expr {
	for ; ; p.deepen() {
		switch {
		case p.accept("["):
			index := p.value()
			p.expect("]")
			x = &Subscript{p.since(start), x, index}
		case !p.at("->", "*") && p.accept("->"):
			field := p.name("a field's name")
			x = &FieldRef{p.since(start), x, field}
		default:
			return x
		}
	}
}

func (p *parser) primary() Expr {
	start := p.tok.Start
	switch {
	case p.atLiteral():
		return p.literal()
	case p.accept("("):
		x := p.expr()
		p.expect(")")
		return x
	case p.accept("CASE"):
		return p.caseExpr(start)
	case p.accept("CAST"):
		return p.cast(start)
	case p.accept("ARRAY", "["):
		elems := listUntil(p, "]", p.expr)
		return &ArrayOf{p.since(start), elems}
	case p.accept("MAP", "("):
		entries := listUntil(p, ")", func() Pair { return p.pair(":=") })
		return &MapOf{p.since(start), entries}
	case p.accept("STRUCT", "("):
		return p.structOf(start)
	}
	name := p.name("an expression or a column's name")
	switch {
	case p.accept("("):
		return p.call(name)
	case p.accept("."):
		column := p.name("a column's name")
		return &ColumnRef{p.since(start), name, column}
	default:
		return &ColumnRef{Span: name.Span, Name: name}
	}
}

func (p *parser) pair(separator string) Pair {
	first := p.expr()
	p.expect(separator)
	return Pair{first, p.expr()}
}

func (p *parser) caseExpr(start int) Expr {
	e := &Case{}
	if !p.at("WHEN") {
		e.Subject = p.value()
	}
	p.expect("WHEN")
	for more := true; more; more = p.accept("WHEN") {
		e.Whens = append(e.Whens, p.pair("THEN"))
	}
	if p.accept("ELSE") {
		e.Else = p.expr()
	}
	p.expect("END")
	e.Span = p.since(start)
	return e
}

func (p *parser) cast(start int) Expr {
	p.expect("(")
	x := p.expr()
	p.expect("AS")
	to := p.typeName()
	p.expect(")")
	return &Cast{p.since(start), x, to}
}

func (p *parser) structOf(start int) Expr {
	e := &StructOf{}
	e.Values = listUntil(p, ")", func() Expr {
		e.Names = append(e.Names, p.name("a field's name"))
		p.expect(":=")
		return p.expr()
	})
	e.Span = p.since(start)
	return e
}

func (p *parser) call(name Name) Expr {
	e := &Call{Name: name, Star: p.accept("*", ")")}
	if !e.Star {
		e.Args = listUntil(p, ")", p.argument)
	}
	e.Span = p.since(name.Start)
	return e
}

func (p *parser) argument() Expr {
	if p.tok.Kind == Word && types.UnitMillis(p.tok.Value()) > 0 {
		t := p.next()
		return &IntervalUnit{t.Span, t.Value()}
	}
	if p.atLambda() {
		return p.lambda()
	}
	return p.expr()
}

// atLambda looks ahead for "x =>" or "(x, y) =>".
func (p *parser) atLambda() bool {
	if !p.at("(") {
		return p.peek(1).Is("=>")
	}
	n := 2
	for p.peek(n).Is(",") {
		n += 2
	}
	return p.peek(n).Is(")") && p.peek(n+1).Is("=>")
}

func (p *parser) lambda() Expr {
	e, start := &Lambda{}, p.tok.Start
	param := func() Name { return p.name("a parameter's name") }
	if p.accept("(") {
		e.Params = closedList(p, ")", param)
	} else {
		e.Params = []Name{param()}
	}
	p.expect("=>")
	e.Body = p.expr()
	e.Span = p.since(start)
	return e
}

func (p *parser) atNumber() bool {
	return p.tok.Kind == Number || p.at("-") && p.peek(1).Kind == Number
}

func (p *parser) atLiteral() bool {
	if p.tok.Kind == Variable {
		return !p.peek(1).Is(".") && !p.peek(1).Is("(")
	}
	return p.atNumber() || p.tok.Kind == String || p.at("NULL") || p.at("TRUE") || p.at("FALSE")
}

func (p *parser) literal() Expr {
	if !p.atLiteral() {
		p.expected("a number, TRUE, FALSE or text in single quotes")
	}
	if p.atNumber() {
		return p.number()
	}
	switch t := p.next(); {
	case t.Kind == Variable:
		return &VariableRef{t.Span, t.Value()}
	case t.Kind == String:
		return &Literal{t.Span, types.NewString(t.Value())}
	case t.Is("NULL"):
		return &Literal{Span: t.Span}
	default:
		return &Literal{t.Span, types.NewBoolean(t.Is("TRUE"))}
	}
}

// number takes the sign with the digits, so that the least BIGINT can be written.
func (p *parser) number() *Literal {
	start, text := p.tok.Start, ""
	if p.accept("-") {
		text = "-"
	}
	text += p.next().Text
	value, kind, ok := numberValue(text)
	if !ok {
		panic(Errorf(p.since(start), "%.40s is out of the range of a %s", text, kind))
	}
	return &Literal{p.since(start), value}
}

func numberValue(text string) (value types.Value, kind types.Kind, ok bool) {
	switch {
	case strings.ContainsAny(text, "eE"):
		f, err := strconv.ParseFloat(text, 64)
		return types.NewDouble(f), types.Double, err == nil
	case strings.Contains(text, "."):
		if len(text) > maxPrecision {
			return types.Value{}, types.Decimal, false
		}
		d, err := types.ParseDecimal(text)
		return types.NewDecimal(d), types.Decimal, err == nil
	}
	if n, err := strconv.ParseInt(text, 10, 32); err == nil {
		return types.NewInteger(int32(n)), types.Integer, true
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return types.NewBigint(n), types.Bigint, err == nil
}

func (p *parser) wholeNumber() *Literal {
	if !p.atNumber() {
		p.expected("a whole number")
	}
	n := p.number()
	if kind := n.Value.Kind(); kind != types.Integer && kind != types.Bigint {
		panic(Errorf(n, "expected a whole number, but found %s", n.Value))
	}
	return n
}
