package kafka_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
	"ksqlworkbench/ksql/topic/topictest"
)

// await reads as the engine does, so it hangs if a wake-up is lost.
func await(t *testing.T, from topic.Topic, wake <-chan struct{}, offset int64) string {
	for {
		records, _, err := from.Read(t.Context(), nil, 0, offset, topic.Limit{})
		if len(records) > 0 {
			return string(records[0].Value)
		}
		if !errors.Is(err, topic.ErrUnavailable) {
			must(t, err)
		}
		<-wake
	}
}

func TestAClusterThatGoesAndComesBack(t *testing.T) {
	t.Parallel()
	cluster := kafkatest.Start(t, kfake.DataDir(t.TempDir()))
	log := cluster.Log()
	events := topictest.Create(t, log, "events", 1)
	must(t, events.Append(t.Context(), topic.Record{Value: []byte("a")}))
	wake := watch(t, cluster, events)

	cluster.Close()
	for readErr(t, events, 1) == nil {
		<-wake
	}
	for _, err := range []error{
		readErr(t, events, 1), errOf(events.Describe(t.Context())), errOf(events.OffsetAt(t.Context(), 0, 0)), events.Append(t.Context(), topic.Record{}),
		errOf(log.List(t.Context())), errOf(log.Topic(t.Context(), "events")), errOf(log.Create(t.Context(), "more", topic.Config{Partitions: 1, Replicas: 1})),
		log.Delete(t.Context(), "events"), events.SetCleanup(t.Context(), true, 0), errOf(events.(topic.Consumed).Groups(t.Context())),
	} {
		is(t, err, topic.ErrUnavailable)
	}

	cluster.Restart()
	kafkatest.Produce(t, cluster.Client(), "events", "b")
	if got := await(t, events, wake, 1); got != "b" {
		t.Errorf("read %q", got)
	}
	must(t, events.Append(t.Context(), topic.Record{Value: []byte("c")}))
	expect(t, events, 0, "0:a 1:b 2:c", 3)
}

func TestReadersAndWritersFollowALeader(t *testing.T) {
	t.Parallel()
	cluster := kafkatest.Start(t, kfake.NumBrokers(3))
	events, other := topictest.Create(t, cluster.Log(), "events", 1), cluster.Log()
	watched, err := other.Topic(t.Context(), "events")
	must(t, err)
	wake := make(chan struct{}, 1)
	defer watched.Notify(wake)()
	for offset := range int64(3) {
		must(t, cluster.MoveTopicPartition("events", 0, (cluster.LeaderFor("events", 0)+1)%3))
		expect(t, events, offset, "", offset)
		must(t, events.Append(t.Context(), topic.Record{Value: fmt.Append(nil, offset)}))
		if got := await(t, watched, wake, offset); got != fmt.Sprint(offset) {
			t.Errorf("read %q at %d", got, offset)
		}
	}
}

func TestASilentBrokerIsUnavailable(t *testing.T) {
	t.Parallel()
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	_, err = kafkatest.Open(t, kafka.Config{Brokers: []string{silent.Addr().String()}}).List(t.Context())
	is(t, err, topic.ErrUnavailable)
	is(t, err, os.ErrDeadlineExceeded)
}

func TestAWriteIsAppliedOnceThoughItsAnswerIsLost(t *testing.T) {
	t.Parallel()
	cluster := kafkatest.Start(t)
	events := topictest.Create(t, cluster.Log(), "events", 1)
	lost := cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Err: kerr.RequestTimedOut})
	must(t, events.Append(t.Context(), topic.Record{Value: []byte("a")}))
	expect(t, events, 0, "0:a", 1)
	if lost.Hits() != 1 {
		t.Errorf("%d answers were lost", lost.Hits())
	}
}

func TestAWriteThatIsNeverConfirmedSaysSo(t *testing.T) {
	t.Parallel()
	cluster := kafkatest.Start(t)
	log := cluster.Log()
	events := topictest.Create(t, log, "events", 1)
	ctx, giveUp := context.WithCancel(t.Context())
	losing := cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Err: kerr.RequestTimedOut, Count: -1, When: func(kmsg.Request) bool {
		giveUp()
		return true
	}})
	appendErr := events.Append(ctx, topic.Record{Value: []byte("a")})
	losing.Remove()
	must(t, events.Append(t.Context(), topic.Record{Value: []byte("b")}))
	expect(t, events, 0, "0:a 1:b", 2)

	var deletes atomic.Int32
	cluster.ControlKey(kmsg.DeleteTopics.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		cluster.KeepControl()
		deletes.Add(1)
		return nil, io.EOF, true
	})
	for _, err := range []error{appendErr, log.Delete(t.Context(), "events")} {
		if !errors.Is(err, topic.ErrUncertain) || errors.Is(err, topic.ErrUnavailable) {
			t.Errorf("got %v", err)
		}
	}
	if deletes.Load() != 1 {
		t.Errorf("the deletion was sent %d times", deletes.Load())
	}
}

func TestAClosedLogWakesItsReaders(t *testing.T) {
	cluster := kafkatest.Start(t)
	log := cluster.Log()
	events := topictest.Create(t, log, "events", 1)
	wake := watch(t, cluster, events)
	must(t, log.Close())
	<-wake
	is(t, readErr(t, events, 0), topic.ErrUnavailable)
	is(t, errOf(log.List(t.Context())), topic.ErrUnavailable)
}
