// Package workload is the records and the three jobs by which the engine's speed is measured.
// The jobs have twins for Kafka Streams, in bench/streams.
package workload

import (
	"context"
	"fmt"
	"math/rand/v2"

	"ksqlworkbench/ksql/topic"
)

// Partitions is how many each topic has: one for each thread of Kafka Streams.
const Partitions = 2

// Sources declares the two topics. Their records must be there before a job starts.
const Sources = `
SET 'auto.offset.reset' = 'earliest';
CREATE STREAM views (userid STRING KEY, viewtime BIGINT, pageid STRING, channel STRING, status INT, bytes BIGINT, latency DOUBLE)
  WITH (KAFKA_TOPIC='views', VALUE_FORMAT='JSON');
CREATE TABLE users (userid STRING PRIMARY KEY, regionid STRING, plan STRING, age INT)
  WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON');`

// A Job is a persistent query that writes to the topic [Output].
type Job struct {
	Name string
	SQL  string
	// Table says that only the last record of each key counts.
	Table bool
}

// Output is the name of each job's sink, and of its topic.
const Output = "RESULTS"

// Jobs are the three.
var Jobs = []Job{
	{Name: "filter", SQL: `CREATE STREAM results AS SELECT userid, pageid, bytes * 8 AS bits, latency FROM views WHERE status = 200 AND bytes > 4000;`},
	{Name: "window", Table: true, SQL: `CREATE TABLE results AS SELECT userid, COUNT(*) AS views, SUM(bytes) AS total FROM views
		WINDOW TUMBLING (SIZE 1 MINUTE, GRACE PERIOD 1 MINUTE) GROUP BY userid;`},
	{Name: "join", SQL: `CREATE STREAM results AS SELECT v.userid, pageid, regionid, plan FROM views v JOIN users u ON v.userid = u.userid;`},
}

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

// Load creates the two topics, and fills them with the same records each time. All users come before the first view.
func (s Size) Load(ctx context.Context, log topic.Log) error {
	random := rand.New(rand.NewPCG(1, 2))
	err := fill(ctx, log, "users", s.Keys, func(i int) topic.Record {
		return topic.Record{Time: start - 1, Key: Key(i), Value: fmt.Appendf(nil, `{"regionid":"Region_%d","plan":%q,"age":%d}`,
			random.IntN(50), plans[random.IntN(len(plans))], 18+random.IntN(60))}
	})
	if err != nil {
		return err
	}
	return fill(ctx, log, "views", s.Records, func(i int) topic.Record {
		time := start + int64(i/viewsPerMilli)
		return topic.Record{Time: time, Key: Key(random.IntN(s.Keys)), Value: fmt.Appendf(nil,
			`{"viewtime":%d,"pageid":"Page_%d","channel":%q,"status":%d,"bytes":%d,"latency":%.3f}`, time, random.IntN(1000),
			channels[random.IntN(len(channels))], statuses[random.IntN(len(statuses))], random.IntN(10_000), 0.01+3*random.Float64())}
	})
}

// Key returns the key of a user.
func Key(user int) []byte { return fmt.Appendf(nil, "User_%d", user) }

func fill(ctx context.Context, log topic.Log, name string, count int, record func(int) topic.Record) error {
	t, err := log.Create(ctx, name, topic.Config{Partitions: Partitions, Replicas: 1})
	batch := make([]topic.Record, 0, 10_000)
	for i := 0; i < count && err == nil; i++ {
		r := record(i)
		r.Partition = topic.PartitionOf(r.Key, Partitions)
		if batch = append(batch, r); len(batch) == cap(batch) || i == count-1 {
			err, batch = t.Append(ctx, batch...), batch[:0]
		}
	}
	return err
}
