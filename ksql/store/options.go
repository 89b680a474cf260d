package store

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"syscall"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/sstable"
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
		// State is overwritten often, so a compaction that waits for more flushes has less to write for each.
		L0CompactionThreshold: 16,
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
	// The other levels inherit these.
	opts.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
	opts.Levels[0].Compression = func() *sstable.CompressionProfile { return sstable.FastestCompression }
	opts.Experimental.ValueSeparationPolicy = separateBlocks
	opts.Experimental.SpanPolicyFunc = splitBySpace
	return opts
}

// separateBlocks keeps large values, such as a topic's blocks, in files that compactions need not rewrite.
func separateBlocks() pebble.ValueSeparationPolicy {
	return pebble.ValueSeparationPolicy{
		Enabled: true, MinimumSize: 4 << 10, MaxBlobReferenceDepth: 100,
		TargetGarbageRatio: 0.2,
	}
}

// splitBySpace ends a file where state begins, so that a change to state makes no compaction read the log.
func splitBySpace(start []byte) (_ pebble.SpanPolicy, end []byte, _ error) {
	if state := []byte{byte(State)}; bytes.Compare(start, state) < 0 {
		return pebble.SpanPolicy{}, state, nil
	}
	return pebble.SpanPolicy{ValueStoragePolicy: pebble.ValueStorageLowReadLatency}, nil, nil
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
