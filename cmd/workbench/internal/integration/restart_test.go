//go:build integration

package integration

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
)

func TestQueriesOutliveABrokerThatIsKilled(t *testing.T) {
	needOurBroker(t)
	const records, partitions = 6000, 3
	numbers, w := newTopic(t, partitions), launchOnKafka(t)
	w.execute(`
		CREATE STREAM numbers (k STRING KEY, n BIGINT) WITH (KAFKA_TOPIC='%s', VALUE_FORMAT='JSON');
		CREATE TABLE totals AS SELECT 'all' AS k, COUNT(*) AS c, SUM(n) AS s FROM numbers GROUP BY 'all';`, numbers.Name())
	rows, err := w.client.Query(t.Context(), "SELECT n FROM numbers EMIT CHANGES;")
	must(t, err)
	defer rows.Close()

	// The producer is idempotent and tries for ever, so the topic gets each number once.
	producer := kafkatest.NewClient(t, brokers, kgo.MetadataMinAge(250*time.Millisecond), kgo.RetryBackoffFn(func(int) time.Duration { return 250 * time.Millisecond }))
	produce := func(from, to int) {
		for n := from; n <= to; n++ {
			producer.Produce(t.Context(), &kgo.Record{Topic: numbers.Name(), Partition: int32(n % partitions), Value: fmt.Appendf(nil, `{"n":%d}`, n)}, nil)
		}
	}
	seen := map[string]bool{}
	follow := func(until int) {
		for len(seen) < until {
			if !rows.Next() {
				t.Fatalf("the push query ended after %d rows: %v", len(seen), rows.Err())
			}
			row := string(rows.Row().AppendJSON(nil))
			if seen[row] {
				t.Fatalf("the push query gave %s twice", row)
			}
			seen[row] = true
		}
	}
	produce(1, records/3)
	follow(100)
	produce(records/3+1, 2*records/3)
	ours.Kill()

	if _, err := w.client.Execute(t.Context(), "INSERT INTO numbers (n) VALUES (-1);"); err == nil || !strings.Contains(err.Error(), "unavailable") {
		t.Errorf("with no broker, an insert gave %v", err)
	}
	must(t, ours.Start())
	produce(2*records/3+1, records)
	must(t, producer.Flush(t.Context()))
	follow(records)

	want := []string{fmt.Sprintf(`[%d,%d]`, records, records*(records+1)/2)}
	kafkatest.Eventually(t, "the table has each number once", func() bool {
		got := w.pull("SELECT c, s FROM totals;")
		t.Log(got)
		return slices.Equal(got, want)
	})
	if _, err := openLog(t).Topic(t.Context(), "TOTALS"); !errors.Is(err, topic.ErrNotFound) {
		t.Errorf("looking for the table's topic on the cluster gave %v", err)
	}
}
