// Package sleep pauses a goroutine that can be cancelled.
package sleep

import (
	"context"
	"time"
)

// For reports whether a duration passed before the context ended.
func For(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
