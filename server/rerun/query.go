package rerun

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// compareQueries says in which clauses two persistent queries differ. It leaves
// the names of their columns to a comparison of columns.
func (c catalog) compareQueries(ctx context.Context, now, wanted *syntax.Select) ([]Difference, error) {
	columns := map[string][]string{}
	for _, relation := range slices.Concat(now.Relations(), wanted.Relations()) {
		name := relation.Source.Text
		if _, known := columns[name]; known {
			continue
		}
		s, err := c.source(ctx, name)
		if err != nil {
			return nil, err
		}
		if s != nil {
			columns[name] = s.Schema().Names()
		}
	}
	var differences []Difference
	before, after := speller{now, columns}.clauses(), speller{wanted, columns}.clauses()
	for i := range before {
		differences = append(differences, differ(before[i].name, before[i].text, after[i].text)...)
	}
	return differences, nil
}

// speller gives a query one spelling, whether it is as the user wrote it or as
// ksqlDB stores it: with aliases, qualified columns and brackets added.
type speller struct {
	*syntax.Select
	// columns has the names of each source's columns.
	columns map[string][]string
}

type clause struct{ name, text string }

func (s speller) clauses() []clause {
	emit := syntax.EmitChanges
	if s.Emit != "" {
		emit = s.Emit
	}
	limit := ""
	if s.Limit != nil {
		limit = syntax.Format(s.Limit)
	}
	return []clause{
		{"SELECT", list(s.Items, ", ", s.item)},
		{"FROM", s.From.Source.String() + list(s.Joins, "", s.join)},
		{"WINDOW", spellWindow(s.Window)},
		{"WHERE", s.expr(s.Where)},
		{"GROUP BY", list(s.GroupBy, ", ", s.expr)},
		{"PARTITION BY", list(s.PartitionBy, ", ", s.expr)},
		{"HAVING", s.expr(s.Having)},
		{"EMIT", string(emit)},
		{"LIMIT", limit},
	}
}

func (s speller) item(item *syntax.SelectItem) string {
	switch {
	case !item.Star:
		return s.expr(item.Expr)
	case item.Expr != nil:
		return s.expr(item.Expr) + "->*"
	}
	var expanded []string
	for _, r := range s.Relations() {
		if item.Source.Text == "" || item.Source.Text == r.Qualifier() {
			expanded = append(expanded, list(s.columns[r.Source.Text], ", ", func(name string) string { return s.columnOf(r, name) }))
		}
	}
	return strings.Join(expanded, ", ")
}

func (s speller) join(join *syntax.Join) string {
	within := ""
	if w := join.Within; w != nil {
		within = fmt.Sprintf(" WITHIN (%s, %s)", spellDuration(w.Before), spellDuration(w.After)) + spellPart(" GRACE PERIOD ", w.Grace)
	}
	return fmt.Sprintf(" %s JOIN %s%s ON %s", join.Type, join.Right.Source, within, s.expr(join.On))
}

func (s speller) expr(e syntax.Expr) string {
	if e == nil {
		return ""
	}
	parameters := map[*syntax.ColumnRef]bool{}
	for inner := range syntax.Walk(e) {
		if lambda, ok := inner.(*syntax.Lambda); ok {
			markParameters(lambda, parameters)
		}
	}
	return syntax.FormatResolved(e, func(ref *syntax.ColumnRef) string {
		if parameters[ref] {
			return ref.Name.String() + "′" // Unlike any column.
		}
		return s.column(ref)
	})
}

func markParameters(lambda *syntax.Lambda, parameters map[*syntax.ColumnRef]bool) {
	for e := range syntax.Walk(lambda.Body) {
		ref, ok := e.(*syntax.ColumnRef)
		if ok && ref.Source.Text == "" && slices.ContainsFunc(lambda.Params, func(p syntax.Name) bool { return p.Text == ref.Name.Text }) {
			parameters[ref] = true
		}
	}
}

func (s speller) column(ref *syntax.ColumnRef) string {
	for _, r := range s.Relations() {
		if ref.Source.Text == r.Qualifier() || ref.Source.Text == "" && slices.Contains(s.columns[r.Source.Text], ref.Name.Text) {
			return s.columnOf(r, ref.Name.Text)
		}
	}
	return syntax.Format(ref)
}

func (s speller) columnOf(r *syntax.Relation, name string) string {
	if len(s.Joins) == 0 {
		return syntax.QuoteName(name)
	}
	return r.Source.String() + "." + syntax.QuoteName(name)
}

func spellWindow(w *syntax.Window) string {
	if w == nil {
		return ""
	}
	return fmt.Sprintf("%s (%s%s%s%s)", w.Type, spellDuration(w.Size),
		spellPart(", ADVANCE BY ", w.Advance), spellPart(", RETENTION ", w.Retention), spellPart(", GRACE PERIOD ", w.Grace))
}

func spellPart(words string, d *syntax.Duration) string {
	if d == nil {
		return ""
	}
	return words + spellDuration(d)
}

// spellDuration uses the largest unit that fits, so that 60 SECONDS is 1 MINUTE.
func spellDuration(d *syntax.Duration) string {
	for _, unit := range []string{"DAYS", "HOURS", "MINUTES", "SECONDS"} {
		if size := types.UnitMillis(unit); d.Millis()%size == 0 {
			return syntax.Format(&syntax.Duration{Count: d.Millis() / size, Unit: unit})
		}
	}
	return syntax.Format(d)
}
