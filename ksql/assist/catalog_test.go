package assist

import (
	"net/http"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

func TestApplyingStatementsGivesWhatRunningThemDoes(t *testing.T) {
	const script = shop + `
		ALTER TABLE users ADD COLUMN balance money;
		CREATE STREAM joined WITH (PARTITIONS=3) AS SELECT * FROM orders o JOIN users u ON o.userid = u.userid;
		CREATE STREAM gone AS SELECT * FROM orders;
		DROP STREAM gone DELETE TOPIC;`
	empty, ran := read(t, engineWith(t, "")), read(t, engineWith(t, script))
	for name, got := range map[string]*Catalog{"before it ran": applied(empty, script), "again": applied(ran, script)} {
		if len(got.Sources) != len(ran.Sources) || len(got.Topics) != len(ran.Topics) {
			t.Errorf("%s: %d sources and %d topics, want %d and %d", name, len(got.Sources), len(got.Topics), len(ran.Sources), len(ran.Topics))
		}
		for _, want := range ran.Sources {
			source := got.Sources[want.Name]
			sameColumns := source.Schema.String() == want.Schema.String()
			if !sameColumns || source.Window != want.Window || source.Partitions != want.Partitions || source.Topic != want.Topic || !got.Certain(want.Name) {
				t.Errorf("%s:\n got %+v\nwant %+v", name, *source, *want)
			}
			if pending := name != "again" && empty.Sources[want.Name] == nil; got.Pending(want.Name) != pending {
				t.Errorf("%s: Pending(%s) is not %v", name, want.Name, pending)
			}
		}
	}
	if len(empty.Sources) != 1 || len(empty.Types) != 0 {
		t.Errorf("applying to a clone changed the original: %+v", empty.Env)
	}
}

func TestWhatIsNotKnownIsNotChecked(t *testing.T) {
	catalog := applied(read(t, engineWith(t, shop)), `
		CREATE STREAM inferred (k INT KEY) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='AVRO');
		CREATE STREAM derived AS SELECT k, a AS b FROM inferred;
		CREATE STREAM custom AS SELECT my_udf(id) AS x, placed FROM orders;
		CREATE STREAM unparsed (a INT) SHARDED BY a;
		CREATE STREAM unsized (a INT) WITH (KAFKA_TOPIC='elsewhere', VALUE_FORMAT='JSON');
		CREATE TABLE IF NOT EXISTS users (other INT PRIMARY KEY) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='AVRO');`)
	for statement, want := range map[string]bool{
		"SELECT * FROM orders":                               true,
		"SELECT * FROM users":                                true,
		"SELECT * FROM missing":                              true,
		"SELECT * FROM inferred":                             false,
		"SELECT * FROM orders JOIN derived ON 1 = 1":         false,
		"INSERT INTO custom VALUES (1)":                      false,
		"EXPLAIN CREATE STREAM s AS SELECT * FROM unparsed":  false,
		"INSERT INTO orders SELECT * FROM unsized":           false,
		"CREATE STREAM s (a missing) WITH (KAFKA_TOPIC='s')": true,
	} {
		tree, err := syntax.ParseStatement(statement)
		check(t, err)
		if catalog.CanCheck(tree) != want {
			t.Errorf("CanCheck(%s) is not %v", statement, want)
		}
		if Unread().CanCheck(tree) {
			t.Errorf("an unread catalog can check %s", statement)
		}
	}
	if got := catalog.Sources["CUSTOM"].Schema.String(); got != "`X` NULL, `PLACED` BIGINT" {
		t.Errorf("a query that cannot be planned gives %s", got)
	}
}

func TestAConnectionThatRefusesHasNoCatalog(t *testing.T) {
	client := ksql.NewInProcess(http.NotFoundHandler())
	defer client.Close()
	if _, err := Read(t.Context(), client); err == nil {
		t.Error("Read did not fail")
	}
}

func TestAnAlteredSourceKeepsTheSizeOfItsWindow(t *testing.T) {
	source := SourceOf(ksql.SourceDescription{Name: "W", Type: "STREAM", WindowType: "TUMBLING",
		Statement: "CREATE STREAM W (K INT KEY) WITH (WINDOW_TYPE='TUMBLING', WINDOW_SIZE='5 SECONDS');\nALTER STREAM W ADD COLUMN N INT;"})
	if source.Window.Size != 5000 {
		t.Errorf("got the window %+v", source.Window)
	}
}
