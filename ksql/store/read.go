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

// Get returns a copy of the value at key.
func (s *Store) Get(space Space, key []byte) (value []byte, found bool, err error) {
	if err := s.enter(); err != nil {
		return nil, false, err
	}
	defer s.users.Done()
	value, closer, err := s.db.Get(space.key(key))
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, readError(err)
	}
	value = bytes.Clone(value)
	return value, true, readError(closer.Close())
}

// Scan visits the keys of r in byte order, as they were when it began.
func (s *Store) Scan(space Space, r Range, visit Visitor) error {
	return s.iterate(space, r, func(it *pebble.Iterator) error {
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
	})
}

// Last returns a copy of the greatest key in r.
func (s *Store) Last(space Space, r Range) (key []byte, found bool, err error) {
	err = s.iterate(space, r, func(it *pebble.Iterator) error {
		if found = it.Last(); found {
			key = bytes.Clone(it.Key()[1:])
		}
		return nil
	})
	return key, found, err
}

// iterate does not call use for an empty range.
func (s *Store) iterate(space Space, r Range, use func(*pebble.Iterator) error) (err error) {
	if err := s.enter(); err != nil {
		return err
	}
	defer s.users.Done()
	if r.empty() {
		return nil
	}
	lower, upper := space.bounds(r)
	it, err := s.db.NewIter(&pebble.IterOptions{LowerBound: lower, UpperBound: upper})
	if err != nil {
		return readError(err)
	}
	defer func() {
		if closeErr := it.Close(); err == nil {
			err = readError(closeErr)
		}
	}()
	return use(it)
}

func readError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("read the engine's data: %w", err)
}
