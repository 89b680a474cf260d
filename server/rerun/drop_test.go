package rerun

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

const family = `
	CREATE STREAM s (k STRING KEY, n INT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);
	CREATE STREAM other (k STRING KEY, n INT) WITH (KAFKA_TOPIC='other', VALUE_FORMAT='JSON', PARTITIONS=1);
	CREATE STREAM a AS SELECT * FROM s;
	CREATE TABLE ` + "`by-key`" + ` WITH (KAFKA_TOPIC='sums') AS SELECT k, SUM(n) AS n FROM a GROUP BY k;
	CREATE SOURCE STREAM peek (n INT) WITH (KAFKA_TOPIC='A', VALUE_FORMAT='JSON');
	INSERT INTO other WITH (QUERY_ID='FEED') SELECT * FROM a;`

func (b *bench) planDrop(name string) (*Drop, Consent) {
	b.t.Helper()
	d, err := PlanDrop(b.t.Context(), b.session, name)
	must(b.t, err)
	var consent Consent
	for _, step := range d.Steps {
		consent.Steps = append(consent.Steps, step.SQL)
	}
	return d, consent
}

func (b *bench) topicNames() (names []string) {
	b.t.Helper()
	shown, err := answer[*ksql.TopicList](b.t.Context(), catalog{b.session}, "SHOW TOPICS")
	must(b.t, err)
	for _, topic := range shown.Topics {
		names = append(names, topic.Name)
	}
	return names
}

func TestDropTakesDependantsFirstAndKeepsTopics(t *testing.T) {
	b := newBench(t, family)
	before := b.topicNames()
	d, consent := b.planDrop("S")
	wantLines(t, b.written)
	wantLines(t, consent.Steps, "TERMINATE FEED;", "DROP TABLE `by-key`;", "DROP STREAM A;", "DROP STREAM S;")

	_, err := d.CarryOut(t.Context(), b.session, consent)
	must(t, err)
	if b.source("S") != nil || b.source("OTHER") == nil {
		t.Error("S must go, and OTHER stay")
	}
	wantLines(t, b.topicNames(), before...)

	b.execute(d.Definitions)
	_, again := b.planDrop("S")
	wantLines(t, again.Steps, consent.Steps...)
}

func TestDropDeletesOnlyTheTopicsThatWereNamed(t *testing.T) {
	b := newBench(t, family)
	d, consent := b.planDrop("S")
	wantLines(t, strings.Split(list(d.Topics, "\n", func(topic DropTopic) string { return topic.Name + ": " + topic.Stays }), "\n"),
		"sums: ", "A: the stream PEEK is also on it", "s: ")

	for _, notOffered := range []string{"A", "other"} {
		consent.DeleteTopics = []string{notOffered}
		if _, err := d.CarryOut(t.Context(), b.session, consent); !errors.Is(err, ErrChanged) {
			t.Errorf("deleting %s gave %v", notOffered, err)
		}
	}
	consent.DeleteTopics = []string{"sums"}
	_, err := d.CarryOut(t.Context(), b.session, consent)
	must(t, err)
	wantLines(t, b.topicNames(), "A", "default_ksql_processing_log", "other", "s")

	d, _ = b.planDrop("PEEK")
	wantLines(t, []string{d.Topics[0].Stays}, "the stream PEEK is read-only")
}

func TestDropTakesNothingThatWasNotShown(t *testing.T) {
	b := newBench(t, family)
	stale, consent := b.planDrop("S")
	b.execute("CREATE STREAM late AS SELECT * FROM s;")
	fresh, _ := b.planDrop("S")
	if _, err := fresh.CarryOut(t.Context(), b.session, consent); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	if _, err := stale.CarryOut(t.Context(), b.session, consent); err == nil || !strings.Contains(err.Error(), "“Drop stream S” would fail") {
		t.Errorf("got %v", err)
	}
	if b.source("by-key") == nil {
		t.Error("a part of the drop was made")
	}
}

func TestDropSaysWhereItStopped(t *testing.T) {
	b := newBench(t, family)
	d, consent := b.planDrop("S")
	b.intercept = func(sql string) http.Handler {
		if sql != "DROP STREAM A;" {
			return nil
		}
		return recording.Reply{Status: 500, Chunks: []string{`{"error_code":50000,"message":"Kafka is down"}`}}
	}
	_, err := d.CarryOut(t.Context(), b.session, consent)
	if halt, ok := errors.AsType[*Halt](err); !ok || halt.Remaining != "DROP STREAM A;\nDROP STREAM S;" {
		t.Errorf("got %#v", err)
	}
}
