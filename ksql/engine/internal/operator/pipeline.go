package operator

import (
	"fmt"
	"math"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

// Pipeline is the operators of one query.
type Pipeline struct {
	// Inputs takes the rows of each of the query's scans.
	Inputs []Push

	query   *plan.Query
	options Options
	names   map[plan.Step]string
	counts  map[plan.Step]*Counts
}

// Options is what a pipeline needs besides its plan.
type Options struct {
	State *state.Scope
	// Partitions is how many stream times a windowed step keeps.
	Partitions int
	// Upgradable remembers a table's rows even if no step needs them, as a
	// query that replaces this one may.
	Upgradable bool
}

// New connects the operators of a query to out.
func New(query *plan.Query, options Options, out Push) *Pipeline {
	p := &Pipeline{query: query, options: options, names: query.StepNames(), counts: map[plan.Step]*Counts{}}
	p.build(query.Root, out, options.Upgradable && !hasJoin(query))
	return p
}

func hasJoin(query *plan.Query) bool { return len(query.Scans) > 1 }

// Activity returns a copy of each step's counts, inputs first.
func (p *Pipeline) Activity() (steps []ksql.StepActivity) {
	names := [reasons]ksql.DropReason{ksql.DropUndecodable, ksql.DropFiltered, ksql.DropNullKey, ksql.DropLate, ksql.DropNoMatch, ksql.DropExpired}
	for _, step := range plan.Steps(p.query.Root) {
		counts := p.counts[step]
		activity := ksql.StepActivity{Step: counts.Step, Taken: counts.Taken, Emitted: counts.Emitted}
		for reason, count := range counts.Dropped {
			if count > 0 {
				activity.Drops = append(activity.Drops, ksql.Drop{Reason: names[reason], Count: count})
			}
		}
		steps = append(steps, activity)
	}
	return steps
}

// CountUndecodable notes a record that never became a row of a scan.
func (p *Pipeline) CountUndecodable(scan *plan.Scan) {
	p.counts[scan].Taken++
	p.counts[scan].Dropped[Undecodable]++
}

// build makes the operator for a step, and then those for its inputs.
func (p *Pipeline) build(step plan.Step, next Push, needsOld bool) {
	out := outlet{next, &Counts{Step: p.names[step]}}
	p.counts[step] = out.counts
	switch step := step.(type) {
	case *plan.Scan:
		p.Inputs = append(p.Inputs, out.counting(p.source(step, out, needsOld)))
	case *plan.Filter:
		p.build(step.Input, out.counting(filter(step, out)), true)
	case *plan.Project:
		p.build(step.Input, out.counting(project(step, out)), needsOld)
	case *plan.Rekey:
		p.build(step.Input, out.counting(rekey(step, out)), false)
	case *plan.FlatMap:
		p.build(step.Input, out.counting(flatMap(step, out)), false)
	case *plan.Aggregate:
		p.build(step.Input, out.counting(p.aggregate(step, out, needsOld)), true)
	case *plan.Join:
		left, right := p.join(step, out)
		p.build(step.Left, out.counting(left), false)
		p.build(step.Right, out.counting(right), false)
	}
}

func (p *Pipeline) source(step *plan.Scan, out outlet, needsOld bool) Push {
	if !step.Table {
		return out.emit
	}
	source := &tableSource{outlet: out}
	if needsOld {
		source.rows = p.options.State.Table(p.names[step])
	}
	return source.push
}

func (p *Pipeline) aggregate(step *plan.Aggregate, out outlet, needsOld bool) Push {
	g := newGrouping(step, out, needsOld)
	name, scope := p.names[step], p.options.State
	switch {
	case step.Input.Output().Table:
		return (&groups{g, scope.Table(name)}).pushChange
	case step.Timing == nil:
		return (&groups{g, scope.Table(name)}).pushEvent
	case step.Window.Type == syntax.Session:
		return p.timed(out, newSessions(g, scope, name, p.partitioner(&step.Shape)).push)
	default:
		return p.timed(out, newTimeWindows(g, scope, name, p.partitioner(&step.Shape), p.report).push)
	}
}

func (p *Pipeline) join(step *plan.Join, out outlet) (left, right Push) {
	j := newJoiner(step, out)
	name, scope := p.names[step], p.options.State
	switch {
	case step.Span != nil:
		left, right = newStreamJoin(j, scope, name, p.partitioner(&step.Shape)).inputs()
		return p.timed(out, left), p.timed(out, right)
	case step.ForeignKey != nil:
		return newForeignKeyJoin(j, scope, name).inputs()
	case step.Table:
		return newTableJoin(j, scope, name).inputs()
	default:
		return (&lookupJoin{j, scope.Table(name)}).inputs()
	}
}

func (p *Pipeline) partitioner(shape *plan.Shape) *Partitioner {
	return NewPartitioner(p.query.KeyFormat, shape.Key, p.options.Partitions)
}

func (p *Pipeline) report(err error) { p.query.OnLoss(err) }

// latestTime leaves room to add the longest durations to a time.
const latestTime = math.MaxInt64 / 2

// timed guards an operator that computes with time.
func (p *Pipeline) timed(out outlet, push Push) Push {
	return func(r *Row) error {
		if r.Time <= latestTime {
			return push(r)
		}
		p.report(fmt.Errorf("its time, %d, is too far in the future for a window", r.Time))
		return out.drop(Undecodable)
	}
}
