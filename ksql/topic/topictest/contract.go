// Package topictest checks that a [topic.Log] keeps the promises of its interface.
package topictest

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"testing"

	"ksqlworkbench/ksql/topic"
)

// Run runs each check as a subtest, on an empty log from open.
func Run(t *testing.T, open func(*testing.T) topic.Log) {
	for name, check := range map[string]func(*testing.T, topic.Log){
		"topics are listed and described":           listedAndDescribed,
		"bad topics are refused":                    badTopicsRefused,
		"the cleanup can be changed":                cleanupChanges,
		"a time leads to an offset":                 offsetsByTime,
		"records come back as they went in":         recordsRoundTrip,
		"an unknown partition is refused":           unknownPartitionRefused,
		"a read keeps to its limits":                readLimits,
		"a recreated topic is another topic":        recreatedTopic,
		"a waiting reader misses no record":         waitingReader,
		"a waiting reader is told of a deletion":    deletionWakes,
		"a reader that stopped is no longer called": stoppedReader,
	} {
		t.Run(name, func(t *testing.T) { check(t, open(t)) })
	}
}

func listedAndDescribed(t *testing.T, log topic.Log) {
	config := topic.Config{Partitions: 2, Replicas: 1, Compacted: true, RetentionMillis: 5000}
	for _, name := range []string{"b", "a", "B"} {
		_, err := log.Create(t.Context(), name, config)
		must(t, err)
	}
	list, err := log.List(t.Context())
	must(t, err)
	var names []string
	for _, listed := range list {
		names = append(names, listed.Name())
	}
	equal(t, names, []string{"B", "a", "b"})

	a, err := log.Topic(t.Context(), "a")
	must(t, err)
	must(t, a.Append(t.Context(), topic.Record{Partition: 1, Key: []byte("k")}))
	description, err := a.Describe(t.Context())
	must(t, err)
	equal(t, description.Config, config)
	equal(t, description.Offsets, []topic.Span{{}, {End: 1}})
	equal(t, a.Partitions(), 2)
}

func badTopicsRefused(t *testing.T, log topic.Log) {
	Create(t, log, "taken", 1)
	good := topic.Config{Partitions: 1, Replicas: 1}
	_, err := log.Create(t.Context(), "taken", good)
	is(t, err, topic.ErrExists)
	_, err = log.Topic(t.Context(), "TAKEN")
	is(t, err, topic.ErrNotFound)
	is(t, log.Delete(t.Context(), "missing"), topic.ErrNotFound)
	for name, config := range map[string]topic.Config{"a b": good, "partitionless": {Replicas: 1}, "copyless": {Partitions: 1}} {
		if _, err := log.Create(t.Context(), name, config); err == nil {
			t.Errorf("created %q with %+v", name, config)
		}
	}
}

func cleanupChanges(t *testing.T, log topic.Log) {
	events := Create(t, log, "events", 2)
	for _, want := range []topic.Config{{Compacted: true}, {Compacted: true, RetentionMillis: 60_000}, {RetentionMillis: 1}, {}} {
		want.Partitions, want.Replicas = 2, 1
		must(t, events.SetCleanup(t.Context(), want.Compacted, want.RetentionMillis))
		if err := events.SetCleanup(t.Context(), !want.Compacted, -1); err == nil {
			t.Error("a negative retention was accepted")
		}
		found, err := log.Topic(t.Context(), "events")
		must(t, err)
		description, err := found.Describe(t.Context())
		must(t, err)
		equal(t, description.Config, want)
	}
}

func offsetsByTime(t *testing.T, log topic.Log) {
	events := Create(t, log, "events", 2)
	for _, times := range [][]int64{{20, 10}, {15}, {30, 25, 40}} {
		var records []topic.Record
		for _, time := range times {
			records = append(records, topic.Record{Partition: 1, Time: time})
		}
		must(t, events.Append(t.Context(), records...))
	}
	for time, want := range map[int64]int64{0: 0, 10: 0, 20: 0, 21: 3, 25: 3, 31: 5, 40: 5, 41: 6} {
		got, err := events.OffsetAt(t.Context(), 1, time)
		must(t, err)
		equal(t, [2]int64{time, got}, [2]int64{time, want})
	}
	empty, err := events.OffsetAt(t.Context(), 0, 10)
	must(t, err)
	equal(t, empty, 0)
}

func recordsRoundTrip(t *testing.T, log topic.Log) {
	events := Create(t, log, "events", 2)
	records := []topic.Record{
		{Partition: 1, Offset: 0, Time: 1700000000000, Key: []byte("k"), Value: []byte("\x00\xff")},
		{Partition: 1, Offset: 1, Time: 5},
		{Partition: 1, Offset: 2, Key: []byte{}, Value: []byte{}},
		{Partition: 1, Offset: 3, Headers: []topic.Header{{Key: "h", Value: []byte("1")}, {Key: "h"}, {Value: []byte{}}}},
	}
	must(t, events.Append(t.Context(), records...))
	equal(t, ReadAll(t, events, 1), records)
	equal(t, len(ReadAll(t, events, 0)), 0)
}

