package store_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"ksqlworkbench/ksql/store"
)

// participant runs its functions, where it has them.
type participant struct {
	refusal error
	write   func(*store.Tx)
	synced  func()
}

func (p participant) Check() error { return p.refusal }

func (p participant) Write(tx *store.Tx) {
	if p.write != nil {
		p.write(tx)
	}
}

func (participant) Size() int { return 0 }

func (p participant) Synced() {
	if p.synced != nil {
		p.synced()
	}
}

// onLogSync calls hook before each sync of Pebble's write-ahead log.
func onLogSync(fs vfs.FS, hook func() error) vfs.FS {
	return errorfs.Wrap(fs, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if (op.Kind == errorfs.OpFileSyncData || op.Kind == errorfs.OpFileSync) && strings.HasSuffix(op.Path, ".log") {
			return hook()
		}
		return nil
	}))
}

func reopenAfterCrash(t *testing.T, fs *vfs.MemFS) *store.Store {
	t.Helper()
	s, err := store.OpenFS(fs.CrashClone(vfs.CrashCloneCfg{}), "")
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func TestAcknowledgedCommitsSurviveAPowerCut(t *testing.T) {
	fs := vfs.NewCrashableMem()
	s, err := store.OpenFS(fs, "")
	must(t, err)
	defer s.Close()
	var want []string
	for _, key := range []string{"a", "b", "c"} {
		must(t, put(s, store.State, key))
		want = append(want, key)
		wantKeys(t, reopenAfterCrash(t, fs), store.State, want...)
	}
}

func TestOverlappingCommitsShareASync(t *testing.T) {
	const commits = 20
	var syncs atomic.Int32
	var allWritten sync.WaitGroup
	s, err := store.OpenFS(onLogSync(vfs.NewMem(), func() error {
		allWritten.Wait()
		syncs.Add(1)
		return nil
	}), "")
	must(t, err)
	defer s.Close()

	syncs.Store(0)
	allWritten.Add(commits)
	var committers sync.WaitGroup
	for i := range commits {
		committers.Go(func() {
			tx := s.Begin()
			tx.Set(store.State, fmt.Append(nil, i), nil)
			tx.Join(participant{write: func(*store.Tx) { allWritten.Done() }})
			if err := tx.Commit(); err != nil {
				t.Error(err)
			}
		})
	}
	committers.Wait()
	// The first and the last commit may each miss the sync that the rest share.
	if n := syncs.Load(); n < 1 || n > 3 {
		t.Errorf("%d commits took %d syncs", commits, n)
	}
}

func TestOneParticipantRefusesForAll(t *testing.T) {
	s := openMemory(t)
	refusal := errors.New("refused")
	tx := s.Begin()
	tx.Set(store.State, []byte("a"), nil)
	tx.Join(participant{write: func(*store.Tx) { t.Error("Write ran") }, synced: func() { t.Error("Synced ran") }})
	tx.Join(participant{refusal: refusal})
	if err := tx.Commit(); !errors.Is(err, refusal) {
		t.Errorf("got %v, want the refusal", err)
	}
	must(t, put(s, store.State, "b"))
	wantKeys(t, s, store.State, "b")
}

func TestFailedSyncIsNotAcknowledged(t *testing.T) {
	var broken atomic.Bool
	s, err := store.OpenFS(onLogSync(vfs.NewMem(), func() error {
		if broken.Swap(false) {
			return syscall.EIO
		}
		return nil
	}), "")
	must(t, err)
	defer s.Close()
	must(t, put(s, store.State, "acknowledged"))

	broken.Store(true)
	tx := s.Begin()
	tx.Set(store.State, []byte("failed"), nil)
	tx.Join(participant{synced: func() { t.Error("Synced ran") }})
	for _, err := range []error{tx.Commit(), put(s, store.State, "later")} {
		if !errors.Is(err, syscall.EIO) {
			t.Errorf("got %v, want the disk's error", err)
		}
	}
	if !slices.Contains(keysIn(t, s, store.State, store.Range{}), "acknowledged") {
		t.Error("reads stopped working")
	}
}

// withRoom lets only so many more creates and writes of log and table files succeed.
func withRoom(fs vfs.FS, writes *atomic.Int64) vfs.FS {
	return errorfs.Wrap(fs, errorfs.InjectorFunc(func(op errorfs.Op) error {
		grows := op.Kind == errorfs.OpFileWrite || op.Kind == errorfs.OpCreate
		if grows && (strings.HasSuffix(op.Path, ".log") || strings.HasSuffix(op.Path, ".sst")) && writes.Add(-1) < 0 {
			return syscall.ENOSPC
		}
		return nil
	}))
}

// The values are large enough that the disk also fills while Pebble changes log files.
func TestFullDiskGivesAnErrorAndLosesNothing(t *testing.T) {
	for writes := range int64(40) {
		var room atomic.Int64
		room.Store(writes + 1) // Opening creates a log file.
		fs := vfs.NewCrashableMem()
		s, err := store.OpenFS(withRoom(fs, &room), "")
		must(t, err)
		var acknowledged []string
		for err == nil {
			key, tx := fmt.Sprintf("%03d", len(acknowledged)), s.Begin()
			tx.Set(store.State, []byte(key), make([]byte, 100<<10))
			if err = tx.Commit(); err == nil {
				acknowledged = append(acknowledged, key)
			}
		}
		if !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("with room for %d writes: got %v", writes, err)
		}
		must(t, s.Close())
		wantKeys(t, reopenAfterCrash(t, fs), store.State, acknowledged...)
	}
}

func TestOpeningOnAFullDiskGivesAnError(t *testing.T) {
	fs := vfs.NewCrashableMem()
	s, err := store.OpenFS(fs, "")
	must(t, err)
	must(t, errors.Join(put(s, store.State, "acknowledged"), s.Close()))
	var room atomic.Int64
	defer room.Store(1000) // Pebble goes on trying until there is room.
	if _, err := store.OpenFS(withRoom(fs, &room), ""); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v, want the disk's error", err)
	}
	wantKeys(t, reopenAfterCrash(t, fs), store.State, "acknowledged")
}
