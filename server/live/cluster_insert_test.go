package live

import (
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
)

func TestOnlyAnInsertThatReachesTheClusterAsksAndOnlyOnceATab(t *testing.T) {
	e, err := engine.Open(engine.Config{Cluster: kafkatest.Start(t, kfake.SeedTopics(1, "theirs")).Log()})
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	bench := newBench(t, restapi.New(e), func(c *Connection, _ *timing) { c.Kafka = "brokers" })
	tab := bench.openTab()
	const ask = "ask Insert into THEIRS? That writes to the topic theirs on the Kafka cluster brokers, where others may read it."
	wantLines(t, tab.answering(AnswerNo, createS+"INSERT INTO s VALUES ('a', 1);"+
		"CREATE STREAM theirs (n INT) WITH (KAFKA_TOPIC='theirs', VALUE_FORMAT='JSON'); INSERT INTO theirs VALUES (1);").lines(),
		"0 result Stream S created", "1 result 1 row inserted into S", "2 result Stream THEIRS created", "3 "+ask, "done unconfirmed")

	// A yes to something else is no yes to this.
	tab.finish(Request{SQL: "DROP STREAM s DELETE TOPIC;", Confirmed: true})
	wantLines(t, tab.answering(AnswerYes, "INSERT INTO theirs VALUES (2); INSERT INTO theirs VALUES (3); SELECT * FROM theirs WHERE n < 3;").lines(),
		"0 "+ask, "0 result 1 row inserted into THEIRS", "1 result 1 row inserted into THEIRS", `2 rows ["2"]`, "done ok")
	wantLines(t, bench.openTab().answering(AnswerNo, "INSERT INTO theirs VALUES (4);").lines(), "0 "+ask, "done unconfirmed")
}
