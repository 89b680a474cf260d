package advice

import "slices"

// Column definitions from other SQLs.

func primaryKeyClause(s *statement, m []*token) *draft {
	columns, keys := s.first.until(oneOf("(")), m[3]
	if columns.closer == nil || keys.closer == nil {
		return nil
	}
	clause := run{m[1], keys.closer}
	d := s.fault(clause, "A key is marked on its column", "KSQL has no PRIMARY KEY (…) after the columns.")
	mark := " PRIMARY KEY"
	if s.first.until(oneOf("STREAM", "(")).is("STREAM") {
		mark = " KEY"
	}
	edits, defs := s.removeItem(clause), columns.inside().split(",")
	for _, key := range keys.inside().split(",") {
		i := slices.IndexFunc(defs, func(def run) bool { return def.first.Value() == key.first.Value() })
		if i < 0 {
			return d
		}
		if !defs[i].last.is("KEY") {
			edits = append(edits, s.after(defs[i], mark))
		}
	}
	return d.fix("Mark "+s.written(keys.inside())+" as"+mark, edits...)
}

func notNull(s *statement, m []*token) *draft {
	if !s.first.is("CREATE", "ALTER") || s.failure.Span != m[0].Span || len(s.clauses()) > 0 {
		return nil
	}
	words := run{m[0], m[1]}
	return s.fault(words, "KSQL has no NOT NULL", "Any column can be NULL. A query can leave such rows out, with WHERE … IS NOT NULL.").
		choice("Remove NOT NULL", "that what reads the column can take a NULL.", s.remove(words))
}

const decimalDigits = "A DECIMAL must say its digits"

func bareDecimal(s *statement, m []*token) *draft {
	if m[1].is("(") || s.failure.Span.Start != m[1].Start {
		return nil
	}
	return s.fault(m[0], decimalDigits, "DECIMAL(p, s) has p digits in all, and s of them after the point.").
		choice("Write DECIMAL(18, 2)", "that no value has more than 16 digits before the point or 2 after it.", s.after(m[0], "(18, 2)"))
}

func decimalWithoutScale(s *statement, m []*token) *draft {
	return s.fault(run{m[0], m[3]}, decimalDigits, "The second number is how many come after the point. Other SQLs take it to be 0.").
		fix("Write DECIMAL("+s.written(m[2])+", 0)", s.after(m[2], ", 0"))
}
