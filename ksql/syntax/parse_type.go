package syntax

import (
	"strconv"

	"ksqlworkbench/ksql/types"
)

func (p *parser) typeName() *Type {
	defer p.unnest(p.nest())
	start := p.tok.Start
	t := p.baseType()
	t.Span = p.since(start)
	for p.accept("ARRAY") {
		t = &Type{Span: p.since(start), Kind: types.Array, Elem: t}
		p.deepen()
	}
	return t
}

func (p *parser) baseType() *Type {
	t := &Type{}
	switch {
	case p.accept("ARRAY", "<"):
		t.Kind, t.Elem = types.Array, p.typeName()
		p.expect(">")
	case p.accept("MAP", "<"):
		t.Kind, t.Key = types.Map, p.typeName()
		p.expect(",")
		t.Elem = p.typeName()
		p.expect(">")
	case p.accept("STRUCT", "<>"):
		t.Kind = types.Struct
	case p.accept("STRUCT", "<"):
		t.Kind, t.Fields = types.Struct, listUntil(p, ">", columns(p, p.typedName))
	case p.accept("DECIMAL"):
		p.expect("(")
		t.Kind, t.Precision = types.Decimal, p.smallNumber()
		p.expect(",")
		t.Scale = p.smallNumber()
		p.expect(")")
	default:
		p.namedType(t)
	}
	return t
}

func (p *parser) namedType(t *Type) {
	name := p.name("a type").Text
	if kind, ok := types.KindNamed(name); ok && !kind.Nested() && kind != types.Decimal {
		t.Kind = kind
		delete(p.names, p.prev.Start)
	} else {
		t.Custom = name
	}
	// A length, as in VARCHAR(20), is allowed and means nothing.
	if p.accept("(") {
		list(p, func() bool { return p.accept("STRING") || p.smallNumber() > 0 })
		p.expect(")")
	}
}

func (p *parser) typedName() *ColumnDef {
	def := &ColumnDef{Name: p.name("a name")}
	def.Type = p.typeName()
	def.Span = p.since(def.Name.Start)
	return def
}

func (p *parser) smallNumber() int {
	n, err := strconv.Atoi(p.tok.Text)
	if p.tok.Kind != Number || err != nil {
		p.expected("a whole number")
	}
	p.next()
	return n
}
