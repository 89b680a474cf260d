package kafka

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"ksqlworkbench/ksql/topic"
)

// electionPatience is how long a call waits for a partition to have a leader again.
const electionPatience = 2 * time.Second

// A Topic is one of a cluster's. Once it has gained partitions, its calls fail with [topic.ErrGrown].
type Topic struct {
	log        *Log
	name       string
	id         [16]byte
	partitions int
	found      time.Time

	inflation atomic.Int64 // how much larger the last fetch was in memory than on the wire

	ended chan struct{}
	why   error // is set before ended is closed

	mu       sync.Mutex
	states   []partitionState
	replicas int
	producer *producer // nil until a write

	settings        settings
	settingsExpired time.Time // those that were asked for before are out of date

	listeners map[*listener]struct{}
	follower  *follower // nil unless someone listens, or just did
	current   bool      // the watcher keeps states up to date
	lost      bool      // it did, or should have, and cannot
}

// partitionState is what was last heard of a partition.
type partitionState struct {
	leader int32 // -1 if it has none
	start  int64
	// stable is the end for a reader, and written is past this log's own last
	// record. An open transaction can keep the first below the second.
	stable, written int64
}

func newTopic(l *Log, meta *kmsg.MetadataResponseTopic) *Topic {
	t := &Topic{
		log: l, name: *meta.Topic, id: meta.TopicID, partitions: len(meta.Partitions), found: time.Now(),
		ended: make(chan struct{}), states: make([]partitionState, len(meta.Partitions)),
	}
	t.setLeaders(meta)
	return t
}

// Name implements [topic.Topic].
func (t *Topic) Name() string { return t.name }

// ID is Kafka's, as its tools print it. Before Kafka 2.8 topics have none, and the name has to do.
func (t *Topic) ID() string {
	if t.id == [16]byte{} {
		return "named:" + t.name
	}
	return base64.RawURLEncoding.EncodeToString(t.id[:])
}

// Partitions implements [topic.Topic].
func (t *Topic) Partitions() int { return t.partitions }

func (t *Topic) setLeaders(meta *kmsg.MetadataResponseTopic) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range meta.Partitions {
		if t.has(int(p.Partition)) && t.states[p.Partition].leader != p.Leader {
			t.states[p.Partition].leader = p.Leader
			t.follower.alert()
		}
		if p.Partition == 0 {
			t.replicas = len(p.Replicas)
		}
	}
}

func (t *Topic) has(partition int) bool { return 0 <= partition && partition < t.partitions }

func (t *Topic) checkPartition(partition int) error {
	if !t.has(partition) {
		return fmt.Errorf("it has no partition %d: its last is %d", partition, t.partitions-1)
	}
	return nil
}

func (t *Topic) end(why error) {
	t.why = why
	close(t.ended)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.wake()
}

// alive goes by what the log has heard so far.
func (t *Topic) alive() error {
	select {
	case <-t.ended:
		return t.why
	case <-t.log.open.Done():
		return errClosed
	default:
		return nil
	}
}

// refresh asks the cluster whether the topic is alive, and who leads its partitions.
func (t *Topic) refresh(ctx context.Context) error {
	_, err := t.log.find(ctx, t.name)
	return cmp.Or(t.alive(), err)
}

// persist repeats a request that changes nothing, while leaders move and
// connections break. It gives up at once if no broker answers.
func (t *Topic) persist(ctx context.Context, request func() error) error {
	giveUp := time.Now().Add(electionPatience)
	for wait := 5 * time.Millisecond; ; wait *= 2 {
		if err := t.alive(); err != nil {
			return err
		}
		err := request()
		if !errors.Is(err, topic.ErrUnavailable) {
			return err
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			t.log.start(func() { _ = t.refresh(t.log.open) }) // This call has waited enough, and the next may find another leader.
			return err
		}
		if err := t.refresh(ctx); err != nil {
			return err
		}
		if time.Now().Add(wait).After(giveUp) || !pause(ctx, wait) {
			return cmp.Or(ctx.Err(), err)
		}
	}
}
