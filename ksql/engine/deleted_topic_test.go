package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/topic/topictest"
)

const tallyPipeline = `
CREATE STREAM taps (k STRING KEY, n INT) WITH (KAFKA_TOPIC='taps', VALUE_FORMAT='JSON', PARTITIONS=2);
CREATE TABLE tally WITH (KAFKA_TOPIC='tally') AS SELECT k, COUNT(*) AS n FROM taps GROUP BY k;
INSERT INTO taps VALUES ('a', 1);`

func (r *rig) wantTally(want string) {
	r.t.Helper()
	if got := fmt.Sprint(r.query("SELECT n FROM tally WHERE k = 'a';")); !strings.Contains(got, want) {
		r.t.Fatalf("the tally is %s, want %s", got, want)
	}
}

func TestAQueryOutlivesItsTopic(t *testing.T) {
	for _, name := range []string{"taps", "tally"} {
		for _, partitions := range []int{1, 2, 5} {
			t.Run(fmt.Sprint(name, " comes back with ", partitions), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					r := newRig(t, engine.Config{})
					r.exec(tallyPipeline)
					r.wantTally("N=1")
					r.check(r.Log().Delete(t.Context(), name))
					r.restart()
					synctest.Wait()
					if q := r.Queries()[0]; q.Status != engine.Failed || !strings.Contains(q.Faults[0].Message, `topic "`+name+`"`) {
						t.Fatalf("the query is %s, with the faults %v", q.Status, q.Faults)
					}

					topictest.Create(t, r.Log(), name, partitions)
					r.exec("INSERT INTO taps VALUES ('a', 2);")
					time.Sleep(time.Minute)
					if q := r.Queries()[0]; q.Status != engine.Running {
						t.Fatalf("the query is %s, with the faults %v", q.Status, q.Faults)
					}
					r.wantTally("N=2")
				})
			})
		}
	}
}

func TestDeletingATopicEndsItsReadersAndLeavesItsSourcesToDrop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, engine.Config{})
		r.exec(tallyPipeline)
		push := r.start("SELECT * FROM taps EMIT CHANGES;")
		for _, name := range []string{plan.ProcessingLogTopic, "taps"} {
			r.check(r.Log().Delete(t.Context(), name))
		}
		synctest.Wait()

		_, pushErr := readAll(t.Context(), push)
		_, insertErr := r.Execute(t.Context(), r.parse("INSERT INTO taps VALUES ('a', 2);")[0])
		_, queryErr := r.Query(t.Context(), r.parse("SELECT * FROM taps;")[0])
		for _, err := range []any{pushErr, insertErr, queryErr, r.Queries()[0].Faults} {
			if !strings.Contains(fmt.Sprint(err), `topic "taps"`) {
				t.Errorf("%v does not name the topic", err)
			}
		}
		r.exec("DROP TABLE tally DELETE TOPIC; DROP STREAM taps DELETE TOPIC;")
	})
}
