package ksql

import (
	"cmp"
	"iter"
	"time"
)

// Batching says when a batch is complete. A field that is not above zero has its default.
type Batching struct {
	// Rows is the most that a batch holds. The default is 100.
	Rows int
	// Wait is the longest that a batch's first row waits for others. The default is 250 ms.
	Wait time.Duration
}

// Batches is [Feed.All] in batches, which are never empty and are the caller's to keep.
// When the feed ends, the rows that were waiting come first and then any error.
func (f *Feed[T]) Batches(limits Batching) iter.Seq2[[]Change[T], error] {
	limits.Rows, limits.Wait = cmp.Or(max(limits.Rows, 0), 100), cmp.Or(max(limits.Wait, 0), 250*time.Millisecond)
	return func(yield func([]Change[T], error) bool) {
		defer f.Close()
		changes := f.readAhead()
		for first := range changes {
			if !yield(fillBatch(first, changes, limits), nil) {
				return
			}
		}
		if f.err != nil {
			yield(nil, f.err)
		}
	}
}

func fillBatch[T any](first T, more <-chan T, limits Batching) []T {
	batch, due := []T{first}, time.After(limits.Wait)
	for len(batch) < limits.Rows {
		select {
		case next, ok := <-more:
			if !ok {
				return batch
			}
			batch = append(batch, next)
		case <-due:
			return batch
		}
	}
	return batch
}
