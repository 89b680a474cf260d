package sources

import (
	"fmt"
	"strings"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// maxTerms bounds a summary's keys, and its aggregates.
const maxTerms = 50

// A Summary makes a query aggregate its rows.
type Summary struct {
	GroupBy    []string    `json:"groupBy"`
	Aggregates []Aggregate `json:"aggregates"`
	Window     *Window     `json:"window"`
}

// An Aggregate is a function of a field or, with no field, COUNT(*).
type Aggregate struct {
	Function string `json:"function"`
	Field    string `json:"field"`
	// Having, if it is set, keeps only the groups that meet it. It names no field, and its values are numbers.
	Having *Filter `json:"having"`
}

// A Window has its spans in KSQL, as in "5 MINUTES".
type Window struct {
	// Type is TUMBLING, HOPPING or SESSION, whose Size is its gap.
	Type    syntax.WindowType `json:"type"`
	Size    string            `json:"size"`
	Advance string            `json:"advance"`
	// Grace is empty for the server's default.
	Grace string `json:"grace"`
	// Final emits each window once, when it has closed.
	Final bool `json:"final"`
}

func (d *draft) summarise(s Summary) {
	switch {
	case len(s.Aggregates) == 0:
		d.refuse("a summary needs an aggregate, such as a count of rows")
	case s.Window != nil && len(s.GroupBy) == 0:
		d.refuse("a window needs a column to group by")
	case max(len(s.GroupBy), len(s.Aggregates)) > maxTerms:
		d.refuse("a summary has at most %d columns to group by, and as many aggregates", maxTerms)
		return
	}
	names := resultNames{}
	for _, ref := range s.GroupBy {
		key := d.field(ref)
		d.query = d.query.Select(names.forKey(key)).GroupBy(key.expr)
	}
	if d.query = d.query.EmitChanges(); s.Window != nil {
		d.query = d.query.Window(d.window(*s.Window)).Select(ksql.WindowStart(), ksql.WindowEnd())
		if s.Window.Final {
			d.query = d.query.EmitFinal()
		}
	}
	for _, a := range s.Aggregates {
		d.aggregate(a, names)
	}
}

func (d *draft) aggregate(a Aggregate, names resultNames) {
	call, name := ksql.CountAll(), "ROW_COUNT"
	if a.Field != "" {
		field := d.field(a.Field)
		call, name = ksql.Call(a.Function, field.expr), strings.TrimSuffix(a.Function, "_BY_OFFSET")+"_"+strings.ToUpper(field.Name)
	}
	d.query = d.query.Select(call.As(names.take(name)))
	if a.Having != nil {
		result := Field{Ref: call.String(), expr: call, typ: anyNumber, Offer: &Offer{Operators: operatorsFor(anyNumber)}}
		d.query = d.query.Having(d.condition(result, *a.Having))
	}
}

func (d *draft) window(w Window) (window ksql.Window) {
	switch w.Type {
	case syntax.Tumbling:
		window = ksql.TumblingWindow(d.span("size", w.Size))
	case syntax.Hopping:
		window = ksql.HoppingWindow(d.span("size", w.Size), d.span("advance", w.Advance))
	case syntax.Session:
		window = ksql.SessionWindow(d.span("gap", w.Size))
	default:
		d.refuse("a window is TUMBLING, HOPPING or SESSION")
	}
	if w.Grace != "" {
		window = window.Grace(d.span("grace period", w.Grace))
	}
	return window
}

func (d *draft) span(what, text string) time.Duration {
	const longestDays = 36_500
	span, err := syntax.ParseDuration(text)
	if err != nil || span.Count < 0 || span.Count > longestDays*types.MillisPerDay/types.UnitMillis(span.Unit) {
		d.refuse("the window's %s needs a whole number, up to %d days", what, longestDays)
		return 0
	}
	return time.Duration(span.Millis()) * time.Millisecond
}

// resultNames keeps the columns of a summary from having the same name.
type resultNames map[string]bool

func (taken resultNames) take(wanted string) string {
	name := wanted
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s_%d", wanted, n)
	}
	taken[name] = true
	return name
}

// forKey gives an alias to all but a column that can keep its name, which a pseudocolumn cannot.
func (taken resultNames) forKey(key Field) ksql.Expr {
	if key.Pseudo {
		return key.expr.As(taken.take("ROW_" + strings.TrimPrefix(key.Name, "ROW")))
	}
	if name := taken.take(key.Name); name != key.Name || key.Depth > 0 {
		return key.expr.As(name)
	}
	return key.expr
}
