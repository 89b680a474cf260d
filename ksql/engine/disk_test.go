package engine_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/topic"
)

// tableBytes measures Pebble's tables. Its write-ahead logs have a fixed ceiling, and are reused.
func (r *rig) tableBytes() (total int64) {
	names, err := r.disk.List("")
	r.check(err)
	for _, name := range names {
		if info, err := r.disk.Stat(name); err == nil && (strings.HasSuffix(name, ".sst") || strings.HasSuffix(name, ".blob")) {
			total += info.Size()
		}
	}
	return total
}

// noise returns records that do not compress, a millisecond apart, with keys that repeat after a number.
func noise(count, keys int) []topic.Record {
	random, records := rand.NewChaCha8([32]byte{}), make([]topic.Record, count)
	for i := range records {
		value := make([]byte, 2000)
		_, _ = random.Read(value)
		records[i] = topic.Record{Time: int64(i), Key: fmt.Append(nil, i%keys), Value: fmt.Appendf(nil, "%x", value)}
	}
	return records
}

func TestDiskIsFreed(t *testing.T) {
	const columns = "(k STRING %s, v STRING) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='DELIMITED', PARTITIONS=1%s);"
	clean := func(r *rig) { r.check(r.Log().Clean(t.Context(), time.Now().Add(2*time.Hour))) }
	for name, c := range map[string]struct {
		script string
		keys   int
		free   func(*rig)
	}{
		"by retention":  {"CREATE STREAM s " + fmt.Sprintf(columns, "KEY", ", RETENTION_MS=1000"), 2000, clean},
		"by compaction": {"CREATE TABLE s " + fmt.Sprintf(columns, "PRIMARY KEY", ""), 3, clean},
		"by window expiry": {
			"CREATE STREAM s " + fmt.Sprintf(columns, "KEY", ", RETENTION_MS=1000") +
				"CREATE TABLE w AS SELECT k, MAX(v) FROM s WINDOW TUMBLING (SIZE 1 MINUTE, GRACE PERIOD 1 MINUTE) GROUP BY k;",
			2000,
			func(r *rig) {
				r.exec("INSERT INTO s VALUES ('k', 'now');")
				r.check(r.Drain(t.Context()))
				clean(r)
			},
		},
		"by DROP": {
			"CREATE STREAM s " + fmt.Sprintf(columns, "KEY", "") + "CREATE TABLE w AS SELECT k, MAX(v) FROM s GROUP BY k;",
			2000,
			func(r *rig) { r.exec("DROP TABLE w DELETE TOPIC; DROP STREAM s DELETE TOPIC;") },
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, engine.Config{Stepped: true})
			r.exec(c.script)
			r.produce("s", noise(2000, c.keys)...)
			r.check(r.Drain(t.Context()))
			r.restart() // This moves the records from the write-ahead log to tables.
			before := r.tableBytes()
			if before < 4_000_000 {
				t.Fatalf("the records take only %d bytes", before)
			}
			c.free(r)
			eventually(t, "nine tenths of the space are free", func() bool { return r.tableBytes() < before/10 })
		})
	}
}

func TestFullDiskLosesNothingAcknowledged(t *testing.T) {
	for room := int64(1); room < 40; room += 3 {
		var writes atomic.Int64
		writes.Store(1 << 30)
		memory := vfs.NewCrashableMem()
		r := newRigOn(t, errorfs.Wrap(memory, errorfs.InjectorFunc(func(op errorfs.Op) error {
			if op.Kind == errorfs.OpFileWrite && strings.HasSuffix(op.Path, ".log") && writes.Add(-1) < 0 {
				return syscall.ENOSPC
			}
			return nil
		})), engine.Config{})
		r.exec(clicks + `CREATE TABLE totals AS SELECT page, SUM(n) AS total FROM clicks GROUP BY page;` + click("a", 1))
		writes.Store(room)
		acknowledged := 0
		var err error
		for ; err == nil; acknowledged++ {
			_, err = r.Execute(t.Context(), r.parse(click("a", 1))[0])
		}
		if !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("with room for %d writes: got %v", room, err)
		}
		_ = r.Close() // It may fail again.

		after := newRigOn(t, memory.CrashClone(vfs.CrashCloneCfg{}), engine.Config{})
		// The insert that failed may have reached the disk too, and then counts like any other.
		kept := len(after.records("clicks"))
		if kept != acknowledged && kept != acknowledged+1 {
			t.Fatalf("with room for %d writes: %d rows were acknowledged, and %d are left", room, acknowledged, kept)
		}
		equalLines(t, after.query("SELECT total FROM totals;"), fmt.Sprint("TOTAL=", kept))
	}
}
