package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine/internal/cluster"
	"ksqlworkbench/ksql/engine/internal/input"
	"ksqlworkbench/ksql/engine/internal/operator"
	"ksqlworkbench/ksql/engine/internal/record"
	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
)

// flow moves records from a query's topics through its operators. Persistent
// and push queries differ only in who steps it and where its rows go.
type flow struct {
	flowSpec
	input    *input.Merger
	readers  []*record.Reader
	pipeline *operator.Pipeline
	mishaps  *mishaps
	current  *topic.Record      // the record that is being processed
	activity ksql.QueryActivity // without its steps
	read     bool               // a record, since activity was brought up to date
}

type flowSpec struct {
	id         string
	query      *plan.Query
	properties map[string]string
	from       []input.Position
	state      *state.Scope
	// upgradable keeps all of a table's columns, for a query that may replace this one.
	upgradable bool
	rowsOnly   bool // as in operator.Options
	bounded    bool // by the records that are there at its start
}

// openFlow takes two contexts: one for this call, and one that lasts as long as the flow.
func (e *Engine) openFlow(ctx, life context.Context, spec flowSpec, out operator.Push) (*flow, error) {
	f := &flow{flowSpec: spec, mishaps: e.watchMishaps(spec.id, spec.query), activity: ksql.QueryActivity{Since: time.Now().UnixMilli()}}
	var inputs []input.Input
	for i, scan := range spec.query.Scans {
		find := func(ctx context.Context) (topic.Topic, error) { return e.topicOf(ctx, scan.Source) }
		source, err := find(ctx)
		if err != nil {
			return nil, interrupting(err)
		}
		if scan.Source.OnCluster && record.UsesRegistry(scan.Source) && !e.cluster.HasRegistry() {
			return nil, fmt.Errorf("cannot read the %s: %w", scan.Source, cluster.ErrNoRegistry)
		}
		newReader := func() (*record.Reader, error) {
			return record.NewReader(scan, spec.upgradable && scan.Table, e.schemasOf(life, scan.Source))
		}
		reader, err := newReader()
		if err != nil {
			return nil, err
		}
		if scan.Source.OnCluster && spec.from[i].TopicID != source.ID() {
			f.mishaps.restarted(source.Name())
		}
		f.readers = append(f.readers, reader)
		inputs = append(inputs, input.Input{
			Topic: source, Table: scan.Table, Bounded: spec.bounded, Time: reader.Time, Readers: &record.Readers{New: newReader}, Reopen: find,
			Foresee: func(rows []operator.Row) { f.pipeline.Foresee(i, rows) },
			Expired: f.mishaps.expired, Shrunk: func(partition int, end, next int64) { f.mishaps.shrunk(source.Name(), partition, end, next) },
		})
	}
	partitions := inputs[0].Topic.Partitions()
	if first := spec.query.Scans[0].Source; first.OnCluster {
		partitions = first.Partitions // State is laid out by this number, and a cluster's topic can gain more.
	}
	options := operator.Options{State: spec.state, Partitions: e.partitionsOf(partitions), Upgradable: spec.upgradable, RowsOnly: spec.rowsOnly}
	f.pipeline = e.newPipeline(life, spec.query, options, f.mishaps, out)
	f.input = e.readers.New(inputs, spec.from)
	return f, nil
}

func (e *Engine) newPipeline(life context.Context, query *plan.Query, options operator.Options, m *mishaps, out operator.Push) *operator.Pipeline {
	options.Inspect = record.Inspector(func(source *plan.Source) registry.Registry { return e.schemasOf(life, source) })
	options.Halted = life.Err
	pipeline := operator.New(query, options, out)
	query.OnLoss = m.lost
	query.OnFailure = func(err error) {
		m.failed(err)
		pipeline.Failed(err)
	}
	return pipeline
}

// startingPositions places a new query. As in ksqlDB, streams are read from now
// and tables from their beginning, unless auto.offset.reset says otherwise.
func (e *Engine) startingPositions(q *cluster.Inquiry, query *plan.Query, reset string) ([]input.Position, error) {
	positions := make([]input.Position, len(query.Scans))
	for i, scan := range query.Scans {
		found, err := e.describeTopicOf(q, scan.Source)
		if err != nil {
			return nil, err
		}
		positions[i] = input.StartOf(found.Topic, found.Description, reset == "latest" || reset == "" && !scan.Table)
	}
	return positions, nil
}

// poll lets advance see the records that are there now. It also ends an interruption.
func (f *flow) poll(ctx context.Context) error { return interrupting(f.input.Poll(ctx)) }

// advance processes one record, and reports whether it did. It can be interrupted before or after.
func (f *flow) advance(ctx context.Context) (bool, error) {
	scan, r, row := f.input.Peek()
	if r == nil {
		return false, nil
	}
	if err := f.push(scan, r, row); err != nil {
		if !isInterruption(err) {
			_ = f.input.Pop(ctx) // The record has been taken, as a query that ends at its LIMIT should show.
		}
		return false, err
	}
	if err := f.input.Pop(ctx); err != nil {
		return true, interrupting(err)
	}
	return true, nil
}

// push decodes the record, unless it is given the row.
func (f *flow) push(scan int, r *topic.Record, row *operator.Row) (err error) {
	if f.read = true; row == nil {
		if row, err = f.readers[scan].Read(r); err != nil {
			return f.skip(f.query.Scans[scan], r, err)
		}
	}
	f.current = r
	if err := f.pipeline.Push(scan, r, row); err != nil {
		return err
	}
	return f.state.Err()
}

func (f *flow) close() {
	f.input.Close()
	f.state.Close()
}

// maxOutput is the most that one record may give, in bytes, since all of that is committed or handed over together.
const maxOutput = 192 << 20

var errTooMuchOutput = fmt.Errorf("one record gives more rows than the limit of %d MiB; "+
	"EXPLODE, a hopping window or a join may multiply it, or it may close a window of millions of keys", maxOutput>>20)

// skip passes over a record that makes no row, unless that is to fail the query.
func (f *flow) skip(scan *plan.Scan, r *topic.Record, cause error) error {
	reason := operator.BadTime
	if _, undecodable := errors.AsType[*record.DecodeError](cause); undecodable {
		reason = operator.Undecodable
	}
	err := fmt.Errorf("the record at offset %d of partition %d of %s: %w", r.Offset, r.Partition, scan.Source.Topic, cause)
	if errors.Is(err, registry.ErrUnavailable) {
		return interruption{err}
	}
	if reason == operator.BadTime && f.properties[throwOnInvalidTime] == "true" {
		return err
	}
	f.pipeline.Skip(scan, r, reason, cause)
	f.mishaps.skipped(scan.Source.Topic, err)
	return nil
}

// overdue reports whether a batch of some records is past its deadline. A look at
// the clock costs as much as a tenth of a record, unless that calls a slow function.
func overdue(query *plan.Query, records int, deadline time.Time) bool {
	return (records%64 == 0 || query.Slow) && time.Now().After(deadline)
}

// progress is taken between batches, so that no record pays for a clock or a lock.
func (f *flow) progress() progress {
	if f.read {
		f.activity.LastRead, f.read = time.Now().UnixMilli(), false
	}
	activity := f.activity
	activity.Steps = f.pipeline.Activity()
	return progress{positions: f.input.Positions(), activity: &activity}
}
