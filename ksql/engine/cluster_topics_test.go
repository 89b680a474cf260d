package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/topic"
)

const (
	tapsStream = `CREATE STREAM taps (k STRING KEY, n INT) WITH (KAFKA_TOPIC='taps', VALUE_FORMAT='JSON');`
	tallyTable = `CREATE TABLE tally WITH (KAFKA_TOPIC='tally') AS SELECT k, COUNT(*) AS n FROM taps GROUP BY k;`
)

// onTaps runs a test in fake time, on an engine whose cluster has a topic with one record.
func onTaps(t *testing.T, test func(t *testing.T, c *farCluster, r *rig)) {
	synctest.Test(t, func(t *testing.T) {
		c := newFarCluster(t)
		c.create("taps", 2)
		c.produce("taps", `a={"n":1}`)
		test(t, c, newRig(t, c.config()))
	})
}

func TestEveryKindOfQueryReadsTheCluster(t *testing.T) {
	onTaps(t, func(t *testing.T, c *farCluster, r *rig) {
		r.exec(tapsStream + tallyTable + `CREATE SOURCE TABLE last (k STRING PRIMARY KEY, n INT) WITH (KAFKA_TOPIC='taps', VALUE_FORMAT='JSON');`)
		push := r.start("SELECT n FROM taps EMIT CHANGES;")
		r.restart()
		if _, err := readAll(t.Context(), push); err == nil {
			t.Error("a push query outlived its engine")
		}
		push = r.start("SELECT n FROM taps EMIT CHANGES;")
		c.produce("taps", `a={"n":2}`)

		equalLines(t, r.next(push, 2), "N=1", "N=2")
		equalLines(t, r.query("SELECT n FROM taps;"), "N=1", "N=2")
		equalLines(t, r.query("SELECT n FROM last WHERE k = 'a';"), "N=2")
		equalLines(t, r.query("SELECT n FROM tally WHERE k = 'a';"), "N=2")
		printer, err := r.Print(t.Context(), r.parse("PRINT taps FROM BEGINNING LIMIT 1;")[0])
		r.check(err)
		defer printer.Close()
		printout, err := printer.Next(t.Context())
		r.check(err)
		wantWords(t, printout.Records, `key: a, value: {"n":1}`)
		r.exec("ASSERT TOPIC taps WITH (PARTITIONS=2); ASSERT NOT EXISTS TOPIC other;")
		equalLines(t, r.places(), "tally local", "taps cluster")
	})
}

func TestALocalTopicStandsInFrontAndChangesNoSource(t *testing.T) {
	for name, statement := range map[string]string{
		"a sink": `CREATE STREAM doubled WITH (KAFKA_TOPIC='taps') AS SELECT k, n * 2 AS n FROM taps;`,
		"a generator's": `CREATE SOURCE CONNECTOR g WITH ('connector.class'='io.confluent.kafka.connect.datagen.DatagenConnector',
			'kafka.topic'='taps', 'quickstart'='users', 'iterations'='1', 'key.converter'='org.apache.kafka.connect.storage.StringConverter',
			'value.converter'='org.apache.kafka.connect.json.JsonConverter', 'value.converter.schemas.enable'='false');`,
	} {
		t.Run(name, func(t *testing.T) {
			onTaps(t, func(t *testing.T, c *farCluster, r *rig) {
				r.exec(tapsStream)
				wantWords(t, r.exec(statement).Warnings, "The stream TAPS goes on reading the cluster's topic")
				r.restart()
				r.exec(`CREATE OR REPLACE STREAM taps (k STRING KEY, n INT, more INT) WITH (KAFKA_TOPIC='taps', VALUE_FORMAT='JSON');
					CREATE STREAM later (n INT) WITH (KAFKA_TOPIC='taps', VALUE_FORMAT='JSON');`)

				equalLines(t, r.query("SELECT n FROM taps;"), "N=1")
				if rows := r.query("SELECT n FROM later;"); len(rows) != 1 || rows[0] == "N=1" {
					t.Errorf("a new source has the rows %v, and not the local topic's", rows)
				}
				equalLines(t, r.places(), "taps local, in front")
				if len(c.records("taps")) != 1 {
					t.Error("the cluster was written to")
				}
			})
		})
	}
}

func TestANameThatComesToTheClusterLaterChangesNothing(t *testing.T) {
	onTaps(t, func(t *testing.T, c *farCluster, r *rig) {
		r.exec(`CREATE STREAM mine (n INT) WITH (KAFKA_TOPIC='mine', VALUE_FORMAT='JSON', PARTITIONS=1);`)
		c.create("mine", 1)
		c.produce("mine", `a={"n":1}`)
		r.exec("INSERT INTO mine VALUES (2);")
		equalLines(t, r.query("SELECT n FROM mine;"), "N=2")

		// Nor does the source fall through to the cluster once its own topic is gone.
		r.check(r.Topics().Delete(t.Context(), "mine"))
		r.refuses("INSERT INTO mine VALUES (3);", `topic "mine" does not exist`)
		r.exec("DROP STREAM mine DELETE TOPIC;")
		if len(c.records("mine")) != 1 {
			t.Error("the cluster was written to")
		}
	})
}

