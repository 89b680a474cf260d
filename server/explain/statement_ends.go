package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// wordSources goes by the statement's order. A description lists its sources in none.
func (w wording) wordSources() {
	for i, step := range w.all(Source) {
		relation := w.query.Relations()[i]
		w.wordRelation(step, relation.Source)
		if relation.Qualifier() != relation.Source.Text {
			step.Summary[0] += " " + relation.Alias.String()
			step.addText("Alias", relation.Alias.String())
		}
		time := w.relations[step.Relation].Timestamp
		switch {
		case time != "":
			step.Summary = append(step.Summary, "time: "+syntax.QuoteName(time))
			step.addText("Time column", syntax.QuoteName(time))
		case slices.ContainsFunc(step.Columns, isKey):
			step.Summary = append(step.Summary, "key: "+keyOf(step))
		}
	}
}

func (w wording) wordRelation(step *Step, name syntax.Name) {
	step.Relation, step.Summary = name.Text, []string{name.String()}
	described, known := w.relations[name.Text]
	if !known {
		return
	}
	step.Topic, step.Caption = described.Topic, capital(described.Type)+" · "+described.ValueFormat
	step.addText("Formats", fmt.Sprintf("key %s, value %s", described.KeyFormat, described.ValueFormat))
	step.addText("Partitions", partitionsOf(described))
	step.addText("Windows", strings.ToLower(string(described.WindowType)))
}

func partitionsOf(described ksql.SourceDescription) string {
	if described.Partitions == 0 {
		return "none: the topic is gone"
	}
	return fmt.Sprint(described.Partitions)
}

func (w wording) wordEnd() {
	step := w.Steps[len(w.Steps)-1]
	switch tree := w.statement.(type) {
	case *syntax.InsertSelect:
		w.wordRelation(step, tree.Target)
	case *syntax.CreateSource:
		w.wordRelation(step, tree.Name)
		step.Caption = cmp.Or(step.Caption, capital(string(tree.Type)))
		if tree.ReadOnly {
			step.Summary, step.Columns = []string{"for pull queries"}, w.Steps[step.Inputs[0]].Columns
		}
	case *syntax.Select:
		w.wordResult(step)
	}
}

func (w wording) wordResult(step *Step) {
	step.Summary, step.Caption = []string{"EMIT " + string(w.query.Emit)}, "Push query"
	if w.query.Kind() == syntax.Pull {
		step.Summary, step.Caption = []string{"rows as of now"}, "Pull query"
		w.asPull()
	} else if w.QueryID != "" && (len(w.query.GroupBy) > 0 || w.relations[w.Steps[0].Relation].Type == string(syntax.Table)) {
		w.Notes = append(w.Notes, "If a cell started this query, its last columns may be keys that the workbench added to tell rows apart. The cell does not show them.")
	}
	if limit := w.query.Limit; limit != nil {
		step.Summary = append(step.Summary, "LIMIT "+syntax.Format(limit))
		step.Facts = append(step.Facts, Fact{Label: "LIMIT", SQL: syntax.Format(limit)})
	}
}

// asPull corrects the plan of a pull query, for which ksqlDB explains the push query that it is not.
func (w wording) asPull() {
	const onStream = "reads the topic from its beginning to its present end"
	const onTable = "reads the rows that the table's own query keeps: by key if WHERE names whole keys, and otherwise all of them"
	if len(w.query.Joins) > 0 || len(w.query.PartitionBy) > 0 || len(w.all(Aggregate)) > 0 {
		w.Notes = append(w.Notes, "EXPLAIN takes every SELECT for a push query. A pull query cannot join, group or repartition, so this one needs EMIT CHANGES to run.")
		return
	}
	does := cmp.Or(map[string]string{"STREAM": onStream, "TABLE": onTable}[w.relations[w.query.From.Source.Text].Type], "reads what is there now")
	w.Notes = append(w.Notes, "EXPLAIN takes every SELECT for a push query, so its text is that of one. This pull query "+does+". It keeps no state.")
	for _, step := range w.Steps {
		step.State = nil
	}
}

func capital(word string) string {
	if word == "" {
		return ""
	}
	return strings.ToUpper(word[:1]) + strings.ToLower(word[1:])
}
