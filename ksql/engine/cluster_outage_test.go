package engine_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/topic"
)

// within fails if something takes longer in fake time, which passes only while everything waits.
func within(t *testing.T, limit time.Duration, what string, do func()) {
	t.Helper()
	began := time.Now()
	if do(); time.Since(began) > limit {
		t.Errorf("%s took %v", what, time.Since(began))
	}
}

func TestQueriesWaitForTheClusterAndSayWhy(t *testing.T) {
	onTaps(t, func(t *testing.T, c *farCluster, r *rig) {
		r.exec(tapsStream + tallyTable)
		push := r.start("SELECT n FROM taps EMIT CHANGES;")
		equalLines(t, r.next(push, 1), "N=1")
		r.wantTally("N=1")

		c.brokers.set(errRefused)
		c.produce("taps", `a={"n":2}`)
		wantWords(t, r.next(push, 1), "waiting: ", "connection refused")
		time.Sleep(time.Hour)
		if q := r.Queries()[0]; q.Status != engine.Running || len(q.Faults) != 1 || !strings.Contains(q.Waiting, "connection refused") {
			t.Errorf("the query is %s, waiting for %q, with the faults %v", q.Status, q.Waiting, q.Faults)
		}
		within(t, 0, "a pull query", func() {
			wantWords(t, r.query("SELECT n FROM tally WHERE k = 'a';"), "behind: ", "connection refused", "N=1")
		})

		c.brokers.set(nil)
		wantWords(t, r.next(push, 2), "waited for 1h0m", "N=2")
		time.Sleep(2 * time.Second)
		equalLines(t, r.query("SELECT n FROM tally WHERE k = 'a';"), "N=2")
		if q := r.Queries()[0]; q.Waiting != "" || q.Activity.Steps[0].Taken != 2 {
			t.Errorf("the query waits for %q, and has counted %v", q.Waiting, q.Activity.Steps)
		}
	})
}

func TestAnOutageAtAnyCallChangesNoResult(t *testing.T) {
	const schema = `{"type":"record","name":"R","fields":[{"name":"ts","type":"long"}]}`
	const join = "SELECT s.k, s.ts, t.ts FROM s JOIN t ON s.k = t.k"
	run := func(t *testing.T, linkOf func(*farCluster) *link, calls int) (lines []string, struck bool) {
		c := newFarCluster(t)
		for i, name := range []string{"t", "s"} {
			c.create(name, 2)
			c.register(name+"-value", schema)
			for at := range 8 {
				c.produce(name, fmt.Sprintf("%c=%s", "abd"[at%3], c.avro(name, fmt.Sprintf(`{"ts":%d}`, 10*at+i))))
			}
		}
		r := newRig(t, c.config())
		r.exec(`CREATE STREAM s (k STRING KEY) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='AVRO', TIMESTAMP='ts');
			CREATE TABLE t (k STRING PRIMARY KEY) WITH (KAFKA_TOPIC='t', VALUE_FORMAT='AVRO', TIMESTAMP='ts');`)
		c.registry.set(errRefused) // So that no query reads before the link is set.
		id := r.exec("CREATE STREAM joined AS " + join + ";").QueryID
		r.exec("PAUSE " + id + ";")
		push := r.start(join + " EMIT CHANGES LIMIT 8;")
		c.registry.set(nil)

		failing := linkOf(c)
		for _, read := range []func(){
			func() {
				r.exec("RESUME " + id + ";")
				time.Sleep(time.Minute)
				lines = r.changes("JOINED")
				struck = len(r.Queries()[0].Faults) > 0
			},
			func() {
				pushed, err := readAll(t.Context(), push)
				r.check(err)
				lines = append(lines, slices.DeleteFunc(pushed, func(line string) bool { return strings.HasPrefix(line, "waiting: ") })...)
			},
		} {
			failing.setAfter(calls, errRefused)
			time.AfterFunc(10*time.Second, func() { failing.set(nil) })
			read()
		}
		return lines, struck
	}

	for name, linkOf := range map[string]func(*farCluster) *link{
		"brokers": func(c *farCluster) *link { return &c.brokers }, "registry": func(c *farCluster) *link { return &c.registry },
	} {
		t.Run(name, func(t *testing.T) {
			var want []string
			synctest.Test(t, func(t *testing.T) { want, _ = run(t, linkOf, 1000) })
			if len(want) != 16 {
				t.Fatalf("with no outage the rows are %v", want)
			}
			calls := 0
			for struck := true; struck; calls++ {
				synctest.Test(t, func(t *testing.T) {
					var got []string
					got, struck = run(t, linkOf, calls)
					equalLines(t, got, want...)
				})
			}
			if calls < 3 {
				t.Errorf("only %d calls were failed", calls-1)
			}
		})
	}
}

