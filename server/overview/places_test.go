package overview

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/topictest"
)

// losableLog stops answering about its topics once it is lost.
type losableLog struct {
	topic.Log
	lost atomic.Bool
}

func (l *losableLog) List(ctx context.Context) ([]topic.Topic, error) {
	if l.lost.Load() {
		return nil, topic.ErrUnavailable
	}
	return l.Log.List(ctx)
}

func (l *losableLog) Topic(ctx context.Context, name string) (topic.Topic, error) {
	if l.lost.Load() {
		return nil, topic.ErrUnavailable
	}
	found, err := l.Log.Topic(ctx, name)
	return losableTopic{found, l}, err
}

type losableTopic struct {
	topic.Topic
	log *losableLog
}

func (t losableTopic) Describe(ctx context.Context) (topic.Description, error) {
	if t.log.lost.Load() {
		return topic.Description{}, topic.ErrUnavailable
	}
	return t.Topic.Describe(ctx)
}

// overCluster returns a reader of an engine whose cluster is a log.
func overCluster(tb testing.TB, cluster topic.Log) *Reader {
	e, err := engine.Open(engine.Config{Cluster: cluster})
	must(tb, err)
	client := ksql.NewInProcess(restapi.New(e))
	tb.Cleanup(func() { client.Close(); must(tb, e.Close()) })
	return NewReader(client, e.Topics(), 0)
}

func TestTopicsAndSourcesHaveTheirPlaces(t *testing.T) {
	far := newBench(t, clicks+"INSERT INTO clicks VALUES ('a', 1);")
	topictest.Create(t, far.engine.Log(), "views", 3)
	topictest.Create(t, far.engine.Log(), "unused", 1)
	topictest.Create(t, far.engine.Log(), "_schemas", 1) // It is not listed.
	cluster := &losableLog{Log: far.engine.Log()}
	r := overCluster(t, cluster)
	_, err := r.client.Execute(t.Context(), clicks+`CREATE STREAM views (n INT) WITH (KAFKA_TOPIC='views', VALUE_FORMAT='JSON');
		CREATE STREAM front WITH (KAFKA_TOPIC='clicks') AS SELECT * FROM views; DROP STREAM ksql_processing_log;`)
	must(t, err)
	places := func() (lines []string) {
		o, err := r.Fresh(t.Context())
		must(t, err)
		for _, one := range o.Topics {
			lines = append(lines, fmt.Sprintf("%s: %s, hides %v, has %v", one.Name, one.Place, one.Hides, one.Sources))
		}
		for _, s := range o.Sources {
			lines = append(lines, fmt.Sprintf("%s: %s, hidden %v, %d partitions", s.Name, s.Place, s.Hidden, s.Partitions))
		}
		return append(lines, o.TopicsError)
	}
	const sources = `"CLICKS: cluster, hidden true, 2 partitions", "FRONT: local, hidden false, 3 partitions", "VIEWS: cluster, hidden false, 3 partitions"`

	wantJSON(t, places(), `["clicks: local, hides true, has [FRONT]", "default_ksql_processing_log: local, hides true, has []",
		"unused: cluster, hides false, has []", "views: cluster, hides false, has [VIEWS]", `+sources+`, ""]`)

	// No topic is taken for gone, and the local ones are still listed.
	cluster.lost.Store(true)
	wantJSON(t, places(), `["clicks: local, hides false, has [FRONT]", "default_ksql_processing_log: local, hides false, has []",
		"views: cluster, hides false, has [VIEWS]", `+sources+`, "the Kafka cluster is unavailable"]`)
}

func TestAQueryThatWaitsIsNotRunning(t *testing.T) {
	described := ksql.QueryDescription{State: "RUNNING", Waiting: "the Kafka cluster is unavailable"}
	if state := stateOf(described, map[string]int{"RUNNING": 1}); state != Waiting {
		t.Errorf("its state is %s", state)
	}
}
