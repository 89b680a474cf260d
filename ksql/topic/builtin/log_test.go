package builtin

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/topictest"
)

var plain = topic.Config{Partitions: 1, Replicas: 1}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}

func openOn(t testing.TB, fs vfs.FS, dir string) *Log {
	t.Helper()
	s, err := store.OpenFS(fs, dir)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return reopen(t, s)
}

func reopen(t testing.TB, s *store.Store) *Log {
	t.Helper()
	l, err := Open(s)
	must(t, err)
	return l
}

func openMemory(t testing.TB) *Log { return openOn(t, vfs.NewMem(), "") }

func create(t testing.TB, l *Log, config topic.Config) *Topic {
	t.Helper()
	_, err := l.Create(t.Context(), "events", config)
	must(t, err)
	return find(t, l)
}

func find(t testing.TB, l *Log) *Topic {
	t.Helper()
	found, err := l.Find("events")
	must(t, err)
	return found
}

// dump lists a space's entries in hexadecimal.
func dump(t *testing.T, s *store.Store, space store.Space) (entries []string) {
	t.Helper()
	must(t, s.Scan(space, store.Range{}, func(key, value []byte) error {
		entries = append(entries, fmt.Sprintf("%c %x = %x", key[0], key[1:], value))
		return nil
	}))
	return entries
}

func TestContract(t *testing.T) {
	topictest.Run(t, func(t *testing.T) topic.Log { return openMemory(t) })
}

// A change here would leave released data unreadable.
func TestStoredLayoutIsVersion1(t *testing.T) {
	l := openMemory(t)
	l.now = func() time.Time { return time.UnixMilli(0x1234) }
	const stored = `{"id":"7","partitions":2,"replicas":3,"compacted":true,"retentionMillis":9000}`
	must(t, l.load("events", []byte(stored)))
	events := find(t, l)
	must(t, events.SetCleanup(t.Context(), true, 9000))
	must(t, events.Append(t.Context(),
		topic.Record{Partition: 1, Time: 9, Key: []byte("k"), Value: []byte("old")},
		topic.Record{Partition: 1, Time: 3, Value: []byte{}, Headers: []topic.Header{{Key: "h"}}},
		topic.Record{Partition: 1, Time: 9, Key: []byte("k"), Value: []byte("old")},
		topic.Record{Partition: 1, Time: 2, Key: []byte("k"), Value: []byte("v")},
	))
	must(t, events.compactPartition(t.Context(), 1, 0x1234))
	equal(t, dump(t, l.store, store.Log), []string{
		"b 0000000000000007" + "00000001" + "0000000000000003 = " +
			"00" + "06" + "00" + "01" + "01" + "0268" + "00" +
			"01" + "01" + "026b" + "0276" + "00" +
			"0000000000000002" + "0000000000000003" + "0000000000001234",
		"c 0000000000000007" + "00000001 = 000402",
		"e 0000000000000007" + "00000001 = 04",
		fmt.Sprintf("t %x = %x", "events", stored),
	})
}

func TestEverythingSurvivesAPowerCut(t *testing.T) {
	fs := vfs.NewCrashableMem()
	before := create(t, openOn(t, fs, ""), topic.Config{Partitions: 2, Replicas: 3})
	must(t, before.SetCleanup(t.Context(), true, 1234))
	must(t, before.Append(t.Context(), topic.Record{Partition: 1, Value: []byte("a")}))

	after := find(t, openOn(t, fs.CrashClone(vfs.CrashCloneCfg{}), ""))
	must(t, after.Append(t.Context(), topic.Record{Partition: 1, Value: []byte("b")}))
	equal(t, after.ID(), before.ID())
	equal(t, after.config, topic.Config{Partitions: 2, Replicas: 3, Compacted: true, RetentionMillis: 1234})
	equal(t, topictest.ReadAll(t, after, 1), []topic.Record{
		{Partition: 1, Offset: 0, Value: []byte("a")},
		{Partition: 1, Offset: 1, Value: []byte("b")},
	})
}

