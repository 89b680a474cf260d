package kafka

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"ksqlworkbench/ksql/topic"
)

var _ topic.Consumed = (*Topic)(nil)

// Groups implements [topic.Consumed], with a few requests to each broker however many groups there are.
func (t *Topic) Groups(ctx context.Context) ([]topic.Group, error) {
	groups, err := t.groups(ctx)
	return groups, failed("list the consumer groups of", t.name, err)
}

// A census gathers the groups' places in one topic.
type census struct {
	topic  *Topic
	admin  *kadm.Client
	groups map[string]*countedGroup
}

type countedGroup struct {
	state   string
	members int
	claims  map[int]*topic.Claim
}

func (t *Topic) groups(ctx context.Context) ([]topic.Group, error) {
	if err := t.refresh(ctx); err != nil {
		return nil, err
	}
	asking, cancel := context.WithTimeout(ctx, fetchPatience)
	defer cancel()
	c := &census{topic: t, admin: kadm.NewClient(t.log.client), groups: map[string]*countedGroup{}}
	if err := c.take(asking); err != nil {
		return nil, classify(ctx, firstCause(err))
	}
	// The ends come last, so that no group is ahead of them.
	ends := t.log.listOffsets(ctx, []*Topic{t}, latest, readUncommitted)[t.name]
	if ends.err != nil {
		return nil, ends.err
	}
	return c.result(ends.offsets), nil
}

func (c *census) take(ctx context.Context) error {
	listed, err := c.admin.ListGroups(ctx)
	if err != nil {
		return err
	}
	// Kafka 4 has a second protocol for groups, with its own way to describe them.
	var classic, modern []string
	for name, g := range listed {
		switch {
		case g.GroupType == "consumer":
			modern = append(modern, name)
		case g.ProtocolType == "consumer" || g.ProtocolType == "":
			classic = append(classic, name)
		case g.GroupType != "streams":
			continue
		}
		c.groups[name] = &countedGroup{state: g.State, members: -1, claims: map[int]*topic.Claim{}}
	}
	if len(c.groups) == 0 {
		return nil
	}
	if err := c.readOffsets(ctx); err != nil {
		return err
	}
	return cmp.Or(c.readClassic(ctx, c.visible(classic)), c.readModern(ctx, c.visible(modern)))
}

// readOffsets drops the groups that may be listed but not described.
func (c *census) readOffsets(ctx context.Context) error {
	wanted := kmsg.OffsetFetchRequestGroupTopic{Topic: c.topic.name, TopicID: c.topic.id}
	for p := range c.topic.partitions {
		wanted.Partitions = append(wanted.Partitions, int32(p))
	}
	request := kmsg.NewPtrOffsetFetchRequest()
	for name := range c.groups {
		g := kmsg.NewOffsetFetchRequestGroup()
		g.Group, g.Topics = name, []kmsg.OffsetFetchRequestGroupTopic{wanted}
		request.Groups = append(request.Groups, g)
	}
	denied := 0
	for _, shard := range c.topic.log.client.RequestSharded(ctx, request) {
		for name, err := range c.addOffsets(shard.Req.(*kmsg.OffsetFetchRequest), shard.Resp, shard.Err) {
			if errors.Is(err, kerr.GroupAuthorizationFailed) {
				denied++
			} else if !errors.Is(err, kerr.GroupIDNotFound) {
				return err
			}
			delete(c.groups, name)
		}
	}
	if denied > 0 && len(c.groups) == 0 {
		return kerr.GroupAuthorizationFailed
	}
	return nil
}

// addOffsets returns the error of each group that has one.
func (c *census) addOffsets(request *kmsg.OffsetFetchRequest, reply kmsg.Response, err error) map[string]error {
	errs := map[string]error{}
	if err != nil {
		for _, g := range request.Groups {
			errs[g.Group] = err
		}
		return errs
	}
	for _, g := range reply.(*kmsg.OffsetFetchResponse).Groups {
		if err := kerr.ErrorForCode(g.ErrorCode); err != nil {
			errs[g.Group] = err
		}
		for _, t := range g.Topics {
			for _, p := range t.Partitions {
				if p.ErrorCode == 0 && p.Offset >= 0 {
					c.claim(g.Group, p.Partition).Committed = p.Offset
				}
			}
		}
	}
	return errs
}

func (c *census) visible(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return c.groups[name] == nil })
}

func (c *census) readClassic(ctx context.Context, names []string) error {
	if len(names) == 0 {
		return nil
	}
	described, err := c.admin.DescribeGroups(ctx, names...)
	for name, g := range described {
		c.describe(name, g.State, len(g.Members))
		for _, m := range g.Members {
			if assigned, ok := m.Assigned.AsConsumer(); ok {
				for _, t := range assigned.Topics {
					if t.Topic == c.topic.name {
						c.assign(name, t.Partitions, m.ClientID, m.ClientHost)
					}
				}
			}
		}
	}
	return err
}

// readModern does not use kadm, which fails for all groups if one reads a topic that is hidden.
func (c *census) readModern(ctx context.Context, names []string) error {
	if len(names) == 0 {
		return nil
	}
	request := kmsg.NewPtrConsumerGroupDescribeRequest()
	request.Groups = names
	reply, err := request.RequestWith(ctx, c.topic.log.client)
	if err != nil {
		return err
	}
	for _, g := range reply.Groups {
		if g.ErrorCode == 0 {
			c.describe(g.Group, g.State, len(g.Members))
		}
		for _, m := range g.Members {
			for _, t := range m.Assignment.TopicPartitions {
				if t.TopicID == c.topic.id {
					c.assign(g.Group, t.Partitions, m.ClientID, m.ClientHost)
				}
			}
		}
	}
	return nil
}

func (c *census) describe(group, state string, members int) {
	if g := c.groups[group]; g != nil {
		g.state, g.members = cmp.Or(state, g.state), members
	}
}

func (c *census) assign(group string, partitions []int32, client, host string) {
	for _, p := range partitions {
		claim := c.claim(group, p)
		claim.Client, claim.Host = client, host
	}
}

func (c *census) claim(group string, partition int32) *topic.Claim {
	g, p := c.groups[group], int(partition)
	if g == nil || !c.topic.has(p) {
		return new(topic.Claim)
	}
	if g.claims[p] == nil {
		g.claims[p] = &topic.Claim{Partition: p, Committed: -1}
	}
	return g.claims[p]
}

func (c *census) result(ends map[int]int64) (groups []topic.Group) {
	for _, name := range slices.Sorted(maps.Keys(c.groups)) {
		g := c.groups[name]
		group := topic.Group{Name: name, State: g.state, Members: g.members}
		for _, p := range slices.Sorted(maps.Keys(g.claims)) {
			g.claims[p].End = ends[p]
			group.Claims = append(group.Claims, *g.claims[p])
		}
		if len(group.Claims) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// firstCause opens kadm's error for several brokers, which does not unwrap.
func firstCause(err error) error {
	if shards, ok := errors.AsType[*kadm.ShardErrors](err); ok && len(shards.Errs) > 0 {
		return shards.Errs[0].Err
	}
	return err
}
