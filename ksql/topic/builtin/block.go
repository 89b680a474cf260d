package builtin

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync"

	"ksqlworkbench/ksql/topic"
)

const (
	blockSize   = 32 << 10
	trailerSize = 3 * 8
)

var errDamaged = errors.New("the stored data is damaged")

// A blockWriter encodes one partition's records into consecutive blocks.
type blockWriter struct {
	sealed []sealedBlock

	// The block being filled, which is nil if there is none.
	open          *[]byte
	first, last   int64
	time, maxTime int64
	written       int64
}

type sealedBlock struct {
	data *[]byte
	last int64
}

// blockBuffers grow as they are first filled, since a commit can have one record for each of many partitions.
var blockBuffers = sync.Pool{New: func() any { return new([]byte) }}

// add encodes r with the given offset. A block holds only distances between
// offsets, so they can all be shifted afterwards.
func (w *blockWriter) add(r *topic.Record, offset, written int64) {
	if w.open == nil {
		w.open = blockBuffers.Get().(*[]byte)
		if len(w.sealed) > 0 {
			*w.open = slices.Grow(*w.open, blockSize+blockSize/4)
		}
		w.first, w.last = offset, offset-1
		w.time, w.maxTime, w.written = 0, math.MinInt64, written
	}
	data := binary.AppendUvarint(*w.open, uint64(offset-w.last-1))
	data = binary.AppendVarint(data, r.Time-w.time)
	data = appendBytes(appendBytes(data, r.Key), r.Value)
	data = binary.AppendUvarint(data, uint64(len(r.Headers)))
	for _, h := range r.Headers {
		data = append(binary.AppendUvarint(data, uint64(len(h.Key))+1), h.Key...)
		data = appendBytes(data, h.Value)
	}
	*w.open, w.last, w.time = data, offset, r.Time
	w.maxTime, w.written = max(w.maxTime, r.Time), max(w.written, written)
	if len(data) >= blockSize {
		w.seal()
	}
}

func (w *blockWriter) seal() {
	if w.open == nil {
		return
	}
	for _, n := range [...]int64{w.last - w.first, w.maxTime, w.written} {
		*w.open = binary.BigEndian.AppendUint64(*w.open, uint64(n))
	}
	w.sealed = append(w.sealed, sealedBlock{data: w.open, last: w.last})
	w.open = nil
}

// size is that of all the blocks, once the last is sealed.
func (w *blockWriter) size() (size int) {
	for _, b := range w.sealed {
		size += len(*b.data)
	}
	if w.open != nil {
		size += len(*w.open) + trailerSize
	}
	return size
}

// blocks yields each block with the offset of its last record.
func (w *blockWriter) blocks(yield func(last int64, block []byte) bool) {
	w.seal()
	for _, b := range w.sealed {
		if !yield(b.last, *b.data) {
			return
		}
	}
}

// release gives the blocks' memory to other writers.
func (w *blockWriter) release() {
	for _, b := range w.sealed {
		*b.data = (*b.data)[:0]
		blockBuffers.Put(b.data)
	}
	*w = blockWriter{}
}

func appendBytes(data, b []byte) []byte {
	if b == nil {
		return append(data, 0)
	}
	return append(binary.AppendUvarint(data, uint64(len(b))+1), b...)
}

// A block is a stored block that is being read.
type block struct {
	cursor
	last    int64 // the offset of its last record
	maxTime int64
	written int64

	offset, time int64 // of the record before the cursor
}

func openBlock(last int64, data []byte) (block, error) {
	if len(data) <= trailerSize {
		return block{}, errDamaged
	}
	records, trailer := data[:len(data)-trailerSize], data[len(data)-trailerSize:]
	return block{
		cursor:  cursor{rest: records},
		last:    last,
		offset:  last - int64(binary.BigEndian.Uint64(trailer)) - 1,
		maxTime: int64(binary.BigEndian.Uint64(trailer[8:])),
		written: int64(binary.BigEndian.Uint64(trailer[16:])),
	}, nil
}

// next decodes a record into r, which then points into the block. It returns
// false at the end, or with b.err set.
func (b *block) next(r *topic.Record) bool {
	if len(b.rest) == 0 {
		return false
	}
	b.offset += int64(b.uvarint()) + 1
	b.time += b.varint()
	r.Offset, r.Time = b.offset, b.time
	r.Key, r.Value, r.Headers = b.bytes(), b.bytes(), nil
	for n := b.uvarint(); n > 0 && b.err == nil; n-- {
		r.Headers = append(r.Headers, topic.Header{Key: string(b.bytes()), Value: b.bytes()})
	}
	return b.err == nil
}

// skipTo moves past the records whose offset is below the given one.
func (b *block) skipTo(offset int64) {
	var r topic.Record
	for ahead := *b; b.offset+1 < offset && ahead.next(&r) && r.Offset < offset; {
		*b = ahead
	}
}

// A cursor takes values off the front of some bytes. After an error it yields zeros.
type cursor struct {
	rest []byte
	err  error
}

func (c *cursor) uvarint() uint64 {
	n, size := binary.Uvarint(c.rest)
	c.advance(size)
	return n
}

func (c *cursor) varint() int64 {
	n, size := binary.Varint(c.rest)
	c.advance(size)
	return n
}

func (c *cursor) bytes() []byte {
	n := c.uvarint()
	if n == 0 {
		return nil
	}
	if n--; n > uint64(len(c.rest)) {
		c.rest, c.err = nil, errDamaged
		return nil
	}
	b := c.rest[:n:n]
	c.rest = c.rest[n:]
	return b
}

func (c *cursor) advance(size int) {
	if size <= 0 {
		c.rest, c.err = nil, errDamaged
		return
	}
	c.rest = c.rest[size:]
}
