package input

import "sync/atomic"

// A Crowd is the mergers that share memory for their pages. The zero Crowd is ready, and is safe for concurrent use.
type Crowd struct{ mergers atomic.Int64 }

// parts returns into how many a merger's pages are cut, so that a hundred take no more than a few.
func (c *Crowd) parts() int {
	const fullSized, mostParts = 4, 16
	return min(1+int(c.mergers.Load()-1)/fullSized, mostParts)
}
