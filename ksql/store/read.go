package store

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/cockroachdb/pebble/v2"
)

// ErrStop ends a scan without an error, when a [Visitor] returns it.
var ErrStop = errors.New("stop the scan")

// A Visitor is shown each entry of a scan. Key and value are valid only until
// it returns. Any error ends the scan.
type Visitor func(key, value []byte) error

// A Reader is a [Store] or a [Snapshot].
type Reader interface {
	// Get returns a copy of the value at key.
	Get(space Space, key []byte) (value []byte, found bool, err error)
	// Scan visits the keys of r in byte order, as they were when it began.
	Scan(space Space, r Range, visit Visitor) error
}

// Get implements [Reader].
func (s *Store) Get(space Space, key []byte) (value []byte, found bool, err error) {
	if err := s.enter(); err != nil {
		return nil, false, err
	}
	defer s.users.Done()
	return get(s.db, space, key)
}

// Scan implements [Reader].
func (s *Store) Scan(space Space, r Range, visit Visitor) error {
	if err := s.enter(); err != nil {
		return err
	}
	defer s.users.Done()
	return scan(s.db, space, r, visit)
}

// A Snapshot reads the store as it was at one moment.
type Snapshot struct {
	store *Store
	view  *pebble.Snapshot
}

// Snapshot returns the present contents, which later commits leave alone. The
// caller must close it.
func (s *Store) Snapshot() (*Snapshot, error) {
	if err := s.enter(); err != nil {
		return nil, err
	}
	return &Snapshot{store: s, view: s.db.NewSnapshot()}, nil
}

// Get implements [Reader].
func (s *Snapshot) Get(space Space, key []byte) (value []byte, found bool, err error) {
	return get(s.view, space, key)
}

// Scan implements [Reader].
func (s *Snapshot) Scan(space Space, r Range, visit Visitor) error {
	return scan(s.view, space, r, visit)
}

// Close releases the snapshot. Call it once, after the last read.
func (s *Snapshot) Close() error {
	defer s.store.users.Done()
	return s.view.Close()
}

func get(from pebble.Reader, space Space, key []byte) (value []byte, found bool, err error) {
	value, closer, err := from.Get(space.key(key))
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, readError(err)
	}
	value = bytes.Clone(value)
	return value, true, readError(closer.Close())
}

func scan(from pebble.Reader, space Space, r Range, visit Visitor) (err error) {
	if r.empty() {
		return nil
	}
	lower, upper := space.bounds(r)
	it, err := from.NewIter(&pebble.IterOptions{LowerBound: lower, UpperBound: upper})
	if err != nil {
		return readError(err)
	}
	defer func() {
		if closeErr := it.Close(); err == nil {
			err = readError(closeErr)
		}
	}()
	for it.First(); it.Valid(); it.Next() {
		value, err := it.ValueAndErr()
		if err != nil {
			return readError(err)
		}
		if err := visit(it.Key()[1:], value); errors.Is(err, ErrStop) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

func readError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("read the engine's data: %w", err)
}
