package explain

import (
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
)

func (w wording) wordAggregate() {
	for _, step := range w.all(Aggregate) {
		calls, keys := list(w.nameResults(step, aggregates)), list(w.query.GroupBy)
		step.Summary, step.Caption = []string{calls}, "One total"
		step.Facts = []Fact{{Label: "Aggregates", SQL: calls}}
		step.keeps("one row")
		if keys != "" {
			step.Summary, step.Caption = append(step.Summary, "by "+keys), "No window"
			step.Facts = append(step.Facts, Fact{Label: "GROUP BY", SQL: keys})
			step.keeps("one row", "per "+keys)
		}
		if w.query.Window != nil {
			w.wordWindow(step)
		}
	}
	for _, step := range w.all(Suppress) {
		step.Summary = []string{"EMIT FINAL"}
		step.keeps("windows that", "are still open")
	}
}

func (w wording) wordWindow(step *Step) {
	window := w.query.Window
	shape := strings.ToLower(string(window.Type)) + " " + duration(window.Size)
	step.Caption = capital(shape)
	if window.Advance != nil {
		shape += ", every " + duration(window.Advance)
	}
	step.addText("Window", shape)
	step.keeps(shape)
	if window.Grace != nil {
		step.keeps(shape, "grace "+duration(window.Grace))
	}
	if w.query.Emit == syntax.EmitFinal {
		step.Caption += ", final"
		step.addText("Emits", "each window once, when it closes")
	}
	step.addText("Grace period", grace(window.Grace))
	step.addText("Retention", duration(window.Retention))
}

var shortUnits = map[string]string{"MILLISECONDS": "ms", "SECONDS": "s", "MINUTES": "min", "HOURS": "h", "DAYS": "d"}

// duration is empty for nil.
func duration(d *syntax.Duration) string {
	if d == nil {
		return ""
	}
	return fmt.Sprint(d.Count, " ", shortUnits[d.Unit])
}

func grace(d *syntax.Duration) string {
	if d == nil {
		return "not set"
	}
	return duration(d)
}

// family is a kind of function whose results get columns of their own, with made-up names.
type family struct {
	kind   functions.Kind
	prefix string
}

var (
	aggregates     = family{functions.Aggregate, "KSQL_AGG_VARIABLE_"}
	tableFunctions = family{functions.Table, "KSQL_SYNTH_"}
)

// nameResults returns the calls that a step makes, and says in each result's
// column which it is, if there are as many of one as of the other. A call that
// is written twice may be made once, and a server may have functions of its own.
func (w wording) nameResults(step *Step, f family) []*syntax.Call {
	var results []*Column
	for i, c := range step.Columns {
		if strings.HasPrefix(c.Name, f.prefix) {
			results = append(results, &step.Columns[i])
		}
	}
	known, possible := w.calls(f.kind)
	for _, calls := range [][]*syntax.Call{known, distinct(known), possible, distinct(possible)} {
		if len(calls) == len(results) {
			for i, call := range calls {
				results[i].Holds = syntax.Format(call)
			}
			return distinct(calls)
		}
	}
	return distinct(known)
}

// calls returns those of a kind in SELECT and HAVING, and the same with those to unknown functions.
func (w wording) calls(kind functions.Kind) (known, possible []*syntax.Call) {
	var exprs []syntax.Expr
	for _, item := range w.query.Items {
		exprs = append(exprs, item.Expr)
	}
	for _, root := range append(exprs, w.query.Having) {
		for e := range syntax.Walk(root) {
			call, isCall := e.(*syntax.Call)
			if !isCall {
				continue
			}
			if f, exists := functions.Lookup(call.Name.Text); !exists {
				possible = append(possible, call)
			} else if f.Kind == kind {
				known, possible = append(known, call), append(possible, call)
			}
		}
	}
	return known, possible
}

func distinct(calls []*syntax.Call) []*syntax.Call {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(calls), func(call *syntax.Call) bool {
		text := syntax.Format(call)
		defer func() { seen[text] = true }()
		return seen[text]
	})
}