func TestAClusterThatHangsHoldsUpNothingLocal(t *testing.T) {
	onTaps(t, func(t *testing.T, c *farCluster, r *rig) {
		r.exec(tapsStream + tallyTable + `CREATE STREAM mine (n INT) WITH (KAFKA_TOPIC='mine', VALUE_FORMAT='AVRO', PARTITIONS=1);`)
		c.brokers.set(errHangs)
		c.registry.set(errHangs)
		within(t, 0, "a restart", r.restart)

		refusal := make(chan error)
		go func() {
			_, err := r.Execute(t.Context(), r.parse(`CREATE STREAM new (n INT) WITH (KAFKA_TOPIC='new', VALUE_FORMAT='JSON', PARTITIONS=1);`)[0])
			refusal <- err
		}()
		synctest.Wait()
		within(t, 0, "local work", func() {
			r.exec(`CREATE STREAM copy AS SELECT * FROM mine; INSERT INTO mine VALUES (7);
				CREATE STREAM again WITH (KAFKA_TOPIC='COPY', VALUE_FORMAT='AVRO'); DROP TABLE tally DELETE TOPIC;`)
			equalLines(t, r.query("SELECT * FROM again;"), "N=7")
		})
		wantWords(t, <-refusal, "cannot tell whether the cluster has the topic new", "did not answer in time")
		if _, err := r.Log().Find("new"); err == nil {
			t.Error("a topic was taken for missing")
		}

		for _, limit := range []time.Duration{3 * time.Second, 200 * time.Millisecond} {
			within(t, limit, "a list", func() {
				topics, err := r.ListTopics(t.Context(), false)
				if len(topics) != 3 || !errors.Is(err, topic.ErrUnavailable) {
					t.Errorf("the list is %v, with the error %v", topics, err)
				}
			})
		}
		within(t, 200*time.Millisecond, "a description", func() {
			sources := r.Catalog().Sources
			if taps := r.SourceTopics(t.Context(), slices.Collect(maps.Values(sources)))[sources["TAPS"]]; taps.Partitions != 2 || taps.Err == nil {
				t.Errorf("a topic out of reach is described as %+v", taps)
			}
		})
		r.refuses("ASSERT NOT EXISTS TOPIC taps;", "unavailable")

		c.brokers.set(nil)
		synctest.Wait()
		equalLines(t, r.places(), "COPY local", "mine local", "taps cluster")
	})
}

func TestARegistryThatFailsSkipsNoRecordAndHoldsNoLock(t *testing.T) {
	for name, failure := range map[string]error{"hangs": errHangs, "refuses the password": errors.New("401 Unauthorized")} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := newFarCluster(t)
				c.create("taps", 1)
				c.register("taps-value", `{"type":"record","name":"Tap","fields":[{"name":"n","type":"int"}]}`)
				c.produce("taps", "a="+c.avro("taps", `{"n":1}`), "a=not Avro")
				r := newRig(t, c.config())
				c.registry.set(failure)
				id := r.exec(`CREATE STREAM taps (k STRING KEY, n INT) WITH (KAFKA_TOPIC='taps', VALUE_FORMAT='AVRO');` + tallyTable).QueryID
				time.Sleep(time.Minute)
				within(t, 0, "stopping the query", func() { r.exec("PAUSE " + id + "; RESUME " + id + ";") })
				synctest.Wait()

				c.registry.set(nil)
				time.Sleep(time.Minute)
				equalLines(t, r.query("SELECT n FROM tally WHERE k = 'a';"), "N=1")
				if logged := r.query("SELECT message FROM ksql_processing_log;"); len(logged) != 1 || !strings.Contains(logged[0], "offset 1") {
					t.Errorf("the processing log has %v", logged)
				}
			})
		})
	}
}

func TestPrintGoesOnAfterAnOutage(t *testing.T) {
	onTaps(t, func(t *testing.T, c *farCluster, r *rig) {
		printer, err := r.Print(t.Context(), r.parse("PRINT taps FROM BEGINNING;")[0])
		r.check(err)
		defer printer.Close()
		c.brokers.set(errRefused)
		time.AfterFunc(time.Minute, func() { c.brokers.set(nil) })
		printout, err := printer.Next(t.Context())
		r.check(err)
		wantWords(t, printout.Records, `{"n":1}`)
	})
}

func TestDataFromOverAClusterOpensWithoutIt(t *testing.T) {
	onTaps(t, func(t *testing.T, c *farCluster, r *rig) {
		r.exec(tapsStream + tallyTable)
		r.wantTally("N=1")
		r.config = engine.Config{}
		r.restart()
		synctest.Wait()
		wantWords(t, r.query("SELECT n FROM tally WHERE k = 'a';"), "started without it", "N=1")
		r.refuses("INSERT INTO taps VALUES ('a', 2);", "started without it")

		c.produce("taps", `a={"n":2}`)
		r.config = c.config()
		r.restart()
		r.wantTally("N=2")
	})
}
