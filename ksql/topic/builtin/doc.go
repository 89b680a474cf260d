// Package builtin is the log that the embedded engine keeps in its store.
//
// Beyond [topic.Log], it lets an append be part of a store transaction (see
// [Appender]), so that a query's output, state and offsets commit together.
// Readers see a record only once it is on disk. Nothing is ever removed but by
// [Log.Clean], [Log.Delete] and [Log.Wipe]. The log starts no goroutine.
//
// # Layout
//
// This is format version 1 of the [store.Log] space. In keys, numbers are
// big-endian: an id has 8 bytes, a partition 4 and an offset 8. In values, a
// "uvarint" and a "varint" are those of encoding/binary.
//
//	't' name                → JSON: id, partitions, replicas, compacted, retentionMillis
//	'e' id partition        → uvarint: the offset that the next record gets
//	'c' id partition        → uvarints: the start offset; the offset up to which the
//	                          partition is compacted; how many records that kept
//	'b' id partition offset → a block of records; the offset is that of its last
//
// A missing 'e' or 'c' entry stands for zeros. An id is random, so that a new
// topic shares no key with an earlier one of its name. Opening reads no block.
//
// A block holds about 32 KiB of records, or what one append gave to one
// partition if that is less:
//
//	records, each:
//	    uvarint  offsets skipped since the previous record; 0 for the first
//	    varint   its time less the previous record's; for the first, its time
//	    bytes    key
//	    bytes    value
//	    uvarint  number of headers, then for each: bytes key, bytes value
//	8 bytes      the last record's offset less the first's
//	8 bytes      the greatest record time
//	8 bytes      when the newest record was written, in milliseconds since 1970
//
// The last three are big-endian. "bytes" is a uvarint, 0 for null and otherwise
// the length plus 1, and then that many bytes less 1. Pebble checksums and
// compresses the blocks.
package builtin
