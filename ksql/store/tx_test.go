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

func TestFullDiskGivesErrorsAndLosesNothing(t *testing.T) {
	fs := vfs.NewCrashableMem()
	var full atomic.Bool
	s, err := store.OpenFS(onLogSync(fs, func() error {
		if full.Load() {
			return syscall.ENOSPC
		}
		return nil
	}), "")
	must(t, err)
	must(t, put(s, store.State, "acknowledged"))

	full.Store(true)
	tx := s.Begin()
	tx.Set(store.State, []byte("failed"), nil)
	tx.Join(participant{synced: func() { t.Error("Synced ran") }})
	for _, err := range []error{tx.Commit(), put(s, store.State, "later")} {
		if !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("got %v, want the disk's error", err)
		}
	}
	if !slices.Contains(keysIn(t, s, store.State, store.Range{}), "acknowledged") {
		t.Error("reads stopped working")
	}
	_ = s.Close() // It may report the full disk again.
	wantKeys(t, reopenAfterCrash(t, fs), store.State, "acknowledged")
}
