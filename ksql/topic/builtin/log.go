package builtin

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic"
)

// Limits of the built-in log.
const (
	MaxPartitions = 1000
	MaxRecordSize = 8 << 20 // by [topic.Record.Size]
)

// A Log is the topics of one store. Open at most one on a store.
type Log struct {
	store *store.Store
	now   func() time.Time // stamps writes
	// compactionMemory is about how many bytes a compaction spends on keys.
	compactionMemory int

	changing sync.Mutex // Held while a topic is created, changed or deleted.
	cleaning sync.Mutex

	mu     sync.RWMutex
	topics map[string]*Topic
}

var _ topic.Log = (*Log)(nil)

// storedTopic is the value at a topic's key.
type storedTopic struct {
	ID              uint64 `json:"id,string"`
	Partitions      int    `json:"partitions"`
	Replicas        int    `json:"replicas"`
	Compacted       bool   `json:"compacted"`
	RetentionMillis int64  `json:"retentionMillis"`
}

// Open loads the topics of s. The log needs no closing of its own.
func Open(s *store.Store) (*Log, error) {
	l := &Log{store: s, now: time.Now, compactionMemory: 32 << 20, topics: map[string]*Topic{}}
	err := s.Scan(store.Log, store.Prefix([]byte{topicKind}), func(key, value []byte) error {
		name := string(key[1:])
		if err := l.load(name, value); err != nil {
			return fmt.Errorf("open topic %q: %w", name, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return l, nil
}

func (l *Log) load(name string, value []byte) error {
	var stored storedTopic
	if err := json.Unmarshal(value, &stored); err != nil {
		return err
	}
	t := newTopic(l, name, stored.ID, topic.Config{
		Partitions:      stored.Partitions,
		Replicas:        stored.Replicas,
		Compacted:       stored.Compacted,
		RetentionMillis: stored.RetentionMillis,
	})
	l.topics[name] = t
	return t.loadOffsets()
}

func (l *Log) save(t *Topic, c topic.Config) error {
	value, err := json.Marshal(storedTopic{
		ID:              t.id,
		Partitions:      c.Partitions,
		Replicas:        c.Replicas,
		Compacted:       c.Compacted,
		RetentionMillis: c.RetentionMillis,
	})
	if err != nil {
		return err
	}
	tx := l.store.Begin()
	tx.Set(store.Log, topicKey(t.name), value)
	return tx.Commit()
}

// List implements [topic.Log].
func (l *Log) List(context.Context) ([]topic.Topic, error) {
	var list []topic.Topic
	for _, t := range l.all() {
		list = append(list, t)
	}
	return list, nil
}

func (l *Log) all() []*Topic {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.SortedFunc(maps.Values(l.topics), func(a, b *Topic) int { return strings.Compare(a.name, b.name) })
}

// Topic implements [topic.Log].
func (l *Log) Topic(_ context.Context, name string) (topic.Topic, error) {
	t, err := l.Find(name)
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Find is [Log.Topic] for a caller that needs what only a built-in topic can do.
func (l *Log) Find(name string) (*Topic, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	t, ok := l.topics[name]
	if !ok {
		return nil, fmt.Errorf("topic %q %w", name, topic.ErrNotFound)
	}
	return t, nil
}

// Create implements [topic.Log]. Replicas are only remembered: there is one copy.
func (l *Log) Create(_ context.Context, name string, config topic.Config) (topic.Topic, error) {
	if err := topic.ValidateName(name); err != nil {
		return nil, err
	}
	if err := config.Validate(); err != nil {
		return nil, err
	}
	if config.Partitions > MaxPartitions {
		return nil, fmt.Errorf("a topic can have at most %d partitions, not %d", MaxPartitions, config.Partitions)
	}
	l.changing.Lock()
	defer l.changing.Unlock()
	if _, err := l.Find(name); err == nil {
		return nil, fmt.Errorf("topic %q %w", name, topic.ErrExists)
	}
	t := newTopic(l, name, rand.Uint64(), config)
	if err := l.save(t, config); err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.topics[name] = t
	return t, nil
}

// Delete implements [topic.Log].
func (l *Log) Delete(_ context.Context, name string) error {
	l.changing.Lock()
	defer l.changing.Unlock()
	t, err := l.Find(name)
	if err != nil {
		return err
	}
	l.retire(t)
	tx := l.store.Begin()
	tx.Delete(store.Log, topicKey(name))
	for _, kind := range []byte{endKind, cleanedKind, blockKind} {
		tx.DeleteRange(store.Log, store.Prefix(t.prefix(kind)))
	}
	return tx.Commit()
}

// Wipe deletes every topic and, in the same commit, all else in the store. Use
// it in place of [store.Store.Wipe], which the log would not notice.
func (l *Log) Wipe(ctx context.Context) error {
	l.changing.Lock()
	defer l.changing.Unlock()
	for _, t := range l.all() {
		l.retire(t)
	}
	return l.store.Wipe(ctx)
}

// retire comes before the commit that erases t. Any other commit to t is then
// either ahead of that one, or refused.
func (l *Log) retire(t *Topic) {
	l.mu.Lock()
	delete(l.topics, t.name)
	l.mu.Unlock()

	t.mu.Lock()
	defer t.mu.Unlock()
	t.deleted.Store(true)
	t.wakeReaders()
}
