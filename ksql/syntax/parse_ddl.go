package syntax

func (p *parser) create() Statement {
	p.next()
	switch {
	case p.accept("TYPE"):
		s := &CreateType{IfNotExists: p.ifNotExists(), Name: p.name("a type's name")}
		p.expect("AS")
		s.Type = p.typeName()
		return s
	case p.at("SOURCE", "CONNECTOR"), p.at("SINK", "CONNECTOR"):
		s := &CreateConnector{Sink: p.next().Is("SINK")}
		p.next()
		s.IfNotExists, s.Name = p.ifNotExists(), p.name("a connector's name")
		p.expect("WITH")
		s.With = p.properties()
		return s
	default:
		return p.createSource()
	}
}

func (p *parser) createSource() Statement {
	s := &CreateSource{OrReplace: p.accept("OR", "REPLACE"), ReadOnly: p.accept("SOURCE")}
	s.Type = p.sourceType("STREAM, TABLE, TYPE or SOURCE CONNECTOR")
	s.IfNotExists, s.Name = p.ifNotExists(), p.name("a name")
	if p.accept("(") {
		s.Columns = closedList(p, ")", columns(p, p.columnDef))
	}
	s.With = p.optionalWith()
	if s.Columns == nil && !s.ReadOnly && p.accept("AS") {
		s.As = p.query()
	}
	return s
}

func (p *parser) sourceType(expected string) SourceType {
	sourceType, ok := oneOf(p, Stream, Table)
	if !ok {
		p.expected(expected)
	}
	return sourceType
}

func (p *parser) ifNotExists() bool { return p.accept("IF", "NOT", "EXISTS") }

func (p *parser) ifExists() bool { return p.accept("IF", "EXISTS") }

func (p *parser) columnDef() *ColumnDef {
	def := p.typedName()
	def.Constraint, _ = oneOf(p, Key, PrimaryKey, AllHeaders, OneHeader)
	if def.Constraint == OneHeader {
		p.expect("(")
		def.HeaderKey = p.stringValue("a header's name")
		p.expect(")")
	}
	def.Span = p.since(def.Start)
	return def
}

func (p *parser) optionalWith() []*Property {
	if !p.accept("WITH") {
		return nil
	}
	return p.properties()
}

func (p *parser) properties() []*Property {
	p.expect("(")
	return closedList(p, ")", p.property)
}

func (p *parser) property() *Property {
	property := &Property{}
	if t := p.tok; t.Kind == String {
		property.Name = Name{t.Span, p.next().Value()}
	} else {
		property.Name = p.name("a property's name")
	}
	p.expect("=")
	property.Value = p.literal()
	property.Span = p.since(property.Name.Start)
	return property
}

func (p *parser) drop() Statement {
	p.next()
	switch {
	case p.accept("TYPE"):
		return &DropType{IfExists: p.ifExists(), Name: p.name("a type's name")}
	case p.accept("CONNECTOR"):
		return &DropConnector{IfExists: p.ifExists(), Name: p.name("a connector's name")}
	default:
		return &DropSource{
			Type:        p.sourceType("STREAM, TABLE, TYPE or CONNECTOR"),
			IfExists:    p.ifExists(),
			Name:        p.name("a name"),
			DeleteTopic: p.accept("DELETE", "TOPIC"),
		}
	}
}

func (p *parser) alter() Statement {
	p.next()
	if p.accept("SYSTEM") {
		return &AlterSystem{Name: p.stringValue("a property's name"), Value: p.assignedString()}
	}
	return &AlterSource{Type: p.sourceType("STREAM, TABLE or SYSTEM"), Name: p.name("a name"), Add: list(p, columns(p, p.addColumn))}
}

func (p *parser) addColumn() *ColumnDef {
	p.expect("ADD")
	p.accept("COLUMN")
	return p.typedName()
}

func (p *parser) insert() Statement {
	p.expect("INSERT", "INTO")
	target := p.name("a stream's or table's name")
	if p.at("WITH") || p.at("SELECT") {
		return &InsertSelect{Target: target, With: p.optionalWith(), Select: p.query()}
	}
	s := &InsertValues{Target: target}
	if p.accept("(") {
		s.Columns = closedList(p, ")", func() Name { return p.name("a column's name") })
	}
	if !p.accept("VALUES") {
		p.expected("VALUES or SELECT")
	}
	p.expect("(")
	s.Values = listUntil(p, ")", p.value)
	if p.at(",", "(") {
		panic(Errorf(p.tok, "an INSERT takes one row").WithHint("write an INSERT for each row"))
	}
	return s
}
