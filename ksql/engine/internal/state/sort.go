package state

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// A keyStart is the start of a key as numbers, which is enough to order nearly all.
type keyStart [4]uint64

type sortItem struct {
	word  uint64 // of its keyStart
	index int
}

// sort puts places roughly in the order of their keys, in which the store takes them several times as fast.
// It fetches each key once, since to do so for each comparison would miss the processor's caches.
func (c *cache) sort(places []place) []place {
	starts, items := make([]keyStart, len(places)), make([]sortItem, len(places))
	for i, cell := range c.each(places) {
		var start [32]byte
		copy(start[:], cell.key())
		for word := range starts[i] {
			starts[i][word] = binary.BigEndian.Uint64(start[8*word:])
		}
		items[i].index = i
	}
	sortByWord(items, starts, 0)
	sorted := make([]place, len(places))
	for i, item := range items {
		sorted[i] = places[item.index]
	}
	return sorted
}

// sortByWord takes items whose earlier words are equal.
func sortByWord(items []sortItem, starts []keyStart, word int) {
	if len(items) < 2 || word == len(keyStart{}) {
		return
	}
	for i := range items {
		items[i].word = starts[items[i].index][word]
	}
	slices.SortFunc(items, func(a, b sortItem) int { return cmp.Compare(a.word, b.word) })
	for len(items) > 0 {
		run := 1
		for run < len(items) && items[run].word == items[0].word {
			run++
		}
		sortByWord(items[:run], starts, word+1)
		items = items[run:]
	}
}
