package live

import (
	"slices"

	"ksqlworkbench/ksql/syntax"
)

// stampColumn is a hidden column with the time of each row's record. Without
// it, rows that are read again from the beginning would all seem new.
const stampColumn = "WORKBENCH_ROWTIME"

// stamped returns the query with the stamp as its last item, or nil if it can have none.
func (p *push) stamped() *push {
	if p.tree == nil || len(p.sources) < len(p.tree.Relations()) {
		return nil
	}
	stamp := "ROWTIME"
	if len(p.tree.Joins) > 0 {
		stamp = syntax.QuoteName(p.tree.From.Qualifier()) + "." + stamp
	}
	grouped := len(p.tree.GroupBy) > 0
	if isTable(p.sources[0]) && (grouped || len(p.tree.Joins) > 0) {
		return nil // A table cannot undo MAX, and either side of its join may be the newer.
	}
	if grouped {
		stamp = "MAX(" + stamp + ")"
	}
	st, end := *p.statement, p.tree.Items[len(p.tree.Items)-1].End
	st.bound.Text = st.bound.Text[:end] + ", " + stamp + " AS " + stampColumn + st.bound.Text[end:]
	st.tree = Parse(st.bound.Text)
	tree, parses := st.tree.(*syntax.Select)
	if !parses {
		return nil
	}
	return &push{statement: &st, session: st.ownSession(), tree: tree, sources: p.sources, isStamped: true}
}

func (q *query) hideStamp() {
	if at := slices.IndexFunc(q.header.Columns, func(c Column) bool { return c.Name == stampColumn }); at >= 0 {
		q.header.Columns[at].Hidden, q.encoder.stamp = true, &at
	}
}
