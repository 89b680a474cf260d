package live

import (
	"errors"
	"log/slog"
	"runtime/debug"
)

// contain turns a panic into an error, so that it fails one statement alone.
func contain(log *slog.Logger, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Error("a cell panicked", "cause", cause, "stack", string(debug.Stack()))
			err = errors.New("the workbench met a fault of its own; its log has the details")
		}
	}()
	return work()
}
