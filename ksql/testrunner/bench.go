package testrunner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// A bench is the engine of one test.
type bench struct{ *engine.Engine }

// onBench runs a test on an empty engine in memory.
func onBench(config engine.Config, test func(bench) error) (err error) {
	e, err := engine.Open(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	return test(bench{e})
}

// ensureTopic leaves alone a topic that exists.
func (b bench) ensureTopic(ctx context.Context, name string, request plan.TopicRequest, defaultPartitions int) error {
	_, err := b.Log().Create(ctx, name, topic.Config{
		Partitions: cmp.Or(request.Partitions, defaultPartitions), Replicas: cmp.Or(request.Replicas, 1),
		RetentionMillis: max(0, request.RetentionMillis),
	})
	if errors.Is(err, topic.ErrExists) {
		return nil
	}
	return err
}

// read returns all the records of each of a topic's partitions.
func (b bench) read(ctx context.Context, name string) ([][]topic.Record, error) {
	t, err := b.Log().Topic(ctx, name)
	if err != nil {
		return nil, err
	}
	partitions := make([][]topic.Record, t.Partitions())
	for i := range partitions {
		if partitions[i], _, err = t.Read(ctx, nil, i, 0, topic.Limit{Records: math.MaxInt, Bytes: math.MaxInt}); err != nil {
			return nil, err
		}
	}
	return partitions, nil
}

// sourcesOn returns the streams and tables on a topic, by name. There is at least one.
func (b bench) sourcesOn(name string) ([]*plan.Source, error) {
	all := b.Catalog().Sources
	var found []*plan.Source
	for _, source := range slices.Sorted(maps.Keys(all)) {
		if all[source].Topic == name {
			found = append(found, all[source])
		}
	}
	if found == nil {
		return nil, fmt.Errorf("no stream or table is on topic %q, so its format is not known; a topic's name keeps its letter case", name)
	}
	return found, nil
}

// payloads returns the two sides of a source's records.
func (b bench) payloads(source *plan.Source) (key, value payload) {
	place := serde.Place{Registry: b.Registry(), Topic: source.Topic, Source: source.Name}
	return payload{place, serde.Format(source.Key), types.KeyRole, source.Schema.Keys()},
		payload{place, serde.Format(source.Value), types.ValueRole, source.Schema.Values()}
}

// encode turns a test's inputs into records of partition 0.
func (b bench) encode(records []record) ([]engine.Input, error) {
	inputs, offsets := make([]engine.Input, len(records)), map[string]int64{}
	for i, r := range records {
		encoded, err := b.encodeRecord(r)
		if err != nil {
			return nil, fmt.Errorf("inputs[%d]: %w", i, err)
		}
		encoded.Offset = offsets[r.Topic]
		offsets[r.Topic]++
		inputs[i] = engine.Input{Topic: r.Topic, Record: encoded}
	}
	return inputs, nil
}

func (b bench) encodeRecord(r record) (encoded topic.Record, err error) {
	sources, err := b.sourcesOn(r.Topic)
	if err != nil {
		return encoded, err
	}
	key, value := b.payloads(sources[0])
	if encoded.Key, err = key.encode(r.Key); err != nil {
		return encoded, fmt.Errorf("the key cannot be written as %s: %w", key.format.Name, err)
	}
	if encoded.Value, err = value.encode(r.Value); err != nil {
		return encoded, fmt.Errorf("the value cannot be written as %s: %w", value.format.Name, err)
	}
	encoded.Key, encoded.Headers = r.Window.appendTo(encoded.Key), r.Headers
	if r.Timestamp != nil {
		encoded.Time = *r.Timestamp
	}
	return encoded, nil
}
