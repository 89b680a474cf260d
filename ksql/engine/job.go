package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/engine/internal/input"
	"ksqlworkbench/ksql/engine/internal/operator"
	"ksqlworkbench/ksql/engine/internal/record"
	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic/builtin"
	"ksqlworkbench/ksql/types"
)

// job is a persistent query at work: a flow whose rows go to a topic and, for a
// table, to the view that pull queries read. After an error that is not an
// interruption its memory is ahead of the store, so it must be closed and opened again.
type job struct {
	*flow
	*catalog.Query
	commits committer
	view    *operator.View // nil for a stream
	sink    *builtin.Topic // nil for a CREATE SOURCE TABLE
	writer  *record.Writer

	aggregates bool
	// sent is how far the last commit takes the query, and saved how far the last that is known to be on disk.
	sent, saved progress

	// The open batch.
	output  *builtin.Appender
	written int
}

func (e *Engine) openJob(ctx context.Context, q *catalog.Query) (j *job, err error) {
	if q.Obstacle != "" {
		return nil, errors.New(q.Obstacle)
	}
	j = &job{Query: q, commits: committer{store: e.store}, aggregates: q.Plan.Aggregates()}
	spec := flowSpec{
		id: q.ID, query: q.Plan.Query, properties: q.Properties,
		state: e.caches.Open(&j.commits, uint64(q.Number)), upgradable: !q.Materializes(),
	}
	if err := loadProgress(e.store, q.Number, 0, &spec.from); err != nil {
		return nil, err
	}
	if q.Sink.IsTable() {
		j.view = e.viewOf(q, spec.state)
	}
	if !q.Materializes() {
		if j.sink, err = e.log.Find(q.Sink.Topic); err != nil {
			return nil, err
		}
		if j.writer, err = record.NewWriter(q.Sink, e.partitionsOf(j.sink.Partitions()), e.registry); err != nil {
			return nil, err
		}
	}
	if j.flow, err = e.openFlow(ctx, ctx, spec, j.write); err != nil {
		return nil, err
	}
	j.sent = progress{positions: spec.from, activity: j.progress().activity}
	j.saved = j.sent
	return j, nil
}

// close waits for the last commit, so that the store is as the next job will find it.
func (j *job) close() {
	_ = j.settle() // If it failed, the next job does its work again.
	j.flow.close()
}

func (e *Engine) viewOf(q *catalog.Query, scope *state.Scope) *operator.View {
	return operator.LayoutOf(q.Plan, e.partitionsOf(q.Plan.Scans[0].Source.Partitions)).Open(scope)
}

// step commits a batch of at most limit records. It returns how many were
// processed, also when the next one failed and so none was committed. An
// interruption only ends the batch early.
//
// With more records waiting, it returns before the batch is on disk.
func (j *job) step(ctx context.Context, limit int) (processed int, err error) {
	defer contain(&err)
	if err := j.poll(ctx); err != nil {
		return 0, cmp.Or(j.settle(), err)
	}
	tx, deadline, more := j.begin(), time.Now().Add(longestBatch), true
	for more && err == nil && processed < limit && (processed == 0 || !j.full(processed, deadline)) {
		if more, err = j.advance(ctx); more {
			processed++
		}
	}
	if err != nil && !isInterruption(err) {
		return processed, err
	}
	// Offsets also move with no record, past the marker of a transaction.
	if processed > 0 || j.mishaps.pending() || !slices.EqualFunc(j.input.Positions(), j.sent.positions, input.Position.Equal) {
		if err := j.send(tx); err != nil {
			return 0, err
		}
	}
	if !more || err != nil {
		return processed, cmp.Or(j.settle(), err)
	}
	return processed, nil
}

// The sizes of a batch. It never waits for records, so only a backlog fills one.
const (
	defaultBatchSize = 1 << 20
	longestBatch     = 500 * time.Millisecond
	// A key costs the same to commit however often it has changed, so a batch that has changed many takes more output.
	leastOutput, mostBytes = 2 << 20, 28 << 20
	// recordsPerLog is the fewest that a batch takes after it has filled its share of the processing log.
	recordsPerLog = 8192
)

func (j *job) full(processed int, deadline time.Time) bool {
	changed := j.state.Changed()
	return j.written >= leastOutput+2*changed || j.written+changed >= mostBytes || j.state.Oversized() ||
		processed >= recordsPerLog && j.mishaps.full() || overdue(j.query, processed, deadline)
}

func (j *job) begin() *store.Tx {
	tx := j.commits.store.Begin()
	if j.written = 0; j.sink != nil {
		j.output = j.sink.Stage(tx)
	}
	return tx
}

// send starts to commit the open batch.
func (j *job) send(tx *store.Tx) error {
	j.state.Flush(tx)
	reached := j.progress()
	if err := cmp.Or(j.state.Err(), j.mishaps.flush(tx), saveProgress(tx, j.Number, 0, reached.positions), j.settle()); err != nil {
		return err
	}
	j.sent = reached
	j.commits.start(tx)
	return nil
}

// settle returns once all that was sent is on disk.
func (j *job) settle() error {
	err := j.commits.wait()
	if err == nil {
		j.saved = j.sent
	}
	return err
}

func (j *job) write(row *operator.Row) error {
	if j.sink == nil {
		j.view.Apply(row)
		return nil
	}
	r, err := j.writer.Write(row, j.current.Partition)
	if err == nil && j.view != nil {
		err = j.show(*row)
	}
	if err != nil {
		return err
	}
	if r.Time, err = j.sinkTime(row); err != nil {
		j.mishaps.failed(err)
		j.pipeline.Unwritten(err)
		return nil
	}
	r.Headers = j.current.Headers
	if j.written += r.Size(); j.written > maxOutput+mostBytes { // Earlier records may have filled the batch.
		return errTooMuchOutput
	}
	return j.output.Add(r)
}

// show gives pull queries the row that was just written. ksqlDB computes an
// aggregate's row for them, but reads any other back from its format.
func (j *job) show(row operator.Row) (err error) {
	if !j.aggregates && !row.Deleted {
		row.Values, err = j.writer.ReadBack(row.Values)
	}
	j.view.Apply(&row)
	return err
}

// sinkTime returns a row's time by the sink's TIMESTAMP column, if it has one.
func (j *job) sinkTime(row *operator.Row) (int64, error) {
	column, keys := j.Plan.Time, len(j.Plan.Root.Key)
	switch {
	case column.Read == nil || row.Deleted:
		return row.Time, nil
	case column.Column >= keys:
		return column.Read(row.Values[column.Column-keys])
	case row.Key == nil:
		return column.Read(types.Value{})
	default:
		return column.Read(row.Key[column.Column])
	}
}
