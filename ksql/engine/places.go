package engine

import (
	"context"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine/internal/cluster"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
)

// A topic is in one of two places: the engine's own log, or a cluster. A name
// means the local topic if there is one. But a source stays on the topic that its
// CREATE found, and reads that place's registry, whatever takes the name later.

// PlaceOf says where a source's topic is. It is empty if there is only one place.
func (e *Engine) PlaceOf(source *plan.Source) ksql.TopicPlace {
	switch {
	case source.OnCluster:
		return ksql.OnCluster
	case e.cluster.HasLog():
		return ksql.Local
	default:
		return ""
	}
}

func sameTopic(a, b *plan.Source) bool { return a.Topic == b.Topic && a.OnCluster == b.OnCluster }

func (e *Engine) topicOf(ctx context.Context, source *plan.Source) (topic.Topic, error) {
	if source.OnCluster {
		return e.cluster.Topic(ctx, source.Topic)
	}
	return e.log.Topic(ctx, source.Topic)
}

func (e *Engine) describeLocal(name string) (found cluster.Found) {
	ctx := context.Background() // It does not touch the disk.
	if found.Topic, found.Err = e.log.Topic(ctx, name); found.Err == nil {
		found.Description, found.Err = found.Topic.Describe(ctx)
	}
	return found
}

// describeTopicOf asks the cluster only about a source that is on it.
func (e *Engine) describeTopicOf(q *cluster.Inquiry, source *plan.Source) (cluster.Found, error) {
	if source.OnCluster {
		return q.Find(source.Topic)
	}
	found := e.describeLocal(source.Topic)
	return found, found.Err
}

// schemasOf returns the registry whose ids a source's records have. Its calls give up when ctx ends.
func (e *Engine) schemasOf(ctx context.Context, source *plan.Source) registry.Registry {
	if source.OnCluster {
		return e.cluster.Schemas(ctx)
	}
	return e.registry
}
