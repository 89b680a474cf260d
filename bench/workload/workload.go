// Package workload is the records and the three jobs by which the engine's speed is measured.
// The jobs have twins for Kafka Streams, in bench/streams.
package workload

import "ksqlworkbench/ksql/topic"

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

	reference func(Size, func(topic.Record))
}

// Output is the name of each job's sink, and of its topic.
const Output = "RESULTS"

// Jobs are the three.
var Jobs = []Job{
	{Name: "filter", reference: filterViews, SQL: `CREATE STREAM results AS SELECT userid, pageid, bytes * 8 AS bits, latency FROM views WHERE status = 200 AND bytes > 4000;`},
	{Name: "window", Table: true, reference: countViews, SQL: `CREATE TABLE results AS SELECT userid, COUNT(*) AS views, SUM(bytes) AS total FROM views
		WINDOW TUMBLING (SIZE 1 MINUTE, GRACE PERIOD 1 MINUTE) GROUP BY userid;`},
	{Name: "join", reference: joinViews, SQL: `CREATE STREAM results AS SELECT v.userid, pageid, regionid, plan FROM views v JOIN users u ON v.userid = u.userid;`},
}
