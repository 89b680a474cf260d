package live

import (
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// asTable returns a CREATE TABLE that would keep an aggregate's result, or
// nothing. It takes the query as the user wrote it, so that parameters stay.
func asTable(text string) string {
	query, _ := Parse(text).(*syntax.Select)
	if query == nil || len(query.GroupBy) == 0 {
		return ""
	}
	items, keyNames := tableItems(text, query)
	with := ""
	if len(query.GroupBy) > 1 {
		with = " WITH (KEY_FORMAT = 'JSON')" // The usual format holds only one column.
	}
	name := strings.Join(append([]string{query.From.Source.Text, "BY"}, keyNames...), "_")
	if name = strings.TrimSuffix(name, "_BY"); len(keyNames) == 0 {
		name += "_TOTALS"
	}
	if syntax.QuoteName(name) == name {
		name = strings.ToLower(name)
	} else {
		name = syntax.Backquote(name)
	}
	return fmt.Sprintf("CREATE TABLE %s%s AS\nSELECT %s\n%s;", name, with, strings.Join(items, ", "), fromToEmit(text, query))
}

// tableItems adds the keys, which a table must select, and leaves out the
// window's bounds, which it has anyway and may not select under their own names.
func tableItems(text string, query *syntax.Select) (items, keyNames []string) {
	spell := func(e syntax.Expr) string {
		return syntax.FormatResolved(e, func(ref *syntax.ColumnRef) string { return ref.Name.Text })
	}
	for _, key := range query.GroupBy {
		if !slices.ContainsFunc(query.Items, func(item *syntax.SelectItem) bool { return item.Star || spell(item.Expr) == spell(key) }) {
			items = append(items, syntax.Format(key))
		}
		if ref, ok := key.(*syntax.ColumnRef); ok && syntax.QuoteName(ref.Name.Text) == ref.Name.Text {
			keyNames = append(keyNames, ref.Name.Text)
		}
	}
	for _, item := range query.Items {
		if ref, ok := item.Expr.(*syntax.ColumnRef); !ok || item.Alias.Text != "" || !strings.HasPrefix(ref.Name.Text, "WINDOW") || !slices.Contains(timeColumns, ref.Name.Text) {
			items = append(items, item.In(text))
		}
	}
	return items, keyNames
}

// fromToEmit is the rest of a query, without its LIMIT.
func fromToEmit(text string, query *syntax.Select) string {
	start, end := 0, 0
	for t := range syntax.Code(text) {
		if t.Is("LIMIT") || t.Is(";") {
			break
		}
		if end = t.End; t.Is("FROM") && t.End <= query.From.Start {
			start = t.Start
		}
	}
	return text[start:end]
}
