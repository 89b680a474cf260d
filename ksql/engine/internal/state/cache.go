package state

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"iter"
)

// A cache maps keys to values, both as bytes. It holds next to no pointers, so the
// garbage collector need not look at its entries, and a look-up touches memory twice.
//
// Entries lie in pages, in the order in which they came, and are found through
// an index with linear probing. None is freed by itself.
type cache struct {
	pages [][]byte
	// index has a power of two of slots. One that is in use holds the top of its key's hash, and a place.
	index   []uint64
	entries int
	bytes   int  // in pages
	touched byte // keeps the compiler from leaving out what warm reads
}

// A place is a page's number, counted from 1, and an offset in it.
type place uint64

const (
	offsetBits = 18
	pageSize   = 1 << offsetBits // An entry that is larger has a page of its own.
	placeBits  = 36
	placeMask  = 1<<placeBits - 1
	// indexOverhead is the bytes of index for each entry, on average.
	indexOverhead = 24
)

// A cell is an entry in its page: a byte of marks, a byte that says how much of
// the value's room is unused, the sizes of key and room as uvarints, the key and the room.
type cell []byte

// The marks of a cell. Only moved means anything to the cache.
const (
	moved   = 1 << iota // Its value has outgrown it, and has a new cell.
	deleted             // Its key has no entry.
	dirty               // It has changed since the last flush.
	unsaved             // The store is known not to have its key.
)

func (c cell) is(marks byte) bool { return c[0]&marks != 0 }
func (c cell) mark(marks byte)    { c[0] |= marks }
func (c cell) unmark(marks byte)  { c[0] &^= marks }

// parts returns the key, the room, and the size of the whole cell.
func (c cell) parts() (key, room []byte, size int) {
	keySize, roomSize, start := int(c[2]), int(c[3]), 4
	if keySize|roomSize >= 0x80 {
		k, n := binary.Uvarint(c[2:])
		r, m := binary.Uvarint(c[2+n:])
		keySize, roomSize, start = int(k), int(r), 2+n+m
	}
	size = start + keySize + roomSize
	return c[start : start+keySize], c[start+keySize : size], size
}

func (c cell) key() []byte {
	key, _, _ := c.parts()
	return key
}

func (c cell) value() []byte {
	_, room, _ := c.parts()
	return room[:len(room)-int(c[1])]
}

// overwrite reports whether the value fitted.
func (c cell) overwrite(value []byte) bool {
	_, room, _ := c.parts()
	unused := len(room) - len(value)
	if unused < 0 || unused > 0xFF {
		return false
	}
	c[1] = byte(unused)
	copy(room, value)
	return true
}

// at returns a cell, which is valid until another is added.
func (c *cache) at(p place) cell { return c.pages[p>>offsetBits-1][p&(pageSize-1):] }

func (c *cache) size() int { return c.bytes + 8*len(c.index) }

var seed = maphash.MakeSeed()

// find returns a key's cell, or nil.
func (c *cache) find(key []byte) cell {
	if c.entries == 0 {
		return nil
	}
	_, _, found := c.probe(key)
	return found
}

// probe returns the slot that has a key or would take it, and the key's tag.
func (c *cache) probe(key []byte) (slot *uint64, tag uint64, found cell) {
	tag = maphash.Bytes(seed, key) &^ placeMask
	for i := tag >> placeBits; ; i++ {
		slot = &c.index[i&uint64(len(c.index)-1)]
		if *slot == 0 {
			return slot, tag, nil
		}
		if *slot&^placeMask == tag {
			if found = c.at(place(*slot & placeMask)); bytes.Equal(found.key(), key) {
				return slot, tag, found
			}
		}
	}
}

// put sets a key's value. It returns the marks that the key had, which a cell that moves does not take along.
func (c *cache) put(key, value []byte) (p place, marks byte, existed bool) {
	if 2*c.entries >= len(c.index) {
		c.growIndex()
	}
	slot, tag, old := c.probe(key)
	if old == nil {
		c.entries++
	} else if marks = old[0]; old.overwrite(value) {
		return place(*slot & placeMask), marks, true
	} else {
		old.mark(moved)
	}
	p = c.add(key, value)
	*slot = tag | uint64(p)
	return p, marks, old != nil
}

// add leaves the value a little room to grow.
func (c *cache) add(key, value []byte) place {
	unused := min(len(value)/8+2, 0x80)
	header := binary.AppendUvarint(binary.AppendUvarint(append(make([]byte, 0, 32), 0, byte(unused)), uint64(len(key))), uint64(len(value)+unused))
	size := len(header) + len(key) + len(value) + unused
	switch last := len(c.pages) - 1; {
	case last < 0:
		c.pages = append(c.pages, nil) // The first grows as it fills, since most tables are small.
	case len(c.pages[last])+size > pageSize:
		c.pages = append(c.pages, make([]byte, 0, max(size, pageSize)))
	}
	page := &c.pages[len(c.pages)-1]
	p := place(len(c.pages)<<offsetBits | len(*page))
	*page = append(append(append(append(*page, header...), key...), value...), make([]byte, unused)...)
	c.bytes += size
	return p
}

func (c *cache) growIndex() {
	old := c.index
	c.index = make([]uint64, max(16, 2*len(old)))
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i, mask := slot>>placeBits, uint64(len(c.index)-1)
		for c.index[i&mask] != 0 {
			i++
		}
		c.index[i&mask] = slot
	}
}

// cells yields the cell of each key, the oldest first.
func (c *cache) cells() iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for _, page := range c.pages {
			for len(page) > 0 {
				next := cell(page)
				if !next.is(moved) && !yield(next) {
					return
				}
				_, _, size := next.parts()
				page = page[size:]
			}
		}
	}
}

// empty keeps the first page and, if it was well used, the index: the next batch is likely to be like the last.
func (c *cache) empty() {
	if 8*c.entries < len(c.index)-64 {
		c.index = nil
	}
	clear(c.index)
	if c.entries, c.bytes = 0, 0; len(c.pages) > 0 {
		c.pages = [][]byte{c.pages[0][:0]}
	}
}

// sweep keeps only some of the entries, and none of their marks. It lets go of each page once that is copied.
func (c *cache) sweep(keep func(cell) bool) {
	pages := c.pages
	*c = cache{}
	for i := range pages {
		for next := range (&cache{pages: pages[i : i+1]}).cells() {
			if keep(next) {
				c.put(next.key(), next.value())
			}
		}
		pages[i] = nil
	}
}
