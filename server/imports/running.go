package imports

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
)

// MaxRunning bounds the temporary files, too.
const MaxRunning = 4

// ErrBusy means that MaxRunning imports are running.
var ErrBusy = fmt.Errorf("%d imports are running, which is the limit: wait for one to end", MaxRunning)

// Running is the imports under way. It is safe for concurrent use, and its zero value has none.
type Running struct {
	mu    sync.Mutex
	stops map[string]context.CancelFunc
}

// Start returns a context that Stop can end, and the id for that. Call done when the import has ended.
func (r *Running) Start(parent context.Context) (ctx context.Context, id string, done func(), err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.stops) == MaxRunning {
		return nil, "", nil, ErrBusy
	}
	if r.stops == nil {
		r.stops = map[string]context.CancelFunc{}
	}
	ctx, stop := context.WithCancel(parent)
	id = rand.Text()
	r.stops[id] = stop
	return ctx, id, func() { r.Stop(id); r.forget(id) }, nil
}

// Stop ends an import's context, if it is still running.
func (r *Running) Stop(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if stop, ok := r.stops[id]; ok {
		stop()
	}
}

func (r *Running) forget(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.stops, id)
}
