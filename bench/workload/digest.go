package workload

import (
	"context"
	"hash/maphash"

	"ksqlworkbench/ksql/topic"
)

// A Digest stands for the partitions, times, keys and values of some records, in any order.
type Digest struct {
	Rows int
	sum  uint64
}

var seed = maphash.MakeSeed()

func hashOf(r topic.Record) uint64 {
	return maphash.Comparable(seed, [...]uint64{uint64(r.Partition), uint64(r.Time), maphash.Bytes(seed, r.Key), maphash.Bytes(seed, r.Value)})
}

func (d *Digest) add(r topic.Record) { d.Rows, d.sum = d.Rows+1, d.sum+hashOf(r) }

// Expected returns the digest of every record that a job must write.
func (j Job) Expected(s Size) (d Digest) {
	j.reference(s, d.add)
	return d
}

// Written reads every record of a topic.
func Written(ctx context.Context, log topic.Log, name string) (d Digest, err error) {
	err = readAll(ctx, log, name, d.add)
	return d, err
}

// Final is [Written], but takes only each key's last record of a table, as Kafka Streams' cache leaves others out.
func (j Job) Final(ctx context.Context, log topic.Log, name string) (d Digest, err error) {
	if !j.Table {
		return Written(ctx, log, name)
	}
	latest := map[string]uint64{}
	err = readAll(ctx, log, name, func(r topic.Record) { latest[string(r.Key)] = hashOf(r) })
	for _, hash := range latest {
		d.Rows, d.sum = d.Rows+1, d.sum+hash
	}
	return d, err
}

func readAll(ctx context.Context, log topic.Log, name string, take func(topic.Record)) error {
	t, err := log.Topic(ctx, name)
	if err != nil {
		return err
	}
	for partition := range t.Partitions() {
		var records []topic.Record
		for offset, more := int64(0), true; more; more = len(records) > 0 {
			if records, offset, err = t.Read(ctx, records[:0], partition, offset, topic.Limit{Records: 10_000, Bytes: 1 << 20}); err != nil {
				return err
			}
			for _, r := range records {
				take(r)
			}
		}
	}
	return nil
}
