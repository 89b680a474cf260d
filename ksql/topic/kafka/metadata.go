package kafka

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"ksqlworkbench/ksql/topic"
)

// List implements [topic.Log] with one request.
func (l *Log) List(ctx context.Context) ([]topic.Topic, error) {
	found, err := l.lookUp(ctx, nil)
	var list []topic.Topic
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if t := found[name].topic; t != nil {
			list = append(list, t)
		}
	}
	return list, err
}

// Topic implements [topic.Log]. Where permissions hide a name it fails with
// [topic.ErrDenied], since Kafka then does not say whether there is such a topic.
func (l *Log) Topic(ctx context.Context, name string) (topic.Topic, error) {
	t, err := l.find(ctx, name)
	if err != nil {
		return nil, failed("look up", name, err)
	}
	t.expireSettings()
	return t, nil
}

func (l *Log) find(ctx context.Context, name string) (*Topic, error) {
	if topic.ValidateName(name) != nil {
		return nil, about(name, topic.ErrNotFound)
	}
	found, err := l.lookUp(ctx, []string{name})
	if err != nil {
		return nil, err
	}
	return found.get(name)
}

// findings has what the cluster said of each name.
type findings map[string]finding

type finding struct {
	topic *Topic
	err   error
}

func (f findings) get(name string) (*Topic, error) {
	if found, ok := f[name]; ok {
		return found.topic, found.err
	}
	return nil, about(name, topic.ErrNotFound)
}

// metadataRequest is for all topics if names is nil.
func metadataRequest(names []string) *kmsg.MetadataRequest {
	request := kmsg.NewPtrMetadataRequest()
	request.AllowAutoTopicCreation = false
	for _, name := range names {
		request.Topics = append(request.Topics, kmsg.MetadataRequestTopic{Topic: &name})
	}
	return request
}

// lookUp brings some topics up to date or, if names is nil, all.
func (l *Log) lookUp(ctx context.Context, names []string) (findings, error) {
	asking, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	asked := time.Now()
	reply, err := metadataRequest(names).RequestWith(asking, l.client)
	if err != nil {
		return nil, classify(ctx, err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	found := findings{}
	for i := range reply.Topics {
		if meta := &reply.Topics[i]; meta.Topic != nil {
			t, err := l.learn(meta, asked)
			found[*meta.Topic] = finding{t, err}
		}
	}
	if names == nil {
		for name, t := range l.topics {
			// One that is followed will find out whether it is gone, or only hidden.
			if _, listed := found[name]; !listed && t.found.Before(asked) && !t.followed() {
				l.forget(t, topic.ErrDeleted)
			}
		}
	}
	return found, nil
}

// learn returns the one Topic for what the cluster describes, and ends any that came before it.
func (l *Log) learn(meta *kmsg.MetadataResponseTopic, asked time.Time) (*Topic, error) {
	known, err := l.topics[*meta.Topic], kerr.ErrorForCode(meta.ErrorCode)
	switch {
	case known != nil && known.found.After(asked): // A later answer has overtaken this one.
		return known, nil
	case errors.Is(err, kerr.UnknownTopicOrPartition):
		l.forget(known, topic.ErrDeleted)
		return nil, about(*meta.Topic, topic.ErrNotFound)
	case err != nil:
		return nil, classify(context.Background(), err)
	case known == nil:
	case known.id != meta.TopicID:
		l.forget(known, topic.ErrDeleted)
	case known.partitions < len(meta.Partitions):
		l.forget(known, topic.ErrGrown)
	default:
		known.setLeaders(meta)
		return known, nil
	}
	t := newTopic(l, meta)
	l.topics[t.name] = t
	return t, nil
}

// forget needs l.mu.
func (l *Log) forget(t *Topic, why error) {
	if t != nil && l.topics[t.name] == t {
		delete(l.topics, t.name)
		t.end(about(t.name, why))
	}
}
