package builtin

import (
	"context"
	"time"

	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic"
)

const (
	compactionLag = time.Hour
	// rewriteSize is how many bytes of blocks one transaction replaces.
	rewriteSize = 1 << 20
	// keyOverhead is about what a map entry costs beside its key's bytes.
	keyOverhead = 64
)

// A compaction says how far a partition has been compacted.
type compaction struct {
	upTo int64 // Below this offset no key repeats. It lies between two blocks.
	kept int64 // about how many records are below it
}

// newestOffsets holds the offset of each key's newest record.
type newestOffsets map[string]int64

// compactPartition compacts the blocks written by horizon. It works in rounds,
// each of as many keys as fit in memory.
func (t *Topic) compactPartition(ctx context.Context, partition int, horizon int64) error {
	span := t.span(partition)
	if due, err := t.compactionDue(partition, span.End, horizon); err != nil || !due {
		return err
	}
	for {
		newest, upTo, err := t.findNewest(ctx, partition, span.End, horizon)
		if err != nil || upTo == t.compact[partition].upTo {
			return err
		}
		progress := compaction{upTo: upTo}
		for from := span.Start; from < upTo; {
			var kept int64
			if from, kept, err = t.rewrite(ctx, partition, from, upTo, newest); err != nil {
				return err
			}
			progress.kept += kept
		}
		if err := t.commitProgress(t.beginCleaning(), partition, span.Start, progress); err != nil {
			return err
		}
	}
}

// compactionDue says whether enough has piled up. A round reads all that
// earlier rounds kept, so it waits for half as many new records.
func (t *Topic) compactionDue(partition int, end, horizon int64) (due bool, err error) {
	probe := t.compact[partition].upTo + t.compact[partition].kept/2
	if probe >= end {
		return false, nil
	}
	err = t.scanBlocks(partition, probe, func(b *block) error {
		due = b.written <= horizon
		return store.ErrStop
	})
	return due, err
}

// findNewest reads on from the compacted part, until the horizon or the memory limit.
func (t *Topic) findNewest(ctx context.Context, partition int, end, horizon int64) (newest newestOffsets, upTo int64, err error) {
	newest, upTo = newestOffsets{}, t.compact[partition].upTo
	memory := 0
	err = t.scanBlocks(partition, upTo, func(b *block) error {
		if b.written > horizon || b.last >= end || memory >= t.log.compactionMemory {
			return store.ErrStop
		}
		for r := new(topic.Record); b.next(r); {
			if r.Key == nil {
				continue
			}
			known := len(newest)
			newest[string(r.Key)] = r.Offset
			memory += (len(newest) - known) * (len(r.Key) + keyOverhead)
		}
		upTo = b.last + 1
		return ctx.Err()
	})
	return newest, upTo, err
}

// rewrite replaces some blocks, from offset from on and below upTo, by blocks
// without the records that newest supersedes. It returns where it stopped.
func (t *Topic) rewrite(ctx context.Context, partition int, from, upTo int64, newest newestOffsets) (next, kept int64, err error) {
	var out blockWriter
	next, size, dropped := upTo, 0, false
	err = t.scanBlocks(partition, from, func(b *block) error {
		if b.last >= upTo {
			return store.ErrStop
		}
		size += len(b.rest)
		for r := new(topic.Record); b.next(r); {
			if r.Key != nil && newest[string(r.Key)] > r.Offset {
				dropped = true
				continue
			}
			out.add(r, r.Offset, b.written)
			kept++
		}
		if size >= rewriteSize {
			next = b.last + 1
			return store.ErrStop
		}
		return nil
	})
	if err == nil {
		err = ctx.Err()
	}
	if err != nil || !dropped {
		return next, kept, err
	}
	tx := t.beginCleaning()
	tx.DeleteRange(store.Log, t.blockRange(partition, from, next))
	for last, block := range out.blocks {
		tx.Set(store.Log, t.blockKey(partition, last), block)
	}
	return next, kept, tx.Commit()
}
