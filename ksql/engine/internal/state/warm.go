package state

import (
	"hash/maphash"
	"iter"
)

// A look-up in a large table waits twice for main memory, which takes longer than all else that is
// done to a record. The processor can wait for many addresses at once, but only if it meets them
// together. So keys that will soon be wanted are fetched in a group, which changes no result.

const (
	// smallCache is a size that stays in the processor's own caches.
	smallCache = 1 << 20
	group      = 32 // keys
)

// Large reports whether it is worth the trouble to call Expect.
func (t *Table) Large() bool { return t.cache.size() > smallCache }

// Expect notes a key for the next Warm.
func (t *Table) Expect(key []byte) { t.expected = append(t.expected, maphash.Bytes(seed, key)) }

// Warm brings the entries of the expected keys into the processor's caches.
func (t *Table) Warm() {
	t.cache.warm(t.expected)
	t.expected = t.expected[:0]
}

// warm overwrites the hashes. It has no branch that depends on what it fetches until all of that is on its way.
func (c *cache) warm(hashes []uint64) {
	if c.entries == 0 {
		return
	}
	mask := uint64(len(c.index) - 1)
	for _, hash := range hashes {
		c.touched += byte(c.index[hash>>placeBits&mask])
	}
	places := hashes[:0]
	for _, hash := range hashes {
		for i := hash >> placeBits; c.index[i&mask] != 0; i++ {
			if slot := c.index[i&mask]; slot>>placeBits == hash>>placeBits {
				places = append(places, slot&placeMask)
				break
			}
		}
	}
	for _, p := range places {
		c.touch(place(p))
	}
}

func (c *cache) touch(p place) {
	const lineSize = 64
	start := c.at(p)
	c.touched += start[0] + start[min(lineSize, len(start)-1)]
}

// each yields the cells at some places, which it fetches a group at a time.
func (c *cache) each(places []place) iter.Seq2[int, cell] {
	return func(yield func(int, cell) bool) {
		for i, p := range places {
			if i%group == 0 {
				for _, ahead := range places[i:min(i+group, len(places))] {
					c.touch(ahead)
				}
			}
			if !yield(i, c.at(p)) {
				return
			}
		}
	}
}

// A queuedChange is one to a table that is not read, and so can wait for others. It ends at two offsets in a buffer.
type queuedChange struct {
	keyEnd, valueEnd int
	marks            byte
}

func (t *Table) enqueue(key, value []byte, marks byte) {
	t.Expect(key)
	t.queued = append(append(t.queued, key...), value...)
	t.queue = append(t.queue, queuedChange{len(t.queued) - len(value), len(t.queued), marks})
	if len(t.queue) == group || len(t.queued) > pageSize {
		t.dequeue()
	}
}

func (t *Table) dequeue() {
	t.Warm()
	start := 0
	for _, q := range t.queue {
		t.apply(t.queued[start:q.keyEnd], t.queued[q.keyEnd:q.valueEnd], q.marks)
		start = q.valueEnd
	}
	t.queue, t.queued = t.queue[:0], t.queued[:0]
}
