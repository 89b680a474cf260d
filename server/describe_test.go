package server

import (
	"encoding/json"
	"strings"
	"testing"

	"ksqlworkbench/server/live"
	"ksqlworkbench/web/static"
)

func TestACellSaysWhatItWillDo(t *testing.T) {
	for _, c := range []struct{ sql, labels, effect string }{
		{"-- nothing yet", "", ""},
		{"SEL", "", ""},
		{"select * from users", "Pull", "Reads the current state, then ends"},
		{"SELECT 'EMIT CHANGES' FROM users;", "Pull", "Reads the current state, then ends"},
		{"SELECT FROM EMIT", "Push", "Streams rows until you stop it"},
		{"SELECT * FROM s EMIT CHANGES LIMIT 2;", "Push", "Streams rows up to its LIMIT"},
		{"PRINT t LIMIT 2;", "Print", "Streams a topic's records up to its LIMIT"},
		{"DROP STREAM s; DROP STREAM t;", "DDL", "Changes the catalog"},
		{"DROP STREAM s DELETE TOPIC;", "DDL", "Deletes a topic and its data"},
		{"DROP CONNECTOR c;", "Connector", "Stops a connector"},
		{"DEFINE a = 'b';", "Setting", "Applies here and in the cells below"},
		{"SET 'a' = 'b'; CREATE STREAM t AS SELECT * FROM s;", "Setting Persistent", "Keeps running after you close the notebook"},
		{"SHOW TABLES; INSERT INTO s VALUES (1);", "Show Insert", "Reads the catalog · Writes rows, and asks before repeating any"},
	} {
		d := describe(c.sql)
		var labels []string
		for _, kind := range d.Kinds {
			labels = append(labels, kind.Label)
		}
		if got := strings.Join(labels, " "); got != c.labels || d.Effect != c.effect {
			t.Errorf("%s\n got %q, %q\nwant %q, %q", c.sql, got, d.Effect, c.labels, c.effect)
		}
	}
}

func TestDefaultStartFollowsTheSourceAndTheCellsAbove(t *testing.T) {
	cells := []struct{ sql, from string }{
		{"SELECT * FROM clicks EMIT CHANGES;", "latest"},
		{"SELECT * FROM users EMIT CHANGES;", "earliest"},
		{"SELECT * FROM users;", ""},
		{"CREATE TABLE not_run_yet AS SELECT * FROM users;", ""},
		{"SELECT * FROM not_run_yet EMIT CHANGES;", "earliest"},
		{"PRINT clicks FROM BEGINNING;", "earliest"},
		{"SET 'auto.offset.reset' = 'earliest';", ""},
		{"SELECT * FROM clicks EMIT CHANGES;", "earliest"},
	}
	request := map[string][]string{"tables": {"USERS"}}
	for _, cell := range cells {
		request["cells"] = append(request["cells"], cell.sql)
	}
	body, _ := json.Marshal(request)
	var got []live.Opening
	if err := json.Unmarshal(serve(newServer(t), newRequest("POST /describe", string(body))).Body.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	for i, cell := range cells {
		if got[i].DefaultFrom != cell.from {
			t.Errorf("cell %d, %s starts from %q, want %q", i+1, cell.sql, got[i].DefaultFrom, cell.from)
		}
	}
}

func TestEveryKindHasItsIcon(t *testing.T) {
	for name, kind := range kinds {
		if !strings.Contains(static.Icons, `id="icon-`+kind.Icon+`"`) {
			t.Errorf("the sprite lacks %q, for %s", kind.Icon, name)
		}
	}
}
