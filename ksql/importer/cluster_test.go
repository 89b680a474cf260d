package importer_test

import (
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/importer"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/topic/topictest"
	"ksqlworkbench/ksql/types"
)

func TestNoKeyIsDeletedInTheTopicThatHidesATables(t *testing.T) {
	far, err := engine.Open(engine.Config{})
	check(t, err)
	defer far.Close()
	topictest.Create(t, far.Log(), "t", 1)
	e, err := engine.Open(engine.Config{Cluster: far.Log()})
	check(t, err)
	defer e.Close()
	client := ksql.NewInProcess(restapi.New(e))
	defer client.Close()
	_, err = client.Execute(t.Context(), "CREATE TABLE t (id STRING PRIMARY KEY, v INT) WITH (KAFKA_TOPIC='t', VALUE_FORMAT='JSON');")
	check(t, err)
	front := topictest.Create(t, e.Log(), "t", 1)

	target, err := importer.Describe(t.Context(), client, "T")
	check(t, err)
	wantError(t, target.DeleteKey(t.Context(), client, []types.Value{types.NewString("a")}), "another topic")
	if records := topictest.ReadAll(t, front, 0); len(records) > 0 {
		t.Errorf("the local topic got %v", records)
	}
}
