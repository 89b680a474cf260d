package state

import (
	"bytes"
	"iter"
	"slices"

	"ksqlworkbench/ksql/store"
)

// expiredRanges are the keys that a table is done with, in order. There is at most one range for each partition.
type expiredRanges []expiredRange

type expiredRange struct {
	store.Range
	flushed bool
}

func (e expiredRanges) search(key []byte) (int, bool) {
	return slices.BinarySearchFunc(e, key, func(r expiredRange, key []byte) int { return bytes.Compare(r.From, key) })
}

func (e *expiredRanges) add(from, to []byte) {
	i, found := e.search(from)
	if !found {
		*e = slices.Insert(*e, i, expiredRange{})
	}
	(*e)[i] = expiredRange{Range: store.Range{From: bytes.Clone(from), To: bytes.Clone(to)}}
}

func (e expiredRanges) has(key []byte) bool {
	i, found := e.search(key)
	if !found {
		i--
	}
	return i >= 0 && bytes.Compare(key, e[i].To) < 0
}

// takeNew yields the ranges that have grown since it last did.
func (e expiredRanges) takeNew() iter.Seq[store.Range] {
	return func(yield func(store.Range) bool) {
		for i := range e {
			if !e[i].flushed && !yield(e[i].Range) {
				return
			}
			e[i].flushed = true
		}
	}
}
