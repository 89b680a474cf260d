package rerun

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/syntax"
)

const (
	chain = `
CREATE STREAM s (id STRING KEY, v INT)` + onS + `
CREATE STREAM archive (id STRING KEY, w BIGINT) WITH (KAFKA_TOPIC='archive', VALUE_FORMAT='JSON', PARTITIONS=1);
INSERT INTO s VALUES ('k', 1);
SET 'auto.offset.reset' = 'earliest';
CREATE STREAM a AS SELECT id, v FROM s;
CREATE STREAM b AS SELECT id, v + 1 AS w FROM a;
UNSET 'auto.offset.reset';
CREATE TABLE c AS SELECT id, COUNT(*) AS n FROM b GROUP BY id;
INSERT INTO archive WITH (QUERY_ID='keep') SELECT id, CAST(w AS BIGINT) AS w FROM b;`
	widened = "CREATE STREAM a AS SELECT id, CAST(v AS BIGINT) AS v FROM s;"
	renamed = "CREATE STREAM a AS SELECT id, v AS value FROM s;"
)

func TestAChainIsRebuiltInOrderAndKeepsItsTopics(t *testing.T) {
	b := newBench(t, chain)
	topic := b.source("B").Log.ID
	outcome, plans, err := b.agree(widened)
	must(t, err)
	wantLines(t, stepsOf(plans[0]),
		"Terminate query KEEP", "Drop table C", "Drop stream B", "Drop stream A", "Create stream A from this statement",
		"Create stream B again, as it was", "Create table C again, as it was", "Create query KEEP again, as it was")
	if notes := plans[0].Notes; len(plans) != 1 || !strings.HasPrefix(notes[1], "Stream B: the input is read again") ||
		!strings.HasPrefix(notes[2], "Stream A, table C, query KEEP: state is lost") {
		t.Errorf("got %d plans, with the notes %q", len(plans), notes)
	}
	wantLines(t, []string{outcome.Result.Message}, "Stream A dropped and created again, with stream B, table C, query KEEP")

	rebuilt := b.source("B")
	properties, err := catalog{b.session}.propertiesOf(t.Context(), rebuilt.query.ID)
	must(t, err)
	if spellColumn(rebuilt.Schema(), "W") != "BIGINT" || rebuilt.Log.ID != topic || properties["auto.offset.reset"] != "earliest" || len(rebuilt.ReadQueries) != 2 {
		t.Errorf("B is %+v, with %v", rebuilt, properties)
	}
	if got := b.verdictOn(widened); !strings.Contains(got, "unchanged") {
		t.Errorf("a second time: %s", got)
	}
}

func TestTheLeastPlanIsChosen(t *testing.T) {
	for _, test := range []struct{ before, sql, steps string }{
		{"", "CREATE STREAM s (id STRING KEY, v INT, x INT)" + onS, "Replace stream S"},
		{"", "CREATE STREAM a AS SELECT id, v FROM s WHERE v > 0;", "Replace stream A"},
		{"", "CREATE OR REPLACE STREAM a AS SELECT id, v, 1 AS one FROM s;", "Replace stream A"},
		{"TERMINATE ALL;", "CREATE STREAM a AS SELECT id, v FROM s;", "Replace stream A"},
		{"PAUSE keep;", "INSERT INTO archive SELECT id, CAST(w AS BIGINT) AS w FROM b;", "Resume query KEEP"},
		{"", "INSERT INTO archive WITH (QUERY_ID='keep') SELECT id, CAST(0 AS BIGINT) AS w FROM b;", "Terminate query KEEP, Start the query again"},
		{"", "CREATE TABLE c AS SELECT id, COUNT(w) AS n FROM b GROUP BY id;", "Drop table C, Create table C from this statement"},
		{"CREATE TYPE t AS INT;", "CREATE TYPE t AS STRING;", "Drop type T, Create type T"},
		{"CREATE SOURCE CONNECTOR g WITH (" + generator + ");", "CREATE SOURCE CONNECTOR g WITH (" + generator + ", 'iterations'='1');", "Drop connector G, Create connector G"},
	} {
		b := newBench(t, chain+test.before)
		_, plans, err := b.agree(test.sql)
		if err != nil || len(plans) != 1 || strings.Join(stepsOf(plans[0]), ", ") != test.steps {
			t.Errorf("%s: got %v, %v", test.sql, plans, err)
		} else if got := b.verdictOn(test.sql); !strings.Contains(got, "unchanged") {
			t.Errorf("%s, a second time: %s", test.sql, got)
		}
	}
}

func TestAYesCoversOnlyThePlanThatWasShown(t *testing.T) {
	b := newBench(t, chain)
	var plans []*Plan
	_, err := b.settle(widened, func(p *Plan) (bool, error) {
		if plans = append(plans, p); len(plans) == 1 {
			b.execute("CREATE STREAM meanwhile AS SELECT * FROM a;")
		}
		return len(plans) == 1, nil
	})
	must(t, err)
	if len(plans) != 2 || !strings.Contains(plans[1].String(), "Drop stream MEANWHILE") {
		t.Errorf("got %v", plans)
	}
	wantLines(t, b.written)
}