func TestNothingButAnInsertChangesTheCluster(t *testing.T) {
	onTaps(t, func(t *testing.T, c *farCluster, r *rig) {
		r.exec(tapsStream + `CREATE STREAM mine (k STRING KEY, n INT) WITH (KAFKA_TOPIC='mine', VALUE_FORMAT='JSON', PARTITIONS=1);`)
		r.refuses("INSERT INTO taps SELECT * FROM mine;", "no query writes to the cluster")
		r.refuses("CREATE OR REPLACE STREAM taps WITH (KAFKA_TOPIC='taps') AS SELECT * FROM mine;", "its topic is the cluster's")
		r.refuses("CREATE STREAM odd (n INT) WITH (KAFKA_TOPIC='taps', VALUE_FORMAT='JSON', PARTITIONS=3);", "exists with PARTITIONS=2")

		found, err := r.Topics().Topic(t.Context(), "taps")
		r.check(err)
		for _, err := range []error{r.Topics().Delete(t.Context(), "taps"), found.SetCleanup(t.Context(), true, 1)} {
			if !errors.Is(err, topic.ErrDenied) {
				t.Errorf("a change to the cluster's topic gave %v", err)
			}
		}
		if _, err := r.Topics().Create(t.Context(), "taps", topic.Config{Partitions: 1, Replicas: 1}); !errors.Is(err, topic.ErrExists) {
			t.Errorf("creating the cluster's topic gave %v", err)
		}

		r.exec("CREATE STREAM front WITH (KAFKA_TOPIC='taps') AS SELECT * FROM mine;")
		wantWords(t, r.exec("DROP STREAM taps DELETE TOPIC;").Warnings, "was not deleted")
		equalLines(t, r.places(), "mine local", "taps local, in front")
		r.check(r.Reset(t.Context()))
		equalLines(t, r.places(), "taps cluster")

		r.exec(tapsStream + "INSERT INTO taps VALUES ('a', 2);")
		if records := c.records("taps"); len(records) != 2 || string(records[1].Value) != `{"N":2}` {
			t.Errorf("the cluster has %v", records)
		}
	})
}

func TestANameThatPermissionsHideCanBeLocal(t *testing.T) {
	onTaps(t, func(t *testing.T, c *farCluster, r *rig) {
		c.brokers.set(topic.ErrDenied)
		r.refuses(tapsStream, "denies")
		created := r.exec(`CREATE STREAM mine (n INT) WITH (KAFKA_TOPIC='mine', VALUE_FORMAT='JSON', PARTITIONS=1);`)
		wantWords(t, created.Warnings, "The topic mine is local", "denies")
		r.refuses("ASSERT NOT EXISTS TOPIC taps;", "denies")
	})
}

func TestAQueryFollowsItsTopicWhenTheClusterMakesItAnew(t *testing.T) {
	onTaps(t, func(t *testing.T, c *farCluster, r *rig) {
		r.exec(tapsStream + tallyTable)
		r.wantTally("N=1")
		taps := r.Catalog().Sources["TAPS"]
		wantPartitions := func(want int) {
			t.Helper()
			if described := r.SourceTopics(t.Context(), []*plan.Source{taps})[taps]; described.Partitions != want || described.Err != nil {
				t.Errorf("the topic is described as %+v, want %d partitions", described, want)
			}
		}
		wantPartitions(2)
		c.check(c.log.Delete(t.Context(), "taps"))
		synctest.Wait()
		wantPartitions(0)
		wantWords(t, r.Queries()[0].Faults, `topic "taps" was deleted`)
		r.refuses("CREATE STREAM more AS SELECT * FROM taps;", `topic "taps" does not exist`)

		c.create("taps", 3)
		c.produce("taps", `a={"n":2}`)
		time.Sleep(time.Minute)
		r.wantTally("N=2")
		wantPartitions(3)
		wantWords(t, r.query("SELECT message FROM ksql_processing_log;"), "the topic taps is a new one of that name")
		equalLines(t, r.places(), "tally local", "taps cluster")
	})
}

func TestRetentionThatPassesAQueryIsSaid(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newFarCluster(t)
		taps := c.create("taps", 1)
		r := newRig(t, c.config())
		id := r.exec(tapsStream + tallyTable).QueryID
		r.exec("PAUSE " + id + ";")
		for n := range 10 {
			c.produce("taps", fmt.Sprintf(`a={"n":%d}`, n))
		}
		pull := r.start("SELECT n FROM taps;") // It has read ahead by two.

		c.check(taps.SetCleanup(t.Context(), false, 1))
		c.check(c.log.Clean(t.Context(), time.Now()))
		lines, err := readAll(t.Context(), pull)
		r.check(err)
		wantWords(t, lines, "retention removed 8 records", "N=0 N=1")

		r.exec("RESUME " + id + ";")
		synctest.Wait()
		wantWords(t, r.query("SELECT message FROM ksql_processing_log;"), "retention removed 10 records")
	})
}

func TestAnEndThatGoesBackIsSaidOnceAndRepeatsNothing(t *testing.T) {
	onTaps(t, func(t *testing.T, c *farCluster, r *rig) {
		r.exec(tapsStream + tallyTable)
		r.wantTally("N=1")
		for _, truncated := range []bool{true, true, false} {
			c.brokers.truncated.Store(truncated)
			c.brokers.set(nil) // It wakes the query.
			synctest.Wait()
		}
		r.wantTally("N=1")
		if logged := r.query("SELECT message FROM ksql_processing_log;"); len(logged) != 1 || !strings.Contains(logged[0], "now ends at offset 0") {
			t.Errorf("the processing log has %v", logged)
		}
	})
}

func TestInternalTopicsAreListedOnlyWhenAskedFor(t *testing.T) {
	onTaps(t, func(t *testing.T, c *farCluster, r *rig) {
		c.create("_schemas", 1)
		equalLines(t, r.places(), "taps cluster")
		all, err := r.ListTopics(t.Context(), true)
		r.check(err)
		wantWords(t, all, "_schemas")
	})
}
