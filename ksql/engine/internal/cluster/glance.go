package cluster

import (
	"context"
	"errors"
	"sync"

	"ksqlworkbench/ksql/topic"
)

// List returns the topics, by name. It is for lists and pages, which do better
// with an error than with a wait.
func (c *Cluster) List(ctx context.Context) ([]topic.Topic, error) {
	return glance(ctx, c, func(ctx context.Context) ([]topic.Topic, error) { return c.log.List(ctx) })
}

// DescribeListed is as quick as List. The result has an entry for each topic.
func (c *Cluster) DescribeListed(ctx context.Context, topics []topic.Topic) []Found {
	all := c.glanceAtEach(ctx, len(topics), func(ctx context.Context, i int) (found Found, err error) {
		found.Description, err = topics[i].Describe(ctx)
		return found, err
	})
	for i := range all {
		all[i].Topic = topics[i]
	}
	return all
}

// DescribeNamed is DescribeListed for topics that are still to be found.
func (c *Cluster) DescribeNamed(ctx context.Context, names []string) []Found {
	return c.glanceAtEach(ctx, len(names), func(ctx context.Context, i int) (Found, error) { return c.Describe(ctx, names[i]) })
}

// glanceAtEach asks for all at once, which a Kafka log turns into a few requests.
func (c *Cluster) glanceAtEach(ctx context.Context, count int, describe func(context.Context, int) (Found, error)) []Found {
	if count == 0 {
		return nil
	}
	all, err := glance(ctx, c, func(ctx context.Context) ([]Found, error) {
		all := make([]Found, count)
		var calls sync.WaitGroup
		for i := range all {
			calls.Go(func() {
				found, err := describe(ctx, i)
				all[i], all[i].Err = found, err
			})
		}
		calls.Wait()
		for _, found := range all {
			if !errors.Is(found.Err, topic.ErrUnavailable) {
				return all, ctx.Err()
			}
		}
		return nil, all[0].Err
	})
	if err != nil {
		all = make([]Found, count)
		for i := range all {
			all[i].Err = err
		}
	}
	return all
}

// glance lets a question go on after its caller has given up, so that a slow
// answer still tells the next caller that the cluster is back.
func glance[T any](ctx context.Context, c *Cluster, question func(context.Context) (T, error)) (T, error) {
	limit, cause := glanceTime, errSilent
	if known := c.silence.Load(); known != nil {
		limit, cause = glanceTimeIfSilent, *known
	}
	await := detach(func() (T, error) {
		answer, err := ask(c.open, c, question)
		if errors.Is(err, topic.ErrUnavailable) {
			c.silence.Store(&err)
		} else {
			c.silence.Store(nil)
		}
		return answer, err
	})
	ctx, cancel := context.WithTimeoutCause(ctx, limit, cause)
	defer cancel()
	answer, err := await(ctx)
	if limit == glanceTime && errors.Is(err, errSilent) {
		c.silence.CompareAndSwap(nil, &err)
	}
	return answer, err
}
