package engine

import (
	"context"

	"ksqlworkbench/ksql/store"
)

// Start opens an engine on a store of the test's choice, with a batch size.
var Start = start

const DefaultBatchSize = defaultBatchSize

func (e *Engine) Store() *store.Store { return e.store }

// StepOnlyQuery runs batches of some sizes, over real partitions, and returns the size of the last.
func (e *Engine) StepOnlyQuery(sizes []int) (processed int, err error) {
	e.stepped = false
	defer func() { e.stepped = true }()
	err = e.withJob(context.Background(), e.now.Load().AllQueries()[0], func(j *job) (err error) {
		for i := 0; i < len(sizes) && err == nil; i++ {
			processed, err = j.step(context.Background(), sizes[i])
		}
		return err
	})
	return processed, err
}
