package engine_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/serde/registry/remote"
	"ksqlworkbench/ksql/serde/registry/remote/remotetest"
	"ksqlworkbench/ksql/topic/kafka"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
	"ksqlworkbench/ksql/types"
)

// tutorial has what the popular ones do, on a cluster that has pageviews, users and ratings, and the sinks of a ksqlDB that ran it before.
const tutorial = `
CREATE STREAM pageviews_original (viewtime BIGINT, userid VARCHAR, pageid VARCHAR) WITH (KAFKA_TOPIC='pageviews', VALUE_FORMAT='DELIMITED');
CREATE TABLE users_original (userid VARCHAR PRIMARY KEY, gender VARCHAR, regionid VARCHAR) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON');
CREATE SOURCE TABLE users_now (userid VARCHAR PRIMARY KEY, gender VARCHAR) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON');
CREATE TABLE femaleusers AS SELECT * FROM users_original WHERE gender = 'FEMALE';
CREATE STREAM pageviews_female WITH (VALUE_FORMAT='AVRO') AS SELECT u.userid AS userid, pageid, regionid
  FROM pageviews_original p LEFT JOIN users_original u ON p.userid = u.userid WHERE gender = 'FEMALE';
CREATE TABLE pageviews_regions WITH (FORMAT='PROTOBUF') AS SELECT regionid, COUNT(*) AS views
  FROM pageviews_female WINDOW TUMBLING (SIZE 30 SECONDS) GROUP BY regionid;
CREATE STREAM ratings WITH (KAFKA_TOPIC='ratings', VALUE_FORMAT='AVRO');
CREATE STREAM poor_ratings AS SELECT * FROM ratings WHERE stars < 3;
CREATE STREAM my_ratings (stars INT) WITH (KAFKA_TOPIC='my_ratings', VALUE_FORMAT='JSON_SR', PARTITIONS=1);
INSERT INTO my_ratings VALUES (2);
INSERT INTO poor_ratings SELECT * FROM my_ratings;
CREATE SOURCE CONNECTOR more_users WITH ('connector.class'='io.confluent.kafka.connect.datagen.DatagenConnector',
  'kafka.topic'='users', 'quickstart'='users', 'key.converter'='org.apache.kafka.connect.storage.StringConverter',
  'value.converter'='org.apache.kafka.connect.json.JsonConverter', 'value.converter.schemas.enable'='false');`

func TestAWholeTutorialLeavesTheClusterAsItWas(t *testing.T) {
	cluster := kafkatest.Start(t, kfake.SeedTopics(1, "pageviews", "users", "ratings", "PAGEVIEWS_FEMALE", "default_ksql_processing_log"))
	registryServer, url := remotetest.Start(t)
	schemas, client := remotetest.Open(t, remote.Config{URL: url}), cluster.Client()
	r := newRig(t, engine.Config{Cluster: cluster.Log(), ClusterRegistry: schemas})
	_, err := schemas.Register("ratings-value", registry.Schema{Type: registry.Avro, Text: `{"type":"record","name":"ratings","fields":[{"name":"stars","type":"int"}]}`})
	r.check(err)
	rating, err := serde.Place{Registry: schemas, Topic: "ratings"}.FromJSON(serde.Format{Name: serde.Avro}, types.ValueRole, nil, []byte(`{"stars":1}`))
	r.check(err)
	for _, record := range []*kgo.Record{
		{Topic: "users", Key: []byte("User_1"), Value: []byte(`{"gender":"FEMALE","regionid":"Region_1"}`)},
		{Topic: "pageviews", Value: []byte("1,User_1,Page_1")},
		{Topic: "pageviews", Value: []byte("not a page view")},
		{Topic: "ratings", Value: rating},
	} {
		r.check(client.ProduceSync(t.Context(), record).FirstErr())
	}
	before := inventory(t, client)
	registryServer.Requests()
	requests := watchRequests(cluster)

	r.exec(tutorial)
	equalLines(t, r.query("SELECT regionid, views FROM pageviews_regions;"), "REGIONID=Region_1 VIEWS=1")
	equalLines(t, slices.Sorted(slices.Values(r.query("SELECT stars FROM poor_ratings;"))), "STARS=1", "STARS=2")
	equalLines(t, r.query("SELECT * FROM users_now;"), "USERID=User_1 GENDER=FEMALE")
	wantWords(t, r.query("SELECT pageid FROM pageviews_original EMIT CHANGES LIMIT 1;"), "PAGEID=Page_1")
	wantWords(t, r.query("SELECT message FROM ksql_processing_log;"), "pageviews")
	wantWords(t, r.places(), "PAGEVIEWS_FEMALE local, in front", "POOR_RATINGS local", "ratings cluster", "users local, in front")
	r.exec(`TERMINATE ALL; DROP TABLE pageviews_regions DELETE TOPIC; DROP STREAM pageviews_female DELETE TOPIC;
		DROP STREAM poor_ratings DELETE TOPIC; DROP STREAM ratings DELETE TOPIC; DROP STREAM pageviews_original DELETE TOPIC;`)
	r.check(r.Reset(t.Context()))

	equalLines(t, requests("ApiVersions"), "DescribeConfigs", "Fetch", "ListOffsets", "Metadata")
	equalLines(t, inventory(t, client), before...)
	for _, request := range registryServer.Requests() {
		if !strings.HasPrefix(request, "GET ") {
			t.Errorf("the registry got %s", request)
		}
	}
}

