// Package cluster is all that the engine does with a Kafka cluster and its schema
// registry: it reads them, and hands out a topic for a user's own insert.
//
// Either can be away at any time, so no call waits for long, and an error that is
// not ErrNotFound never says that something is missing. A Cluster is safe for
// concurrent use.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
)

const (
	// patience is how long a question about a topic can take.
	patience = 10 * time.Second
	// A list waits for less, and for next to nothing if the last one had no answer.
	glanceTime, glanceTimeIfSilent = 3 * time.Second, 100 * time.Millisecond
)

var (
	errNoCluster = fmt.Errorf("%w: the engine was started without it", topic.ErrUnavailable)
	errSilent    = fmt.Errorf("%w: it did not answer in time", topic.ErrUnavailable)
)

// Cluster is a log and a registry that belong to others. Either can be absent.
type Cluster struct {
	log      topic.Log
	registry registry.Registry
	silence  atomic.Pointer[error] // why the last glance had no answer, if it had none
	// described has the topic of each name that DescribeNamed has found.
	described sync.Map

	open  context.Context
	close context.CancelFunc
}

// New asks nothing of the log or the registry. Close the cluster.
func New(log topic.Log, schemas registry.Registry) *Cluster {
	c := &Cluster{log: log, registry: schemas}
	c.open, c.close = context.WithCancel(context.Background())
	return c
}

// Close gives up on the questions that are open. It leaves the log and the registry to their owner.
func (c *Cluster) Close() { c.close() }

// HasLog reports whether there are topics besides the engine's own.
func (c *Cluster) HasLog() bool { return c.log != nil }

// HasRegistry reports whether there are schemas besides the engine's own.
func (c *Cluster) HasRegistry() bool { return c.registry != nil }

// Topic finds a topic.
func (c *Cluster) Topic(ctx context.Context, name string) (topic.Topic, error) {
	return ask(ctx, c, func(ctx context.Context) (topic.Topic, error) { return c.log.Topic(ctx, name) })
}

// Found is a topic as it was at one moment, or why that is not known.
type Found struct {
	Topic topic.Topic
	topic.Description
	Err error
}

// Describe finds a topic and its offsets.
func (c *Cluster) Describe(ctx context.Context, name string) (Found, error) {
	return ask(ctx, c, func(ctx context.Context) (found Found, err error) {
		if found.Topic, err = c.log.Topic(ctx, name); err == nil {
			found.Description, err = found.Topic.Describe(ctx)
		}
		return found, err
	})
}

// ask is for a caller that cannot do without the answer.
func ask[T any](ctx context.Context, c *Cluster, question func(context.Context) (T, error)) (answer T, err error) {
	if c.log == nil {
		return answer, errNoCluster
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer context.AfterFunc(c.open, cancel)()
	if answer, err = question(limited); err != nil && limited.Err() != nil && ctx.Err() == nil && !errors.Is(err, topic.ErrUnavailable) {
		err = errSilent
	}
	return answer, err
}

// detach starts a call, and returns a way to wait for it that can be given up.
func detach[T any](call func() (T, error)) (await func(context.Context) (T, error)) {
	var answer T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		answer, err = call()
	}()
	return func(ctx context.Context) (none T, _ error) {
		select {
		case <-done:
			return answer, err
		case <-ctx.Done():
			return none, context.Cause(ctx)
		}
	}
}
