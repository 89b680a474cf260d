package engine

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
)

// worker is a goroutine that can be stopped. A nil worker has stopped.
type worker struct {
	cancel context.CancelFunc
	done   chan struct{}
}

func spawn(work func(context.Context)) *worker {
	ctx, cancel := context.WithCancel(context.Background())
	w := &worker{cancel, make(chan struct{})}
	go func() {
		defer close(w.done)
		work(ctx)
	}()
	return w
}

// stop returns once the goroutine has ended.
func (w *worker) stop() {
	if w != nil {
		w.cancel()
		<-w.done
	}
}

// contain is deferred to make a panic the error of one query or statement.
func contain(err *error) {
	if cause := recover(); cause != nil {
		slog.Error("internal error", "panic", cause, "stack", string(debug.Stack()))
		*err = fmt.Errorf("%w: %v", ErrInternal, cause)
	}
}
