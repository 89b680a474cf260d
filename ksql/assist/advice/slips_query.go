package advice

import (
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// Parts of a SELECT that KSQL has elsewhere, or not at all.

func top(s *statement, m []*token) *draft {
	words := run{m[1], m[2]}
	d := s.fault(words, "KSQL has no TOP", "LIMIT, at the query's end, stops it after some rows.")
	if _, limited := s.clause("LIMIT"); limited || m[2].next.is("PERCENT") || len(s.clauses()) == 0 {
		return d
	}
	limit := "LIMIT " + s.written(m[2])
	return d.fix("Write "+limit, s.remove(words), s.addClause(limit))
}

func selectDistinct(s *statement, m []*token) *draft {
	d := s.fault(m[1], "KSQL has no SELECT DISTINCT", "Group by the columns. HAVING COUNT(*) = 1 then lets through the first row of each group.").
		bypassWith(s.remove(m[1]))
	from, hasFrom := s.clause("FROM")
	if _, grouped := s.clause("GROUP"); grouped || !hasFrom {
		return d
	}
	columns := run{m[1].next, from.first.prev}.split(",")
	for i, column := range columns {
		if column.empty() || column.last.is("*") {
			return d
		}
		columns[i] = withoutAlias(column)
	}
	return d.choice("Group by the columns", "that a table will do: when a value comes again, its row is deleted from the result.",
		s.remove(m[1]), s.addClause("GROUP BY "+s.listed(columns)+s.gapBefore(from.first)+"HAVING COUNT(*) = 1"))
}

func withoutAlias(item run) run {
	switch before := item.last.prev; {
	case item.first == item.last || !item.last.isName():
	case before.is("AS"):
		item.last = before.prev
	case before.endsOperand():
		item.last = before
	}
	return item
}

func countDistinct(s *statement, m []*token) *draft {
	return s.fault(run{m[0], m[2]}, "KSQL has no COUNT(DISTINCT …)", "COUNT_DISTINCT estimates how many different values there are.").
		choice("Write COUNT_DISTINCT", "that an estimate will do.", s.replace(m[0], "COUNT_DISTINCT"), s.remove(m[2]))
}

func orderBy(s *statement, m []*token) *draft {
	return s.fault(run{m[0], m[1]}, "KSQL has no ORDER BY", "A stream has no last row to wait for. Sort the result's grid instead, or use TOPK for the largest values of a group.").
		bypassWith(s.remove(run{m[0], m[1].until(startsClause).prev}))
}

func offset(s *statement, m []*token) *draft {
	words := run{m[0], m[1]}
	return s.fault(words, "KSQL has no OFFSET", "Rows cannot be skipped by count. WHERE can leave them out by their key or their ROWTIME.").
		bypassWith(s.remove(words))
}

func over(s *statement, m []*token) *draft {
	return s.fault(run{m[1], m[2].over().prev}, "KSQL has no OVER", "An aggregate with GROUP BY and EMIT CHANGES gives its running value at each row, and WINDOW cuts it by time.")
}

func noFrom(s *statement, _ []*token) *draft {
	clauses := s.clauses()
	if len(clauses) != 1 || !s.end.prev.endsOperand() && !s.end.prev.is("*") {
		return nil
	}
	if _, err := syntax.ParseStatement(s.Text[:s.end.Start] + " FROM s"); err != nil {
		return nil
	}
	return s.fault(clauses[0], "A SELECT needs a FROM", "To try an expression, select it from any stream that has a row, with LIMIT 1.")
}

func subquery(s *statement, m []*token) *draft {
	open := m[0]
	if open.prev.is("AS") {
		return nil
	}
	d := s.fault(run{open, m[1]}, "KSQL has no subqueries", "Give the inner query a name with CREATE STREAM or TABLE … AS SELECT, and select from that or join it.")
	if open.closer == nil || !open.prev.is("FROM", "JOIN") {
		return d
	}
	name, inner := s.spell(s.unusedName("INNER_QUERY")), run{open, open.closer}
	create := "CREATE " + string(s.kindOfResult(m[1]))
	return d.choice("Make it a "+create, keepsRunning,
		s.before(s.first, fmt.Sprintf("%s %s AS\n  %s;\n", create, name, s.written(open.inside()))), s.replace(inner, name))
}

func (s *statement) unusedName(base string) string {
	name := base
	for n := 2; s.catalog.Sources[name] != nil; n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	return name
}

func union(s *statement, m []*token) *draft {
	words := run{m[0], m[0]}
	if m[1].is("ALL") {
		words.last = m[1]
	}
	d := s.fault(words, "KSQL has no UNION", "Several queries can write to one stream, each with INSERT INTO … SELECT.")
	const assumes = "that you want queries that keep running, that they have the same columns and key, and that equal rows may repeat."
	insertInto := func(target string) Edit {
		e := s.remove(words)
		if e.Start == s.Source(m[0].prev.Span).End {
			return Edit{e.Span, ";\nINSERT INTO " + target}
		}
		return s.replace(words, ";\nINSERT INTO "+target)
	}
	if s.first.is("SELECT") {
		name := s.spell(s.unusedName("MERGED"))
		return d.choice("Merge them in a new stream", assumes, s.before(s.first, "CREATE STREAM "+name+" AS "), insertInto(name),
			s.after(s.end.prev, ";\nSELECT * FROM "+name+" EMIT CHANGES"))
	}
	if target := s.first.until(oneOf("WITH", "AS", "SELECT")).prev; target.isName() && target.prev.is("INTO", "STREAM", "EXISTS") {
		d.choice("Write a second INSERT", assumes, insertInto(s.written(target)))
	}
	return d
}

func commaJoin(s *statement, m []*token) *draft {
	from, ok := s.clause("FROM")
	if !ok || m[0].Start < from.first.Start || m[0].Start > from.last.Start {
		return nil
	}
	joined := run{m[1], m[1].until(func(t *token) bool { return t.is(",", "JOIN") || startsClause(t) }).prev}
	d := s.fault(run{m[0], joined.last}, "Sources are joined with JOIN … ON", "KSQL has no list of sources, and a join needs one equality to match rows by.")
	where, ok := s.clause("WHERE")
	if !ok || len(where.split("OR")) > 1 {
		return d
	}
	conditions := run{where.first.next, where.last}.split("AND")
	i := slices.IndexFunc(conditions, func(c run) bool { return s.linksTo(c, joined.last.Value()) })
	if i < 0 {
		return d
	}
	taken := where
	if i > 0 {
		taken = run{conditions[i].first.prev, conditions[i].last}
	} else if len(conditions) > 1 {
		taken = run{conditions[0].first, conditions[0].last.next}
	}
	on := s.written(conditions[i])
	return d.choice("Join on "+on, "that this condition is the one that matches their rows.",
		s.replace(run{m[0], m[1]}, " JOIN "+s.written(m[1])), s.after(joined, " ON "+on), s.remove(taken))
}

// linksTo reports whether a condition equates a column of one source with a column of another.
func (s *statement) linksTo(condition run, qualifier string) bool {
	e, _ := syntax.ParseExpr(condition.Range().In(s.Text))
	equality, ok := e.(*syntax.Binary)
	if !ok || equality.Op != syntax.Equal {
		return false
	}
	left, leftOK := equality.Left.(*syntax.ColumnRef)
	right, rightOK := equality.Right.(*syntax.ColumnRef)
	return leftOK && rightOK && (left.Source.Text == qualifier) != (right.Source.Text == qualifier)
}

func clauseOutOfOrder(s *statement, m []*token) *draft {
	clauses := s.clauses()
	at := slices.IndexFunc(clauses, func(clause run) bool { return clause.first == m[0] })
	if at < 0 {
		return nil
	}
	late := clauses[at]
	next := first(clauses[:at], func(clause run) bool { return rank(clause) >= rank(late) })
	if next.first == nil || rank(next) == rank(late) {
		return nil
	}
	order := clauseName(late) + " goes before " + clauseName(next)
	return s.fault(late, order, "The order is FROM, JOIN, WINDOW, WHERE, GROUP BY, PARTITION BY, HAVING, EMIT, LIMIT.").
		fix("Move it before "+clauseName(next), s.before(next, s.written(late)+s.gapBefore(next.first)), s.remove(late))
}

func clauseName(clause run) string {
	if t := clause.first; t.is("GROUP", "PARTITION", "EMIT") {
		return strings.ToUpper(t.Text + " " + t.next.Text)
	}
	return clause.first.Value()
}
