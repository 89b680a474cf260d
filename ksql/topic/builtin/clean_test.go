package builtin

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/topictest"
)

var noon = time.Date(2024, 1, 2, 12, 0, 0, 0, time.UTC)

func writeAt(t *testing.T, to *Topic, when time.Time, records ...topic.Record) {
	t.Helper()
	to.log.now = func() time.Time { return when }
	must(t, to.Append(t.Context(), records...))
}

func offsetsAfterClean(t *testing.T, of *Topic, now time.Time) []int64 {
	t.Helper()
	must(t, of.log.Clean(t.Context(), now))
	return topictest.Offsets(topictest.ReadAll(t, of, 0))
}

func TestNothingIsCleanedByDefault(t *testing.T) {
	events := create(t, openMemory(t), plain)
	writeAt(t, events, noon, topic.Record{Key: []byte("a")}, topic.Record{Key: []byte("a")})
	equal(t, offsetsAfterClean(t, events, noon.AddDate(10, 0, 0)), []int64{0, 1})
}

func TestRetentionTakesFromTheFrontByRecordTime(t *testing.T) {
	l := openMemory(t)
	events := create(t, l, topic.Config{Partitions: 1, Replicas: 1, RetentionMillis: 100})
	for _, recordTime := range []int64{10, 20, 500, 30} {
		writeAt(t, events, noon, topic.Record{Time: recordTime})
	}
	equal(t, offsetsAfterClean(t, events, time.UnixMilli(110)), []int64{0, 1, 2, 3})
	equal(t, offsetsAfterClean(t, events, time.UnixMilli(200)), []int64{2, 3})
	equal(t, offsetsAfterClean(t, events, time.UnixMilli(601)), nil)

	events = find(t, reopen(t, l.store))
	writeAt(t, events, noon, topic.Record{})
	equal(t, events.span(0), topic.Span{Start: 4, End: 5})
	blocks := 0
	must(t, events.scanBlocks(0, 0, func(*block) error { blocks++; return nil }))
	equal(t, blocks, 1)
}

func TestCompactionSparesTheNewestHourOfWrites(t *testing.T) {
	events := create(t, openMemory(t), topic.Config{Partitions: 1, Replicas: 1, Compacted: true})
	a, value := []byte("a"), []byte("v")
	writeAt(t, events, noon,
		topic.Record{Key: a, Value: value},
		topic.Record{Value: value}, // no key
		topic.Record{Key: []byte{}, Value: value},
		topic.Record{Key: []byte{}}, // a tombstone
		topic.Record{Key: a, Value: value},
	)
	writeAt(t, events, noon.Add(30*time.Minute), topic.Record{Key: a, Value: value}, topic.Record{Key: a, Value: value})

	equal(t, offsetsAfterClean(t, events, noon.Add(59*time.Minute)), []int64{0, 1, 2, 3, 4, 5, 6})
	equal(t, offsetsAfterClean(t, events, noon.Add(61*time.Minute)), []int64{1, 3, 4, 5, 6})
	equal(t, offsetsAfterClean(t, events, noon.Add(91*time.Minute)), []int64{1, 3, 6})

	records, next, err := events.Read(t.Context(), nil, 0, 4, topic.Limit{})
	must(t, err)
	equal(t, append(topictest.Offsets(records), next), []int64{6, 7})
}

// Little memory forces many rounds, and large values many rewrites in each.
func TestCompactionKeepsExactlyEachKeysNewestRecord(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			events := create(t, openMemory(t), topic.Config{Partitions: 1, Replicas: 1, Compacted: true})
			var want []topic.Record
			var offset int64
			for range 3 {
				for end := offset + 600; offset < end; {
					batch := make([]topic.Record, 1+random.IntN(60))
					for i := range batch {
						r := topic.Record{
							Offset: offset, Time: random.Int64(),
							Key: fmt.Append(nil, random.IntN(700)), Value: make([]byte, random.IntN(5000)),
						}
						want = slices.DeleteFunc(want, func(old topic.Record) bool { return slices.Equal(old.Key, r.Key) })
						batch[i], want, offset = r, append(want, r), offset+1
					}
					writeAt(t, events, noon, batch...)
				}
				events = find(t, reopen(t, events.log.store))
				events.log.compactionMemory = 10_000
				equal(t, offsetsAfterClean(t, events, noon.Add(2*time.Hour)), topictest.Offsets(want))
				equal(t, topictest.ReadAll(t, events, 0), want)
			}
		})
	}
}

func TestReaderBesideCompactionSeesTheFinalState(t *testing.T) {
	l := openMemory(t)
	events := create(t, l, topic.Config{Partitions: 1, Replicas: 1, Compacted: true})
	const keys, records = 10, 300
	done := make(chan error, 1)
	go func() {
		var err error
		for i := int64(0); i < records && err == nil; i++ {
			if err = events.Append(t.Context(), topic.Record{Key: fmt.Append(nil, i%keys), Time: i}); err == nil {
				err = l.Clean(t.Context(), time.Now().Add(2*time.Hour))
			}
		}
		done <- err
	}()
	for finished := false; !finished; {
		select {
		case err := <-done:
			must(t, err)
			finished = true
		default:
		}
		end := events.span(0).End
		newest := map[string]int64{}
		for _, r := range topictest.ReadAll(t, events, 0) {
			newest[string(r.Key)] = r.Time
		}
		for i := max(0, end-keys); i < end; i++ {
			if got, ok := newest[fmt.Sprint(i%keys)]; !ok || got < i {
				t.Fatalf("after %d records, key %d has %d", end, i%keys, got)
			}
		}
	}
}