// inventory spells a cluster's topics, their ends and its groups.
func inventory(t *testing.T, client *kgo.Client) (lines []string) {
	admin := kadm.NewClient(client)
	ends, endsErr := admin.ListEndOffsets(t.Context())
	groups, groupsErr := admin.ListGroups(t.Context())
	if err := errors.Join(endsErr, groupsErr); err != nil || len(ends) == 0 {
		t.Fatalf("%d topics: %v", len(ends), err)
	}
	ends.Each(func(end kadm.ListedOffset) { lines = append(lines, fmt.Sprint(end.Topic, " ", end.Offset)) })
	return slices.Sorted(slices.Values(append(lines, groups.Groups()...)))
}

// watchRequests returns a function that names the kinds of request that have come, but for one.
func watchRequests(cluster *kafkatest.Cluster) func(except string) []string {
	var kinds sync.Map
	cluster.Control(func(request kmsg.Request) (kmsg.Response, error, bool) {
		kinds.Store(kmsg.NameForKey(request.Key()), true)
		return nil, nil, false
	})
	return func(except string) (names []string) {
		for name := range kinds.Range {
			if name != except {
				names = append(names, name.(string))
			}
		}
		return slices.Sorted(slices.Values(names))
	}
}

const wordCount = `CREATE STREAM words (word STRING) WITH (KAFKA_TOPIC='words', VALUE_FORMAT='DELIMITED');
	CREATE TABLE counts AS SELECT word, COUNT(*) AS n FROM words WINDOW TUMBLING (SIZE 100000 DAYS) GROUP BY word;`

func (r *rig) counts() []string {
	r.t.Helper()
	return slices.Sorted(slices.Values(r.query("SELECT word, n FROM counts;")))
}

func TestTransactionsLeaveNoLag(t *testing.T) {
	cluster := kafkatest.Start(t, kfake.SeedTopics(1, "words"))
	r := newRig(t, engine.Config{Cluster: cluster.Log()})
	id := r.exec(wordCount).QueryID
	kafkatest.Begin(t, cluster.Brokers, "words", "kept", "kept")(kgo.TryCommit)
	equalLines(t, r.counts(), "WORD=kept N=2")
	kafkatest.Begin(t, cluster.Brokers, "words", "aborted")(kgo.TryAbort)
	end := kafkatest.Begin(t, cluster.Brokers, "words", "open")
	defer end(kgo.TryAbort)

	equalLines(t, r.counts(), "WORD=kept N=2")
	equalLines(t, r.query("SELECT * FROM words;"), "WORD=kept", "WORD=kept")
	r.exec("PAUSE " + id + ";") // Its offsets are then the stored ones.
	if offsets := r.Queries()[0].Offsets; offsets[0][0] != 5 {
		t.Errorf("the query is at %v, and three records and two markers are before the open transaction", offsets)
	}
	equalLines(t, r.query("SELECT * FROM ksql_processing_log;"))
}

func TestQueriesReadThePartitionsThatATopicGains(t *testing.T) {
	cluster := kafkatest.Start(t, kfake.SeedTopics(1, "words"))
	r, client := newRig(t, engine.Config{Cluster: cluster.Log()}), cluster.Client()
	r.exec(wordCount)
	push := r.start("SELECT * FROM words EMIT CHANGES;")
	kafkatest.Produce(t, client, "words", "a", "b", "c")
	r.next(push, 3)
	_, err := kadm.NewClient(client).CreatePartitions(t.Context(), 2, "words")
	r.check(err)
	produce := func(words ...string) {
		for _, word := range words {
			r.check(cluster.Client().ProduceSync(t.Context(), &kgo.Record{Topic: "words", Partition: 2, Value: []byte(word)}).FirstErr())
		}
	}
	produce("a")
	equalLines(t, r.counts(), "WORD=a N=2", "WORD=b N=1", "WORD=c N=1")
	equalLines(t, r.next(push, 1), "WORD=a")

	r.restart()
	produce("a", "b", "c")
	equalLines(t, r.counts(), "WORD=a N=3", "WORD=b N=2", "WORD=c N=2")
}

func TestQueriesOutliveABroker(t *testing.T) {
	cluster := kafkatest.Start(t, kfake.DataDir(t.TempDir()))
	_, err := kadm.NewClient(cluster.Client()).CreateTopic(t.Context(), 1, 1, nil, "words")
	r := newRig(t, engine.Config{Cluster: cluster.Log()})
	r.check(err)
	r.exec(wordCount + "INSERT INTO words VALUES ('a');")
	push := r.start("SELECT * FROM words EMIT CHANGES;")
	equalLines(t, r.next(push, 1), "WORD=a")

	cluster.Close()
	wantWords(t, r.next(push, 1), "waiting: ", "unavailable")
	cluster.Restart()
	kafkatest.Produce(t, cluster.Client(), "words", "a")
	wantWords(t, r.next(push, 2), "has gone on", "WORD=a")
	eventually(t, "the table has both", func() bool { return slices.Equal(r.counts(), []string{"WORD=a N=2"}) })
}

func TestAReadOnlyClusterGetsNoSchemaFromAnInsert(t *testing.T) {
	cluster, far := kafkatest.Start(t, kfake.SeedTopics(1, "words")), newFarCluster(t)
	r := newRig(t, engine.Config{Cluster: kafkatest.Open(t, kafka.Config{Brokers: cluster.Brokers, ReadOnly: true}), ClusterRegistry: far.schemas})
	r.exec(`CREATE STREAM words (word STRING) WITH (KAFKA_TOPIC='words', VALUE_FORMAT='AVRO');`)
	r.refuses("INSERT INTO words VALUES ('a');", "only reads")
	if _, err := far.schemas.Version("words-value", registry.Latest); !errors.Is(err, registry.ErrNotFound) {
		t.Errorf("looking for a schema gave %v", err)
	}
}