func TestStagedRecordsGetOffsetsInCommitOrder(t *testing.T) {
	l := openMemory(t)
	events := create(t, l, plain)
	stage := func(value string) *store.Tx {
		tx := l.store.Begin()
		must(t, events.Stage(tx).Add(&topic.Record{Value: []byte(value)}))
		return tx
	}
	first, _, second := stage("staged first"), stage("abandoned"), stage("committed first")
	equal(t, len(topictest.ReadAll(t, events, 0)), 0)
	must(t, errors.Join(second.Commit(), first.Commit()))
	equal(t, topictest.ReadAll(t, events, 0), []topic.Record{
		{Offset: 0, Value: []byte("committed first")},
		{Offset: 1, Value: []byte("staged first")},
	})
}

func TestRecordIsUnseenUntilSynced(t *testing.T) {
	var hold atomic.Bool
	release := make(chan struct{})
	l := openOn(t, errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpFileSyncData && hold.Load() {
			<-release
		}
		return nil
	})), "")
	events := create(t, l, plain)
	must(t, events.Append(t.Context(), topic.Record{}))

	hold.Store(true)
	appended := make(chan error)
	go func() { appended <- events.Append(t.Context(), topic.Record{}) }()
	for written := false; !written; time.Sleep(time.Millisecond) {
		_, written, _ = l.store.Get(store.Log, events.blockKey(0, 1))
	}
	whileSyncing := topictest.ReadAll(t, events, 0)
	close(release)
	must(t, <-appended)
	equal(t, topictest.Offsets(whileSyncing), []int64{0})
	equal(t, topictest.Offsets(topictest.ReadAll(t, events, 0)), []int64{0, 1})
}

func TestRemovalFailsAStagedAppendAndLeavesNothing(t *testing.T) {
	for name, remove := range map[string]func(*Log) error{
		"delete": func(l *Log) error { return l.Delete(t.Context(), "events") },
		"wipe":   func(l *Log) error { return l.Wipe(t.Context()) },
	} {
		t.Run(name, func(t *testing.T) {
			l := openMemory(t)
			events := create(t, l, topic.Config{Partitions: 1, Replicas: 1, Compacted: true})
			must(t, events.Append(t.Context(), topic.Record{}))
			must(t, l.Clean(t.Context(), time.Now().Add(2*time.Hour)))
			tx := l.store.Begin()
			tx.Set(store.Offsets, []byte("query"), []byte("1"))
			must(t, events.Stage(tx).Add(&topic.Record{}))

			must(t, remove(l))
			if err := tx.Commit(); !errors.Is(err, topic.ErrDeleted) {
				t.Errorf("got %v, want ErrDeleted", err)
			}
			equal(t, append(dump(t, l.store, store.Log), dump(t, l.store, store.Offsets)...), nil)
			equal(t, len(l.all()), 0)
		})
	}
}

func TestLimitsAreStated(t *testing.T) {
	l := openMemory(t)
	events := create(t, l, plain)
	largest := topic.Record{Value: make([]byte, MaxRecordSize)}
	tooLarge := topic.Record{Key: []byte("k"), Value: largest.Value}
	_, createErr := l.Create(t.Context(), "wide", topic.Config{Partitions: MaxPartitions + 1, Replicas: 1})
	for want, err := range map[string]error{"at most 1000": createErr, "8 MiB": events.Append(t.Context(), topic.Record{}, tooLarge)} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	must(t, events.Append(t.Context(), largest))
	records := topictest.ReadAll(t, events, 0)
	equal(t, []int{len(records), records[0].Size()}, []int{1, MaxRecordSize})
}

func FuzzDamagedBlockGivesNoPanic(f *testing.F) {
	var w blockWriter
	w.add(&topic.Record{Key: []byte("k"), Headers: []topic.Header{{Key: "h"}}}, 0, 0)
	for _, block := range w.blocks {
		for cut := range block {
			f.Add(block[cut:])
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := openBlock(0, data)
		for r := new(topic.Record); err == nil && b.next(r); {
			if r.Size() > len(data) {
				t.Errorf("%d bytes gave a record of %d", len(data), r.Size())
			}
		}
	})
}
