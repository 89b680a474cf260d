package advice

import (
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// What a query selects and groups by.

func pullRefused(s *statement, err *syntax.Error) *draft { return s.addEmit(s.relay(err)) }

func wrongResultType(s *statement, _ *syntax.Error) *draft {
	word := s.first.until(oneOf("STREAM", "TABLE"))
	if word.is("STREAM") {
		return s.fault(word, "This query makes a table", "An aggregate, or a query of a table, has one row for each key.").
			choice("Write CREATE TABLE", "that you want the newest row of each key, and not each event.", s.replace(word, "TABLE"))
	}
	d := s.fault(word, "This query makes a stream", "To make a table of a stream, GROUP BY its key and take LATEST_BY_OFFSET of each other column.").
		choice("Write CREATE STREAM", "that you want each event, and not the newest row of each key.", s.replace(word, "STREAM")).unlessContinued()
	return s.offerGrouping(d, "LATEST_BY_OFFSET", "that you want the newest row of each key.")
}

func missingKey(s *statement, err *syntax.Error) *draft {
	q := s.query()
	key, _ := syntax.ParseExpr(err.Missing)
	if key == nil {
		return nil
	}
	var text string
	named := first(slices.Concat(q.GroupBy, q.PartitionBy), func(e syntax.Expr) bool { return unqualified(e) == unqualified(key) })
	switch ref, isColumn := key.(*syntax.ColumnRef); {
	case named != nil:
		text = s.written(named)
	case !isColumn:
		return nil
	case ref.Source.Text == "": // A join has made it up.
		text = ref.Name.String()
	case len(q.Joins) == 0:
		text = s.spell(ref.Name.Text)
	default:
		relation := first(q.Relations(), func(r *syntax.Relation) bool { return r.Qualifier() == ref.Source.Text })
		text = s.written(s.runOf(relation).last) + "." + s.spell(ref.Name.Text)
	}
	return s.fault(err.Span, "The query must select its key, "+text, "A query that keeps running writes its key, so the result needs it as a column. KSQL 5 copied it unasked.").
		fix("Select "+text, s.selectFirst(text)).unlessContinued()
}

func (s *statement) selectFirst(text string) Edit {
	item := s.runOf(s.query().Items[0])
	return s.before(item, text+","+s.gapBefore(item.first))
}

func (s *statement) selectLast(text string) Edit {
	items := s.query().Items
	item := s.runOf(items[len(items)-1])
	return s.after(item, ","+s.gapBefore(item.first)+text)
}

// unusedAlias returns a name that no word of the statement has.
func (s *statement) unusedAlias(base string) string {
	name := base
	for n := 2; slices.ContainsFunc(s.tokens, func(t *token) bool { return t.Value() == name }); n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	return s.spell(name)
}

// copyName names a copy of an expression.
func (s *statement) copyName(e syntax.Expr) string {
	if ref, ok := e.(*syntax.ColumnRef); ok && s.verbatim(ref) {
		return s.unusedAlias(ref.Name.Text + "_VALUE")
	}
	return s.unusedAlias("KEY_VALUE")
}

func onlyKeys(s *statement, err *syntax.Error) *draft {
	d := s.fault(err.Span, "The query selects only its key", "A record needs a value too, so select another column.").unlessContinued()
	if item := s.query().Items[0]; !item.Star {
		added := "AS_VALUE(" + s.written(item.Expr) + ") AS " + s.copyName(item.Expr)
		d.choice("Select "+added, "that a copy of the key is all that the value should hold.", s.selectLast(added))
	}
	return d
}

func keyTwice(s *statement, err *syntax.Error) *draft {
	items := s.query().Items
	d := s.fault(err.Span, "A key can be selected only once", "AS_VALUE makes a copy of it in the record's value.")
	again := first(items, func(item *syntax.SelectItem) bool { return !item.Star && item.Expr.Range() == err.Span })
	if again == nil { // The second is in a *, which must stay.
		again = first(items, s.selectsKey)
	}
	if again == nil {
		return d
	}
	edits := s.wrap(again.Expr, "AS_VALUE")
	if again.Alias.Text == "" {
		edits = append(edits, s.after(again, " AS "+s.copyName(again.Expr)))
	}
	return d.fix("Write AS_VALUE("+s.written(again.Expr)+")", edits...)
}

// selectsKey reports whether an item is a column of the key, in a query of one source.
func (s *statement) selectsKey(item *syntax.SelectItem) bool {
	q := s.query()
	ref, isColumn := item.Expr.(*syntax.ColumnRef)
	switch {
	case !isColumn || item.Star || len(q.Joins) > 0:
		return false
	case len(q.PartitionBy) > 0:
		return slices.ContainsFunc(q.PartitionBy, func(e syntax.Expr) bool { return unqualified(e) == unqualified(ref) })
	default:
		return s.sourceOf(q.From.Source.Text).Schema.Keys().Index(ref.Name.Text) >= 0
	}
}

func pseudocolumnSelected(s *statement, err *syntax.Error) *draft {
	item := first(s.query().Items, func(item *syntax.SelectItem) bool { return !item.Star && item.Expr.Range() == err.Span })
	if item == nil {
		return nil
	}
	name := s.runOf(item.Expr).last.Value()
	alias := s.unusedAlias(asColumnName(name))
	edit := s.after(item, " AS "+alias)
	if item.Alias.Text != "" {
		edit = s.replace(item.Alias, alias)
	}
	return s.fault(err.Span, name+" needs an alias here", "The new stream or table has a "+name+" of its own.").fix("Select it AS "+alias, edit)
}

func noAggregate(s *statement, _ *syntax.Error) *draft {
	clause, _ := s.clause("GROUP")
	count := "COUNT(*) AS " + s.unusedAlias("N")
	return s.fault(clause, "GROUP BY needs an aggregate function", "Each group must have something worked out, in SELECT or in HAVING.").
		choice("Select "+count, "that a count of each group's rows is of use.", s.selectLast(count)).unlessContinued()
}

func noGroupBy(s *statement, err *syntax.Error) *draft {
	d := s.fault(err.Span, "A table's aggregate needs a GROUP BY", "What it groups by becomes the table's key.").unlessContinued()
	var columns []string
	for _, item := range s.query().Items {
		if ref, ok := item.Expr.(*syntax.ColumnRef); ok && !strings.HasPrefix(ref.Name.Text, "WINDOW") {
			columns = append(columns, s.written(ref))
		}
	}
	if list := strings.Join(columns, ", "); list != "" {
		return d.choice("Group by "+list, "that you want a row for each "+list+".", s.addClause("GROUP BY "+list))
	}
	return d.choice("Group by a constant", "that you want one row, with the total of all.", s.selectFirst("1 AS "+s.unusedAlias("K")), s.addClause("GROUP BY 1"))
}

func notGrouped(s *statement, err *syntax.Error) *draft {
	q, d := s.query(), s.relay(err).unlessContinued()
	ref := exprAt[*syntax.ColumnRef](s, err.Span)
	if ref == nil { // It is in a *.
		return d
	}
	if edits := s.positionsAsColumns(); edits != nil {
		d.Hint = "A number in GROUP BY is a constant, and not the place of a column."
		return d.choice("Group by the columns at those places", "that the numbers count the items of the SELECT list.", edits...)
	}
	column := s.written(ref)
	group := s.addClause("GROUP BY " + column)
	if clause, ok := s.clause("GROUP"); ok && len(q.GroupBy) > 1 && clause.first.next.next.closer == clause.last {
		group = s.before(clause.last, ", "+column)
	} else if ok {
		group = s.after(clause, ", "+column)
	}
	d.choice("Group by "+column, "that you want a row for each "+column+".", group)
	if source := s.sourceOf(q.From.Source.Text); source.IsTable() { // It cannot take a row back.
		return d
	}
	latest := s.wrap(ref, "LATEST_BY_OFFSET")
	if item := first(q.Items, func(item *syntax.SelectItem) bool { return item.Expr == ref }); item != nil {
		latest = s.aggregated(item, "LATEST_BY_OFFSET")
	}
	return d.choice("Take the latest "+column, "that the newest value in each group is the one that you want.", latest...)
}

// positionsAsColumns replaces each number in GROUP BY with the item of the SELECT list that other SQLs take it for.
func (s *statement) positionsAsColumns() []Edit {
	var edits []Edit
	q := s.query()
	for _, e := range q.GroupBy {
		if item := itemAt(q, e); item != nil && s.verbatim(e) {
			edits = append(edits, s.replace(e, s.written(item.Expr)))
		}
	}
	return edits
}

// itemAt returns the item that a number counts to, if that could be grouped by and is no constant itself.
func itemAt(q *syntax.Select, position syntax.Expr) *syntax.SelectItem {
	n, ok := wholeNumber(position)
	if !ok || n < 1 || n > int64(len(q.Items)) || q.Items[n-1].Star {
		return nil
	}
	item := q.Items[n-1]
	for call := range each[*syntax.Call](item.Expr) {
		if isAggregate(call) {
			return nil
		}
	}
	if _, isConstant := item.Expr.(*syntax.Literal); isConstant {
		return nil
	}
	return item
}

func wholeNumber(e syntax.Expr) (int64, bool) {
	if literal, ok := e.(*syntax.Literal); ok && isWhole(literal.Value.Kind()) {
		return literal.Value.Int(), true
	}
	return 0, false
}

func isWhole(kind types.Kind) bool { return kind == types.Integer || kind == types.Bigint }