func TestWhatWouldFailIsFoundBeforeAnythingIsDropped(t *testing.T) {
	b := newBench(t, chain+"CREATE SOURCE CONNECTOR g WITH ("+generator+");")
	before := b.source("A").query.ID
	for sql, want := range map[string]string{
		"CREATE STREAM a AS SELECT id, nope FROM s;":                                       "no column NOPE",
		"CREATE STREAM a WITH (PARTITIONS=2) AS SELECT id, v FROM s;":                      "the topic A has PARTITIONS=1",
		"CREATE STREAM a AS SELECT id, w AS v FROM b;":                                     "nothing was changed, since the step “Create stream A from this statement” would fail",
		"CREATE STREAM s (id STRING KEY, v INT) WITH (KAFKA_TOPIC='none', FORMAT='JSON');": "nothing was changed, since the step “Create stream S from this statement” would fail",
		"CREATE SOURCE CONNECTOR g WITH ('connector.class'='Other');":                      "nothing was changed, since the step “Create connector G” would fail",
	} {
		_, _, err := b.agree(sql)
		if err == nil || !strings.Contains(err.Error(), want) || b.source("A").query.ID != before || len(b.engine.Connectors()) != 1 {
			t.Errorf("%s: got %v, want %s", sql, err, want)
		}
		if fault, ok := errors.AsType[*syntax.Error](err); strings.Contains(sql, "nope") && (!ok || fault.Span.In(sql) != "nope") {
			t.Errorf("%s: the error has no place, or the wrong one: %#v", sql, err)
		}
	}
}

func TestDependantsThatNoLongerFitNeedASecondYes(t *testing.T) {
	b := newBench(t, chain+"CREATE STREAM fits AS SELECT * FROM a;")
	outcome, plans, err := b.agree(renamed)
	must(t, err)
	if len(plans) != 2 || len(plans[0].Losses) != 0 || len(plans[1].Losses) != 3 || !strings.Contains(plans[1].Losses[0], "Stream B would no longer work") {
		t.Fatalf("got %v", plans)
	}
	if b.source("B") != nil || b.source("FITS").Schema().Index("VALUE") < 0 {
		t.Error("want B gone, and FITS with the new column")
	}
	b.execute(strings.Replace(outcome.Result.Tables[0].Text, "v + 1", "value + 1", 1))
	if readers := b.source("B").ReadQueries; len(readers) != 2 {
		t.Errorf("the statements that were handed back give B the readers %v", readers)
	}
}

func TestAPlanThatFailsMidwayHandsBackWhatRemains(t *testing.T) {
	b := newBench(t, chain)
	b.intercept = func(sql string) http.Handler {
		if strings.HasPrefix(sql, "CREATE STREAM b") {
			return recording.Reply{Status: http.StatusInternalServerError, Chunks: []string{`{"message":"Kafka is down"}`}}
		}
		return nil
	}
	_, _, err := b.agree(widened)
	halt, ok := errors.AsType[*Halt](err)
	if !ok || halt.Cause != "Kafka is down" {
		t.Fatalf("got %v", err)
	}
	wantLines(t, strings.Split(halt.Done, "\n"), "TERMINATE KEEP;", "DROP TABLE C;", "DROP STREAM B;", "DROP STREAM A;", widened)
	wantLines(t, strings.Split(halt.Remaining, "\n"),
		"SET 'auto.offset.reset' = 'earliest';", "CREATE STREAM b AS SELECT id, v + 1 AS w FROM a;", "UNSET 'auto.offset.reset';",
		"CREATE TABLE c AS SELECT id, COUNT(*) AS n FROM b GROUP BY id;",
		"INSERT INTO archive WITH (QUERY_ID='keep') SELECT id, CAST(w AS BIGINT) AS w FROM b;")
}

func TestAPlanThatHasBegunIsFinishedThoughItsCallerLeaves(t *testing.T) {
	b := newBench(t, chain)
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	b.intercept = func(sql string) http.Handler {
		if sql == "DROP STREAM B;" {
			leave()
		}
		return nil
	}
	_, err := Settle(ctx, b.session, Statement{widened, parse[*syntax.CreateSource](widened)}, func(*Plan) (bool, error) { return true, nil })
	if err != nil || ctx.Err() == nil || b.source("C") == nil {
		t.Errorf("got %v", err)
	}
}

func TestARefusedReplacementBecomesARebuild(t *testing.T) {
	b := newBench(t, chain)
	b.intercept = func(sql string) http.Handler {
		if strings.HasPrefix(sql, "EXPLAIN CREATE OR REPLACE") {
			return recording.Reply{Status: http.StatusOK, Chunks: []string{"[]"}}
		}
		return nil
	}
	_, plans, err := b.agree("CREATE TABLE c AS SELECT id, COUNT(w) AS n FROM b GROUP BY id;")
	must(t, err)
	wantLines(t, append(stepsOf(plans[0]), stepsOf(plans[1])...), "Replace table C", "Drop table C", "Create table C from this statement")
}

func TestAPlanShowsNoSecret(t *testing.T) {
	b := newBench(t, "CREATE SOURCE CONNECTOR g WITH ("+generator+");")
	_, plan := b.look("CREATE SOURCE CONNECTOR g WITH (" + generator + ", 'db.password'='hunter2', 'url'='x://me:hunter2@db');")
	if shown := plan.String() + plan.Steps[1].SQL; strings.Contains(shown, "hunter2") {
		t.Error(shown)
	}
}

func TestCheckChangesNothing(t *testing.T) {
	b := newBench(t, chain)
	must(t, b.session.Check(t.Context(), "DROP TABLE c -- no semicolon", "CREATE STREAM c AS SELECT * FROM b;"))
	err := b.session.Check(t.Context(), "DROP TABLE c;", "DROP TABLE c;")
	if _, refused := errors.AsType[*ksql.Error](err); !refused || b.source("C").Type != "TABLE" {
		t.Errorf("got %v", err)
	}
}