func unknownPartitionRefused(t *testing.T, log topic.Log) {
	events := Create(t, log, "events", 1)
	for _, partition := range []int{-1, 1} {
		_, _, readErr := events.Read(t.Context(), nil, partition, 0, topic.Limit{})
		_, seekErr := events.OffsetAt(t.Context(), partition, 0)
		if appendErr := events.Append(t.Context(), topic.Record{Partition: partition}); appendErr == nil || readErr == nil || seekErr == nil {
			t.Errorf("partition %d: Append gave %v, Read %v and OffsetAt %v", partition, appendErr, readErr, seekErr)
		}
	}
}

func readLimits(t *testing.T, log topic.Log) {
	events := Create(t, log, "events", 1)
	must(t, events.Append(t.Context(), slices.Repeat([]topic.Record{{Value: make([]byte, 10)}}, 6)...))
	for _, test := range []struct {
		offset int64
		limit  topic.Limit
		want   []int64
		next   int64
	}{
		{1, topic.Limit{Records: 2, Bytes: 1000}, []int64{1, 2}, 3},
		{1, topic.Limit{Records: 9, Bytes: 25}, []int64{1, 2, 3}, 4},
		{2, topic.Limit{Records: 9, Bytes: 1}, []int64{2}, 3},
		{4, topic.Limit{Records: 9, Bytes: 1000}, []int64{4, 5}, 6},
		{6, topic.Limit{Records: 9, Bytes: 1000}, nil, 6},
	} {
		records, next, err := events.Read(t.Context(), make([]topic.Record, 1), 0, test.offset, test.limit)
		must(t, err)
		equal(t, Offsets(records[1:]), test.want)
		equal(t, next, test.next)
	}
}

func recreatedTopic(t *testing.T, log topic.Log) {
	old := Create(t, log, "events", 1)
	must(t, old.Append(t.Context(), topic.Record{Value: []byte("old")}))
	must(t, log.Delete(t.Context(), "events"))
	fresh := Create(t, log, "events", 1)

	_, _, readErr := old.Read(t.Context(), nil, 0, 1, topic.Limit{})
	_, describeErr := old.Describe(t.Context())
	_, seekErr := old.OffsetAt(t.Context(), 0, 0)
	for _, err := range []error{readErr, describeErr, seekErr, old.SetCleanup(t.Context(), true, 0), old.Append(t.Context(), topic.Record{})} {
		is(t, err, topic.ErrDeleted)
	}
	if old.ID() == fresh.ID() {
		t.Errorf("both topics have the ID %s", old.ID())
	}
	must(t, fresh.Append(t.Context(), topic.Record{Value: []byte("new")}))
	equal(t, ReadAll(t, fresh, 0), []topic.Record{{Value: []byte("new")}})
}

// waitingReader hangs if a wake-up is lost.
func waitingReader(t *testing.T, log topic.Log) {
	const writersEach, appends = 3, 100
	topics := []topic.Topic{Create(t, log, "left", 1), Create(t, log, "right", 1)}
	wake := make(chan struct{}, 1)
	var writers sync.WaitGroup
	defer writers.Wait()
	for _, to := range topics {
		defer to.Notify(wake)()
		for writer := range writersEach {
			writers.Go(func() { appendCounting(t, to, strconv.Itoa(writer), appends) })
		}
	}
	seen, next := map[string]int64{}, make([]int64, len(topics))
	for remaining := len(topics) * writersEach * appends; remaining > 0; {
		before := remaining
		for i, from := range topics {
			records, after, err := from.Read(t.Context(), nil, 0, next[i], topic.Limit{Records: 7, Bytes: 1000})
			must(t, err)
			for _, r := range records {
				writer := from.Name() + string(r.Key)
				equal(t, r.Time, seen[writer])
				seen[writer]++
			}
			next[i], remaining = after, remaining-len(records)
		}
		if remaining == before {
			<-wake
		}
	}
}

func appendCounting(t *testing.T, to topic.Topic, key string, count int64) {
	for i := range count {
		if err := to.Append(t.Context(), topic.Record{Key: []byte(key), Time: i}); err != nil {
			t.Error(err)
		}
	}
}

func deletionWakes(t *testing.T, log topic.Log) {
	events := Create(t, log, "events", 1)
	wake := make(chan struct{}, 1)
	defer events.Notify(wake)()
	must(t, log.Delete(t.Context(), "events"))
	<-wake
	_, _, err := events.Read(t.Context(), nil, 0, 0, topic.Limit{})
	is(t, err, topic.ErrDeleted)
}

func stoppedReader(t *testing.T, log topic.Log) {
	events := Create(t, log, "events", 1)
	stopped, waiting := make(chan struct{}, 1), make(chan struct{}, 1)
	events.Notify(stopped)()
	defer events.Notify(waiting)()
	must(t, events.Append(t.Context(), topic.Record{}))
	<-waiting
	equal(t, len(stopped), 0)
}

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

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}
