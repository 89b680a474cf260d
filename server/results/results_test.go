package results

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/guard"
)

func resultOf(t *testing.T, statement, reply string) Result {
	t.Helper()
	var entities ksql.Entities
	if err := json.Unmarshal([]byte(reply), &entities); err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
	tree, err := syntax.ParseStatement(statement)
	if err != nil {
		tree = nil
	}
	return Of(statement, tree, entities)
}

func spell(r Result) string {
	lines := append([]string{r.Message}, r.Warnings...)
	for _, table := range r.Tables {
		lines = append(lines, table.Title, table.Text)
		for _, row := range table.Rows {
			lines = append(lines, strings.Join(row, "|"))
		}
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

func status(message, queryID string) string {
	return fmt.Sprintf(`[{"@type":"currentStatus","commandStatus":{"status":"SUCCESS","message":%q,"queryId":%q}}]`, message, queryID)
}

func TestOf(t *testing.T) {
	tests := []struct{ statement, reply, want string }{
		{"CREATE STREAM `s` (a INT) WITH (k='v');", status("Stream created", ""), "Stream `s` created"},
		{"CREATE TABLE t AS SELECT * FROM s;", status("Created query with ID CTAS_T_1", "CTAS_T_1"), "Table T created; query CTAS_T_1 is running"},
		{"INSERT INTO t SELECT * FROM s;", status("Created query with ID Q", "Q"), "Query Q is running"},
		{"DROP STREAM IF EXISTS s;", status("Source `S` does not exist.", ""), "Source `S` does not exist"},
		{"CREATE NEWER THING;", status("Thing created", ""), "Thing created"},
		{
			"CREATE STREAM IF NOT EXISTS s AS SELECT * FROM t;",
			`[{"@type":"warning_entity","message":"Cannot add stream S: A stream with the same name already exists."}]`,
			"S exists already, and was left as it is",
		},
		{"INSERT INTO s VALUES (1);", "[]", "1 row inserted into S"},
		{"SET 'sasl.jaas.config' = 'x';", "[]", "sasl.jaas.config set to '[hidden]'"},
		{"ASSERT NOT EXISTS SCHEMA ID 3;", `[{"@type":"assert_schema","id":3,"exists":false}]`, "Schema 3 does not exist"},
		{"SHOW NEWER;", `[{"@type":"newer","password":"x"}]`, `The server answered with "newer", which the workbench cannot show`},
		{"SHOW TOPICS;", `[{"@type":"kafka_topics","topics":[{"name":"a","replicaInfo":[3]}]}]`, "a|1|3"},
		{
			"SHOW TOPICS;",
			`[{"@type":"kafka_topics","topics":[{"name":"b","replicaInfo":[1],"place":"local","hides":true},{"name":"a","replicaInfo":[3],"place":"cluster"}]}]`,
			"a|1|3|cluster\nb|1|1|local, hides the cluster's",
		},
		{"SHOW QUERIES;", `[{"@type":"queries","queries":[{"id":"Q","state":"RUNNING","waiting":"no broker"}]}]`, "Q||WAITING: no broker||"},
		{"SHOW TABLES;", `[{"@type":"tables","tables":[],"warnings":[{"message":"degraded"}]}]`, "No tables\ndegraded"},
		{"SHOW TOPICS;", `[{"@type":"kafka_topics","topics":[{"name":"b","replicaInfo":[3,1,3]},{"name":"a","replicaInfo":[1]}]}]`, "a|1|1\nb|3|1, 3"},
		{
			"SHOW QUERIES;", `[{"@type":"queries","queries":[{"id":"Q","queryType":"PERSISTENT","state":"RUNNING","statusCount":{"PAUSED":1},"sinks":["T"]}]}]`,
			"Q|PERSISTENT|PAUSED|T|",
		},
		{
			"SHOW PROPERTIES;", `[{"@type":"properties","defaultProperties":["a"],"properties":[{"name":"a"},{"name":"ssl.key.password","value":"x"}]}]`,
			"a|NULL|default|false\nssl.key.password|[hidden]|server|false",
		},
		{
			"DESCRIBE t;", `[{"@type":"sourceDescription","sourceDescription":{"name":"T","type":"TABLE","windowType":"SESSION","fields":[
				{"name":"K","type":"KEY","schema":{"type":"STRING"}},{"name":"D","schema":{"type":"DECIMAL","parameters":{"precision":4,"scale":2}}}]}}]`,
			"Table T\nK|STRING|PRIMARY KEY (session window)\nD|DECIMAL(4, 2)|",
		},
		{
			"DESCRIBE CONNECTOR c;", `[{"@type":"connector_description","status":{"name":"C","connector":{"state":"RUNNING"},
				"tasks":[{"id":0,"state":"FAILED","trace":"No driver for jdbc:x://me:p@ss@db/a?user=me&password=p4ss&ssl=1"}]}}]`,
			"Connector C\nState|RUNNING\nTasks\n0|FAILED|\nCause of failure of task 0\nNo driver for jdbc:x://me:[hidden]@db/a?user=me&password=[hidden]&ssl=1",
		},
	}
	for _, test := range tests {
		if got := spell(resultOf(t, test.statement, test.reply)); got != test.want {
			t.Errorf("%s\n got %q\nwant %q", test.statement, got, test.want)
		}
	}
}

func TestNamesLinkToStatementsThatRead(t *testing.T) {
	for reply, want := range map[string]string{
		`{"@type":"streams","streams":[{"name":"low","topic":"it's"},{"name":"TABLES","topic":"t"}]}`: "DESCRIBE `TABLES` EXTENDED; " +
			"DESCRIBE `low` EXTENDED; PRINT 't' FROM BEGINNING LIMIT 20; PRINT 'it''s' FROM BEGINNING LIMIT 20;",
		`{"@type":"queries","queries":[{"id":"CSAS_A-B_1","queryType":"PERSISTENT","sinks":["A"]},{"id":"t_1","queryType":"PUSH"}]}`: "EXPLAIN `CSAS_A-B_1`; DESCRIBE A EXTENDED;",
		`{"@type":"function_names","functions":[{"name":"ABS"}]}`:                                                                    "DESCRIBE FUNCTION ABS;",
		`{"@type":"connector_list","connectors":[{"name":"my-c"}]}`:                                                                  "DESCRIBE CONNECTOR `my-c`;",
		`{"@type":"queryDescription","queryDescription":{"sources":["A","B"]}}`:                                                      "DESCRIBE A EXTENDED; DESCRIBE B EXTENDED;",
	} {
		var got []string
		for _, link := range resultOf(t, "SHOW;", "["+reply+"]").Tables[0].Links {
			got = append(got, link.SQL)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestRedact(t *testing.T) {
	for _, test := range []struct{ statement, message, want string }{
		{
			`CREATE SINK CONNECTOR c WITH ("aws.secret" = /* ! */ 'it''s', 'api.key' = 'it''s long', topic = 'a');`,
			"Invalid value it's long, and it's, for a", "Invalid value [hidden], and [hidden], for a",
		},
		{"SELECT * FROM s WHERE token = 'a';", "a cannot be compared", "a cannot be compared"},
	} {
		if got := Redact(test.statement, test.message); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestEveryRecordedAnswerIsWorded(t *testing.T) {
	worded := 0
	for _, r := range recording.LoadAll(t, recording.Folder(t)) {
		for _, step := range r.Steps {
			if step.Request == nil || step.Request.Path != "/ksql" || step.Reply.Status != 200 {
				continue
			}
			result := resultOf(t, step.Request.SQL(), step.Reply.Body())
			text := spell(result)
			if worded++; text == "" || strings.Contains(text, "cannot show") || strings.Contains(text, "%!") || strings.Contains(text, `"@type"`) {
				t.Errorf("%s: %s gives %q", r.Name, step.Request.SQL(), text)
			}
			for _, table := range result.Tables {
				for _, link := range table.Links {
					tree, err := syntax.ParseStatement(link.SQL)
					if err != nil || guard.Writes(tree.Kind()) || !strings.Contains(link.SQL, table.Rows[link.Row][link.Column]) {
						t.Errorf("%s: %q links to %s", r.Name, table.Rows[link.Row], link.SQL)
					}
				}
				if slices.ContainsFunc(table.Rows, func(row []string) bool { return len(row) != len(table.Columns) }) {
					t.Errorf("%s: %s has rows that do not fit %q", r.Name, step.Request.SQL(), table.Columns)
				}
			}
		}
	}
	t.Logf("%d answers", worded)
}
