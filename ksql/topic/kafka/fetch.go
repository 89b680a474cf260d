package kafka

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"ksqlworkbench/ksql/topic"
)

var (
	decompressor = kgo.DefaultDecompressor()
	errThrottled = errors.New("the broker left the partition out of its answer, as it does when a quota is used up")
)

type partitionKey struct {
	topic     *Topic
	partition int
}

// A fetchLimit bounds the bytes on the wire, but a broker sends its first batch whatever the size.
type fetchLimit struct {
	each, all int
	wait      time.Duration // for the first record
}

type fetchResult struct {
	*chunk
	err error
}

// fetchFrom reads partitions from their leader, each from an offset on. It uses no fetch session, so the broker keeps nothing.
func fetchFrom(ctx context.Context, client *kgo.Client, leader int32, offsets map[partitionKey]int64, limit fetchLimit) (map[partitionKey]fetchResult, error) {
	if leader < 0 {
		return nil, classify(ctx, kerr.LeaderNotAvailable)
	}
	fetching, cancel := context.WithTimeout(ctx, fetchPatience)
	defer cancel()
	request, topics := fetchRequest(offsets, limit)
	reply, err := request.RequestWith(fetching, client.Broker(int(leader)))
	if err == nil {
		err = kerr.ErrorForCode(reply.ErrorCode)
	}
	if err != nil {
		return nil, classify(ctx, err)
	}
	results := map[partitionKey]fetchResult{}
	for _, t := range reply.Topics {
		for i := range t.Partitions {
			key := partitionKey{topics[fetchedName{t.Topic, t.TopicID}], int(t.Partitions[i].Partition)}
			if offset, asked := offsets[key]; asked {
				c, err := decode(&t.Partitions[i], offset)
				results[key] = fetchResult{c, err}
			}
		}
	}
	return results, nil
}

// A fetchedName has only the ID since Kafka 3.1, and only the name before.
type fetchedName struct {
	name string
	id   [16]byte
}

func fetchRequest(offsets map[partitionKey]int64, limit fetchLimit) (*kmsg.FetchRequest, map[fetchedName]*Topic) {
	partitions := map[*Topic][]kmsg.FetchRequestTopicPartition{}
	for key, offset := range offsets {
		p := kmsg.NewFetchRequestTopicPartition()
		p.Partition, p.FetchOffset, p.PartitionMaxBytes = int32(key.partition), offset, int32(limit.each)
		partitions[key.topic] = append(partitions[key.topic], p)
	}
	request, topics := kmsg.NewPtrFetchRequest(), map[fetchedName]*Topic{}
	request.ReplicaID, request.SessionEpoch, request.IsolationLevel = -1, -1, readCommitted
	request.MinBytes, request.MaxBytes, request.MaxWaitMillis = 1, int32(limit.all), int32(limit.wait.Milliseconds())
	for t, wanted := range partitions {
		request.Topics = append(request.Topics, kmsg.FetchRequestTopic{Topic: t.name, TopicID: t.id, Partitions: wanted})
		topics[fetchedName{name: t.name}], topics[fetchedName{id: t.id}] = t, t
	}
	return request, topics
}

// decode leaves out markers and aborted records. A batch that cannot be read is an error once it comes first.
func decode(p *kmsg.FetchResponseTopicPartition, offset int64) (*chunk, error) {
	if err := kerr.ErrorForCode(p.ErrorCode); err != nil {
		return nil, classify(context.Background(), fmt.Errorf("partition %d: %w", p.Partition, err))
	}
	decoded, next := kgo.ProcessFetchPartition(kgo.ProcessFetchPartitionOpts{Offset: offset, IsolationLevel: kgo.ReadCommitted()}, p, decompressor, nil)
	if decoded.Err != nil {
		if len(decoded.Records) == 0 {
			return nil, fmt.Errorf("partition %d cannot be decoded at offset %d: %w", p.Partition, offset, decoded.Err)
		}
		next = decoded.Records[len(decoded.Records)-1].Offset + 1
	}
	c := &chunk{from: offset, next: next, stable: p.LastStableOffset, records: make([]topic.Record, len(decoded.Records))}
	c.size, c.wireSize = len(p.RecordBatches), len(p.RecordBatches)
	for i, r := range decoded.Records {
		c.records[i] = topic.Record{Partition: int(p.Partition), Offset: r.Offset, Time: r.Timestamp.UnixMilli(), Key: r.Key, Value: r.Value}
		for _, h := range r.Headers {
			c.records[i].Headers = append(c.records[i].Headers, topic.Header(h))
		}
		c.size += recordOverhead + c.records[i].Size()
	}
	return c, nil
}
