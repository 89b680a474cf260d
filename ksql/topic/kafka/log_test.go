package kafka_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"
	"go.uber.org/goleak"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
	"ksqlworkbench/ksql/topic/topictest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func errOf[T any](_ T, err error) error { return err }

func readErr(t *testing.T, from topic.Topic, offset int64) error {
	_, _, err := from.Read(t.Context(), nil, 0, offset, topic.Limit{})
	return err
}

func expect(t *testing.T, from topic.Topic, offset int64, records string, next int64) {
	t.Helper()
	if got, gotNext := kafkatest.Drain(t, from, offset); got != records || gotNext != next {
		t.Errorf("read %q and then %d, want %q and %d", got, gotNext, records, next)
	}
}

// count counts the requests that a cluster gets from now on.
func count(c *kafkatest.Cluster, counts func(kmsg.Request) bool) *atomic.Int64 {
	var n atomic.Int64
	c.Control(func(r kmsg.Request) (kmsg.Response, error, bool) {
		if counts(r) {
			n.Add(1)
		}
		return nil, nil, false
	})
	return &n
}

// watch listens until the test ends, and returns once the log's long poll has reached the cluster.
func watch(t testing.TB, c *kafkatest.Cluster, watched topic.Topic) <-chan struct{} {
	polls := count(c, func(r kmsg.Request) bool {
		fetch, ok := r.(*kmsg.FetchRequest)
		return ok && fetch.MaxWaitMillis > 0
	})
	wake := make(chan struct{}, 1)
	t.Cleanup(watched.Notify(wake))
	kafkatest.Eventually(t, "the log polls", func() bool { return polls.Load() > 0 })
	return wake
}

func TestContract(t *testing.T) {
	topictest.Run(t, func(t *testing.T) topic.Log { return kafkatest.Start(t, kfake.NumBrokers(3)).Log() })
}

func TestContractWhereFetchesGoByName(t *testing.T) {
	topictest.Run(t, func(t *testing.T) topic.Log { return kafkatest.Start(t, kfake.MaxVersions(kversion.V2_8_0())).Log() })
}

func TestOnTheFakeCluster(t *testing.T) {
	kafkatest.Run(t, kafkatest.Start(t, kfake.NumBrokers(3)).Brokers)
}

func TestACompactedTopicIsReadToItsEnd(t *testing.T) {
	cluster := kafkatest.Start(t)
	users, err := cluster.Log().Create(t.Context(), "users", topic.Config{Partitions: 1, Replicas: 1, Compacted: true})
	must(t, err)
	for _, value := range []string{"a", "b", "a", "c", "a", "d"} {
		must(t, users.Append(t.Context(), topic.Record{Key: []byte(value), Value: []byte(value)}))
	}
	cluster.Compact()
	expect(t, users, 0, "1:b 3:c 4:a 5:d", 6)
}

func TestAnEmptyAnswerShortOfTheEnd(t *testing.T) {
	t.Parallel()
	cluster := kafkatest.Start(t)
	must(t, cluster.CreateTopic("compacted", 1, map[string]string{"cleanup.policy": "compact"}))
	must(t, cluster.CreateTopic("tiered", 1, map[string]string{"remote.storage.enable": "true"}))
	cluster.ControlKey(kmsg.Fetch.Int16(), func(r kmsg.Request) (kmsg.Response, error, bool) {
		cluster.KeepControl()
		reply := r.ResponseKind().(*kmsg.FetchResponse)
		reply.Topics = []kmsg.FetchResponseTopic{{
			TopicID: r.(*kmsg.FetchRequest).Topics[0].TopicID, Partitions: []kmsg.FetchResponseTopicPartition{{HighWatermark: 9, LastStableOffset: 9}},
		}}
		return reply, nil, true
	})
	log := cluster.Log()
	compacted, err := log.Topic(t.Context(), "compacted")
	must(t, err)
	expect(t, compacted, 4, "", 9)
	tiered, err := log.Topic(t.Context(), "tiered")
	must(t, err)
	is(t, readErr(t, tiered, 4), topic.ErrUnavailable)
}

func TestThousandsOfTopicsTakeAFewRequests(t *testing.T) {
	names := []string{"_schemas", "__consumer_offsets", "_confluent-ksql-default__command_topic", "connect-offsets"}
	for i := range 2000 {
		names = append(names, fmt.Sprint("topic-", i))
	}
	cluster := kafkatest.Start(t, kfake.SeedTopics(1, names...))
	log := cluster.Log()
	requests := count(cluster, func(kmsg.Request) bool { return true })
	list, err := log.List(t.Context())
	must(t, err)
	_, errs := topic.DescribeAll(t.Context(), list)
	must(t, errors.Join(errs...))
	if len(list) != len(names) || requests.Load() > 500 {
		t.Errorf("%d topics took %d requests", len(list), requests.Load())
	}
}

