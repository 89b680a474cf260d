package engine

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/sleep"
)

// A query that fails is tried again, ever more slowly, as in ksqlDB.
const (
	firstRetry, slowestRetry = time.Second, time.Minute
	keptFaults               = 10
)

// runner keeps one persistent query going.
type runner struct {
	*catalog.Query
	engine *Engine
	report atomic.Pointer[report]

	// These are guarded by Engine.changing.
	worker  *worker
	stopped bool
}

// report is how a query was doing at one moment. It is immutable.
type report struct {
	status Status
	progress
	faults   []Fault
	outdated chan struct{} // closed once there is a newer report
}

// newRunner keeps the counts of a paused query's last runner, which may be nil.
func (e *Engine) newRunner(q *catalog.Query, last *runner) *runner {
	r := &runner{Query: q, engine: e}
	first := &report{status: Running, outdated: make(chan struct{})}
	first.activity = &ksql.QueryActivity{Since: time.Now().UnixMilli()}
	if q.Obstacle != "" {
		slog.Warn("a query cannot run", "query", q.ID, "error", q.Obstacle)
		first.status, first.faults = Failed, []Fault{{time.Now(), q.Obstacle}}
	}
	if q.Paused {
		first.status = Paused
	}
	if q.Paused && last != nil && last.Plan == q.Plan {
		first.activity = last.report.Load().activity
	}
	if err := loadProgress(e.store, q.Number, 0, &first.positions); err != nil {
		first.status, first.faults = Failed, []Fault{{time.Now(), err.Error()}}
	}
	r.report.Store(first)
	return r
}

func (r *runner) start() {
	if !r.Paused && r.Obstacle == "" && !r.engine.stepped {
		r.worker = spawn(r.run)
	}
}

func (r *runner) stop() {
	r.worker.stop()
	r.stopped = true
	r.update(func(next *report) { next.status, next.waiting = Paused, "" })
}

// update publishes a changed report. Only one goroutine at a time calls it.
func (r *runner) update(change func(*report)) {
	old := r.report.Load()
	next := *old
	next.outdated = make(chan struct{})
	change(&next)
	r.report.Store(&next)
	close(old.outdated)
}

func (r *runner) run(ctx context.Context) {
	// Waiting only for older queries cannot go round in a circle.
	r.engine.awaitUpstream(ctx, r.Plan.Query, func(q *catalog.Query) bool { return q.Number < r.Number })
	limit := r.engine.batchSize
	for retry := firstRetry; ; {
		processed, err := r.work(ctx, limit)
		if ctx.Err() != nil {
			return
		}
		if processed > 0 && processed < limit {
			limit = processed // Go again, to commit the records before the one that failed.
			continue
		}
		r.fail(err)
		if !sleep.For(ctx, retry) {
			return
		}
		limit, retry = r.engine.batchSize, min(2*retry, slowestRetry)
	}
}

// work runs the query until an error, and returns how much of the last batch
// was done by then. Only the first batch has the given limit.
func (r *runner) work(ctx context.Context, limit int) (processed int, err error) {
	defer contain(&err)
	var away outage
	j, err := r.engine.openJob(ctx, r.Query)
	for isInterruption(err) && r.waitOut(ctx, &away, err) {
		j, err = r.engine.openJob(ctx, r.Query)
	}
	if err != nil {
		return 0, err
	}
	defer r.retire(j, j.saved)
	for ; ctx.Err() == nil; limit = r.engine.batchSize {
		switch processed, err = j.step(ctx, limit); {
		case isInterruption(err):
			r.progressed(j, away.cause)
			r.waitOut(ctx, &away, err)
			continue
		case err != nil:
			return processed, err
		case away.lasts():
			slog.Info("a query has gone on", "query", r.ID)
			away = outage{}
		}
		r.progressed(j, "")
		if processed == 0 {
			select {
			case <-j.input.Wake():
			case <-ctx.Done():
			}
		}
	}
	return 0, ctx.Err()
}

// retire closes a job and reports its last commit, which may have been on its way until now.
// A job that has made none leaves the counts alone, so that a retry does not wipe them.
func (r *runner) retire(j *job, opened progress) {
	if j.close(); j.saved.activity != opened.activity {
		r.update(func(next *report) { next.progress = j.saved })
	}
}

// waitOut makes one fault of a whole outage, and reports whether to ask again.
func (r *runner) waitOut(ctx context.Context, away *outage, cause error) bool {
	if ctx.Err() == nil && away.note(cause) {
		slog.Warn("a query is waiting", "query", r.ID, "error", cause)
		r.update(func(next *report) {
			next.status, next.waiting = Running, away.cause
			next.addFault("The query had to wait: " + away.cause)
		})
	}
	return away.wait(ctx) == nil
}

func (r *runner) progressed(j *job, waiting string) {
	r.update(func(next *report) {
		next.status, next.progress = Running, j.saved
		next.waiting = waiting
	})
}

func (r *runner) fail(err error) {
	slog.Warn("a query failed and will be tried again", "query", r.ID, "error", err)
	r.update(func(next *report) {
		next.status, next.waiting = Failed, ""
		next.addFault(err.Error())
	})
}

func (r *report) addFault(message string) {
	kept := r.faults[max(0, len(r.faults)-keptFaults+1):]
	r.faults = append(slices.Clone(kept), Fault{time.Now(), message})
}
