package ksql_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
)

func command(status string, sequenceNumber int) string {
	return fmt.Sprintf("[{\"@type\":\"currentStatus\",\"commandId\":\"stream/`S`/create\","+
		`"commandStatus":{"status":%q,"message":"as it stands"},"commandSequenceNumber":%d}]`, status, sequenceNumber)
}

// agreeable accepts every statement but those that hold the word "bad".
func agreeable(r request) http.Handler {
	switch {
	case strings.Contains(r.KSQL+r.SQL, "bad"):
		return refused(ksql.CodeBadStatement, "line 1:1: Syntax Error")
	case r.Path == "/query-stream":
		return ok(header, rowA, `{"finalMessage":"Limit Reached"}]`)
	case strings.HasPrefix(r.KSQL, "CREATE"):
		return ok(command("SUCCESS", 7))
	default:
		return ok("[]")
	}
}

func runAll(t *testing.T, session *ksql.Session, script string) {
	t.Helper()
	for step := range session.RunScript(t.Context(), script) {
		check(t, step.Err)
	}
}

func TestWhatIsSent(t *testing.T) {
	for script, want := range map[string][]string{
		"INSERT INTO s (k, t) VALUES ('a', 'x;''y'); /* ; */": {"INSERT INTO s (k, t) VALUES ('a', 'x;''y');"},
		"-- don't; stop\nSHOW STREAMS; -- end":                {"SHOW STREAMS;"},
		"-- nothing\n/* at all */ ;":                          nil,
		"SHOW STREAMS -- no semicolon":                        {"SHOW STREAMS;"},
		"\ufeffSHOW STREAMS;\r\nshow tables;\r\n":             {"SHOW STREAMS;", "show tables;"},
		"INSERT INTO s SELECT * FROM s UNION ALL SELECT * FROM s;": {
			"INSERT INTO s SELECT * FROM s UNION ALL SELECT * FROM s;",
		},
		"SELECT '${x}', ${y} FROM s;": {"SELECT '${x}', ${y} FROM s;"},
		"DEFINE x = 's'; DEFINE y = '${X}2'; EXPLAIN SELECT '${y}' FROM ${x}; UNDEFINE X; SELECT '${x}' FROM ${y};": {
			"EXPLAIN SELECT 's2' FROM s;", "SELECT '${x}' FROM s2;",
		},
		"DEFINE x = ''' OR v > 0 OR id = '''; SELECT * FROM s WHERE id = '${x}';": {
			"SELECT * FROM s WHERE id = ''' OR v > 0 OR id = ''';",
		},
	} {
		client, server := fake(t, agreeable)
		runAll(t, client.NewSession(), script)
		equal(t, script, server.statements(), want)
		for _, r := range server.sentTo("/") {
			equal(t, "variables sent", r.Variables, nil)
		}
	}
}

func TestAScriptRunsInOrderAndStopsAtAnError(t *testing.T) {
	const script = `SET 'auto.offset.reset' = 'earliest';
CREATE STREAM s (k STRING KEY, n BIGINT) WITH (kafka_topic='s', value_format='JSON', partitions=1);
INSERT INTO s VALUES ('a', 1);
SELECT * FROM s EMIT CHANGES LIMIT 1;
  bad statement;
DROP STREAM s;`
	client, server := fake(t, agreeable)
	var got []string
	for step := range client.NewSession().RunScript(t.Context(), script) {
		switch {
		case step.Skipped:
			got = append(got, "skipped "+step.Statement.Text)
		case step.Err != nil:
			got = append(got, step.Err.Error()+" at "+asRefusal(t, step.Err).Span.In(script))
		case step.Result.Rows != nil:
			got = append(got, drain(step.Result.Rows)...)
		default:
			got = append(got, fmt.Sprint(len(step.Result.Entities), " entities"))
		}
	}
	equal(t, "steps", got, []string{"0 entities", "1 entities", "0 entities", `["a",1]`, "line 5:3: Syntax Error at bad", "skipped DROP STREAM s;"})

	sent, earliest := server.sentTo("/"), map[string]string{"auto.offset.reset": "earliest"}
	equal(t, "requests", len(sent), 5)
	equal(t, "CREATE's properties", sent[1].Streams, earliest)
	equal(t, "SELECT's properties", sent[3].Properties, earliest)
	equal(t, "CREATE's sequence number", sent[1].SequenceNumber, nil)
	equal(t, "INSERT's sequence number", sent[2].SequenceNumber, new(int64(7)))
}

