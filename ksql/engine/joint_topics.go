package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine/internal/cluster"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/builtin"
)

// Topics returns the local topics and the cluster's together. A local topic
// hides the cluster's of the same name, and Create makes a local one. The cluster's
// take Append, and refuse Delete and SetCleanup with [topic.ErrDenied]. While the
// cluster is away, List returns the local topics together with the error.
//
// With a cluster, each topic is a [ksql.Placed].
func (e *Engine) Topics() topic.Log {
	if !e.cluster.HasLog() {
		return e.log
	}
	return jointLog{e.log, e.cluster}
}

type jointLog struct {
	local   *builtin.Log
	cluster *cluster.Cluster
}

func (l jointLog) List(ctx context.Context) ([]topic.Topic, error) {
	remote, remoteErr := l.cluster.List(ctx)
	local, err := l.local.List(ctx)
	if err != nil {
		return nil, err
	}
	all, hidden := make([]topic.Topic, 0, len(local)+len(remote)), map[string]bool{}
	for _, t := range local {
		_, hidden[t.Name()] = slices.BinarySearchFunc(remote, t, compareNames)
		all = append(all, localTopic{t, hidden[t.Name()]})
	}
	for _, t := range remote {
		if !hidden[t.Name()] {
			all = append(all, clusterTopic{t})
		}
	}
	slices.SortFunc(all, compareNames)
	return all, remoteErr
}

func compareNames(a, b topic.Topic) int { return cmp.Compare(a.Name(), b.Name()) }

func (l jointLog) Topic(ctx context.Context, name string) (topic.Topic, error) {
	if t, err := l.local.Topic(ctx, name); err == nil {
		return localTopic{Topic: t}, nil
	}
	t, err := l.cluster.Topic(ctx, name)
	if err != nil {
		return nil, err
	}
	return clusterTopic{t}, nil
}

func (l jointLog) Create(ctx context.Context, name string, config topic.Config) (topic.Topic, error) {
	if err := cmp.Or(topic.ValidateName(name), config.Validate()); err != nil {
		return nil, err
	}
	if _, err := l.Topic(ctx, name); err == nil {
		return nil, fmt.Errorf("topic %q %w", name, topic.ErrExists)
	} else if !outOfSight(err) {
		return nil, err
	}
	t, err := l.local.Create(ctx, name, config)
	if err != nil {
		return nil, err
	}
	return localTopic{Topic: t}, nil
}

// outOfSight reports whether the cluster has answered that it has no such topic
// for us. Where it has permissions, it denies a name whether or not it is in use.
func outOfSight(err error) bool {
	return errors.Is(err, topic.ErrNotFound) || errors.Is(err, topic.ErrDeleted) || errors.Is(err, topic.ErrDenied)
}

func (l jointLog) Delete(ctx context.Context, name string) error {
	if err := l.local.Delete(ctx, name); !errors.Is(err, topic.ErrNotFound) {
		return err
	}
	if _, err := l.cluster.Topic(ctx, name); err != nil {
		return err
	}
	return notOurs(name)
}

// notOurs refuses to change one of the cluster's topics.
type notOurs string

func (name notOurs) Error() string {
	return fmt.Sprintf("the topic %s is the cluster's, and the embedded engine never deletes or reconfigures one", string(name))
}

func (notOurs) Unwrap() error { return topic.ErrDenied }

type localTopic struct {
	topic.Topic
	hides bool // known only to List
}

func (t localTopic) Place() (_ ksql.TopicPlace, hides bool) { return ksql.Local, t.hides }

type clusterTopic struct{ topic.Topic }

func (clusterTopic) Place() (_ ksql.TopicPlace, hides bool) { return ksql.OnCluster, false }

func (t clusterTopic) SetCleanup(context.Context, bool, int64) error { return notOurs(t.Name()) }

func (t clusterTopic) Groups(ctx context.Context) ([]topic.Group, error) {
	if consumed, ok := t.Topic.(topic.Consumed); ok {
		return consumed.Groups(ctx)
	}
	return nil, nil
}
