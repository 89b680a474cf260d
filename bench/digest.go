//go:build linux

package main

import (
	"context"
	"hash/maphash"

	"ksqlworkbench/ksql/topic"
)

// A digest stands for the partitions, times, keys and values of some records, in any order.
type digest struct {
	rows int
	sum  uint64
}

var seed = maphash.MakeSeed()

// digestOf reads a topic. Of a table it takes each key's last record, as Kafka Streams' cache leaves others out.
func digestOf(ctx context.Context, log topic.Log, name string, table bool) (d digest, _ error) {
	t, err := log.Topic(ctx, name)
	if err != nil {
		return d, err
	}
	latest := map[string]uint64{}
	for partition := range t.Partitions() {
		var records []topic.Record
		for offset, more := int64(0), true; more; more = len(records) > 0 {
			if records, offset, err = t.Read(ctx, records[:0], partition, offset, topic.Limit{Records: 10_000, Bytes: 1 << 20}); err != nil {
				return d, err
			}
			for _, r := range records {
				hash := maphash.Comparable(seed, [...]any{partition, r.Time, string(r.Key), string(r.Value)})
				if table {
					d.forget(latest, r.Key)
					latest[string(r.Key)] = hash
				}
				d.rows, d.sum = d.rows+1, d.sum+hash
			}
		}
	}
	return d, nil
}

func (d *digest) forget(latest map[string]uint64, key []byte) {
	if hash, seen := latest[string(key)]; seen {
		d.rows, d.sum = d.rows-1, d.sum-hash
	}
}
