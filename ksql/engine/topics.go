package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ksqlworkbench/ksql/engine/internal/cluster"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/builtin"
	"ksqlworkbench/ksql/types"
)

// generatedConfig keeps a generator that was left running from filling the disk.
func generatedConfig(partitions int) topic.Config {
	return topic.Config{Partitions: partitions, Replicas: 1, RetentionMillis: types.MillisPerDay}
}

// stagedTopics is the log as a draft sees it. It only reads the cluster.
type stagedTopics struct {
	log     *builtin.Log
	cluster *cluster.Inquiry
	// changed has the topics to create or to give a retention and, as nil, those to delete.
	changed map[string]*topic.Config
}

func newStagedTopics(log *builtin.Log, q *cluster.Inquiry) *stagedTopics {
	return &stagedTopics{log, q, map[string]*topic.Config{}}
}

// find is for a local topic.
func (t *stagedTopics) find(name string) (description topic.Description, exists bool) {
	if config, ok := t.changed[name]; ok {
		return topic.Description{Config: *cmp.Or(config, &topic.Config{})}, config != nil
	}
	found, err := t.log.Find(name)
	if err == nil {
		description, err = found.Describe(context.Background())
	}
	return description, err == nil
}

func (t *stagedTopics) create(name string, config topic.Config) error {
	if config.Partitions > builtin.MaxPartitions {
		return fmt.Errorf("a topic can have at most %d partitions", builtin.MaxPartitions)
	}
	t.changed[name] = &config
	return errors.Join(topic.ValidateName(name), config.Validate())
}

func (t *stagedTopics) remove(name string) { t.changed[name] = nil }

// claim finds or creates a source's topic, and returns its number of partitions.
func (t *stagedTopics) claim(source *plan.Source, request plan.TopicRequest) (int, error) {
	if request.RetentionMillis != 0 && source.IsTable() && !source.Window.Present() {
		return 0, errors.New("a table without a window keeps every key, so it takes no RETENTION_MS")
	}
	if source.OnCluster {
		existing, err := t.cluster.Find(source.Topic)
		return existing.Partitions, cmp.Or(err, checkTopic(source.Topic, existing.Description, request))
	}
	if existing, ok := t.find(source.Topic); ok {
		return existing.Partitions, checkTopic(source.Topic, existing, request)
	}
	if request.Partitions == 0 {
		return 0, fmt.Errorf("there is no topic %.250q: add PARTITIONS=1 to the WITH clause to create it", source.Topic)
	}
	return request.Partitions, t.create(source.Topic, topic.Config{
		Partitions: request.Partitions, Replicas: max(1, request.Replicas),
		Compacted: source.IsTable(), RetentionMillis: max(0, request.RetentionMillis),
	})
}

// claimSink is claim for a query's sink, which is local, and inherits from the topic
// of its first source. With anyTopic, an existing topic need not match.
func (t *stagedTopics) claimSink(query *plan.Persistent, anyTopic bool) (int, error) {
	sink, request := query.Sink, query.Topic
	existing, exists := t.find(sink.Topic)
	if exists && anyTopic {
		return existing.Partitions, nil
	}
	parent, err := t.parentOf(query)
	if err != nil {
		return 0, err
	}
	request.Partitions = cmp.Or(request.Partitions, parent.Partitions)
	if !exists {
		request.Replicas = cmp.Or(request.Replicas, parent.Replicas)
	}
	if !exists && parent.RetentionMillis > 0 && (!sink.IsTable() || sink.Window.Present()) {
		request.RetentionMillis = cmp.Or(request.RetentionMillis, max(parent.RetentionMillis, query.WindowRetention()))
	}
	return t.claim(sink, request)
}

func (t *stagedTopics) parentOf(query *plan.Persistent) (topic.Description, error) {
	first := query.Scans[0].Source
	if first.OnCluster {
		found, err := t.cluster.Find(first.Topic)
		return found.Description, err
	}
	description, _ := t.find(first.Topic)
	return description, nil
}

// claimGenerated prepares a local topic for a generator. One that holds records or
// has a policy is left as it is, as those may be the user's.
func (t *stagedTopics) claimGenerated(name string, config topic.Config) error {
	existing, exists := t.find(name)
	if !exists {
		return t.create(name, config)
	}
	used := slices.ContainsFunc(existing.Offsets, func(span topic.Span) bool { return span.End > 0 })
	if !used && !existing.Compacted && existing.RetentionMillis == 0 {
		existing.RetentionMillis = config.RetentionMillis
		t.changed[name] = &existing.Config
	}
	return nil
}

// checkTopic says where a topic is not as requested.
func checkTopic(name string, config topic.Description, request plan.TopicRequest) error {
	differs := func(property string, has, wanted any) error {
		return fmt.Errorf("the topic %s exists with %s=%v, not %v", name, property, has, wanted)
	}
	switch retention := cmp.Or(config.RetentionMillis, -1); {
	case request.Partitions != 0 && request.Partitions != config.Partitions:
		return differs("PARTITIONS", config.Partitions, request.Partitions)
	case request.Replicas != 0 && request.Replicas != config.Replicas:
		return differs("REPLICAS", config.Replicas, request.Replicas)
	case request.RetentionMillis != 0 && request.RetentionMillis != retention && !config.CleanupHidden:
		return differs("RETENTION_MS", retention, request.RetentionMillis)
	default:
		return nil
	}
}

// commitNew comes before the catalog is saved, so that a crash leaves no source without its topic.
func (t *stagedTopics) commitNew(ctx context.Context) error {
	for name, config := range t.changed {
		if config == nil {
			continue
		}
		existing, err := t.log.Find(name)
		if err == nil {
			err = existing.SetCleanup(ctx, config.Compacted, config.RetentionMillis)
		} else {
			_, err = t.log.Create(ctx, name, *config)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// commitRemovals comes after it, for the same reason.
func (t *stagedTopics) commitRemovals(ctx context.Context) error {
	for name, config := range t.changed {
		if config != nil {
			continue
		}
		if err := t.log.Delete(ctx, name); err != nil && !errors.Is(err, topic.ErrNotFound) {
			return err
		}
	}
	return nil
}
