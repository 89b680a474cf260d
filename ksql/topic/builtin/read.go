package builtin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"

	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic"
)

// Read implements [topic.Topic]. At the end of a partition it does not touch the disk.
func (t *Topic) Read(ctx context.Context, dst []topic.Record, partition int, offset int64, limit topic.Limit) (records []topic.Record, next int64, err error) {
	if err := errors.Join(ctx.Err(), t.checkAlive(), t.checkPartition(partition)); err != nil {
		return dst, offset, err
	}
	span := t.span(partition)
	offset = max(offset, span.Start)
	if offset >= span.End {
		return dst, offset, nil
	}
	records, next = dst, span.End
	err = t.scanBlocks(partition, offset, func(b *block) error {
		b.skipTo(offset)
		b.rest = bytes.Clone(b.rest) // The store's bytes are only lent.
		for r := (topic.Record{Partition: partition}); b.next(&r); {
			if r.Offset >= span.End {
				return store.ErrStop // not yet synced
			}
			records = append(records, r)
			limit.Records--
			limit.Bytes -= r.Size()
			if limit.Records <= 0 || limit.Bytes <= 0 {
				next = r.Offset + 1
				return store.ErrStop
			}
		}
		return nil
	})
	// A topic that was deleted meanwhile looked empty.
	if err := errors.Join(err, t.checkAlive()); err != nil {
		return dst, offset, err
	}
	if len(records) == len(dst) {
		return t.Read(ctx, dst, partition, next, limit) // They were cleaned meanwhile, and newer ones may have come.
	}
	return records, next, nil
}

// OffsetAt implements [topic.Topic]. It decodes no block whose records are all earlier.
func (t *Topic) OffsetAt(ctx context.Context, partition int, time int64) (int64, error) {
	if err := t.checkPartition(partition); err != nil {
		return 0, err
	}
	span := t.span(partition)
	offset := span.End
	err := t.scanBlocks(partition, span.Start, func(b *block) error {
		for r := (topic.Record{}); b.maxTime >= time && b.next(&r); {
			if r.Time >= time {
				offset = min(r.Offset, span.End)
				return store.ErrStop
			}
		}
		return ctx.Err()
	})
	return offset, errors.Join(err, t.checkAlive())
}

// scanBlocks visits a partition's blocks, from the one that holds offset.
func (t *Topic) scanBlocks(partition int, offset int64, visit func(*block) error) error {
	var b block
	err := t.log.store.Scan(store.Log, t.blockRange(partition, offset, math.MaxInt64), func(key, value []byte) (err error) {
		if b, err = openBlock(offsetInKey(key), value); err != nil {
			return err
		}
		if err := visit(&b); b.err == nil {
			return err
		}
		return b.err
	})
	if err != nil {
		return fmt.Errorf("read partition %d of topic %q: %w", partition, t.name, err)
	}
	return nil
}
