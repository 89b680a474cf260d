package kafkatest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka"
	"ksqlworkbench/ksql/topic/topictest"
)

// Run checks what a log on Kafka promises beyond [topictest.Run], so that the fake
// and a real cluster are held to the same. Each check has a topic of its own, and deletes it.
func Run(t *testing.T, brokers []string) {
	for name, check := range map[string]func(*scene){
		"every codec is read":                        everyCodec,
		"markers and aborted records never show":     transactions,
		"an open transaction is the end for now":     openTransaction,
		"a read below the start begins there":        deletedRecords,
		"another program's record wakes a reader":    foreignRecord,
		"a topic that another recreates is another":  foreignRecreation,
		"a topic that gains partitions says so":      growth,
		"reading leaves no trace":                    noTrace,
		"groups have their state, members and lag":   groups,
		"a change of cleanup keeps the other policy": cleanup,
		"a record that is too large is a plain no":   tooLarge,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &scene{T: t, brokers: brokers, name: "workbench-test-" + rand.Text(), log: Open(t, kafka.Config{Brokers: brokers})}
			s.client = NewClient(t, brokers)
			s.admin, s.topic = kadm.NewClient(s.client), topictest.Create(t, s.log, s.name, 2)
			t.Cleanup(func() { _ = s.log.Delete(context.Background(), s.name) })
			check(s)
		})
	}
}

