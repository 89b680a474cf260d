package debugging

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
)

// obstacle says why the embedded engine cannot run the query, if it cannot.
func (q *query) obstacle() string {
	if q.selection == nil {
		return "has syntax that the embedded engine does not know"
	}
	var unknown []string
	for _, e := range expressionsOf(q.selection) {
		for part := range syntax.Walk(e) {
			if call, ok := part.(*syntax.Call); ok && !slices.Contains(unknown, call.Name.Text) {
				_, local := q.standIns[strings.ToUpper(call.Name.Text)]
				if _, known := functions.Lookup(call.Name.Text); !known && !local {
					unknown = append(unknown, call.Name.Text)
				}
			}
		}
	}
	if len(unknown) == 0 {
		return ""
	}
	return "calls " + list(unknown) + ", which the embedded engine does not have"
}

func expressionsOf(s *syntax.Select) []syntax.Expr {
	all := slices.Concat([]syntax.Expr{s.Where, s.Having}, s.GroupBy, s.PartitionBy)
	for _, item := range s.Items {
		all = append(all, item.Expr)
	}
	for _, join := range s.Joins {
		all = append(all, join.On)
	}
	return slices.DeleteFunc(all, func(e syntax.Expr) bool { return e == nil })
}
