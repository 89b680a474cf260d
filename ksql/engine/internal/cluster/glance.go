package cluster

import (
	"context"
	"errors"
	"slices"
	"sync"

	"ksqlworkbench/ksql/topic"
)

// List returns the topics, by name. It is for lists and pages, which do better
// with an error than with a wait.
func (c *Cluster) List(ctx context.Context) ([]topic.Topic, error) {
	return glance(ctx, c, func(ctx context.Context) ([]topic.Topic, error) { return c.log.List(ctx) })
}

// DescribeListed describes as many topics as it can in a short while. The result has an entry for each.
func (c *Cluster) DescribeListed(ctx context.Context, topics []topic.Topic) []Found {
	ctx, cancel := context.WithTimeout(ctx, glanceTime)
	defer cancel()
	descriptions, errs := topic.DescribeAll(ctx, topics)
	all := make([]Found, len(topics))
	for i, t := range topics {
		if all[i] = (Found{t, descriptions[i], errs[i]}); errors.Is(errs[i], context.DeadlineExceeded) {
			all[i].Err = errSilent
		}
	}
	return all
}

// DescribeNamed is as quick as List. The result has an entry for each name.
func (c *Cluster) DescribeNamed(ctx context.Context, names []string) []Found {
	if len(names) == 0 {
		return nil
	}
	all, err := glance(ctx, c, func(ctx context.Context) ([]Found, error) {
		all := make([]Found, len(names))
		var calls sync.WaitGroup
		for i, name := range names { // Asked all at once, a Kafka log needs only a few requests.
			calls.Go(func() { all[i] = c.describeAgain(ctx, name) })
		}
		calls.Wait()
		if slices.ContainsFunc(all, func(found Found) bool { return !errors.Is(found.Err, topic.ErrUnavailable) }) {
			return all, ctx.Err()
		}
		return nil, all[0].Err
	})
	if err != nil {
		return slices.Repeat([]Found{{Err: err}}, len(names))
	}
	return all
}

// describeAgain spares the request that finds a topic, since pages ask for the same ones every few seconds.
func (c *Cluster) describeAgain(ctx context.Context, name string) (found Found) {
	if known, ok := c.described.Load(name); ok {
		found.Topic = known.(topic.Topic)
		found.Description, found.Err = found.Topic.Describe(ctx)
		if !errors.Is(found.Err, topic.ErrDeleted) && !errors.Is(found.Err, topic.ErrGrown) {
			return found
		}
		c.described.Delete(name)
	}
	found, err := c.Describe(ctx, name)
	if found.Err = err; err == nil {
		c.described.Store(name, found.Topic)
	}
	return found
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
