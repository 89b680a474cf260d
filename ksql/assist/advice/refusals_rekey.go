package advice

import (
	"slices"

	"ksqlworkbench/ksql/syntax"
)

// Giving a table another key, which only GROUP BY can do.

func tableRepartitioned(s *statement, err *syntax.Error) *draft {
	d := s.relay(err)
	d.Hint = "Several rows could get the same key, so it takes GROUP BY and an aggregate that says what to keep of them."
	return s.offerGrouping(d, "COLLECT_LIST", "that a list for each key will do. One whose rows have all gone keeps an empty list.")
}

// offerGrouping turns PARTITION BY into GROUP BY, with an aggregate around each item that is not the key.
func (s *statement) offerGrouping(d *draft, aggregate, assumes string) *draft {
	q := s.query()
	clause, ok := s.clause("PARTITION")
	if !ok || len(q.GroupBy) > 0 {
		return d
	}
	var edits []Edit
	for _, item := range q.Items {
		if item.Star {
			return d
		}
		if slices.ContainsFunc(q.PartitionBy, func(key syntax.Expr) bool { return unqualified(key) == unqualified(item.Expr) }) {
			continue
		}
		edits = append(edits, s.aggregated(item, aggregate)...)
	}
	if len(edits) == 0 {
		return d
	}
	return d.choice("Write GROUP BY and "+aggregate, assumes, append(edits, s.replace(clause.first, "GROUP"))...)
}

// aggregated wraps an item in a function. A column keeps its name.
func (s *statement) aggregated(item *syntax.SelectItem, aggregate string) []Edit {
	edits := s.wrap(item.Expr, aggregate)
	if ref, isColumn := item.Expr.(*syntax.ColumnRef); isColumn && item.Alias.Text == "" {
		edits = append(edits, s.after(item, " AS "+s.written(ref.Name)))
	}
	return edits
}

func cannotTakeBack(s *statement, err *syntax.Error) *draft {
	d, call := s.relay(err), exprAt[*syntax.Call](s, err.Span)
	if call == nil || len(call.Args) != 1 || !s.verbatim(call.Name) {
		return d
	}
	return d.choice("Write COLLECT_LIST", "that a list of each group's values will do.", s.replace(call.Name, "COLLECT_LIST"))
}
