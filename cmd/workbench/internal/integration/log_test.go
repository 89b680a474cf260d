//go:build integration

package integration

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
	"ksqlworkbench/ksql/topic/topictest"
)

func TestContract(t *testing.T) {
	topictest.Run(t, func(t *testing.T) topic.Log {
		t.Parallel()
		log := corner{openLog(t), newName()}
		t.Cleanup(func() {
			list, _ := log.List(context.Background())
			for _, left := range list {
				_ = log.Delete(context.Background(), left.Name())
			}
		})
		return log
	})
}

func TestWhatTheFakeClusterIsHeldTo(t *testing.T) { kafkatest.Run(t, brokers) }

// A corner is the topics that have a prefix, as a log of their own which starts empty.
type corner struct {
	log    topic.Log
	prefix string
}

type renamed struct {
	topic.Topic
	name string
}

func (r renamed) Name() string { return r.name }

func (c corner) List(ctx context.Context) (list []topic.Topic, err error) {
	all, err := c.log.List(ctx)
	for _, t := range all {
		if name, ok := strings.CutPrefix(t.Name(), c.prefix); ok {
			list = append(list, renamed{t, name})
		}
	}
	return list, err
}

func (c corner) Topic(ctx context.Context, name string) (topic.Topic, error) {
	t, err := c.log.Topic(ctx, c.prefix+name)
	return renamed{t, name}, err
}

func (c corner) Create(ctx context.Context, name string, config topic.Config) (topic.Topic, error) {
	t, err := c.log.Create(ctx, c.prefix+name, config)
	return renamed{t, name}, err
}

func (c corner) Delete(ctx context.Context, name string) error {
	return c.log.Delete(ctx, c.prefix+name)
}

func TestATopicThatKafkaHasCompacted(t *testing.T) {
	users, client := newTopic(t, 1), kafkatest.NewClient(t, brokers)
	altered, err := kadm.NewClient(client).AlterTopicConfigs(t.Context(), []kadm.AlterConfig{
		{Name: "segment.ms", Value: new("100")}, {Name: "min.cleanable.dirty.ratio", Value: new("0")}, {Name: "delete.retention.ms", Value: new("0")},
	}, users.Name())
	must(t, err)
	must(t, errors.Join(altered[0].Err, users.SetCleanup(t.Context(), true, 0)))

	kafkatest.Produce(t, client, users.Name(), "a", "b", "a", "c", "a")
	kafkatest.Begin(t, brokers, users.Name(), "b")(kgo.TryAbort)
	// The newest segment is never compacted. A record with a later time starts the next.
	rolling := &kgo.Record{Topic: users.Name(), Key: []byte("d"), Value: []byte("d"), Timestamp: time.Now().Add(time.Minute)}
	kafkatest.Eventually(t, "the marker is written", func() bool {
		_, next := kafkatest.Drain(t, users, 5)
		return next == 7
	})
	must(t, client.ProduceSync(t.Context(), rolling).FirstErr())

	kafkatest.Eventually(t, "only the newest of each key is left", func() bool {
		log := openLog(t) // One that has cached nothing.
		defer log.Close()
		found, err := log.Topic(t.Context(), users.Name())
		must(t, err)
		records, next := kafkatest.Drain(t, found, 0)
		return records == "1:b 3:c 4:a 7:d" && next == 8
	})
}
