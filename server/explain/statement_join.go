package explain

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

func (w wording) wordJoins() {
	for i, step := range w.all(Join) {
		clause := w.query.Joins[i]
		kind, on := strings.ToLower(string(clause.Type)), syntax.Format(clause.On)
		step.Summary = []string{kind + ", on " + on}
		step.Facts = []Fact{{Label: "Kind", Text: kind}, {Label: "ON", SQL: on}}
		w.wordManner(step, clause.Within)
		for side, key := range w.joinKeys(clause) {
			if input := w.Steps[step.Inputs[side]]; input.Kind == Repartition {
				input.Summary, input.Facts = []string{"by " + key}, []Fact{{Label: "Key of the join", SQL: key}}
			}
		}
	}
}

// wordManner tells the kinds of join apart by what they keep.
func (w wording) wordManner(step *Step, within *syntax.Within) {
	leftIsKept := w.all(Source)[0].State != nil || step.hasStore("-left")
	switch {
	case within != nil:
		span := duration(within.Before)
		if within.Before.Millis() != within.After.Millis() {
			span += " before, " + duration(within.After) + " after"
		}
		step.Caption = "Stream with stream"
		step.addText("Within", span)
		step.addText("Grace period", grace(within.Grace))
		step.keeps("rows of each side", "within "+span)
	case step.hasStore("-referrers") || slices.ContainsFunc(step.InternalTopics, isOfForeignKeyJoin):
		step.Caption = "On a foreign key"
		step.keeps("which rows refer", "to each key")
		if step.hasStore("-left") {
			step.keeps("both tables, and", "what refers to what")
		}
	case leftIsKept:
		step.Caption = "Table with table"
		step.keeps("latest row", "of each side")
	case step.State != nil:
		step.Caption, step.State.Lookup = "Stream with table", true
		step.keeps("latest row", "per "+keyOf(w.Steps[step.Inputs[1]]))
	}
}

// joinKeys returns the left and the right side's halves of a condition, which may be written either way round.
func (w wording) joinKeys(clause *syntax.Join) []string {
	on, ok := clause.On.(*syntax.Binary)
	if !ok {
		return slices.Repeat([]string{syntax.Format(clause.On)}, 2)
	}
	keys := []string{syntax.Format(on.Left), syntax.Format(on.Right)}
	if w.refersTo(on.Left, clause.Right) {
		slices.Reverse(keys)
	}
	return keys
}

func (w wording) refersTo(e syntax.Expr, relation *syntax.Relation) bool {
	source := w.all(Source)[slices.Index(w.query.Relations(), relation)]
	for part := range syntax.Walk(e) {
		ref, ok := part.(*syntax.ColumnRef)
		if ok && (ref.Source.Text == relation.Qualifier() || ref.Source.Text == "" && source.hasColumn(ref.Name.Text)) {
			return true
		}
	}
	return false
}

func (s *Step) hasColumn(name string) bool {
	return slices.ContainsFunc(s.Columns, func(c Column) bool { return c.Name == name })
}
