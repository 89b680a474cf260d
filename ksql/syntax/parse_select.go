package syntax

import (
	"math"
	"strings"

	"ksqlworkbench/ksql/types"
)

var clauseWords = wordSet("FROM JOIN WINDOW WHERE GROUP PARTITION HAVING EMIT LIMIT")

func (p *parser) query() *Select {
	q, start := &Select{}, p.tok.Start
	p.expect("SELECT")
	p.clause(func() { p.selectItems(q) })
	p.clause(func() { p.from(q) })
	p.optionalClause("WINDOW", func() { q.Window = p.window() })
	p.optionalClause("WHERE", func() { q.Where = p.expr() })
	p.optionalClause("GROUP", func() { q.GroupBy = p.keyList() })
	p.optionalClause("PARTITION", func() { q.PartitionBy = p.keyList() })
	p.optionalClause("HAVING", func() { q.Having = p.expr() })
	p.optionalClause("EMIT", func() { q.Emit = p.emit() })
	p.optionalClause("LIMIT", func() { q.Limit = p.wholeNumber() })
	q.Span = p.since(start)
	return q
}

// clause runs a rule and, if it fails, skips to the next clause.
func (p *parser) clause(rule func()) {
	if p.try(rule) {
		return
	}
	for p.tok.Kind != EOF && !p.at(";") && (p.tok.Kind != Word || !clauseWords[p.tok.Value()]) {
		p.advance()
	}
}

func (p *parser) optionalClause(keyword string, rule func()) {
	if p.accept(keyword) {
		p.clause(rule)
	}
}

func (p *parser) selectItems(q *Select) {
	for item, more := columns(p, p.selectItem), true; more; more = p.accept(",") {
		q.Items = append(q.Items, item())
	}
	if !p.at("FROM") {
		p.expected("',' or FROM")
	}
}

func (p *parser) selectItem() *SelectItem {
	item, start := &SelectItem{}, p.tok.Start
	switch {
	case p.accept("*"):
		item.Star = true
	case p.peek(1).Is(".") && p.peek(2).Is("*"):
		item.Source, item.Star = p.name("a source's name"), true
		p.expect(".", "*")
	default:
		item.Expr = p.expr()
		if item.Star = p.accept("->", "*"); !item.Star {
			item.Alias = p.alias()
		}
	}
	item.Span = p.since(start)
	return item
}

// alias reads an optional name, with or without AS. EMIT and PARTITION are not
// reserved, so only the word after them tells a clause from an alias.
func (p *parser) alias() Name {
	startsClause := p.at("EMIT", "CHANGES") || p.at("EMIT", "FINAL") || p.at("PARTITION", "BY") ||
		p.at("EMIT") && p.peek(1).Kind == Word && !reserved[p.peek(1).Value()] && !p.peek(1).Is("EMIT")
	if p.accept("AS") || p.atName() && !startsClause {
		return p.name("a name")
	}
	return Name{}
}

func (p *parser) from(q *Select) {
	p.expect("FROM")
	q.From = p.relation()
	for {
		start := p.tok.Start
		joinType, ok := p.joinType()
		if !ok {
			return
		}
		if len(q.Joins) == maxJoins {
			panic(Errorf(p.prev, "the query has more joins than the limit of %d", maxJoins))
		}
		join := &Join{Type: joinType, Right: p.relation()}
		if p.at("WITHIN") {
			join.Within = p.within()
		}
		p.expect("ON")
		join.On = p.expr()
		join.Span = p.since(start)
		q.Joins = append(q.Joins, join)
	}
}

func (p *parser) relation() *Relation {
	r := &Relation{Source: p.name("a stream's or table's name")}
	r.Alias = p.alias()
	r.Span = p.since(r.Source.Start)
	return r
}

func (p *parser) joinType() (JoinType, bool) {
	joinType, ok := oneOf(p, InnerJoin, LeftJoin, RightJoin, FullJoin)
	if !ok {
		return InnerJoin, p.accept("JOIN")
	}
	if joinType != InnerJoin {
		p.accept("OUTER")
	}
	p.expect("JOIN")
	return joinType, true
}

func (p *parser) within() *Within {
	w, start := &Within{}, p.next().Start
	if p.accept("(") {
		w.Before = p.duration()
		p.expect(",")
		w.After = p.duration()
		p.expect(")")
	} else {
		w.Before = p.duration()
		w.After = w.Before
	}
	if p.accept("GRACE", "PERIOD") {
		w.Grace = p.duration()
	}
	w.Span = p.since(start)
	return w
}

func (p *parser) window() *Window {
	w, start := &Window{}, p.prev.Start
	if p.atName() && !p.peek(1).Is("(") {
		p.nextName() // A window may have a name, which nothing refers to.
	}
	var ok bool
	if w.Type, ok = oneOf(p, Tumbling, Hopping, Session); !ok {
		p.expected("TUMBLING, HOPPING or SESSION")
	}
	p.expect("(")
	if w.Type != Session {
		p.expect("SIZE")
	}
	w.Size = p.duration()
	if w.Type == Hopping {
		p.expect(",", "ADVANCE", "BY")
		w.Advance = p.duration()
	}
	if p.accept(",", "RETENTION") {
		w.Retention = p.duration()
	}
	if p.accept(",") {
		p.expect("GRACE", "PERIOD")
		w.Grace = p.duration()
	}
	p.expect(")")
	w.Span = p.since(start)
	return w
}

func (p *parser) duration() *Duration {
	count := p.wholeNumber()
	unit := strings.TrimSuffix(p.tok.Value(), "S") + "S"
	if p.tok.Kind != Word || types.UnitMillis(unit) == 0 {
		p.expected("MILLISECONDS, SECONDS, MINUTES, HOURS or DAYS")
	}
	p.next()
	d := &Duration{p.since(count.Start), count.Value.Int(), unit}
	// A quarter of the range leaves room to add a size and a grace period to a time.
	if d.Count < 0 || d.Count > math.MaxInt64/4/types.UnitMillis(unit) {
		panic(Errorf(d, "%d %s is out of the range of a duration", d.Count, unit))
	}
	return d
}

// keyList reads BY and its expressions, which may all be in one pair of brackets.
func (p *parser) keyList() []Expr {
	p.expect("BY")
	if p.atBracketedList() {
		p.next()
		return closedList(p, ")", columns(p, p.value))
	}
	return list(p, columns(p, p.value))
}

func (p *parser) atBracketedList() bool {
	if !p.at("(") {
		return false
	}
	for n, depth := 1, 1; depth > 0 && p.peek(n).Kind != EOF && !p.peek(n).Is(";"); n++ {
		switch t := p.peek(n); {
		case t.Is("("), t.Is("["):
			depth++
		case t.Is(")"), t.Is("]"):
			depth--
		case t.Is(",") && depth == 1:
			return true
		}
	}
	return false
}

func (p *parser) emit() Emit {
	emit, ok := oneOf(p, EmitChanges, EmitFinal)
	if !ok {
		p.expected("CHANGES or FINAL")
	}
	return emit
}
