package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"ksqlworkbench/ksql/topic"
)

// Create implements [topic.Log]. It sets the retention even if that is for ever, since the cluster's default is not.
func (l *Log) Create(ctx context.Context, name string, config topic.Config) (topic.Topic, error) {
	if err := cmp.Or(topic.ValidateName(name), config.Validate()); err != nil {
		return nil, err
	}
	if err := l.create(ctx, name, config); err != nil {
		return nil, failed("create", name, err)
	}
	l.settle(ctx, func(ctx context.Context, broker *kgo.Broker) (bool, error) { return knows(ctx, broker, name) })
	t, err := l.find(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("topic %q was created, but cannot be used yet: %s", name, err.Error())
	}
	return t, nil
}

func (l *Log) create(ctx context.Context, name string, config topic.Config) error {
	values := map[string]*string{
		cleanupPolicy:   new(policyOf(config.Compacted, config.RetentionMillis > 0)),
		retentionMillis: new(strconv.FormatInt(cmp.Or(config.RetentionMillis, -1), 10)),
	}
	err := l.change(ctx, func(ctx context.Context, admin *kadm.Client) error {
		reply, err := admin.CreateTopic(ctx, int32(min(config.Partitions, math.MaxInt32)), int16(config.Replicas), values, name)
		return withMessage(err, reply.ErrMessage)
	})
	if errors.Is(err, kerr.TopicAlreadyExists) {
		return about(name, topic.ErrExists)
	}
	return err
}

// Delete implements [topic.Log].
func (l *Log) Delete(ctx context.Context, name string) error {
	t, err := l.find(ctx, name)
	if err != nil {
		return failed("delete", name, err)
	}
	err = l.change(ctx, func(ctx context.Context, admin *kadm.Client) error {
		reply, err := admin.DeleteTopic(ctx, name)
		return withMessage(err, reply.ErrMessage)
	})
	if err != nil {
		return failed("delete", name, err)
	}
	l.settle(ctx, func(ctx context.Context, broker *kgo.Broker) (bool, error) {
		known, err := knows(ctx, broker, name)
		return !known, err
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	l.forget(t, topic.ErrDeleted)
	return nil
}

// SetCleanup implements [topic.Topic]. It writes only the settings that have to change.
func (t *Topic) SetCleanup(ctx context.Context, compacted bool, retentionMillis int64) error {
	if err := (topic.Config{Partitions: 1, Replicas: 1, RetentionMillis: retentionMillis}).Validate(); err != nil {
		return err
	}
	return failed("configure", t.name, t.setCleanup(ctx, compacted, retentionMillis))
}

func (t *Topic) setCleanup(ctx context.Context, compacted bool, millis int64) error {
	if err := t.refresh(ctx); err != nil {
		return err
	}
	found, err := askSettings(ctx, t.log.client, []string{t.name})
	if err := cmp.Or(err, found[t.name].hidden); err != nil {
		return err
	}
	var changes []kadm.AlterConfig
	for name, value := range found[t.name].changesFor(compacted, millis) {
		changes = append(changes, kadm.AlterConfig{Op: kadm.SetConfig, Name: name, Value: &value})
	}
	defer t.expireSettings()
	if len(changes) == 0 {
		return nil
	}
	err = t.log.change(ctx, func(ctx context.Context, admin *kadm.Client) error {
		replies, err := admin.AlterTopicConfigs(ctx, changes, t.name)
		for _, reply := range replies {
			err = cmp.Or(err, withMessage(reply.Err, reply.ErrMessage))
		}
		return err
	})
	if err != nil {
		return err
	}
	t.log.settle(ctx, func(ctx context.Context, broker *kgo.Broker) (bool, error) {
		found, err := askSettings(ctx, broker, []string{t.name})
		return len(found[t.name].changesFor(compacted, millis)) == 0, err
	})
	return nil
}

// change sends a request once. Its client is new, so that a connection which broke
// long ago cannot leave the outcome in doubt.
func (l *Log) change(ctx context.Context, send func(context.Context, *kadm.Client) error) error {
	if l.config.ReadOnly {
		return ErrReadOnly
	}
	client := l.newClient(kgo.RequestRetries(0), kgo.WithContext(l.open))
	defer client.Close()
	pinging, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	if err := client.Ping(pinging); err != nil {
		return classify(ctx, err)
	}
	writing, cancel := context.WithTimeout(ctx, writePatience)
	defer cancel()
	return classifyWrite(send(writing, kadm.NewClient(client)))
}

// settle gives every broker a while to hear of a change, so that the next call
// sees it whichever broker it asks. The change is made, so nothing here is an error.
func (l *Log) settle(ctx context.Context, heard func(context.Context, *kgo.Broker) (bool, error)) {
	ctx, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	_, _ = l.lookUp(ctx, []string{}) // This may be the first that the client hears of the brokers.
	var brokers sync.WaitGroup
	for _, broker := range l.client.DiscoveredBrokers() {
		brokers.Go(func() {
			for wait := 5 * time.Millisecond; ; wait *= 2 {
				if ok, err := heard(ctx, broker); ok || err != nil || !pause(ctx, wait) {
					return
				}
			}
		})
	}
	brokers.Wait()
}

func knows(ctx context.Context, broker *kgo.Broker, name string) (bool, error) {
	reply, err := metadataRequest([]string{name}).RequestWith(ctx, broker)
	return err == nil && len(reply.Topics) == 1 && reply.Topics[0].ErrorCode == 0, err
}
