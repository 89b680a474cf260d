package funnel

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/overview"
)

// evidence is all that is known of a query and its surroundings.
type evidence struct {
	ksql.QueryDescription
	tree  syntax.Statement // nil if it does not parse
	steps []ksql.StepActivity
	world *overview.Overview
	// listed is the query in the overview, which lacks one that has ended.
	listed overview.Query
	ended  bool
	now    int64
}

func newEvidence(query ksql.QueryDescription, world *overview.Overview, gone bool, now time.Time) *evidence {
	e := &evidence{QueryDescription: query, world: world, ended: gone, now: now.UnixMilli()}
	if tree, err := syntax.ParseStatement(query.StatementText); err == nil {
		e.tree = tree
	}
	if query.Activity != nil {
		e.steps, e.ended = query.Activity.Steps, query.Activity.Ended
	}
	if !e.ended {
		e.listed, _ = world.Query(query.ID)
	}
	return e
}

func (e *evidence) persistent() bool { return e.QueryType == "PERSISTENT" }

func (e *evidence) source(name string) (overview.Source, bool) {
	i, found := slices.BinarySearchFunc(e.world.Sources, name, func(s overview.Source, name string) int { return cmp.Compare(s.Name, name) })
	if !found {
		return overview.Source{Name: name}, false
	}
	return e.world.Sources[i], true
}

// offsetReset is empty if the query leaves it to the default.
func (e *evidence) offsetReset() string {
	reset, _ := cmp.Or(e.OverriddenProperties["auto.offset.reset"], e.OverriddenProperties["ksql.streams.auto.offset.reset"]).(string)
	return strings.ToLower(reset)
}

// fromNow reports whether the query passed over what a source held when it began.
func (e *evidence) fromNow(source overview.Source) bool {
	return e.QueryType != "" && !e.pull() && (e.offsetReset() == "latest" || e.offsetReset() == "" && source.Kind == "stream")
}

// pull goes by the text, as a pull query is described as a push query.
func (e *evidence) pull() bool { return e.tree != nil && e.tree.Kind() == syntax.Pull }

func (e *evidence) read() (records int64) {
	for _, step := range e.steps {
		if step.Source != nil {
			records += step.Taken
		}
	}
	return records
}

func (e *evidence) result() ksql.StepActivity { return e.steps[len(e.steps)-1] }

// dropped sums one kind of loss over the steps.
func (e *evidence) dropped(reason ksql.DropReason) ksql.Drop {
	all := ksql.Drop{Reason: reason}
	for _, step := range e.steps {
		for _, drop := range step.Drops {
			if drop.Reason == reason {
				all.Count, all.Samples = all.Count+drop.Count, append(all.Samples, drop.Samples...)
			}
		}
	}
	return all
}

// haltedUpstream finds the nearest query that feeds some sources and is not running.
func (e *evidence) haltedUpstream(sources ...string) (overview.Query, bool) {
	seen := map[string]bool{e.ID: true}
	for queue := slices.Clone(sources); len(queue) > 0; queue = queue[1:] {
		for _, id := range e.writersOf(queue[0]) {
			writer, found := e.world.Query(id)
			if !found || seen[id] {
				continue
			}
			if seen[id] = true; writer.State != overview.Running {
				return writer, true
			}
			for _, input := range writer.Inputs {
				queue = append(queue, input.Source)
			}
		}
	}
	return overview.Query{}, false
}

// writersOf includes the queries that write a source's topic under another name.
func (e *evidence) writersOf(name string) (ids []string) {
	source, _ := e.source(name)
	for _, other := range e.world.Sources {
		if other.Topic == source.Topic {
			ids = append(ids, other.Writers...)
		}
	}
	return ids
}

func waits(step ksql.StepActivity) bool { return step.Windows != nil && len(step.Windows.Open) > 0 }

// selection returns the query's SELECT, which is empty if its text does not parse.
func (e *evidence) selection() *syntax.Select {
	return cmp.Or(syntax.SelectOf(e.tree), &syntax.Select{})
}
