package live

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// stampColumn is a hidden column with the time of each row's record. Without
// it, rows that are read from the past would all seem new.
const stampColumn = "WORKBENCH_ROWTIME"

// openUnattended opens a SELECT that nobody is at hand to interpret, so it adds
// what tells a row's age and window. If that is refused, the user's own text gets its turn.
func openUnattended(ctx context.Context, st *statement, from string) (*query, error) {
	tree, _ := st.tree.(*syntax.Select)
	sources, undescribed := describeSources(ctx, st.ownSession(), tree)
	if refusal, ok := errors.AsType[*ksql.Error](undescribed); ok && refusal.Code == ksql.CodeBadStatement {
		// Were it created just now, the query would open with no keys, and stay so.
		return nil, &MissingError{Source: tree.Relations()[len(sources)].Source.Text}
	}
	if IsAway(undescribed) {
		return nil, undescribed
	}
	if undescribed == nil {
		added := additions(tree, sources)
		q, err := openQuery(ctx, st.selecting(added), from)
		if err == nil {
			q.hide(added)
			q.header.describeWindows(windowedBy(tree, sources[0]))
		}
		if !blamesStatement(err) || len(added) == 0 {
			return q, err
		}
	}
	return openQuery(ctx, st, from)
}

// An addition is an item that the workbench adds to a select list.
type addition struct{ expr, name string }

func additions(query *syntax.Select, sources []ksql.SourceDescription) (added []addition) {
	if stamp := stampOf(query, sources); stamp != "" {
		added = append(added, addition{stamp, stampColumn})
	}
	if query.Kind() != syntax.Pull || sources[0].WindowType == "" { // A push query's bounds come with its key.
		return added
	}
	for _, bound := range []string{"WINDOWSTART", "WINDOWEND"} {
		if !slices.ContainsFunc(query.Items, func(item *syntax.SelectItem) bool { return gives(item, bound) }) {
			added = append(added, addition{bound, bound})
		}
	}
	return added
}

func gives(item *syntax.SelectItem, name string) bool {
	column, bare := item.Expr.(*syntax.ColumnRef)
	return item.Star || item.Alias.Text == name || bare && item.Alias.Text == "" && column.Name.Text == name
}

// stampOf returns nothing for an aggregate of a table, which cannot undo MAX.
func stampOf(query *syntax.Select, sources []ksql.SourceDescription) string {
	var times []string
	for _, relation := range query.Relations() {
		times = append(times, syntax.QuoteName(relation.Qualifier())+".ROWTIME")
	}
	switch onTable, grouped := isTable(sources[0]), len(query.GroupBy) > 0; {
	case onTable && grouped:
		return ""
	case grouped:
		return "MAX(" + times[0] + ")"
	case len(times) == 1:
		return "ROWTIME"
	case onTable:
		return "GREATEST(" + strings.Join(times, ", ") + ")"
	default:
		return times[0]
	}
}

// selecting returns a copy of a SELECT that has more items.
func (st statement) selecting(added []addition) *statement {
	items := st.tree.(*syntax.Select).Items
	end := items[len(items)-1].End
	for _, item := range slices.Backward(added) {
		text := ", " + item.expr
		if item.name != item.expr {
			text += " AS " + item.name
		}
		st.bound.Text = st.bound.Text[:end] + text + st.bound.Text[end:]
	}
	st.tree = Parse(st.bound.Text)
	return &st
}

func (q *query) hide(added []addition) {
	for i := range q.header.Columns {
		column := &q.header.Columns[i]
		if slices.ContainsFunc(added, func(item addition) bool { return item.name == column.Name }) {
			column.Hidden, column.Key = true, false
		}
		if column.Hidden && column.Name == stampColumn {
			column.Time, q.encoder.stamp = false, &i // It is no axis for a chart.
		}
	}
}
