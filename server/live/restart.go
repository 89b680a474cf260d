package live

import (
	"context"
	"sync"
)

// queries lets a request find a query of an earlier run, to restart it alone.
type queries struct {
	mu   sync.Mutex
	open map[QueryRef]*berth
}

// berth is where one query of a cell runs, however often it is restarted.
type berth struct {
	of  *queries
	ref QueryRef
	// interrupt ends the present attempt, and next is what to try then.
	interrupt context.CancelFunc
	next      *Request
}

// reserve returns a berth for a query that is about to start.
func (qs *queries) reserve(ref QueryRef) *berth {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	b := &berth{of: qs, ref: ref, interrupt: func() {}}
	qs.open[ref] = b
	return b
}

// restart hands a request to the run that has its query open, if there is one.
func (qs *queries) restart(request Request) bool {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	b, open := qs.open[*request.Restart]
	if open {
		b.next = &request
		b.interrupt()
	}
	return open
}

// attempt runs the query until it ends or is to be restarted. Then it returns
// the request for that, and otherwise it gives up the berth.
func (b *berth) attempt(ctx context.Context, query func(context.Context) error) (next *Request, err error) {
	attempt, interrupt := context.WithCancel(ctx)
	defer interrupt()
	b.of.mu.Lock()
	if b.interrupt = interrupt; b.next != nil {
		interrupt()
	}
	b.of.mu.Unlock()

	err = query(attempt)

	b.of.mu.Lock()
	defer b.of.mu.Unlock()
	if next, b.next = b.next, nil; next == nil || ctx.Err() != nil {
		delete(b.of.open, b.ref)
		return nil, err
	}
	return next, nil
}
