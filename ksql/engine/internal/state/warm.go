package state

import "hash/maphash"

// A look-up in a large table waits twice for main memory, which takes longer than all else that is
// done to a record. The processor can wait for many addresses at once, but only if it meets them
// together. So keys that will soon be wanted are fetched in a group, which changes no result.

// smallCache is a size that stays in the processor's own caches.
const smallCache = 1 << 20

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
	const lineSize = 64
	for _, p := range places {
		start := c.at(place(p))
		c.touched += start[0] + start[min(lineSize, len(start)-1)]
	}
}

// A queuedChange is one to a table that is not read, and so can wait for others. It ends at two offsets in a buffer.
type queuedChange struct {
	keyEnd, valueEnd int
	marks            byte
}

const longestQueue = 32

func (t *Table) enqueue(key, value []byte, marks byte) {
	t.Expect(key)
	t.queued = append(append(t.queued, key...), value...)
	t.queue = append(t.queue, queuedChange{len(t.queued) - len(value), len(t.queued), marks})
	if len(t.queue) == longestQueue || len(t.queued) > pageSize {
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