// A scene has a log under test, and the clients of another program.
type scene struct {
	*testing.T
	brokers []string
	name    string
	log     *kafka.Log
	topic   topic.Topic
	client  *kgo.Client
	admin   *kadm.Client
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scene) equal(got, want any) {
	s.Helper()
	if !reflect.DeepEqual(got, want) {
		s.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// Eventually waits for what a cluster does in its own time.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Drain reads partition 0 a record at a time until none comes. It gives each as offset:value.
func Drain(t testing.TB, from topic.Topic, offset int64) (records string, next int64) {
	t.Helper()
	var words []string
	for {
		read, next, err := from.Read(t.Context(), nil, 0, offset, topic.Limit{})
		if err != nil {
			t.Fatal(err)
		}
		if len(read) == 0 {
			return strings.Join(words, " "), next
		}
		words, offset = append(words, fmt.Sprintf("%d:%s", read[0].Offset, read[0].Value)), next
	}
}

func (s *scene) expect(offset int64, records string, next int64) {
	s.Helper()
	got, gotNext := Drain(s, s.topic, offset)
	s.equal([]any{got, gotNext}, []any{records, next})
}

func (s *scene) describe() topic.Description {
	s.Helper()
	found, err := s.log.Topic(s.Context(), s.name)
	s.must(err)
	d, err := found.Describe(s.Context())
	s.must(err)
	return d
}

// awaitEnd is needed because a broker writes a transaction's marker after it has answered.
func (s *scene) awaitEnd(end int64) {
	s.Helper()
	Eventually(s, fmt.Sprint("the end is ", end), func() bool { return s.describe().Offsets[0].End == end })
}

// await reads as the engine does, so it hangs if a wake-up is lost.
func (s *scene) await(wake <-chan struct{}, offset int64) ([]topic.Record, error) {
	for {
		records, next, err := s.topic.Read(s.Context(), nil, 0, offset, topic.Limit{})
		if len(records) > 0 || err != nil {
			return records, err
		}
		offset = next
		<-wake
	}
}

func (s *scene) listen() <-chan struct{} {
	wake := make(chan struct{}, 1)
	s.Cleanup(s.topic.Notify(wake))
	return wake
}

func everyCodec(s *scene) {
	var want []string
	for i, codec := range []kgo.CompressionCodec{kgo.NoCompression(), kgo.GzipCompression(), kgo.SnappyCompression(), kgo.Lz4Compression(), kgo.ZstdCompression()} {
		value := strings.Repeat(fmt.Sprint(i), 500) // A batch that would not shrink is sent as it is.
		Produce(s, NewClient(s, s.brokers, kgo.ProducerBatchCompression(codec)), s.name, value)
		want = append(want, fmt.Sprintf("%d:%s", i, value))
	}
	s.expect(0, strings.Join(want, " "), 5)
}

func transactions(s *scene) {
	Begin(s, s.brokers, s.name, "a", "b")(kgo.TryCommit)
	s.awaitEnd(3)
	Begin(s, s.brokers, s.name, "x", "y")(kgo.TryAbort)
	s.awaitEnd(6)
	abort := Begin(s, s.brokers, s.name, "z")
	Produce(s, s.client, s.name, "c")
	abort(kgo.TryAbort)
	s.awaitEnd(9)
	s.expect(4, "7:c", 9)
	s.expect(0, "0:a 1:b 7:c", 9)
	s.expect(8, "", 9)
	count, atMost := s.describe().Records()
	s.equal([]any{count, atMost}, []any{int64(9), true})
}

func openTransaction(s *scene) {
	Produce(s, s.client, s.name, "a")
	end := Begin(s, s.brokers, s.name, "b")
	wake := s.listen()
	s.must(s.topic.Append(s.Context(), topic.Record{Value: []byte("c")}))
	s.expect(0, "0:a", 1)
	s.equal(s.describe().Offsets[0], topic.Span{End: 1})
	at, err := s.topic.OffsetAt(s.Context(), 0, time.Now().Add(time.Minute).UnixMilli())
	s.must(err)
	s.equal(at, int64(1))

	end(kgo.TryCommit)
	_, err = s.await(wake, 1)
	s.must(err)
	s.expect(1, "1:b 2:c", 4)
}

func deletedRecords(s *scene) {
	Produce(s, s.client, s.name, "a", "b", "c")
	var offsets kadm.Offsets
	offsets.AddOffset(s.name, 0, 2, -1)
	deleted, err := s.admin.DeleteRecords(s.Context(), offsets)
	s.must(errors.Join(err, deleted.Error()))
	s.expect(0, "2:c", 3)
	s.expect(50, "", 50)
	s.equal(s.describe().Offsets[0], topic.Span{Start: 2, End: 3})
}

func foreignRecord(s *scene) {
	wake := s.listen()
	for offset := range int64(20) {
		Produce(s, s.client, s.name, fmt.Sprint(offset))
		records, err := s.await(wake, offset)
		s.must(err)
		s.equal(string(records[0].Value), fmt.Sprint(offset))
	}
}

func foreignRecreation(s *scene) {
	s.must(s.topic.Append(s.Context(), topic.Record{Value: []byte("old")}))
	wake, other := s.listen(), Open(s, kafka.Config{Brokers: s.brokers})
	s.must(other.Delete(s.Context(), s.name))
	fresh := topictest.Create(s, other, s.name, 2)
	s.must(fresh.Append(s.Context(), topic.Record{Value: []byte("a")}, topic.Record{Value: []byte("b")}))

	_, readErr := s.await(wake, 1)
	for _, err := range []error{readErr, s.topic.Append(s.Context(), topic.Record{})} {
		if !errors.Is(err, topic.ErrDeleted) {
			s.Errorf("got %v", err)
		}
	}
	var err error
	s.topic, err = s.log.Topic(s.Context(), s.name)
	s.must(err)
	s.equal(s.topic.ID(), fresh.ID())
	s.must(s.topic.Append(s.Context(), topic.Record{Value: []byte("c")}))
	s.expect(0, "0:a 1:b 2:c", 3)
}

func growth(s *scene) {
	s.must(s.topic.Append(s.Context(), topic.Record{}))
	added, err := s.admin.CreatePartitions(s.Context(), 1, s.name)
	s.must(errors.Join(err, added.Error()))
	Eventually(s, "the topic has grown", func() bool {
		_, err := s.topic.Describe(s.Context())
		return errors.Is(err, topic.ErrGrown)
	})
	grown, err := s.log.Topic(s.Context(), s.name)
	s.must(err)
	s.equal(grown.ID(), s.topic.ID())
	s.must(grown.Append(s.Context(), topic.Record{Partition: 2}, topic.Record{}))
	s.equal(s.describe().Offsets, []topic.Span{{End: 2}, {}, {End: 1}})
}

func noTrace(s *scene) {
	Produce(s, s.client, s.name, "a")
	s.listen()
	s.expect(0, "0:a", 1)
	missing := s.name + "-missing"
	for range 2 {
		if _, err := s.log.Topic(s.Context(), missing); !errors.Is(err, topic.ErrNotFound) {
			s.Errorf("got %v", err)
		}
	}
	s.equal(len(s.groups()), 0)
	topictest.Create(s, s.log, missing, 1) // It would exist by now, had asking created it.
	s.must(s.log.Delete(s.Context(), missing))
}

func (s *scene) groups() (groups []topic.Group) {
	Eventually(s, "the groups can be listed", func() bool {
		var err error
		if groups, err = s.topic.(topic.Consumed).Groups(s.Context()); !errors.Is(err, topic.ErrUnavailable) {
			s.must(err) // A coordinator that is still loading is no failure.
		}
		return err == nil
	})
	return groups
}

func groups(s *scene) {
	Produce(s, s.client, s.name, "a", "b", "c")
	consume := func(group string, options ...kgo.Opt) *kgo.Client {
		s.Cleanup(func() { _, _ = s.admin.DeleteGroup(context.Background(), s.name+"-"+group) })
		client := NewClient(s, s.brokers, append(options, kgo.ClientID(group), kgo.ConsumerGroup(s.name+"-"+group), kgo.ConsumeTopics(s.name), kgo.DisableAutoCommit(), kgo.FetchMaxWait(50*time.Millisecond))...)
		s.must(client.CommitRecords(s.Context(), client.PollRecords(s.Context(), 1).Records()...))
		return client
	}
	consume("classic")
	consume("gone").Close()
	consume("modern", kgo.ServerSideBalancer())

	var got []topic.Group
	Eventually(s, "the groups have settled", func() bool {
		got = s.groups()
		return !slices.ContainsFunc(got, func(g topic.Group) bool { return g.State != "Stable" && g.State != "Empty" })
	})
	for _, g := range got {
		for i, claim := range g.Claims {
			s.equal(claim.Host != "", claim.Client != "")
			g.Claims[i].Host = ""
		}
	}
	read := func(by string) []topic.Claim {
		return []topic.Claim{{Committed: 1, End: 3, Client: by}, {Partition: 1, Committed: -1, Client: by}}
	}
	s.equal(got, []topic.Group{
		{Name: s.name + "-classic", State: "Stable", Members: 1, Claims: read("classic")},
		{Name: s.name + "-gone", State: "Empty", Claims: read("")[:1]},
		{Name: s.name + "-modern", State: "Stable", Members: 1, Claims: read("modern")},
	})
}

// configure takes the policy, retention.ms and retention.bytes.
func (s *scene) configure(settings string) {
	var changes []kadm.AlterConfig
	for i, value := range strings.Fields(settings) {
		changes = append(changes, kadm.AlterConfig{Name: cleanupSettings[i], Value: &value})
	}
	_, err := s.admin.AlterTopicConfigs(s.Context(), changes, s.name)
	s.must(err)
	Eventually(s, "the settings are "+settings, func() bool { return s.settings() == settings })
}

var cleanupSettings = []string{"cleanup.policy", "retention.ms", "retention.bytes"}

func (s *scene) settings() string {
	described, err := s.admin.DescribeTopicConfigs(s.Context(), s.name)
	s.must(err)
	values := map[string]string{}
	for _, c := range described[0].Configs {
		values[c.Key] = c.MaybeValue()
	}
	return values[cleanupSettings[0]] + " " + values[cleanupSettings[1]] + " " + values[cleanupSettings[2]]
}

func cleanup(s *scene) {
	type policy struct {
		compacted bool
		millis    int64
	}
	for _, test := range []struct {
		before     string
		shown, set policy
		bytes      int64
		after      string
	}{
		{"compact,delete -1 -1", policy{true, 0}, policy{true, 0}, 0, "compact,delete -1 -1"},
		{"compact 7000 -1", policy{true, 0}, policy{true, 0}, 0, "compact 7000 -1"},
		{"compact 7000 -1", policy{true, 0}, policy{false, 0}, 0, "delete -1 -1"},
		{"compact 7000 500", policy{true, 0}, policy{true, 9000}, 0, "compact,delete 9000 -1"},
		{"delete 7000 500", policy{false, 7000}, policy{true, 0}, 500, "compact,delete -1 500"},
		{"delete,compact 7000 500", policy{true, 7000}, policy{true, 9000}, 500, "delete,compact 9000 500"},
		{"delete 0 -1", policy{false, 1}, policy{true, 0}, 0, "compact 0 -1"},
	} {
		s.configure(test.before)
		d := s.describe()
		s.equal([]any{test.before, policy{d.Compacted, d.RetentionMillis}, d.RetentionBytes}, []any{test.before, test.shown, test.bytes})
		s.must(s.topic.SetCleanup(s.Context(), test.set.compacted, test.set.millis))
		s.equal(s.settings(), test.after)
	}
}

func tooLarge(s *scene) {
	large := topic.Record{Value: make([]byte, 2<<20)}
	if err := s.topic.Append(s.Context(), large); !errors.Is(err, topic.ErrRefused) || errors.Is(err, topic.ErrUncertain) {
		s.Errorf("alone it gave %v", err)
	}
	err := s.topic.Append(s.Context(), topic.Record{Value: []byte("a")}, large)
	if !errors.Is(err, topic.ErrUncertain) || !strings.Contains(err.Error(), "1 of 2 records") {
		s.Errorf("with another it gave %v", err)
	}
	s.expect(0, "0:a", 1)
}
