package builtin

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic"
)

// A Topic is a [topic.Topic] of the built-in log.
type Topic struct {
	log     *Log
	name    string
	id      uint64
	deleted atomic.Bool

	// By partition.
	assigned []int64      // The next offset to give out. Only a commit's Write touches it.
	compact  []compaction // Guarded by log.cleaning.

	mu      sync.Mutex
	config  topic.Config
	synced  []topic.Span // what readers may see, by partition
	readers map[*reader]struct{}
}

var _ topic.Topic = (*Topic)(nil)

// A reader is one call of Notify.
type reader struct {
	wake chan<- struct{}
}

func newTopic(l *Log, name string, id uint64, config topic.Config) *Topic {
	return &Topic{
		log:      l,
		name:     name,
		id:       id,
		config:   config,
		assigned: make([]int64, config.Partitions),
		compact:  make([]compaction, config.Partitions),
		synced:   make([]topic.Span, config.Partitions),
		readers:  map[*reader]struct{}{},
	}
}

func (t *Topic) loadOffsets() error {
	err := errors.Join(
		t.scanPartitions(endKind, func(p int, value []byte) error {
			return unpackCounts(value, &t.synced[p].End)
		}),
		t.scanPartitions(cleanedKind, func(p int, value []byte) error {
			return unpackCounts(value, &t.synced[p].Start, &t.compact[p].upTo, &t.compact[p].kept)
		}),
	)
	for p, span := range t.synced {
		t.assigned[p] = span.End
	}
	return err
}

func (t *Topic) scanPartitions(kind byte, visit func(partition int, value []byte) error) error {
	return t.log.store.Scan(store.Log, store.Prefix(t.prefix(kind)), func(key, value []byte) error {
		p := partitionInKey(key)
		if err := t.checkPartition(p); err != nil {
			return err
		}
		return visit(p, value)
	})
}

// Name implements [topic.Topic].
func (t *Topic) Name() string { return t.name }

// ID implements [topic.Topic].
func (t *Topic) ID() string { return fmt.Sprintf("%016x", t.id) }

// Partitions implements [topic.Topic].
func (t *Topic) Partitions() int { return len(t.synced) }

// Describe implements [topic.Topic]. It does not touch the disk.
func (t *Topic) Describe(context.Context) (topic.Description, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.checkAlive(); err != nil {
		return topic.Description{}, err
	}
	return topic.Description{Config: t.config, Offsets: append([]topic.Span(nil), t.synced...)}, nil
}

// SetCleanup implements [topic.Topic].
func (t *Topic) SetCleanup(_ context.Context, compacted bool, retentionMillis int64) error {
	t.log.changing.Lock()
	defer t.log.changing.Unlock()
	config := t.config
	config.Compacted, config.RetentionMillis = compacted, retentionMillis
	if err := errors.Join(t.checkAlive(), config.Validate()); err != nil {
		return err
	}
	if err := t.log.save(t, config); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.config = config
	return nil
}

// Notify implements [topic.Topic].
func (t *Topic) Notify(wake chan<- struct{}) (stop func()) {
	r := &reader{wake: wake}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.readers[r] = struct{}{}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.readers, r)
	}
}

// wakeReaders is called with t.mu held.
func (t *Topic) wakeReaders() {
	for r := range t.readers {
		select {
		case r.wake <- struct{}{}:
		default:
		}
	}
}

func (t *Topic) span(partition int) topic.Span {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.synced[partition]
}

func (t *Topic) checkAlive() error {
	if t.deleted.Load() {
		return fmt.Errorf("topic %q %w", t.name, topic.ErrDeleted)
	}
	return nil
}

func (t *Topic) checkPartition(partition int) error {
	if partition < 0 || partition >= t.Partitions() {
		return fmt.Errorf("topic %q has no partition %d: its last is %d", t.name, partition, t.Partitions()-1)
	}
	return nil
}
