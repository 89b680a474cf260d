package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"

	"ksqlworkbench/ksql/topic"
)

// What one read fetches. It guesses a size for each record, so that a look at a few is cheap.
const (
	leastFetch  = 64 << 10
	mostFetch   = 1 << 20
	usualRecord = 1 << 10
	// coldWait lets a broker get records from tiered storage.
	coldWait = 500 * time.Millisecond
)

// Read implements [topic.Topic]. It adds no more than one fetch gave, so it can end short of the limit.
func (t *Topic) Read(ctx context.Context, dst []topic.Record, partition int, offset int64, limit topic.Limit) (records []topic.Record, next int64, err error) {
	if err := cmp.Or(ctx.Err(), t.alive(), t.checkPartition(partition)); err != nil {
		return dst, offset, failed("read", t.name, err)
	}
	for next = offset; ; {
		state, current := t.state(partition)
		if next = max(next, state.start); current && next >= max(state.stable, state.written) {
			return dst, next, nil
		}
		c, err := t.chunkAt(ctx, partition, next, limit)
		if err != nil {
			return dst, offset, failed("read", t.name, err)
		}
		records, after := c.read(dst, next, limit)
		if len(records) > len(dst) || after == next {
			return records, after, nil
		}
		next = after // There were only markers and aborted records.
	}
}

func (t *Topic) state(partition int) (state partitionState, current bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.states[partition], t.current
}

// chunkAt takes a read just below a cached chunk for that of someone who goes
// backward, and fetches from further down so that the next few find their records here.
func (t *Topic) chunkAt(ctx context.Context, partition int, offset int64, limit topic.Limit) (*chunk, error) {
	holding, above := t.log.cache.find(partitionKey{t, partition}, offset)
	if holding != nil {
		return holding, nil
	}
	size := t.fetchSize(limit)
	if state, _ := t.state(partition); above != nil {
		if from := max(state.start, above.from-(above.next-above.from)*3/4); from < offset {
			if c, err := t.load(ctx, partition, from, size); err != nil || c.next > offset {
				return c, err
			}
		}
	}
	return t.load(ctx, partition, offset, size)
}

// fetchSize leaves room in the cache for a chunk of every partition, however well the records are compressed.
func (t *Topic) fetchSize(limit topic.Limit) int {
	size := max(leastFetch, min(limit.Bytes, min(limit.Records, mostFetch/usualRecord)*usualRecord))
	return min(size, max(size, cacheBytes/4/t.partitions)/max(1, int(t.inflation.Load())))
}

// load returns a chunk from an offset on, which ends there only if the partition does.
func (t *Topic) load(ctx context.Context, partition int, offset int64, size int) (c *chunk, err error) {
	err = t.persist(ctx, func() error {
		if c, err = t.fetch(ctx, partition, offset, size, 0); errors.Is(err, kerr.OffsetOutOfRange) {
			c, err = t.skipToStart(ctx, partition, offset)
		} else if err == nil && c.next == offset && offset < c.stable {
			c, err = t.crossVoid(ctx, partition, c, size)
		}
		return err
	})
	if err == nil {
		t.log.cache.add(partitionKey{t, partition}, c)
	}
	return c, err
}

// skipToStart is for an offset that retention has passed, or that is still to come.
func (t *Topic) skipToStart(ctx context.Context, partition int, offset int64) (*chunk, error) {
	d, err := t.log.surveyor.describe(ctx, t)
	if err != nil {
		return nil, err
	}
	return &chunk{from: offset, next: max(offset, d.Offsets[partition].Start)}, nil
}

// crossVoid is for a fetch that gave nothing short of the end. Compaction can
// leave nothing there, but tiered storage can also be slow to give what it has.
func (t *Topic) crossVoid(ctx context.Context, partition int, void *chunk, size int) (*chunk, error) {
	if err := t.log.renewSettings(ctx, []*Topic{t})[t]; err != nil {
		return nil, err
	}
	if s := t.currentSettings(); !s.policy("compact") {
		c, err := t.fetch(ctx, partition, void.from, size, coldWait)
		if err != nil || c.next > c.from {
			return c, err
		}
		if s.values[tieredStorage] == "true" {
			return nil, classify(ctx, fmt.Errorf("tiered storage has not yet given offset %d of partition %d", void.from, partition))
		}
	}
	return &chunk{from: void.from, next: void.stable}, nil
}

func (t *Topic) fetch(ctx context.Context, partition int, offset int64, size int, wait time.Duration) (*chunk, error) {
	state, _ := t.state(partition)
	key := partitionKey{t, partition}
	fetched, err := fetchFrom(ctx, t.log.client, state.leader, map[partitionKey]int64{key: offset}, fetchLimit{size, size, wait})
	if err != nil {
		return nil, err
	}
	result, answered := fetched[key]
	if !answered {
		return nil, classify(ctx, errThrottled)
	}
	if result.err == nil {
		t.observe(partition, result.stable)
		if result.wireSize > 0 {
			t.inflation.Store(int64(result.size / result.wireSize))
		}
	}
	return result.chunk, result.err
}
