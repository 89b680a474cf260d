package store

import (
	"errors"
	"fmt"
	"log/slog"
	"syscall"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"
)

func pebbleOptions(fs vfs.FS, lock *pebble.Lock, fail func(error)) *pebble.Options {
	opts := &pebble.Options{
		FS:     fs,
		Lock:   lock,
		Logger: quietLogger{},
		// Named, so that a newer Pebble never upgrades the files unasked.
		FormatMajorVersion: pebble.FormatValueSeparation,
		// Both are ceilings that an idle store does not reach. Memtables count
		// towards the cache.
		CacheSize:    64 << 20,
		MemTableSize: 16 << 20,
		// These let a burst of appends run ahead of flushes and compactions.
		MemTableStopWritesThreshold: 4,
		L0StopWritesThreshold:       48,
		// Frees the disk after retention or a drop, even if no write follows.
		FlushDelayDeleteRange: 10 * time.Second,
		EventListener: &pebble.EventListener{
			BackgroundError: func(err error) {
				// Pebble retries a flush at once and for ever, and would stall commits meanwhile.
				if errors.Is(err, syscall.ENOSPC) {
					fail(err)
					time.Sleep(20 * time.Millisecond)
					return
				}
				slog.Error("storage maintenance failed", "error", err)
			},
			// The read that met the damage returns an error. By default Pebble also exits.
			DataCorruption: func(info pebble.DataCorruptionInfo) {
				slog.Error("stored data is damaged", "file", info.Path)
			},
		},
	}
	opts.Levels[0].FilterPolicy = bloom.FilterPolicy(10) // The other levels inherit it.
	return opts
}

// quietLogger drops Pebble's progress reports.
type quietLogger struct{}

func (quietLogger) Infof(string, ...any) {}

func (quietLogger) Errorf(format string, args ...any) {
	slog.Error("storage error", "error", fmt.Sprintf(format, args...))
}

// Fatalf must not return.
func (quietLogger) Fatalf(format string, args ...any) {
	panic(fmt.Sprintf(format, args...))
}
