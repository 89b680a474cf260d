package engine_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/builtin"
	"ksqlworkbench/ksql/topic/topictest"
	"ksqlworkbench/ksql/types"
)

// A farCluster is a second built-in log and registry, which the engine reaches over links that can fail.
type farCluster struct {
	t       *testing.T
	log     *builtin.Log
	schemas *registry.Builtin

	brokers, registry link
}

func newFarCluster(t *testing.T) *farCluster {
	s, err := store.OpenMemory()
	if err != nil {
		t.Fatal(err)
	}
	c := &farCluster{t: t, schemas: registry.NewBuiltin(s)}
	t.Cleanup(func() {
		c.brokers.set(nil)
		c.registry.set(nil)
		_ = s.Close()
	})
	c.log, err = builtin.Open(s)
	c.check(err)
	return c
}

func (c *farCluster) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *farCluster) config() engine.Config {
	return engine.Config{Cluster: farLog{c.log, &c.brokers}, ClusterRegistry: farRegistry{c.schemas, &c.registry}}
}

func (c *farCluster) create(name string, partitions int) topic.Topic {
	c.t.Helper()
	return topictest.Create(c.t, c.log, name, partitions)
}

// produce writes records, each given as "key=value", to the partitions of their keys.
func (c *farCluster) produce(name string, records ...string) {
	c.t.Helper()
	destination, err := c.log.Find(name)
	c.check(err)
	for _, record := range records {
		key, value, _ := strings.Cut(record, "=")
		c.check(destination.Append(c.t.Context(), topic.Record{
			Partition: topic.PartitionOf([]byte(key), destination.Partitions()), Time: 1000, Key: []byte(key), Value: []byte(value),
		}))
	}
}

func (c *farCluster) register(subject, avroSchema string, references ...registry.Reference) int {
	c.t.Helper()
	version, err := c.schemas.Register(subject, registry.Schema{Type: registry.Avro, Text: avroSchema, References: references})
	c.check(err)
	return version.ID
}

// avro writes JSON with the newest schema of a topic's values.
func (c *farCluster) avro(topicName, document string) string {
	c.t.Helper()
	data, err := serde.Place{Registry: c.schemas, Topic: topicName}.FromJSON(serde.Format{Name: serde.Avro}, types.ValueRole, nil, []byte(document))
	c.check(err)
	return string(data)
}

func (c *farCluster) records(name string) (all []topic.Record) {
	c.t.Helper()
	source, err := c.log.Find(name)
	c.check(err)
	for partition := range source.Partitions() {
		all = append(all, topictest.ReadAll(c.t, source, partition)...)
	}
	return all
}

var (
	errRefused = fmt.Errorf("%w: connection refused", topic.ErrUnavailable)
	// errHangs stands for a link on which nothing is answered until it is mended.
	errHangs = fmt.Errorf("%w: hangs", topic.ErrUnavailable)
)

// A link is up, unless it has been given an error.
type link struct {
	mu      sync.Mutex
	err     error
	spared  int // how many more calls pass before err applies
	changed chan struct{}
	readers []chan<- struct{}
	// truncated has every partition end at its start, as after an unclean election.
	truncated atomic.Bool
}

func (l *link) set(err error) { l.setAfter(0, err) }

func (l *link) setAfter(calls int, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.changed != nil {
		close(l.changed)
	}
	l.err, l.spared, l.changed = err, calls, make(chan struct{})
	for _, wake := range l.readers {
		select {
		case wake <- struct{}{}:
		default:
		}
	}
}

func (l *link) pass(ctx context.Context) error {
	l.mu.Lock()
	err, changed := l.err, l.changed
	if l.spared--; l.spared >= 0 {
		err = nil
	}
	l.mu.Unlock()
	if err != errHangs { //nolint:errorlint // It is a setting here.
		return err
	}
	select {
	case <-changed:
		return errRefused
	case <-ctx.Done():
		return ctx.Err()
	}
}

// farLog panics if it is asked to create or delete a topic.
type farLog struct {
	log  topic.Log
	link *link
}