func TestReadersAtTheEndShareOnePoll(t *testing.T) {
	cluster := kafkatest.Start(t)
	events := topictest.Create(t, cluster.Log(), "events", 50)
	reads := count(cluster, func(r kmsg.Request) bool {
		fetch, ok := r.(*kmsg.FetchRequest)
		return ok && fetch.MaxWaitMillis == 0
	})
	wake := watch(t, cluster, events)
	kafkatest.Produce(t, cluster.Client(), "events", "a")
	<-wake
	for range 10 {
		expect(t, events, 0, "0:a", 1)
		for partition := range 50 {
			topictest.ReadAll(t, events, partition)
		}
	}
	if reads.Load() > 0 {
		t.Errorf("the readers made %d fetches of their own", reads.Load())
	}
}

func TestSmallReadsShareAFetch(t *testing.T) {
	cluster := kafkatest.Start(t)
	events := topictest.Create(t, cluster.Log(), "events", 1)
	must(t, events.Append(t.Context(), make([]topic.Record, 1000)...))
	fetches := count(cluster, func(r kmsg.Request) bool { return r.Key() == kmsg.Fetch.Int16() })
	if _, next := kafkatest.Drain(t, events, 0); next != 1000 || fetches.Load() != 2 {
		t.Errorf("reading to offset %d took %d fetches, want one and another to find the end", next, fetches.Load())
	}
}

func TestReadingBackwardSharesFetchesToo(t *testing.T) {
	const records, step = 20_000, 100
	cluster := kafkatest.Start(t)
	events := topictest.Create(t, cluster.Log(), "events", 1)
	for range records / step {
		must(t, events.Append(t.Context(), make([]topic.Record, step)...))
	}
	fetches := count(cluster, func(r kmsg.Request) bool { return r.Key() == kmsg.Fetch.Int16() })
	for offset := int64(records - step); offset >= 0; offset -= step {
		read, _, err := events.Read(t.Context(), nil, 0, offset, topic.Limit{Records: step, Bytes: 1 << 20})
		if err != nil || len(read) != step || read[0].Offset != offset {
			t.Fatalf("at %d it read %v, %v", offset, topictest.Offsets(read), err)
		}
	}
	if fetches.Load() > 20 {
		t.Errorf("%d reads took %d fetches", records/step, fetches.Load())
	}
}

func TestReadOnlySendsNothingThatWrites(t *testing.T) {
	cluster := kafkatest.Start(t, kfake.SeedTopics(1, "events"))
	reading := []kmsg.Key{kmsg.ApiVersions, kmsg.Metadata, kmsg.DescribeConfigs, kmsg.ListOffsets, kmsg.Fetch, kmsg.ListGroups}
	others := count(cluster, func(r kmsg.Request) bool {
		metadata, ok := r.(*kmsg.MetadataRequest)
		return !slices.Contains(reading, kmsg.Key(r.Key())) || ok && metadata.AllowAutoTopicCreation
	})
	log := kafkatest.Open(t, kafka.Config{Brokers: cluster.Brokers, ReadOnly: true})
	events, err := log.Topic(t.Context(), "events")
	must(t, err)
	defer events.Notify(make(chan struct{}, 1))()
	must(t, errors.Join(
		errOf(log.Probe(t.Context())), errOf(events.Describe(t.Context())), errOf(events.OffsetAt(t.Context(), 0, 5)),
		readErr(t, events, 0), errOf(events.(topic.Consumed).Groups(t.Context())),
	))
	for _, err := range []error{
		events.Append(t.Context(), topic.Record{}), events.SetCleanup(t.Context(), true, 0),
		log.Delete(t.Context(), "events"), errOf(log.Create(t.Context(), "more", topic.Config{Partitions: 1, Replicas: 1})),
	} {
		is(t, err, kafka.ErrReadOnly)
	}
	if others.Load() > 0 {
		t.Errorf("%d requests could change the cluster", others.Load())
	}
}

func TestBadConfigurations(t *testing.T) {
	brokers := []string{"127.0.0.1:1"}
	for want, config := range map[string]kafka.Config{
		"needs the address": {},
		"only a host":       {Brokers: []string{"SASL_SSL://me:s3cret@broker:9092"}},
		"port":              {Brokers: []string{"broker:many"}},
		`not "GSSAPI"`:      {Brokers: brokers, SASL: kafka.SASL{Mechanism: "GSSAPI", User: "me", Password: "s3cret"}},
		`not ""`:            {Brokers: brokers, SASL: kafka.SASL{User: "me", Password: "s3cret"}},
		"and a password":    {Brokers: brokers, SASL: kafka.SASL{Mechanism: "PLAIN", User: "me"}},
	} {
		if _, err := kafka.Open(config); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
