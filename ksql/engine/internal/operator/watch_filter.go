package operator

import (
	"cmp"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

const (
	// A filter that passes nothing has so many rows examined, and then one in every so many.
	examinedRows, examineEvery = 10_000, 61
	countedValues              = 100
)

// filterWatch finds out which term of a condition stops the rows.
type filterWatch struct {
	outlet
	clause   string
	nulls    *nullWatch
	terms    []termWatch
	examined int64
}

type termWatch struct {
	plan.Term
	held, failed int64
	failure      error
	values       map[string]int64
	overflowed   bool
	min, max     types.Value
}

func watchFilter(step *plan.Filter, out outlet, nulls *nullWatch) *filterWatch {
	w := &filterWatch{outlet: out, clause: step.Clause, nulls: nulls}
	for _, term := range step.Terms {
		w.terms = append(w.terms, termWatch{Term: term, values: map[string]int64{}})
		nulls.follow(term.Lineage)
	}
	out.detail(w.describe)
	return w
}

func (w *filterWatch) reject(values []types.Value) {
	if s := w.lose(filteredOut); s != nil {
		s.Cause = w.cause(values)
	}
	if n := w.dropped[filteredOut]; w.emitted == 0 && (n <= examinedRows || n%examineEvery == 0) {
		w.examined++
		for i := range w.terms {
			w.terms[i].examine(values)
		}
	}
}

func (w *filterWatch) cause(values []types.Value) string {
	for _, term := range w.terms {
		switch holds, err := term.Test(values); {
		case holds:
		case err != nil:
			return spell(term.Expr) + " failed: " + clip(err.Error(), maxText)
		case term.Subject != nil:
			return spell(term.Expr) + " is not true for " + Literal(term.Value(values))
		default:
			return spell(term.Expr) + " is not true"
		}
	}
	return "the condition of " + w.clause + " is not true"
}

func (t *termWatch) examine(values []types.Value) {
	if holds, err := t.Test(values); holds {
		t.held++
	} else if err != nil {
		t.failed, t.failure = t.failed+1, cmp.Or(t.failure, err)
	}
	if t.Subject != nil && t.held == 0 {
		t.see(t.Value(values))
	}
}

func (t *termWatch) see(v types.Value) {
	if text := Literal(v); t.values[text] > 0 || len(t.values) < countedValues {
		t.values[text]++
	} else {
		t.overflowed = true
	}
	if v.IsNull() || t.Op == "" || t.Op == syntax.Equal || t.Op == syntax.NotEqual {
		return
	}
	if t.min.IsNull() || types.Compare(v, t.min) < 0 {
		t.min = v
	}
	if t.max.IsNull() || types.Compare(v, t.max) > 0 {
		t.max = v
	}
}

func (w *filterWatch) describe(a *ksql.StepActivity) {
	if w.emitted > 0 || w.examined == 0 {
		return
	}
	a.Filter = &ksql.FilterActivity{Clause: w.clause, Examined: w.examined}
	for _, t := range w.terms {
		term := ksql.FilterTerm{Text: spell(t.Expr), True: t.held}
		if t.failed == w.examined {
			term.Null = &ksql.NullValue{Name: term.Text, Failure: clip(t.failure.Error(), maxText)}
		} else if null := w.nulls.explain(term.Text, t.Lineage); null.Field != nil {
			term.Null = &null
		}
		if t.Subject != nil && t.held == 0 {
			t.describeValues(&term)
		}
		a.Filter.Terms = append(a.Filter.Terms, term)
	}
}

func (t *termWatch) describeValues(term *ksql.FilterTerm) {
	term.Subject, term.MoreValues = spell(t.Subject), t.overflowed
	for _, operand := range t.Operands[:min(len(t.Operands), countedValues)] {
		switch t.Op {
		case syntax.Equal:
			term.Equals = append(term.Equals, spell(operand))
		case syntax.GreaterEqual:
			term.AtLeast = spell(operand)
		}
	}
	for value, count := range t.values {
		term.Values = append(term.Values, ksql.ValueCount{Value: value, Count: count})
	}
	slices.SortFunc(term.Values, func(a, b ksql.ValueCount) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), strings.Compare(a.Value, b.Value))
	})
	if !t.min.IsNull() {
		term.Min, term.Max = Literal(t.min), Literal(t.max)
	}
}
