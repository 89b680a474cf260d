package importer_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/importer"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/topictest"
	"ksqlworkbench/ksql/types"
)

// doubtfulLog's topics take a write, and then say that they may not have.
type doubtfulLog struct{ topic.Log }

func (l doubtfulLog) Topic(ctx context.Context, name string) (topic.Topic, error) {
	found, err := l.Log.Topic(ctx, name)
	return doubtfulTopic{found}, err
}

type doubtfulTopic struct{ topic.Topic }

func (t doubtfulTopic) Append(ctx context.Context, records ...topic.Record) error {
	return errors.Join(t.Topic.Append(ctx, records...), topic.ErrUncertain)
}

func TestAWriteThatTheClusterDidNotConfirmIsNotCalledRefused(t *testing.T) {
	far, err := engine.Open(engine.Config{})
	check(t, err)
	defer far.Close()
	topictest.Create(t, far.Log(), "s", 1)
	e, err := engine.Open(engine.Config{Cluster: doubtfulLog{far.Log()}})
	check(t, err)
	defer e.Close()
	client := ksql.NewInProcess(restapi.New(e))
	defer client.Close()
	_, err = client.Execute(t.Context(), "CREATE STREAM s (n INT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON');")
	check(t, err)

	_, err = client.Execute(t.Context(), "INSERT INTO s VALUES (1);")
	if answer, ok := errors.AsType[*ksql.Error](err); !ok || !answer.InDoubt() {
		t.Errorf("an insert gives %#v, want an error that is in doubt", err)
	}

	rows := strings.NewReader("n\n1\n")
	plan, err := importer.Import{Client: client, Source: "S", File: importer.File{Name: "s.csv", Data: rows, Size: rows.Size()}}.Check(t.Context())
	check(t, err)
	outcome, err := plan.Write(t.Context())
	wantError(t, err, "may or may not")
	if outcome.Written != 0 || outcome.Unsure != 1 {
		t.Errorf("an import says: %s", outcome)
	}
}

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
