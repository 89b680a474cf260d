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
	"encoding/binary"
	"slices"

	"ksqlworkbench/ksql/store"
)

// cacheBytes is roughly how much memory one table may hold between batches.
const cacheBytes = 32 << 20

// Scope is the state of one query.
type Scope struct {
	reader *store.Store
	prefix []byte
	fresh  bool
	tables []*Table
	err    error
}

// Open returns the state stored under an id. If it is known to be fresh, no
// read goes to the store until something has been evicted.
func Open(reader *store.Store, id uint64, fresh bool) *Scope {
	return &Scope{reader: reader, prefix: binary.BigEndian.AppendUint64(nil, id), fresh: fresh}
}

// Drop deletes the state of the ids from first up to, and including, last.
func Drop(tx *store.Tx, first, last uint64) {
	tx.DeleteRange(store.State, store.Range{
		From: binary.BigEndian.AppendUint64(nil, first),
		To:   store.Prefix(binary.BigEndian.AppendUint64(nil, last)).To,
	})
}

// Err returns the first read that failed.
func (s *Scope) Err() error { return s.err }

func (s *Scope) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Oversized reports whether a table holds more than its share of memory.
func (s *Scope) Oversized() bool {
	return slices.ContainsFunc(s.tables, func(t *Table) bool { return t.size > cacheBytes })
}

// Flush adds every change to tx and trims the caches. Nothing may be read
// until tx has committed.
func (s *Scope) Flush(tx *store.Tx) {
	for _, t := range s.tables {
		t.flush(tx)
		t.evict()
	}
}
