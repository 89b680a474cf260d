package restapi

import (
	"context"
	"errors"
	"maps"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/topic"
)

type topicsByName map[string]describedTopic

type describedTopic struct {
	topic.Description
	log *ksql.TopicLog
}

func logOf(t topic.Topic, description topic.Description) *ksql.TopicLog {
	log := &ksql.TopicLog{ID: t.ID()}
	for _, span := range description.Offsets {
		log.Records += span.End - span.Start
	}
	return log
}

func (a *api) describeTopics(ctx context.Context) (topicsByName, error) {
	list, err := a.engine.Log().List(ctx)
	if err != nil {
		return nil, err
	}
	topics := topicsByName{}
	for _, t := range list {
		if description, err := t.Describe(ctx); err == nil {
			topics[t.Name()] = describedTopic{description, logOf(t, description)}
		} else if !errors.Is(err, topic.ErrDeleted) {
			return nil, err
		}
	}
	return topics, nil
}

func (a *api) listTopics(ctx context.Context, extended bool) (ksql.Entity, error) {
	topics, err := a.describeTopics(ctx)
	if err != nil {
		return nil, err
	}
	list := mapList(slices.Sorted(maps.Keys(topics)), func(name string) ksql.Topic {
		return ksql.Topic{Name: name, ReplicaInfo: slices.Repeat([]int{topics[name].Replicas}, topics[name].Partitions), Log: topics[name].log}
	})
	if !extended {
		return &ksql.TopicList{Topics: list}, nil
	}
	queries := a.engine.Queries()
	return &ksql.ExtendedTopicList{Topics: mapList(list, func(t ksql.Topic) ksql.ExtendedTopic {
		readers := 0 // A query counts as a group of one consumer.
		for _, q := range queries {
			if slices.ContainsFunc(q.Plan.Scans, func(s *plan.Scan) bool { return s.Source.Topic == t.Name }) {
				readers++
			}
		}
		return ksql.ExtendedTopic{Topic: t, ConsumerCount: readers, ConsumerGroupCount: readers}
	})}, nil
}
