package builtin

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic"
)

func sampleRecords(n int) []topic.Record {
	random := rand.New(rand.NewPCG(1, 2))
	records := make([]topic.Record, n)
	for i := range records {
		user := random.IntN(100_000)
		records[i] = topic.Record{
			Time:  1700000000000 + int64(i),
			Key:   fmt.Append(nil, "User_", user),
			Value: fmt.Appendf(nil, `{"VIEWTIME":%d,"USERID":"User_%d","PAGEID":"Page_%d"}`, random.Int64N(1e12), user, random.IntN(100)),
		}
	}
	return records
}

func reportRate(b *testing.B, recordsEach int) {
	b.ReportMetric(float64(b.N*recordsEach)/b.Elapsed().Seconds(), "records/s")
}

// filled returns a topic on disk with a million records.
func filled(b *testing.B, dir string) *Topic {
	events, records := create(b, openOn(b, vfs.Default, dir), plain), sampleRecords(10_000)
	for range 100 {
		must(b, events.Append(b.Context(), records...))
	}
	return events
}

func BenchmarkAppendSynced(b *testing.B) {
	for _, size := range []int{1, 100, 10_000} {
		b.Run(fmt.Sprint("batch of ", size), func(b *testing.B) {
			events, records := create(b, openOn(b, vfs.Default, b.TempDir()), plain), sampleRecords(size)
			for b.Loop() {
				must(b, events.Append(b.Context(), records...))
			}
			reportRate(b, size)
		})
	}
}

func BenchmarkAppendSyncedFromManyWriters(b *testing.B) {
	events, record := create(b, openOn(b, vfs.Default, b.TempDir()), plain), sampleRecords(1)
	b.SetParallelism(32)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if err := events.Append(b.Context(), record...); err != nil {
				b.Error(err)
			}
		}
	})
	reportRate(b, 1)
}

func BenchmarkRead(b *testing.B) {
	events, limit := filled(b, b.TempDir()), topic.Limit{Records: 2000, Bytes: 1 << 20}
	var records []topic.Record
	var offset int64
	for b.Loop() {
		var err error
		records, offset, err = events.Read(b.Context(), records[:0], 0, offset%1e6, limit)
		must(b, err)
	}
	reportRate(b, limit.Records)
}

func BenchmarkOpenWithAMillionRecords(b *testing.B) {
	dir := b.TempDir()
	must(b, filled(b, dir).log.store.Close())
	for b.Loop() {
		s, err := store.Open(dir)
		must(b, err)
		reopen(b, s)
		must(b, s.Close())
	}
}
