package engine_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"ksqlworkbench/ksql/datagen"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

func generator(settings string) string {
	return `CREATE SOURCE CONNECTOR users WITH ('connector.class'='` + datagen.Class + `', 'quickstart'='users', 'kafka.topic'='users',
		'key.converter'='org.apache.kafka.connect.storage.StringConverter',
		'value.converter'='org.apache.kafka.connect.json.JsonConverter', 'value.converter.schemas.enable'='false', ` + settings + `);`
}

func (r *rig) topicConfig(name string) topic.Config {
	r.t.Helper()
	found, err := r.Log().Find(name)
	r.check(err)
	description, err := found.Describe(r.t.Context())
	r.check(err)
	return description.Config
}

func (r *rig) sourceNames() []string { return slices.Sorted(maps.Keys(r.Catalog().Sources)) }

func TestGeneratorResumesWhereItStopped(t *testing.T) {
	values := func(restarts int) (all []string) {
		r := newRig(t, engine.Config{})
		r.exec(generator(`'iterations'=40, 'max.interval'=5, 'random.seed'=7`))
		if len(r.records("users")) == 0 {
			t.Error("CREATE CONNECTOR returned before its first record")
		}
		for range restarts {
			r.restart()
		}
		eventually(t, "the task has finished", func() bool { return errors.Is(r.Connectors()[0].Tasks[0], datagen.ErrFinished) })
		r.restart()
		for _, record := range r.records("users") {
			all = append(all, string(record.Value))
		}
		return all
	}
	undisturbed := values(0)
	equalLines(t, values(3), undisturbed...)
	if len(undisturbed) != 40 {
		t.Errorf("there are %d records", len(undisturbed))
	}
}

func TestRetention(t *testing.T) {
	const day = types.MillisPerDay
	r := newRig(t, engine.Config{})
	r.exec(clicks + `CREATE STREAM users (regionid STRING) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON', PARTITIONS=2);` + generator(`'iterations'=1`) + `
		CREATE STREAM kept AS SELECT * FROM clicks;
		CREATE STREAM inherited AS SELECT * FROM users;
		CREATE STREAM chosen WITH (RETENTION_MS=-1, PARTITIONS=3) AS SELECT * FROM users;
		CREATE TABLE totals AS SELECT regionid, COUNT(*) FROM users GROUP BY regionid;
		CREATE TABLE weekly AS SELECT regionid, COUNT(*) FROM users WINDOW TUMBLING (SIZE 7 DAYS) GROUP BY regionid;`)
	for name, want := range map[string]topic.Config{
		"clicks":    {Partitions: 1},
		"KEPT":      {Partitions: 1},
		"users":     {Partitions: 2, RetentionMillis: day},
		"INHERITED": {Partitions: 2, RetentionMillis: day},
		"CHOSEN":    {Partitions: 3},
		"TOTALS":    {Partitions: 2, Compacted: true},
		"WEEKLY":    {Partitions: 2, Compacted: true, RetentionMillis: 7 * day},
	} {
		if want.Replicas = 1; r.topicConfig(name) != want {
			t.Errorf("%s has %+v, want %+v", name, r.topicConfig(name), want)
		}
	}
}

func TestGeneratorPutsNoRetentionOnRecordsOfTheUser(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(`CREATE STREAM users (userid STRING) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON', PARTITIONS=1);
		INSERT INTO users (ROWTIME, userid) VALUES (0, 'mine');` + generator(`'iterations'=1`))
	if got := r.topicConfig("users").RetentionMillis; got != 0 {
		t.Errorf("the topic got a retention of %d ms", got)
	}
}

func TestResetEmptiesEverything(t *testing.T) {
	r := newRig(t, engine.Config{})
	script := clicks + click("a", 1) + `CREATE TYPE point AS STRUCT<x INT>;
		CREATE TABLE totals WITH (VALUE_FORMAT='AVRO') AS SELECT page, SUM(n) AS total FROM clicks GROUP BY page;` + generator(`'max.interval'=5`)
	for range 2 {
		r.exec(script)
		equalLines(t, r.query("SELECT * FROM totals;"), "PAGE=a TOTAL=1")
		r.check(r.Reset(t.Context()))
		r.restart()
		r.exec("ASSERT NOT EXISTS SCHEMA SUBJECT 'TOTALS-value';")
		topics, err := r.Log().List(t.Context())
		r.check(err)
		equalLines(t, r.sourceNames(), "KSQL_PROCESSING_LOG")
		if got := fmt.Sprint(len(topics), len(r.Queries()), len(r.Connectors()), r.storedState()); got != "1 0 0 0" {
			t.Fatalf("topics, queries, connectors and state entries: %s", got)
		}
	}
}

func TestCheckSeesEarlierStatementsAndChangesNothing(t *testing.T) {
	r := newRig(t, engine.Config{})
	script := `CREATE STREAM a (n INT) WITH (KAFKA_TOPIC='a', VALUE_FORMAT='AVRO', PARTITIONS=2);
		CREATE STREAM inferred WITH (KAFKA_TOPIC='a', VALUE_FORMAT='AVRO');
		EXPLAIN CREATE STREAM b AS SELECT n FROM inferred;
		CREATE STREAM b AS SELECT n FROM inferred; DESCRIBE b; INSERT INTO b VALUES (1);`
	r.check(r.Check(r.parse(script)))

	script += "INSERT INTO b VALUES ('one');"
	refusal, _ := errors.AsType[*engine.Error](r.Check(r.parse(script)))
	if refusal == nil || refusal.Span.In(script) != "'one'" || refusal.Statement != "INSERT INTO b VALUES ('one');" {
		t.Errorf("got %#v", refusal)
	}
	equalLines(t, r.sourceNames(), "KSQL_PROCESSING_LOG")
	r.exec("ASSERT NOT EXISTS TOPIC a; ASSERT NOT EXISTS SCHEMA SUBJECT 'a-value';")
}

func TestClosedEngineRefusesChanges(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.check(r.Close())
	if _, err := r.Execute(t.Context(), r.parse(clicks)[0]); !errors.Is(err, engine.ErrClosed) {
		t.Errorf("got %v", err)
	}
}
