package topic

import (
	"context"
	"sync"
)

// DescribeAll returns the description of each topic, or its error. It asks for
// all at once, which a cluster's log answers with a few requests however many they are.
func DescribeAll(ctx context.Context, topics []Topic) ([]Description, []error) {
	descriptions, errs := make([]Description, len(topics)), make([]error, len(topics))
	var calls sync.WaitGroup
	for i, t := range topics {
		calls.Go(func() { descriptions[i], errs[i] = t.Describe(ctx) })
	}
	calls.Wait()
	return descriptions, errs
}

// Records returns how many offsets the partitions span, and whether there may be fewer records than that.
func (d Description) Records() (count int64, atMost bool) {
	for _, span := range d.Offsets {
		count += span.End - span.Start
	}
	return count, count > 0 && (d.Sparse || d.Compacted)
}