func TestRowsThatFailStopAScript(t *testing.T) {
	client, _ := fake(t, always(ok(header, rowA)))
	var skipped []bool
	for step := range client.NewSession().RunScript(t.Context(), pullQuery+"DROP STREAM s;") {
		if skipped = append(skipped, step.Skipped); !step.Skipped {
			drain(step.Result.Rows)
		}
	}
	equal(t, "skipped", skipped, []bool{false, true})
}

func TestExecuteReturnsWhatRanBeforeAnError(t *testing.T) {
	client, server := fake(t, agreeable)
	entities, err := client.Execute(t.Context(), "CREATE TYPE a AS INT; bad; CREATE TYPE b AS INT;")
	equal(t, "code", asRefusal(t, err).Code, ksql.CodeBadStatement)
	equal(t, "entities", len(entities), 1)
	equal(t, "sent", len(server.statements()), 2)
}

func TestRunTakesOneStatement(t *testing.T) {
	client, server := fake(t, agreeable)
	_, err := client.NewSession().Run(t.Context(), "SHOW STREAMS; DROP STREAM s;")
	wantError(t, err, nil, "expected one statement, found 2")
	result, err := client.NewSession().Run(t.Context(), "-- a comment")
	check(t, err)
	equal(t, "result", *result, ksql.Result{})
	equal(t, "sent", server.statements(), nil)
}

func TestOnlyPropertiesThatTheServerAcceptsAreRemembered(t *testing.T) {
	client, _ := fake(t, agreeable)
	session := client.NewSession()
	runAll(t, session, "SET 'ksql.streams.auto.offset.reset'='latest'; SET 'auto.offset.reset'='earliest'; SET 'a'='1'; UNSET 'a';")
	_, err := session.Execute(t.Context(), "SET 'bad'='1';")
	wantError(t, err, nil, "Syntax Error")
	equal(t, "properties", session.Properties(), map[string]string{"auto.offset.reset": "earliest"})
}

func TestVariablesAreShownWithoutTheServer(t *testing.T) {
	client, server := fake(t, agreeable)
	entities, err := client.Execute(t.Context(), "DEFINE b='1'; DEFINE B='2'; DEFINE a='3'; UNDEFINE c; SHOW VARIABLES;")
	check(t, err)
	equal(t, "warning", entities[0].Header().EntityType, "warning_entity")
	equal(t, "variables", entities[1].(*ksql.VariableList).Variables, []ksql.Variable{{Name: "B", Value: "2"}, {Name: "a", Value: "3"}})
	equal(t, "sent", server.statements(), nil)
}

func TestAppliedSettingsAndClones(t *testing.T) {
	client, server := fake(t, agreeable)
	session := client.NewSession()
	check(t, session.Apply("SET 'a' = '1'"))
	check(t, session.Apply("DEFINE x = '1'"))
	wantError(t, session.Apply("DROP STREAM s"), nil, "expected SET")
	equal(t, "fault", asRefusal(t, session.Apply("SET a = 1")).Span.Start, len("SET "))

	clone := session.Clone()
	clone.Set("b", "2")
	check(t, clone.Apply("UNDEFINE x"))
	equal(t, "without variables", session.WithoutVariables().Variables(), map[string]string{})
	equal(t, "variables", session.Variables(), map[string]string{"x": "1"})
	equal(t, "properties", session.Properties(), map[string]string{"a": "1"})
	equal(t, "the clone's properties", clone.Properties(), map[string]string{"a": "1", "b": "2"})
	equal(t, "sent", server.statements(), nil)
}
