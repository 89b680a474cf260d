package explain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// wording adds to a plan's steps what only the statement and the catalog say.
type wording struct {
	*Plan
	statement syntax.Statement
	query     *syntax.Select
	relations Relations
}

// word leaves the steps with what their columns say if it cannot match them with the statement.
func (p *Plan) word(statement string, relations Relations) error {
	for _, step := range p.Steps {
		wordFromText(step)
	}
	tree, err := syntax.ParseStatement(statement)
	if err != nil {
		return errors.New("the workbench cannot parse the statement")
	}
	w := wording{p, tree, queryOf(tree), relations}
	if w.query == nil || !w.fits() {
		return errors.New("the statement does not match the steps")
	}
	w.wordSources()
	w.wordJoins()
	w.wordFilters()
	w.wordRepartitions()
	w.wordAggregate()
	w.wordFlatMap()
	w.wordEnd()
	w.wordProject()
	w.wordWindowedState()
	return nil
}

// queryOf returns nil for a statement that starts no query.
func queryOf(tree syntax.Statement) *syntax.Select {
	if create, ok := tree.(*syntax.CreateSource); ok && create.ReadOnly { // The query of a source table keeps a copy of it.
		return &syntax.Select{Items: []*syntax.SelectItem{{Star: true}}, From: &syntax.Relation{Source: create.Name}}
	}
	return syntax.SelectOf(tree)
}

// fits reports whether the steps are a chain of joins that nest to the left, with a filter for each condition.
func (w wording) fits() bool {
	sources := 0
	for _, step := range w.Steps {
		if step.Kind == Source {
			sources++
		}
		if step.Kind == Join {
			if sources != 2 {
				return false
			}
			sources--
		}
	}
	return len(w.all(Join)) == len(w.query.Joins) && len(w.all(Filter)) == len(w.conditions())
}

func (w wording) conditions() (clauses []Fact) {
	if w.query.Where != nil {
		clauses = append(clauses, Fact{Label: "WHERE", SQL: syntax.Format(w.query.Where)})
	}
	if w.query.Having != nil {
		clauses = append(clauses, Fact{Label: "HAVING", SQL: syntax.Format(w.query.Having)})
	}
	return clauses
}

// wordFromText says what can be said with no statement.
func wordFromText(step *Step) {
	if step.Kind == Repartition {
		step.Summary = []string{"by " + keyOf(step)}
	}
	if step.State != nil {
		step.State.Summary = []string{"latest row", "per " + keyOf(step)}
	}
}

func keyOf(step *Step) string {
	return cmp.Or(namesOf(slices.DeleteFunc(slices.Clone(step.Columns), func(c Column) bool { return !isKey(c) })), "no key")
}

func namesOf(columns []Column) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = syntax.QuoteName(c.Name)
	}
	return strings.Join(names, ", ")
}

func (w wording) wordFilters() {
	for i, step := range w.all(Filter) {
		condition := w.conditions()[i]
		step.Summary, step.Caption, step.Facts = []string{condition.SQL}, condition.Label, []Fact{condition}
	}
}

// wordRepartitions takes those that wordJoins has left.
func (w wording) wordRepartitions() {
	clause, keys := "PARTITION BY", w.query.PartitionBy
	if len(keys) == 0 {
		clause, keys = "GROUP BY", w.query.GroupBy
	}
	for _, step := range w.all(Repartition) {
		switch {
		case step.Facts != nil:
		case len(keys) == 0:
			step.Summary = []string{"to one key"}
		default:
			step.Summary, step.Facts = []string{"by " + list(keys)}, []Fact{{Label: clause, SQL: list(keys)}}
		}
	}
}

func (w wording) wordFlatMap() {
	for _, step := range w.all(FlatMap) {
		calls := w.nameResults(step, tableFunctions)
		step.Summary, step.Caption = []string{list(calls)}, "A row per element"
		step.Facts = []Fact{{Label: "Table functions", SQL: list(calls)}}
	}
}

func (w wording) wordProject() {
	result := w.Steps[len(w.Steps)-1].Columns
	for _, step := range w.all(Project) {
		step.Summary, step.Caption = []string{namesOf(result)}, fmt.Sprint(len(result), " columns")
		if len(result) == 1 {
			step.Caption = "1 column"
		}
		step.Facts = []Fact{{Label: "SELECT", SQL: list(w.query.Items)}}
	}
}

// wordWindowedState is for the steps that keep a table whose key includes a window.
func (w wording) wordWindowedState() {
	windowed := w.query.Window != nil || len(w.query.GroupBy) == 0 && w.Steps[0].hasColumn("WINDOWSTART")
	for _, step := range w.Steps {
		if step.Kind == Project && windowed || step.Kind == Source && step.hasColumn("WINDOWSTART") {
			step.keeps("a row per window", "and "+keyOf(step))
		}
	}
}

// list spells some nodes, with commas between them.
func list[N syntax.Node](nodes []N) string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = syntax.Format(n)
	}
	return strings.Join(texts, ", ")
}

// addText leaves out a fact that is not known.
func (s *Step) addText(label, text string) {
	if text != "" {
		s.Facts = append(s.Facts, Fact{Label: label, Text: text})
	}
}

func (s *Step) hasStore(suffix string) bool {
	return s.State != nil && slices.ContainsFunc(s.State.Stores, func(store string) bool { return strings.HasSuffix(store, suffix) })
}

// keeps says what is in the step's stores, if it has any.
func (s *Step) keeps(summary ...string) {
	if s.State != nil {
		s.State.Summary = summary
	}
}
