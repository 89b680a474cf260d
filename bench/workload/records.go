package workload

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"

	"ksqlworkbench/ksql/topic"
)

// A Size is how many views there are, by how many users.
type Size struct{ Records, Keys int }

// Standard is the size at which the engine is compared with Kafka Streams.
var Standard = Size{Records: 2_000_000, Keys: 100_000}

const (
	start = 1_790_000_040_000 // in milliseconds since 1970
	// viewsPerMilli gives each of the standard users six views a minute.
	viewsPerMilli = 10
)

var (
	channels = []string{"web", "ios", "android", "partner"}
	plans    = []string{"free", "team", "business"}
	statuses = []int{200, 200, 200, 200, 200, 200, 200, 200, 404, 500}
)

type user struct {
	region, age int
	plan        string
}

type view struct {
	time                      int64
	user, page, status, bytes int
	channel                   string
	latency                   float64
}

// users are the same each time, and so are views.
func (s Size) users() []user {
	random, users := rand.New(rand.NewPCG(1, 2)), make([]user, s.Keys)
	for i := range users {
		users[i] = user{region: random.IntN(50), plan: plans[random.IntN(len(plans))], age: 18 + random.IntN(60)}
	}
	return users
}

func (s Size) views(yield func(view) bool) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range s.Records {
		if !yield(view{
			time: start + int64(i/viewsPerMilli), user: random.IntN(s.Keys), page: random.IntN(1000), channel: channels[random.IntN(len(channels))],
			status: statuses[random.IntN(len(statuses))], bytes: random.IntN(10_000), latency: float64(10+random.IntN(3000)) / 1000,
		}) {
			return
		}
	}
}

// Load creates the two topics, and fills them. All users come before the first view.
func (s Size) Load(ctx context.Context, log topic.Log) error {
	err := fill(ctx, log, "users", func(yield func(topic.Record) bool) {
		for i, u := range s.users() {
			if !yield(record(start-1, i, `{"regionid":"Region_%d","plan":%q,"age":%d}`, u.region, u.plan, u.age)) {
				return
			}
		}
	})
	if err != nil {
		return err
	}
	return fill(ctx, log, "views", func(yield func(topic.Record) bool) {
		for v := range s.views {
			if !yield(record(v.time, v.user, `{"viewtime":%d,"pageid":"Page_%d","channel":%q,"status":%d,"bytes":%d,"latency":%.3f}`,
				v.time, v.page, v.channel, v.status, v.bytes, v.latency)) {
				return
			}
		}
	})
}

// Key returns the key of a user.
func Key(user int) []byte { return fmt.Appendf(nil, "User_%d", user) }

func record(time int64, user int, format string, args ...any) topic.Record {
	key := Key(user)
	return topic.Record{Partition: topic.PartitionOf(key, Partitions), Time: time, Key: key, Value: fmt.Appendf(nil, format, args...)}
}

func fill(ctx context.Context, log topic.Log, name string, records iter.Seq[topic.Record]) error {
	t, err := log.Create(ctx, name, topic.Config{Partitions: Partitions, Replicas: 1})
	if err != nil {
		return err
	}
	batch := make([]topic.Record, 0, 10_000)
	for r := range records {
		if batch = append(batch, r); len(batch) == cap(batch) {
			if err := t.Append(ctx, batch...); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	return t.Append(ctx, batch...)
}
