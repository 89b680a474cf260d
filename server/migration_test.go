package server

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/migrations"
)

func migrationOf(path string, cells ...string) string {
	body, _ := json.Marshal(migrations.Request{
		Path: path, Name: "Add it", Cells: cells, Params: []notebooks.Param{{Name: "region", Type: notebooks.Text, Value: "it's"}},
	})
	return string(body)
}

func TestSaveMigration(t *testing.T) {
	const (
		set       = "SET 'auto.offset.reset' = 'earliest';"
		first     = set + " DEFINE source = 'a'; CREATE STREAM b AS SELECT * FROM ${source} WHERE r = ${region}; INSERT INTO a VALUES (1); SELECT ${unset} FROM b;"
		connector = "CREATE SINK CONNECTOR c WITH ('connection.password' = '${secret.DB}');"
	)
	s := newServer(t)
	dir := s.config.Workspace.Dir()
	save := func(status int, want, path string, cells ...string) {
		t.Helper()
		exchange{request: "POST /migrations", body: migrationOf(path, cells...), status: status, want: []string{want}}.check(t, s)
	}

	exchange{request: "POST /migrations/draft", body: migrationOf("notes.md", first), status: 200, want: []string{"V000001__Add_it.sql"}}.check(t, s)
	save(201, "V000001__Add_it.sql", "notes.md", first)
	wantFile(t, s, "migrations/V000001__Add_it.sql", set+"\n\nCREATE STREAM b AS SELECT * FROM a WHERE r = 'it''s';\n")
	save(409, "have all of the notebook's definitions", "notes.md", first)
	save(201, `"known":1`, "notes.md", first, connector)
	wantFile(t, s, "migrations/V000002__Add_it.sql", "-- This names secrets, which only 'workbench migrate --config FILE' fills in.\n\n"+set+"\n\n"+connector+"\n")

	const changed = " STREAM b AS SELECT * FROM a;"
	draft := func(cells ...string) exchange {
		return exchange{request: "POST /migrations/draft", body: migrationOf("notes.md", cells...), status: 200}
	}
	clash := draft("CREATE"+changed, "CREATE SINK CONNECTOR IF NOT EXISTS c WITH ('a' = 'b');")
	clash.want = []string{`"clashes":["B","C"]`}
	clash.check(t, s)
	for _, sound := range []exchange{draft("CREATE OR REPLACE" + changed), draft("DROP STREAM b;", "CREATE"+changed)} {
		sound.wantNot = []string{"clashes"}
		sound.check(t, s)
	}

	save(409, "a password would be written", "notes.md", "CREATE SINK CONNECTOR d WITH ('connection.password' = ${region});")
	save(409, "a password would be written", "notes.md", "DEFINE p = 'x';", "CREATE SINK CONNECTOR d WITH ('url' = 'jdbc://u:${p}@db');")
	save(409, "has no CREATE", "notes.md", set+" SHOW TOPICS;")
	save(409, "in “CREATE STREM x;”", "notes.md", "CREATE STREM x;")
	save(201, `"path":"migrations/V000003`, "../../notes.md", "DROP TYPE t;")

	writeFile(t, filepath.Join(dir, "team", "ksql-migrations.properties"), "ksql.migrations.dir.override=sql")
	save(201, `"path":"team/sql/V000001`, "team/deep/n.md", first)
	writeFile(t, filepath.Join(dir, "team", "ksql-migrations.properties"), "ksql.migrations.dir.override=../../sql")
	save(409, "outside the workspace", "team/n.md", first)

	if err := s.config.Workspace.CreateSQL("team/sql/V000001__Add_it.sql", nil); err == nil {
		t.Error("a file was replaced")
	}

	s = newServer(t, readOnly)
	save(403, "--read-only", "notes.md", first)
	if _, err := os.Stat(filepath.Join(s.config.Workspace.Dir(), "migrations")); err == nil {
		t.Error("a read-only workbench made the folder")
	}
}
