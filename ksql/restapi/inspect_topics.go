package restapi

import (
	"context"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/plan"
)

type sourceTopics = map[*plan.Source]engine.TopicInfo

// describeTopics covers some sources, and those that some queries read.
func (a *api) describeTopics(ctx context.Context, sources []*plan.Source, queries ...engine.QueryInfo) sourceTopics {
	sources = slices.Clone(sources)
	for _, q := range queries {
		for i := range q.Offsets {
			sources = append(sources, q.Plan.Scans[i].Source)
		}
	}
	return a.engine.SourceTopics(ctx, sources)
}

func logOf(t engine.TopicInfo) *ksql.TopicLog {
	if t.ID == "" {
		return nil
	}
	records, _ := t.Records()
	return &ksql.TopicLog{ID: t.ID, Records: records}
}

func errorOf(t engine.TopicInfo) string {
	if t.Err == nil {
		return ""
	}
	return t.Err.Error()
}

// listTopics still lists the local topics while a cluster is away, with a warning.
func (a *api) listTopics(ctx context.Context, internal, extended bool) ksql.Entity {
	topics, err := a.engine.ListTopics(ctx, internal)
	var header ksql.EntityHeader
	if err != nil {
		header.Warnings = []ksql.Warning{{Message: "Only the local topics are listed: " + err.Error()}}
	}
	if i := slices.IndexFunc(topics, func(t engine.TopicInfo) bool { return t.Err != nil }); i >= 0 {
		header.Warnings = append(header.Warnings, ksql.Warning{Message: "Where a topic has 0 replicas, their number is not known: " + errorOf(topics[i])})
	}
	list := mapList(topics, func(t engine.TopicInfo) ksql.Topic {
		return ksql.Topic{Name: t.Name, ReplicaInfo: slices.Repeat([]int{t.Replicas}, t.Partitions), Log: logOf(t), Place: t.Place, Hides: t.Hides}
	})
	if !extended {
		return &ksql.TopicList{EntityHeader: header, Topics: list}
	}
	queries := a.engine.Queries()
	return &ksql.ExtendedTopicList{EntityHeader: header, Topics: mapList(list, func(t ksql.Topic) ksql.ExtendedTopic {
		reads := func(s *plan.Scan) bool { return s.Source.Topic == t.Name && a.engine.PlaceOf(s.Source) == t.Place }
		readers := 0 // A query counts as a group of one consumer.
		for _, q := range queries {
			if slices.ContainsFunc(q.Plan.Scans, reads) {
				readers++
			}
		}
		return ksql.ExtendedTopic{Topic: t, ConsumerCount: readers, ConsumerGroupCount: readers}
	})}
}
