// Package state keeps what a query remembers in the store, behind a bounded cache.
//
// Changes stay in memory until [Scope.Flush] adds them to a transaction, so
// they commit together with the query's output and offsets. A Scope and all
// that it hands out belong to one goroutine. A failed read is kept in
// [Scope.Err]; check it before trusting a result.
//
// # Layout
//
// This is format version 1 of the store.State space. A key is the scope's id
// (8 bytes, big-endian), a table's name, a zero byte and the table's own key.
// A value is an [Entry]: its time as a varint, then its values as AppendValues
// writes them. [Clock] and [Timeline] describe their keys.
package state

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"ksqlworkbench/ksql/store"
)

// MaxChange is the most that one record may change of a table's state, in bytes. All of it must be in memory until it commits.
const MaxChange = 128 << 20

var errTooMuchChange = fmt.Errorf("one record changes more of the query's state than the limit of %d MiB", MaxChange>>20)

// A Reader is a [store.Store], or stands in front of one.
type Reader interface {
	Get(space store.Space, key []byte) (value []byte, found bool, err error)
	Scan(space store.Space, r store.Range, visit store.Visitor) error
	Last(space store.Space, r store.Range) (key []byte, found bool, err error)
}

// Scope is the state of one query.
type Scope struct {
	reader     Reader
	prefix     []byte
	budget     *Budget
	cacheBytes int
	glance     bool
	tables     []*Table
	clocks     []*Clock
	err        error
}

func newScope(reader Reader, id uint64) *Scope {
	return &Scope{reader: reader, prefix: binary.BigEndian.AppendUint64(nil, id), cacheBytes: budgetBytes}
}

// Glance is [Budget.Open] for a few reads of another query's state. It caches no entry, and need not be closed.
func Glance(reader Reader, id uint64) *Scope {
	s := newScope(reader, id)
	s.glance = true
	return s
}

// Range returns the keys of the ids from first up to, and including, last.
func Range(first, last uint64) store.Range {
	return store.Range{
		From: binary.BigEndian.AppendUint64(nil, first),
		To:   store.Prefix(binary.BigEndian.AppendUint64(nil, last)).To,
	}
}

// Drop deletes the state under an id.
func Drop(tx *store.Tx, id uint64) { tx.DeleteRange(store.State, Range(id, id)) }

// Err returns the first read that failed, or says that a record has changed more than [MaxChange].
func (s *Scope) Err() error { return s.err }

func (s *Scope) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Oversized reports whether a flush is due, as a table holds more than its share of memory or many changes.
func (s *Scope) Oversized() bool {
	for _, t := range s.tables {
		if t.overShare() || t.changedBytes > unflushedBytes {
			return true
		}
	}
	return false
}

// Changed returns roughly how many bytes a flush would write.
func (s *Scope) Changed() (size int) {
	for _, t := range s.tables {
		size += t.changedBytes
	}
	return size
}

// Flush adds every change to tx and trims the caches. From then on, the scope's reader must see tx.
func (s *Scope) Flush(tx *store.Tx) {
	for _, c := range s.clocks {
		c.save()
	}
	tx.ReserveState(s.Changed())
	slices.SortFunc(s.tables, func(a, b *Table) int { return bytes.Compare(a.prefix, b.prefix) })
	for _, t := range s.tables {
		t.flush(tx)
	}
}
