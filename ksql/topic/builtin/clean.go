package builtin

import (
	"context"
	"errors"
	"time"

	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic"
)

// Clean applies each topic's retention and compaction as of now. It is cheap
// when there is nothing to do, runs beside readers and writers, and loses
// nothing by being cancelled. No offset changes.
//
// Retention goes by record time. As in Kafka, it takes only from the front of
// a partition and a block at a time, so a record stays while a younger one is
// before it or in its block.
//
// Compaction leaves alone whatever was written in the last hour. Of the rest it
// keeps each key's newest record, and records without a key. Unlike Kafka it
// also keeps tombstones, so a query that was paused for long misses no delete.
func (l *Log) Clean(ctx context.Context, now time.Time) error {
	l.cleaning.Lock()
	defer l.cleaning.Unlock()
	var errs []error
	for _, t := range l.all() {
		if err := t.clean(ctx, now); !errors.Is(err, topic.ErrDeleted) {
			errs = append(errs, err)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return errors.Join(errs...)
}

func (t *Topic) clean(ctx context.Context, now time.Time) error {
	d, err := t.Describe(ctx)
	if err != nil {
		return err
	}
	for p := range d.Partitions {
		if d.RetentionMillis > 0 {
			if err := t.expire(ctx, p, now.UnixMilli()-d.RetentionMillis); err != nil {
				return err
			}
		}
		if d.Compacted {
			if err := t.compactPartition(ctx, p, now.Add(-compactionLag).UnixMilli()); err != nil {
				return err
			}
		}
	}
	return nil
}

// expire drops the leading blocks whose records are all older than cutoff.
func (t *Topic) expire(ctx context.Context, partition int, cutoff int64) error {
	span := t.span(partition)
	start := span.Start
	err := t.scanBlocks(partition, start, func(b *block) error {
		if b.maxTime >= cutoff || b.last >= span.End {
			return store.ErrStop
		}
		start = b.last + 1
		return ctx.Err()
	})
	if err != nil || start == span.Start {
		return err
	}
	tx := t.beginCleaning()
	tx.DeleteRange(store.Log, t.blockRange(partition, span.Start, start))
	progress := t.compact[partition]
	progress.upTo = max(progress.upTo, start)
	progress.kept = min(progress.kept, progress.upTo-start)
	return t.commitProgress(tx, partition, start, progress)
}

// beginCleaning starts a transaction that cannot bring a deleted topic's keys back.
func (t *Topic) beginCleaning() *store.Tx {
	tx := t.log.store.Begin()
	t.Stage(tx)
	return tx
}

func (t *Topic) commitProgress(tx *store.Tx, partition int, start int64, progress compaction) error {
	tx.Set(store.Log, t.partitionKey(cleanedKind, partition), packCounts(start, progress.upTo, progress.kept))
	if err := tx.Commit(); err != nil {
		return err
	}
	t.compact[partition] = progress
	t.mu.Lock()
	defer t.mu.Unlock()
	t.synced[partition].Start = start
	return nil
}
