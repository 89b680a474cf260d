package operator

import (
	"fmt"
	"math"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
)

// Pipeline is the operators of one query.
type Pipeline struct {
	witness
	inputs  []Push // for each of the query's scans
	query   *plan.Query
	options Options
	steps   []plan.Step
	names   map[plan.Step]string
	tallies map[plan.Step]*tally
	seers   map[plan.Step]*seer // by the step whose rows they take
	nulls   nullWatch
}

// Options is what a pipeline needs besides its plan.
type Options struct {
	State *state.Scope
	// Partitions is how many stream times a windowed step keeps.
	Partitions int
	// Upgradable remembers a table's rows even if no step needs them, as a
	// query that replaces this one may.
	Upgradable bool
	// RowsOnly leaves out a stream's records that have no value.
	RowsOnly bool
	Inspect  Inspector
	// Halted returns an error once the query is to stop. A slow query asks between the rows that one record gives.
	Halted func() error
}

// New connects the operators of a query to out.
func New(query *plan.Query, options Options, out Push) *Pipeline {
	p := &Pipeline{query: query, options: options, steps: plan.Steps(query.Root), names: query.StepNames(), tallies: map[plan.Step]*tally{}}
	p.seers = map[plan.Step]*seer{}
	p.nulls = nullWatch{witness: &p.witness, inspect: options.Inspect}
	p.build(query.Root, out, options.Upgradable && !hasJoin(query))
	return p
}

func hasJoin(query *plan.Query) bool { return len(query.Scans) > 1 }

// Push takes a row of one of the query's scans. Its record is nil if it comes from a table's view.
func (p *Pipeline) Push(scan int, record *topic.Record, row *Row) error {
	p.witness = witness{p.query.Scans[scan], record, row}
	if len(p.nulls.unseen) > 0 && !row.Deleted {
		p.nulls.read()
	}
	return p.inputs[scan](row)
}

// Skip notes a record that never became a row of a scan.
func (p *Pipeline) Skip(scan *plan.Scan, record *topic.Record, reason Reason, cause error) {
	p.witness = witness{scan: scan, record: record}
	p.tallies[scan].taken++
	p.tallies[scan].fail(reason, cause)
}

// Unwritten notes that the row being emitted had no time for its sink.
func (p *Pipeline) Unwritten(cause error) {
	p.tallies[p.query.Root].emitted--
	p.tallies[p.query.Root].fail(BadTime, cause)
}

// Failed notes an error that the query has told to its OnFailure.
func (p *Pipeline) Failed(err error) { p.nulls.failed(err) }

// Activity says what each step has done, inputs first. The pipeline does not change what it returns.
func (p *Pipeline) Activity() []ksql.StepActivity {
	steps := make([]ksql.StepActivity, len(p.steps))
	for i, step := range p.steps {
		steps[i] = p.tallies[step].activity(p.names[step])
	}
	return steps
}

// build makes the operator for a step, and then those for its inputs.
func (p *Pipeline) build(step plan.Step, next Push, needsOld bool) {
	out, lineages := outlet{&tally{witness: &p.witness}, p.haltable(step, next)}, p.query.Lineages[step]
	p.tallies[step] = out.tally
	switch step := step.(type) {
	case *plan.Scan:
		p.inputs = append(p.inputs, reading(step, out, p.source(step, out, needsOld)))
	case *plan.Filter:
		p.build(step.Input, out.counting(filter(step, watchFilter(step, out, &p.nulls))), true)
	case *plan.Project:
		watch := p.nulls.watchColumns(out, step.Row, lineages)
		p.build(step.Input, out.counting(project(step, out, watch, p.options.RowsOnly && !step.Table)), needsOld)
	case *plan.Rekey:
		p.build(step.Input, out.counting(rekey(step, out)), false)
	case *plan.FlatMap:
		p.build(step.Input, out.counting(flatMap(step, out)), false)
	case *plan.Aggregate:
		p.nulls.watchKeys(out, lineages)
		p.build(step.Input, out.counting(p.aggregate(step, out, needsOld)), true)
	case *plan.Join:
		left, right := p.join(step, out)
		p.nulls.watchKeys(out, lineages)
		p.build(step.Left, out.counting(left), false)
		p.build(step.Right, out.counting(right), false)
	}
}

// haltable guards what follows a step that can make many rows of one, if each of those can take seconds.
func (p *Pipeline) haltable(step plan.Step, next Push) Push {
	switch step.(type) {
	case *plan.FlatMap, *plan.Aggregate, *plan.Join:
		if p.query.Slow {
			return func(r *Row) error {
				if err := p.options.Halted(); err != nil {
					return err
				}
				return next(r)
			}
		}
	}
	return next
}

// reading counts and samples what a source takes.
func reading(step *plan.Scan, out outlet, push Push) Push {
	var rows sampler
	out.detail(func(a *ksql.StepActivity) {
		a.Source, a.Samples = &ksql.SourceActivity{Name: step.Source.Name}, rows.samples()
	})
	return func(r *Row) error {
		out.taken++
		rows.offer(out.witness)
		return push(r)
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
		groups := &groups{g, scope.Table(name)}
		p.foreseeGroups(step, groups.table, groups.foresee)
		return groups.pushEvent
	case step.Window.Type == syntax.Session:
		return p.timed(out, newSessions(g, scope, name, p.partitioner(&step.Shape)).push)
	default:
		windows := newTimeWindows(g, scope, name, p.partitioner(&step.Shape), p.report)
		p.foreseeGroups(step, windows.open, windows.foresee)
		return p.timed(out, windows.push)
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
		join := &lookupJoin{j, scope.Table(name)}
		p.seers[step.Left] = &seer{table: join.table, appendKey: appendRowKey}
		return join.inputs()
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
		err := fmt.Errorf("its time, %d, is too far in the future for a window", r.Time)
		p.report(err)
		out.fail(BadTime, err)
		return nil
	}
}
