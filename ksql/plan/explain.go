package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// groupByName is that of the line before an aggregate, of which a query has at most one.
const groupByName = "GroupBy"

// ExecutionPlan spells the steps in ksqlDB's layout: the last one first, and
// each input two tabs deeper. The sink may be nil.
func (q *Query) ExecutionPlan(id string, sink *Source) string {
	var out strings.Builder
	line := func(depth int, kind, name string, shape *Shape) {
		named := slices.DeleteFunc(slices.Concat(shape.Key, shape.Row), func(c types.Column) bool { return c.Name == "" })
		fmt.Fprintf(&out, "%s > [ %s ] | Schema: %s | Logger: %s.%s\n", strings.Repeat("\t\t", depth), kind, named.Spell(syntax.QuoteName), id, name)
	}
	names := q.StepNames()
	var write func(step Step, depth int)
	write = func(step Step, depth int) {
		line(depth, strings.ToUpper(stepKind(step)), names[step], step.Output())
		if aggregate, ok := step.(*Aggregate); ok {
			depth++
			line(depth, "GROUP_BY", groupByName, &Shape{Key: aggregate.Key, Row: aggregate.Input.Output().Row})
		}
		for _, input := range step.Inputs() {
			write(input, depth+1)
		}
	}
	if sink == nil {
		write(q.Root, 0)
	} else {
		line(0, "SINK", sink.Name, &q.Root.Shape)
		write(q.Root, 1)
	}
	return out.String()
}

func stepKind(step Step) string {
	switch step.(type) {
	case *Scan:
		return "Source"
	case *Filter:
		return "Filter"
	case *Rekey:
		return "Rekey"
	case *FlatMap:
		return "Flat_map"
	case *Join:
		return "Join"
	case *Aggregate:
		return "Aggregate"
	default:
		return "Project"
	}
}

// StepNames names each step by its kind and its place among those of that kind,
// as in "Source-2". A step's state is stored under its name, so the names are
// part of the stored format.
func (q *Query) StepNames() map[Step]string {
	names, counts := map[Step]string{}, map[string]int{}
	for _, step := range Steps(q.Root) {
		kind := stepKind(step)
		counts[kind]++
		names[step] = kind + "-" + strconv.Itoa(counts[kind])
	}
	return names
}
