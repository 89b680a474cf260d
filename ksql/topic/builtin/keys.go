package builtin

import (
	"encoding/binary"

	"ksqlworkbench/ksql/store"
)

// The first byte of each kind of key.
const (
	topicKind   = 't'
	endKind     = 'e'
	cleanedKind = 'c'
	blockKind   = 'b'
)

func topicKey(name string) []byte {
	return append([]byte{topicKind}, name...)
}

// prefix begins every key of one kind that belongs to t.
func (t *Topic) prefix(kind byte) []byte {
	const longestKey = 1 + 8 + 4 + 8
	return binary.BigEndian.AppendUint64(append(make([]byte, 0, longestKey), kind), t.id)
}

func (t *Topic) partitionKey(kind byte, partition int) []byte {
	return binary.BigEndian.AppendUint32(t.prefix(kind), uint32(partition))
}

func (t *Topic) blockKey(partition int, last int64) []byte {
	return binary.BigEndian.AppendUint64(t.partitionKey(blockKind, partition), uint64(last))
}

// blockRange holds the blocks whose last offset is at least from and below to.
func (t *Topic) blockRange(partition int, from, to int64) store.Range {
	return store.Range{From: t.blockKey(partition, from), To: t.blockKey(partition, to)}
}

func partitionInKey(key []byte) int {
	return int(binary.BigEndian.Uint32(key[len(key)-4:]))
}

func offsetInKey(key []byte) int64 {
	return int64(binary.BigEndian.Uint64(key[len(key)-8:]))
}

func packCounts(counts ...int64) []byte {
	var packed []byte
	for _, n := range counts {
		packed = binary.AppendUvarint(packed, uint64(n))
	}
	return packed
}

func unpackCounts(packed []byte, counts ...*int64) error {
	in := cursor{rest: packed}
	for _, n := range counts {
		*n = int64(in.uvarint())
	}
	return in.err
}
