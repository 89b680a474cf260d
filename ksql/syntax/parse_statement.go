package syntax

import (
	"maps"
	"slices"
)

// statementForm is how to go on from a statement's first word.
type statementForm struct {
	parse     func(*parser) Statement
	usualKind Kind
}

var statementForms map[string]statementForm

// EXPLAIN holds a statement, so the table cannot be its own initialiser.
func init() {
	statementForms = map[string]statementForm{
		"SELECT":    {func(p *parser) Statement { return p.query() }, Pull},
		"CREATE":    {(*parser).create, DDL},
		"DROP":      {(*parser).drop, DDL},
		"ALTER":     {(*parser).alter, DDL},
		"INSERT":    {(*parser).insert, Insert},
		"SHOW":      {(*parser).show, Show},
		"LIST":      {(*parser).show, Show},
		"DESCRIBE":  {(*parser).describe, Show},
		"EXPLAIN":   {(*parser).explain, Show},
		"PRINT":     {(*parser).printTopic, Print},
		"ASSERT":    {(*parser).assert, Assert},
		"TERMINATE": {(*parser).control, Control},
		"PAUSE":     {(*parser).control, Control},
		"RESUME":    {(*parser).control, Control},
		"SET":       {(*parser).set, Setting},
		"UNSET":     {(*parser).unset, Setting},
		"DEFINE":    {(*parser).define, Setting},
		"UNDEFINE":  {(*parser).undefine, Setting},
	}
}

func (p *parser) statement() Statement {
	if p.tok.Kind != Word {
		p.expected("a statement")
	}
	word := p.tok.Value()
	if form, ok := statementForms[word]; ok {
		return form.parse(p)
	}
	hint, ok := foreignStatements[word]
	if !ok {
		hint = DidYouMean(word, slices.Sorted(maps.Keys(statementForms)))
	}
	panic(Errorf(p.tok, "no KSQL statement starts with %.40s", word).WithHint(hint))
}

func (p *parser) show() Statement {
	p.next()
	if subject, ok := oneOf(p, Streams, Tables, Topics, AllTopics, Queries); ok {
		return &ShowList{Subject: subject, Extended: p.accept("EXTENDED")}
	}
	subject, ok := oneOf(p, Functions, Types, Variables, Properties, Connectors, SourceConnectors, SinkConnectors, ConnectorPlugins)
	if !ok {
		p.expected("STREAMS, TABLES, TOPICS, QUERIES, FUNCTIONS, TYPES, VARIABLES, PROPERTIES or CONNECTORS")
	}
	return &ShowList{Subject: subject}
}

func (p *parser) describe() Statement {
	p.next()
	switch {
	case p.accept("STREAMS"):
		return &DescribeSources{Type: Stream, Extended: p.accept("EXTENDED")}
	case p.accept("TABLES"):
		return &DescribeSources{Type: Table, Extended: p.accept("EXTENDED")}
	case p.accept("CONNECTOR"):
		return &DescribeConnector{Name: p.name("a connector's name")}
	case !p.at("FUNCTION", ";") && p.accept("FUNCTION"):
		return &DescribeFunction{Name: p.name("a function's name")}
	default:
		return &DescribeSource{Name: p.name("a stream's or table's name"), Extended: p.accept("EXTENDED")}
	}
}

func (p *parser) explain() Statement {
	defer p.unnest(p.nest())
	p.next()
	if p.atName() && (p.peek(1).Is(";") || p.peek(1).Kind == EOF) {
		return &Explain{QueryID: p.name("a query's id")}
	}
	start := p.tok.Start
	stmt := p.statement()
	stmt.setSpan(p.since(start))
	return &Explain{Statement: stmt}
}

func (p *parser) printTopic() Statement {
	p.next()
	s := &PrintTopic{Topic: p.resourceName("a topic's name"), FromBeginning: p.accept("FROM", "BEGINNING")}
	if p.accept("INTERVAL") || p.accept("SAMPLE") {
		s.Interval = p.wholeNumber()
	}
	if p.accept("LIMIT") {
		s.Limit = p.wholeNumber()
	}
	return s
}

// resourceName reads a name or a string, and keeps its case.
func (p *parser) resourceName(what string) Name {
	if t := p.tok; t.Kind == String {
		return Name{t.Span, p.next().Value()}
	}
	name := p.name(what)
	if p.prev.Kind == Word {
		name.Text = p.prev.Text
	}
	return name
}

func (p *parser) assert() Statement {
	p.next()
	notExists := p.accept("NOT", "EXISTS")
	if p.accept("TOPIC") {
		return &AssertTopic{NotExists: notExists, Topic: p.resourceName("a topic's name"), With: p.optionalWith(), Timeout: p.timeout()}
	}
	if !p.accept("SCHEMA") {
		p.expected("TOPIC or SCHEMA")
	}
	s := &AssertSchema{NotExists: notExists}
	if p.accept("SUBJECT") {
		s.Subject = p.resourceName("a subject's name")
	}
	if p.accept("ID") {
		s.ID = p.literal()
	}
	s.Timeout = p.timeout()
	return s
}

func (p *parser) timeout() *Duration {
	if !p.accept("TIMEOUT") {
		return nil
	}
	return p.duration()
}

func (p *parser) control() Statement {
	s := &ControlQuery{Action: Action(p.next().Value()), All: p.accept("ALL")}
	if !s.All {
		s.ID = p.name("a query's id or ALL")
	}
	return s
}

func (p *parser) set() Statement {
	p.next()
	return &Set{Name: p.stringValue("a property's name"), Value: p.assignedString()}
}

func (p *parser) unset() Statement {
	p.next()
	return &Unset{Name: p.stringValue("a property's name")}
}

func (p *parser) define() Statement {
	p.next()
	return &Define{Name: p.variableName(), Value: p.assignedString()}
}

func (p *parser) undefine() Statement {
	p.next()
	return &Undefine{Name: p.variableName()}
}

// variableName takes a reserved word too: a variable is only ever used inside ${}.
func (p *parser) variableName() string {
	if !isWord(p.tok.Text) {
		p.expected("a variable's name")
	}
	return p.nextName().Text
}

func (p *parser) assignedString() string {
	p.expect("=")
	return p.stringValue("a value")
}
