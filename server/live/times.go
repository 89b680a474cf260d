package live

import (
	"slices"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

var (
	timeColumns = []string{"ROWTIME", "WINDOWSTART", "WINDOWEND"}
	// pickers are the aggregates whose result is one of their first argument's values.
	pickers = []string{"MIN", "MAX", "EARLIEST_BY_OFFSET", "LATEST_BY_OFFSET"}
)

// markTimes sets Time on the columns of a query's result. query is nil if it does not parse.
func markTimes(columns []Column, query *syntax.Select) {
	shown := len(columns)
	for shown > 0 && columns[shown-1].Hidden {
		shown--
	}
	for i, column := range columns {
		isTime := isTimeName(column.Name, query)
		if item := itemOf(query, column.Name, i, shown); item != nil {
			isTime = isTimeExpr(item.Expr)
		}
		columns[i].Time = isTime && column.Type == types.Of(types.Bigint).String()
	}
}

// itemOf returns the item that gives a column, or nil if that may be a star.
func itemOf(query *syntax.Select, name string, at, shown int) *syntax.SelectItem {
	if query == nil || at >= shown {
		return nil
	}
	items := query.Items
	isStar := func(item *syntax.SelectItem) bool { return item.Star }
	if i := slices.IndexFunc(items, func(item *syntax.SelectItem) bool { return item.Alias.Text == name }); i >= 0 {
		return items[i]
	}
	if at < len(items) && !slices.ContainsFunc(items[:at+1], isStar) {
		return items[at]
	}
	if i := len(items) - (shown - at); i >= 0 && !slices.ContainsFunc(items[i:], isStar) {
		return items[i]
	}
	return nil
}

// isTimeName also knows the names that a join gives, such as ORDERS_WINDOWSTART.
func isTimeName(name string, query *syntax.Select) bool {
	return slices.ContainsFunc(timeColumns, func(column string) bool {
		return name == column || query != nil && len(query.Joins) > 0 &&
			slices.ContainsFunc(query.Relations(), func(r *syntax.Relation) bool { return name == r.Qualifier()+"_"+column })
	})
}

func isTimeExpr(expr syntax.Expr) bool {
	switch e := expr.(type) {
	case *syntax.ColumnRef:
		return slices.Contains(timeColumns, e.Name.Text)
	case *syntax.Call:
		return slices.Contains(pickers, e.Name.Text) && len(e.Args) > 0 && isTimeExpr(e.Args[0])
	default:
		return false
	}
}
