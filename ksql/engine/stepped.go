package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/engine/internal/input"
	"ksqlworkbench/ksql/topic"
)

// Input is a record for [Engine.Feed], with the topic that it seems to come from.
type Input struct {
	Topic string
	topic.Record
}

// Feed gives records to one persistent query of a stepped engine, in their order
// and not by time, and commits its output. The records are not written to their
// topics, and those of a topic that the query does not read are passed over.
// Records before one that fails are not committed.
func (e *Engine) Feed(queryID string, inputs []Input) error {
	e.changing.Lock()
	defer e.changing.Unlock()
	q := e.now.Load().Queries[queryID]
	if q == nil || !e.stepped {
		return fmt.Errorf("there is no stepped query %s", queryID)
	}
	return e.withJob(context.Background(), q, func(j *job) error {
		tx := j.begin()
		for _, in := range inputs {
			for i, scan := range j.query.Scans {
				if scan.Source.Topic != in.Topic {
					continue
				}
				if err := j.push(i, &in.Record, nil); err != nil {
					return err
				}
			}
		}
		return j.send(tx)
	})
}

// maxRounds stops a drain of queries that feed each other for ever.
const maxRounds = 1000

// Drain returns once the persistent queries that are not paused have taken in
// what has been written so far. A stepped engine runs them here, oldest first.
func (e *Engine) Drain(ctx context.Context) error {
	if !e.stepped {
		return e.awaitAll(ctx)
	}
	e.changing.Lock()
	defer e.changing.Unlock()
	queries := e.now.Load().QueriesWhere(func(q *catalog.Query) bool { return !q.Paused })
	for range maxRounds {
		idle := true
		for _, q := range queries {
			processed, err := e.drain(ctx, q)
			if err != nil {
				return err
			}
			idle = idle && processed == 0
		}
		if idle {
			return nil
		}
	}
	return fmt.Errorf("the queries still feed each other after %d rounds", maxRounds)
}

// drain runs a query up to the records that were there when it began.
func (e *Engine) drain(ctx context.Context, q *catalog.Query) (total int, err error) {
	goal, err := e.startingPositions(e.cluster.Inquire(ctx), q.Plan.Query, "latest")
	if err != nil {
		return 0, err
	}
	err = e.withJob(ctx, q, func(j *job) error {
		for !slices.EqualFunc(j.input.Positions(), goal, input.Position.Reached) {
			processed, err := j.step(ctx, e.batchSize)
			if total += processed; err != nil {
				return err
			}
		}
		return nil
	})
	return total, err
}

func (e *Engine) withJob(ctx context.Context, q *catalog.Query, use func(*job) error) (err error) {
	defer contain(&err)
	j, err := e.openJob(ctx, q)
	if err == nil {
		defer j.close()
		err = cmp.Or(use(j), j.settle())
	}
	if err != nil {
		return fmt.Errorf("the query %s failed: %w", q.ID, err)
	}
	e.now.Load().runners[q].progressed(j, "")
	return nil
}
