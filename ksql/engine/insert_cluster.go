package engine

import (
	"bytes"
	"context"
	"math/rand/v2"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/topic"
)

// newClusterInserter is the one way in which the engine writes to a cluster.
func (e *Engine) newClusterInserter(ctx context.Context, target *plan.Source) (*Inserter, error) {
	destination, err := e.cluster.Topic(ctx, target.Topic)
	if err != nil {
		return nil, err
	}
	writer, err := e.cluster.InsertWriter(ctx, target, destination)
	return &Inserter{
		Target: target, writer: writer, output: &clusterOutput{ctx: ctx, topic: destination},
		keyless: rand.N(destination.Partitions()), // As Kafka's producer does. Keeping to one keeps their order.
	}, err
}

type clusterOutput struct {
	ctx     context.Context
	topic   topic.Topic
	records []topic.Record
}

func (o *clusterOutput) add(r *topic.Record) error {
	o.records = append(o.records, topic.Record{Partition: r.Partition, Time: r.Time, Key: bytes.Clone(r.Key), Value: bytes.Clone(r.Value)})
	return nil
}

// commit never sends a record twice: after an error, some may have been written.
func (o *clusterOutput) commit() error {
	records := o.records
	if o.records = nil; len(records) == 0 {
		return nil
	}
	return o.topic.Append(o.ctx, records...)
}
