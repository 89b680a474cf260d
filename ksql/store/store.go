// Package store keeps the embedded engine's data in one Pebble database, so
// that a single transaction can commit a query's output, state and offsets.
//
// A Store is safe for concurrent use. A commit is atomic, and returns only once
// it is on disk; commits that overlap share one sync. A read may see a commit
// that is still waiting for its sync.
//
// After a failed write nobody can tell what reached the disk, so the store
// refuses further commits until it is opened again. Nothing that was
// acknowledged is lost, and reads go on working.
//
// # Layout
//
// The folder holds Pebble's files and a file named FORMAT, with the format
// version as decimal text. In version 1, a Pebble key is the byte of its
// [Space] followed by the caller's key.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// ErrClosed is returned by every call on a store that has been closed.
var ErrClosed = errors.New("the store is closed")

// A Store is an open database.
type Store struct {
	db   *pebble.DB
	lock io.Closer

	order sync.Mutex // Puts commits in sequence. It is not held during their sync.
	// writable ends with the first write that fails.
	writable    context.Context
	endWritable context.CancelCauseFunc

	reclaimer reclaimer
	// open ends when Close is called.
	open    context.Context
	endOpen context.CancelFunc

	mu     sync.Mutex
	closed bool
	users  sync.WaitGroup
}

// Open opens the store in dir, creating it if need be. It fails with a
// [*LockedError] if dir is in use, and with a [*VersionError] if a newer
// release wrote it.
func Open(dir string) (*Store, error) {
	dir, err := resolveFolder(dir)
	if err != nil {
		return nil, err
	}
	return OpenFS(vfs.Default, dir)
}

// OpenMemory opens an empty store that lasts until it is closed.
func OpenMemory() (*Store, error) {
	return OpenFS(vfs.NewMem(), "")
}

// OpenFS is like [Open] for an existing folder of any of Pebble's file systems,
// such as one that simulates crashes.
func OpenFS(fs vfs.FS, dir string) (*Store, error) {
	lock, err := lockFolder(fs, dir)
	if err != nil {
		return nil, err
	}
	if err := checkFormat(fs, dir); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	s := &Store{lock: lock}
	s.open, s.endOpen = context.WithCancel(context.Background())
	s.writable, s.endWritable = context.WithCancelCause(context.Background())
	if err := s.openPebble(dir, pebbleOptions(walGuard{FS: fs, store: s}, lock, s.fail)); err != nil {
		return nil, fmt.Errorf("open the data in %s: %w", dir, err)
	}
	return s, nil
}

// openPebble releases the lock if it fails. On a full disk Pebble would wait
// for room and cannot be stopped, so it is left to finish in the background.
func (s *Store) openPebble(dir string, options *pebble.Options) error {
	opened := make(chan error, 1)
	go func() {
		var err error
		if s.db, err = pebble.Open(dir, options); err != nil {
			err = errors.Join(err, s.lock.Close())
		}
		opened <- err
	}()
	select {
	case err := <-opened:
		return err
	case <-s.writable.Done():
		go func() {
			if <-opened == nil {
				_ = s.Close()
			}
		}()
		return s.failed()
	}
}

// Close waits for running calls, then releases the folder.
func (s *Store) Close() error {
	s.mu.Lock()
	again := s.closed
	s.closed = true
	s.mu.Unlock()
	if again {
		return nil
	}
	s.endOpen()
	s.users.Wait()
	s.reclaimer.take()
	return errors.Join(s.db.Close(), s.lock.Close())
}

// Wipe deletes every key of every space at once, then frees their disk space.
func (s *Store) Wipe(ctx context.Context) error {
	first, last := []byte{0x00}, []byte{0xff}
	tx := s.Begin()
	tx.note(tx.batch.DeleteRange(first, last, nil))
	if err := tx.Commit(); err != nil {
		return err
	}
	if err := s.enter(); err != nil {
		return err
	}
	defer s.users.Done()
	if err := s.db.Compact(ctx, first, last, false); err != nil {
		return fmt.Errorf("free the disk space: %w", err)
	}
	return nil
}

// enter holds off Close until s.users.Done, because Pebble panics when it is
// used after closing.
func (s *Store) enter() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return ErrClosed
	}
	s.users.Add(1)
	return nil
}

// fail makes every commit that is not yet acknowledged fail, with the first cause.
func (s *Store) fail(cause error) {
	s.endWritable(fmt.Errorf("the engine's data cannot be written: %w; remove the cause and restart", cause))
}

func (s *Store) failed() error {
	return context.Cause(s.writable)
}
