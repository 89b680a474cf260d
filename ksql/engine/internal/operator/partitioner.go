package operator

import (
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// Partitioner places keys as ksqlDB's repartition topics would.
type Partitioner struct {
	codec      *serde.Codec
	partitions int
	buffer     []byte
}

// NewPartitioner hashes keys in their own format or, if that needs a registry
// or cannot carry them, in JSON.
func NewPartitioner(format plan.Format, key types.Schema, partitions int) *Partitioner {
	p := &Partitioner{partitions: partitions}
	for _, f := range []serde.Format{serde.Format(format), {Name: serde.JSON}} {
		if codec, err := serde.New(f, key); err == nil && !f.UsesRegistry() {
			p.codec = codec
			break
		}
	}
	return p
}

// Of returns the partition of a key.
func (p *Partitioner) Of(key []types.Value) int {
	if p.partitions == 1 || p.codec == nil || key == nil {
		return 0
	}
	p.buffer, _, _ = p.codec.Append(p.buffer[:0], key) // Any bytes will do, as long as a key always gets the same.
	return topic.PartitionOf(p.buffer, p.partitions)
}
