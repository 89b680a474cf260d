package kafka

import (
	"cmp"
	"context"
	"fmt"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// The protocol's times that stand for a partition's ends, and its isolation levels.
const (
	latest   = -1
	earliest = -2

	readUncommitted = 0
	readCommitted   = 1
)

// OffsetAt implements [topic.Topic].
func (t *Topic) OffsetAt(ctx context.Context, partition int, time int64) (offset int64, err error) {
	if err := t.checkPartition(partition); err != nil {
		return 0, failed("seek in", t.name, err)
	}
	err = t.persist(ctx, func() error {
		// The end comes first, so that it is not past a record that arrives between the two.
		end, err := t.listOffset(ctx, partition, latest)
		if err != nil {
			return err
		}
		if offset, err = t.listOffset(ctx, partition, max(0, time)); offset < 0 {
			offset = end
		}
		return cmp.Or(err, t.refresh(ctx)) // Offsets are asked for by name, which may be another topic's by now.
	})
	return offset, failed("seek in", t.name, err)
}

func (t *Topic) listOffset(ctx context.Context, partition int, time int64) (int64, error) {
	listed := t.log.askOffsets(ctx, map[string][]int{t.name: {partition}}, time, readCommitted)[t.name]
	return listed.offsets[partition], listed.err
}

type offsetsByTopic map[string]listedOffsets

// listedOffsets has an offset for each partition that was asked for, or an error.
type listedOffsets struct {
	offsets map[int]int64
	err     error
}

// listOffsets asks for all partitions of some topics.
func (l *Log) listOffsets(ctx context.Context, topics []*Topic, time int64, isolation int8) offsetsByTopic {
	partitions := map[string][]int{}
	for _, t := range topics {
		for p := len(partitions[t.name]); p < t.partitions; p++ {
			partitions[t.name] = append(partitions[t.name], p)
		}
	}
	return l.askOffsets(ctx, partitions, time, isolation)
}

func (l *Log) askOffsets(ctx context.Context, partitions map[string][]int, time int64, isolation int8) offsetsByTopic {
	asking, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	all := offsetsByTopic{}
	for name := range partitions {
		all[name] = listedOffsets{offsets: map[int]int64{}}
	}
	for _, shard := range l.client.RequestSharded(asking, offsetsRequest(partitions, time, isolation)) {
		if shard.Err == nil {
			all.add(shard.Resp.(*kmsg.ListOffsetsResponse))
			continue
		}
		for _, t := range shard.Req.(*kmsg.ListOffsetsRequest).Topics {
			all[t.Topic] = listedOffsets{err: shard.Err}
		}
	}
	for name, listed := range all {
		if listed.err == nil && len(listed.offsets) < len(partitions[name]) {
			listed.err = fmt.Errorf("no broker gave the offsets of topic %q", name)
		}
		listed.err = classify(ctx, listed.err)
		all[name] = listed
	}
	return all
}

func offsetsRequest(partitions map[string][]int, time int64, isolation int8) *kmsg.ListOffsetsRequest {
	request := kmsg.NewPtrListOffsetsRequest()
	request.IsolationLevel = isolation
	for name, numbers := range partitions {
		t := kmsg.ListOffsetsRequestTopic{Topic: name}
		for _, number := range numbers {
			p := kmsg.NewListOffsetsRequestTopicPartition()
			p.Partition, p.Timestamp = int32(number), time
			t.Partitions = append(t.Partitions, p)
		}
		request.Topics = append(request.Topics, t)
	}
	return request
}

func (all offsetsByTopic) add(reply *kmsg.ListOffsetsResponse) {
	for _, t := range reply.Topics {
		for _, p := range t.Partitions {
			if err := kerr.ErrorForCode(p.ErrorCode); err != nil {
				all[t.Topic] = listedOffsets{err: fmt.Errorf("partition %d: %w", p.Partition, err)}
			} else if offsets := all[t.Topic].offsets; offsets != nil {
				offsets[int(p.Partition)] = p.Offset
			}
		}
	}
}
