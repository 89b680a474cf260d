package operator

import (
	"errors"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// maxExplained is how many NULL fields and columns are explained, as a wide source can have hundreds.
const maxExplained = 16

// Inspector says why a field is NULL in a record, which is nil for a row of a table's view.
type Inspector func(plan.Field, *topic.Record) ksql.NullField

// nullWatch knows the two reasons for a NULL that no record has asked for: an
// expression that fails, and a field that never has a value.
type nullWatch struct {
	*witness
	inspect  Inspector
	unseen   []*nullField // a field leaves with its first value
	failures []failure
}

type nullField struct {
	plan.Field
	rows   int64 // in which it was looked into
	found  ksql.NullField
	sample ksql.Sample
}

type failure struct {
	*plan.Failure
	sample ksql.Sample
}

func (w *nullWatch) find(field plan.Field) int {
	return slices.IndexFunc(w.unseen, func(f *nullField) bool { return f.Source == field.Source && slices.Equal(f.Path, field.Path) })
}

// follow starts to watch the fields that some expressions read.
func (w *nullWatch) follow(lineages ...plan.Lineage) {
	for _, lineage := range lineages {
		for _, field := range lineage.Fields {
			if w.find(field) < 0 {
				w.unseen = append(w.unseen, &nullField{Field: field})
			}
		}
	}
}

// read looks at the row that a source has just given.
func (w *nullWatch) read() {
	explained := 0
	w.unseen = slices.DeleteFunc(w.unseen, func(f *nullField) bool {
		if f.Source != w.scan.Source {
			return false
		}
		if !valueAt(w.row.Values[plan.SlotFirstColumn:], f.Path).IsNull() {
			return true
		}
		if explained++; explained > maxExplained {
			return false
		}
		// One record that has the field, as a null, clears its name.
		if f.rows++; f.rows == 1 || f.found.Absent && (f.rows <= keptSamples || f.rows&(f.rows-1) == 0) {
			f.found, f.sample = w.inspect(f.Field, w.record), w.sample()
		}
		return false
	})
}

func valueAt(values []types.Value, path []int) (v types.Value) {
	for _, i := range path {
		if v = values[i]; v.IsNull() {
			break
		}
		values = v.Fields()
	}
	return v
}

// failed keeps the first failure of each expression.
func (w *nullWatch) failed(err error) {
	f, ok := errors.AsType[*plan.Failure](err)
	if ok && !slices.ContainsFunc(w.failures, func(known failure) bool { return known.Expr == f.Expr }) {
		w.failures = append(w.failures, failure{f, w.sample()})
	}
}

func (w *nullWatch) explain(name string, lineage plan.Lineage) ksql.NullValue {
	null := ksql.NullValue{Name: name}
	for _, field := range lineage.Fields {
		if !slices.Contains(null.Sources, field.Source.Name) {
			null.Sources = append(null.Sources, field.Source.Name)
		}
		if i := w.find(field); i >= 0 && w.unseen[i].rows > 0 && (null.Field == nil || !null.Field.Absent) {
			null.Field, null.Sample = new(w.unseen[i].found), new(w.unseen[i].sample)
		}
	}
	whole := lineage.Expr.Range()
	for _, f := range w.failures {
		if part := f.Expr.Range(); whole.Start <= part.Start && part.End <= whole.End {
			null.Failure, null.Field, null.Sample = clip(f.Error(), 2*maxText), nil, new(f.sample)
			break
		}
	}
	return null
}

// watchKeys explains the rows that a step drops for want of a key.
func (w *nullWatch) watchKeys(out outlet, keys []plan.Lineage) {
	w.follow(keys...)
	out.detail(func(a *ksql.StepActivity) {
		if out.dropped[nullKey] == 0 && (a.Join == nil || a.Join.Matched > 0) {
			return
		}
		for _, key := range keys {
			if null := w.explain(spell(key.Expr), key); null.Sample != nil {
				a.Nulls = append(a.Nulls, null)
			}
		}
	})
}

// watchColumns returns a function to call with each row of the result.
func (w *nullWatch) watchColumns(out outlet, columns types.Schema, lineages []plan.Lineage) func([]types.Value) {
	w.follow(lineages...)
	unseen, rows := make([]int, len(columns)), sampler{}
	for i := range unseen {
		unseen[i] = i
	}
	out.detail(func(a *ksql.StepActivity) {
		if a.Samples = rows.samples(); rows.seen == 0 {
			return
		}
		for _, i := range unseen[:min(len(unseen), maxExplained)] {
			a.Nulls = append(a.Nulls, w.explain(columns[i].Name, lineages[i]))
		}
	})
	return func(values []types.Value) {
		if len(unseen) > 0 {
			unseen = slices.DeleteFunc(unseen, func(i int) bool { return !values[i].IsNull() })
		}
		if s := rows.offer(w.witness); s != nil {
			s.Text = spellRow(columns, values)
		}
	}
}
