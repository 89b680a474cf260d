package engine

import (
	"context"
	"errors"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine/internal/cluster"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/topic"
)

// TopicInfo describes a topic. It is zero for one that is gone.
type TopicInfo struct {
	Name, ID string
	Place    ksql.TopicPlace
	// Hides is set in a list, for a local topic whose name the cluster has too.
	Hides bool
	topic.Description
	// Err is why the cluster did not describe it. Only its partitions are then known.
	Err error
}

func topicInfo(name string, partitions int, found cluster.Found) TopicInfo {
	switch {
	case errors.Is(found.Err, topic.ErrNotFound), errors.Is(found.Err, topic.ErrDeleted):
		return TopicInfo{}
	case found.Err != nil:
		return TopicInfo{Name: name, Description: topic.Description{Config: topic.Config{Partitions: partitions}}, Err: found.Err}
	default:
		return TopicInfo{Name: name, ID: found.Topic.ID(), Description: found.Description}
	}
}

// ListTopics describes the topics, by name. Without internal, it leaves out those
// of Kafka, ksqlDB and their like. It does not wait long for a cluster, and then
// returns the local topics together with the error.
func (e *Engine) ListTopics(ctx context.Context, internal bool) ([]TopicInfo, error) {
	all, err := e.Topics().List(ctx)
	var remote []topic.Topic
	all = slices.DeleteFunc(all, func(t topic.Topic) bool {
		if _, onCluster := t.(clusterTopic); !onCluster {
			return false
		}
		if internal || !topic.IsInternal(t.Name()) {
			remote = append(remote, t)
		}
		return true
	})
	described := e.cluster.DescribeListed(ctx, remote)
	for _, t := range all {
		description, err := t.Describe(ctx)
		described = append(described, cluster.Found{Topic: t, Description: description, Err: err})
	}
	slices.SortFunc(described, func(a, b cluster.Found) int { return compareNames(a.Topic, b.Topic) })

	var infos []TopicInfo
	for _, found := range described {
		info := topicInfo(found.Topic.Name(), found.Topic.Partitions(), found)
		if placed, ok := found.Topic.(ksql.Placed); ok {
			info.Place, info.Hides = placed.Place()
		}
		if info.Name != "" {
			infos = append(infos, info)
		}
	}
	return infos, err
}

// SourceTopics describes the topics of some sources. It asks a cluster only
// about those that are on it, and does not wait long for the answer.
func (e *Engine) SourceTopics(ctx context.Context, sources []*plan.Source) map[*plan.Source]TopicInfo {
	var names []string
	for _, source := range sources {
		if source.OnCluster {
			names = append(names, source.Topic)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	remote := e.cluster.DescribeNamed(ctx, names)

	infos := map[*plan.Source]TopicInfo{}
	for _, source := range sources {
		var found cluster.Found
		if i, _ := slices.BinarySearch(names, source.Topic); source.OnCluster {
			found = remote[i]
		} else {
			found = e.describeLocal(source.Topic)
		}
		infos[source] = topicInfo(source.Topic, source.Partitions, found)
	}
	return infos
}