func (farLog) Create(context.Context, string, topic.Config) (topic.Topic, error) {
	panic("a topic was created on the cluster")
}

func (farLog) Delete(context.Context, string) error { panic("a topic was deleted on the cluster") }

func (l farLog) List(ctx context.Context) ([]topic.Topic, error) {
	if err := l.link.pass(ctx); err != nil {
		return nil, err
	}
	topics, err := l.log.List(ctx)
	for i, t := range topics {
		topics[i] = farTopic{t, l.link}
	}
	return topics, err
}

func (l farLog) Topic(ctx context.Context, name string) (topic.Topic, error) {
	if err := l.link.pass(ctx); err != nil {
		return nil, err
	}
	t, err := l.log.Topic(ctx, name)
	if err != nil {
		return nil, err
	}
	return farTopic{t, l.link}, nil
}

type farTopic struct {
	topic.Topic
	link *link
}

func (farTopic) SetCleanup(context.Context, bool, int64) error {
	panic("a topic was reconfigured on the cluster")
}

func (t farTopic) Describe(ctx context.Context) (topic.Description, error) {
	if err := t.link.pass(ctx); err != nil {
		return topic.Description{}, err
	}
	description, err := t.Topic.Describe(ctx)
	if t.link.truncated.Load() {
		clear(description.Offsets)
	}
	return description, err
}

func (t farTopic) Append(ctx context.Context, records ...topic.Record) error {
	if err := t.link.pass(ctx); err != nil {
		return err
	}
	return t.Topic.Append(ctx, records...)
}

// Read gives few records at a time, so that a link can fail between any two.
func (t farTopic) Read(ctx context.Context, dst []topic.Record, partition int, offset int64, limit topic.Limit) ([]topic.Record, int64, error) {
	if err := t.link.pass(ctx); err != nil {
		return dst, offset, err
	}
	limit.Records = 2
	return t.Topic.Read(ctx, dst, partition, offset, limit)
}

func (t farTopic) Notify(wake chan<- struct{}) (stop func()) {
	t.link.mu.Lock()
	defer t.link.mu.Unlock()
	t.link.readers = append(t.link.readers, wake)
	return t.Topic.Notify(wake)
}

type farRegistry struct {
	registry.Registry
	link *link
}

func (farRegistry) Delete(string) error { panic("a subject was deleted on the cluster") }

func (r farRegistry) Schema(id int) (registry.Schema, error) {
	if err := r.link.pass(context.Background()); err != nil {
		return registry.Schema{}, err
	}
	return r.Registry.Schema(id)
}

func (r farRegistry) Version(subject string, number int) (registry.Version, error) {
	if err := r.link.pass(context.Background()); err != nil {
		return registry.Version{}, err
	}
	return r.Registry.Version(subject, number)
}

// refuses runs a statement that must fail with some words.
func (r *rig) refuses(sql, words string) {
	r.t.Helper()
	if _, err := r.Execute(r.t.Context(), r.parse(sql)[0]); err == nil || !strings.Contains(err.Error(), words) {
		r.t.Fatalf("%s gave the error %v, want one with %q", sql, err, words)
	}
}

// places spells where each topic is, but for the processing log.
func (r *rig) places() (lines []string) {
	r.t.Helper()
	topics, err := r.ListTopics(r.t.Context(), false)
	r.check(err)
	for _, t := range topics {
		if line := t.Name + " " + string(t.Place); t.Hides {
			lines = append(lines, line+", in front")
		} else if !strings.Contains(line, "processing_log") {
			lines = append(lines, line)
		}
	}
	return lines
}

// next returns the lines of a cursor's next batches, once there are some number of them.
func (r *rig) next(cursor *engine.Cursor, count int) (lines []string) {
	r.t.Helper()
	for len(lines) < count {
		batch, err := cursor.Next(r.t.Context())
		r.check(err)
		if lines = append(lines, spellBatch(cursor.Columns, batch)...); batch.End != engine.NotEnded {
			break
		}
	}
	return lines
}

func wantWords(t testingT, got any, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(fmt.Sprint(got), word) {
			t.Fatalf("%q is not in %v", word, got)
		}
	}
}
