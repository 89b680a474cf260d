package engine_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/topic"
)

const (
	backlogSource = `CREATE STREAM s (k STRING KEY, n BIGINT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=2, TIMESTAMP='n');`
	backlogSize   = 30_000 // several pages of each partition
)

// backlog numbers its records, of which every thousandth is not JSON.
func backlog() []topic.Record {
	records := make([]topic.Record, backlogSize)
	for n := range records {
		records[n] = topic.Record{Partition: n % 2, Key: fmt.Append(nil, n%10), Value: fmt.Appendf(nil, `{"n":%d}`, n)}
		if n%1000 == 999 {
			records[n].Value = []byte("{")
		}
	}
	return records
}

func TestReadingAheadKeepsEachRowInItsPlace(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(backlogSource)
	r.produce("s", backlog()...)
	n, skipped := 0, ""
	for _, line := range r.query("SELECT k, n FROM s;") {
		if strings.HasPrefix(line, "skipped") {
			skipped = line
			continue
		}
		if n%1000 == 999 {
			n++
		}
		equalLines(t, []string{line}, fmt.Sprintf("K=%d N=%d", n%10, n))
		n++
	}
	if n != backlogSize-1 || !strings.Contains(skipped, "offset 14999 of partition 1") {
		t.Errorf("the rows end before %d, and the last notice is %q", n, skipped)
	}
}

func liveBytes() int {
	runtime.GC()
	runtime.GC() // The first only marks what is in pools.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAQueryThatHasCaughtUpLetsGoOfItsBacklog(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(backlogSource)
	r.produce("s", backlog()...)
	const queries = 4
	before := liveBytes()
	for range queries {
		cursor := r.start("SELECT k, n FROM s EMIT CHANGES;")
		for rows := 0; rows < backlogSize-30; {
			batch, err := cursor.Next(t.Context())
			r.check(err)
			rows += len(batch.Rows)
		}
	}
	if each := (liveBytes() - before) / queries; each > 2<<20 {
		t.Errorf("each query holds %d KB", each>>10)
	}
}

func TestNoBatchIsCommittedAfterOneThatFailed(t *testing.T) {
	for _, room := range []int32{2, 5, 11} {
		memory, syncs := vfs.NewCrashableMem(), errorfs.OnIndex(-1)
		r := newRigOn(t, errorfs.Wrap(memory, errorfs.InjectorFunc(func(op errorfs.Op) error {
			if op.Kind == errorfs.OpFileSyncData && strings.HasSuffix(op.Path, ".log") && syncs.Evaluate(op) {
				return syscall.EIO
			}
			return nil
		})), engine.Config{})
		r.batchSize = 1000
		r.restart()
		r.exec(backlogSource)
		r.produce("s", backlog()...)
		syncs.Store(room)
		r.exec("CREATE TABLE totals AS SELECT k, COUNT(*) AS total FROM s GROUP BY k;")
		if err := r.Drain(t.Context()); err == nil || !strings.Contains(err.Error(), "cannot be written") {
			t.Fatalf("with room for %d syncs: got %v", room, err)
		}
		_ = r.Close() // It may fail again.

		after := newRigOn(t, memory.CrashClone(vfs.CrashCloneCfg{}), engine.Config{})
		equalLines(t, after.query("SELECT total FROM totals WHERE k IN ('0', '9');"), "TOTAL=3000", "TOTAL=2970")
		if written := len(after.records("TOTALS")); written != backlogSize-30 {
			t.Errorf("with room for %d syncs: %d changes were written", room, written)
		}
	}
}

func TestStreamsTombstoneHoldsUpNoRow(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(backlogSource)
	records := backlog()
	for n := 1; n < backlogSize; n += 5000 { // Some are read ahead.
		records[n].Value, records[n].Time = nil, time.Now().UnixMilli()
	}
	r.produce("s", records...)
	last := -1
	for _, line := range r.query("SELECT n FROM s;") {
		if n, err := strconv.Atoi(strings.TrimPrefix(line, "N=")); err == nil {
			if n < last {
				t.Fatalf("row %d came after row %d", n, last)
			}
			last = n
		}
	}
	if last != backlogSize-2 {
		t.Errorf("the last row is %d", last)
	}
}
