package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/engine/internal/input"
	"ksqlworkbench/ksql/plan"
)

// patience is how long a client's query waits for the queries that feed it.
const patience = 5 * time.Second

// catchUp gives the queries upstream of a query a while to take in what has been
// acknowledged so far. It returns the id of one that has not, if any.
func (e *Engine) catchUp(ctx context.Context, query *plan.Query) (behind string) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return e.awaitUpstream(ctx, query, func(*catalog.Query) bool { return true })
}

// awaitUpstream is catchUp for as long as it takes, and for some queries only.
func (e *Engine) awaitUpstream(ctx context.Context, query *plan.Query, include func(*catalog.Query) bool) (behind string) {
	if e.stepped {
		return ""
	}
	for _, r := range e.now.Load().upstreamOf(query, include) {
		if !r.drained(ctx) && behind == "" {
			behind = r.ID
		}
	}
	return behind
}

func (w *world) behindNotice(id string) Notice {
	notice := Notice{Kind: "behind", Message: "The query " + id + " has not caught up, so the newest changes may be missing."}
	if r := w.runners[w.Queries[id]]; r != nil {
		if cause := r.report.Load().waiting; cause != "" {
			notice.Message += " It is waiting: " + cause
		}
		if r.Obstacle != "" {
			notice.Message += " " + r.Obstacle
		}
	}
	return notice
}

// awaitAll fails if a query does.
func (e *Engine) awaitAll(ctx context.Context) error {
	now := e.now.Load()
	running := func(q *catalog.Query) bool { return !q.Paused }
	for _, q := range now.QueriesWhere(running) {
		e.awaitUpstream(ctx, q.Plan.Query, running)
		if r := now.runners[q]; !r.drained(ctx) {
			if faults := r.report.Load().faults; ctx.Err() == nil && len(faults) > 0 {
				return fmt.Errorf("the query %s failed: %s", q.ID, faults[len(faults)-1].Message)
			}
			return cmp.Or(ctx.Err(), fmt.Errorf("the query %s has stopped", q.ID))
		}
	}
	return nil
}

// upstreamOf returns the queries that feed a query, each after those that feed it.
func (w *world) upstreamOf(query *plan.Query, include func(*catalog.Query) bool) []*runner {
	var ordered []*runner
	candidates, seen := w.QueriesWhere(include), map[*catalog.Query]bool{}
	var visit func(*plan.Query)
	visit = func(reader *plan.Query) {
		for _, q := range candidates {
			if !seen[q] && feeds(q, reader) {
				seen[q] = true
				visit(q.Plan.Query)
				ordered = append(ordered, w.runners[q])
			}
		}
	}
	visit(query)
	return ordered
}

func feeds(q *catalog.Query, reader *plan.Query) bool {
	return slices.ContainsFunc(reader.Scans, func(scan *plan.Scan) bool {
		if reader.TablePull {
			return scan.Source.Name == q.Sink.Name
		}
		return sameTopic(scan.Source, q.Sink) && !q.Materializes()
	})
}

// drained waits until the query has processed the records that are there now.
// It gives up at once on a query that is paused, has failed or is waiting for the cluster.
func (r *runner) drained(ctx context.Context) bool {
	if r.report.Load().waiting != "" {
		return false
	}
	goal, err := r.engine.startingPositions(r.engine.cluster.Inquire(ctx), r.Plan.Query, "latest")
	for err == nil {
		latest := r.report.Load()
		if slices.EqualFunc(latest.positions, goal, input.Position.Reached) {
			return true
		}
		if latest.status != Running || latest.waiting != "" {
			return false
		}
		select {
		case <-latest.outdated:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return false
}
