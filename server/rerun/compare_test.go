package rerun

import (
	"strings"
	"testing"
)

const (
	onS  = " WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);"
	shop = `
CREATE TYPE money AS DECIMAL(9, 2);
CREATE TYPE lookup AS MAP<INT, STRING>;
CREATE STREAM s (id STRING KEY, v INT, paid money, tags ARRAY<INT>)` + onS + `
CREATE STREAM timed (k INT KEY, t BIGINT, m MAP<STRING, STRING>) WITH (KAFKA_TOPIC='timed', FORMAT='JSON', PARTITIONS=1, TIMESTAMP='t');
CREATE TABLE u (id STRING PRIMARY KEY, name STRING) WITH (KAFKA_TOPIC='u', VALUE_FORMAT='AVRO', PARTITIONS=1);
CREATE STREAM inferred WITH (KAFKA_TOPIC='u', VALUE_FORMAT='AVRO');
CREATE STREAM big AS SELECT id, v FROM s WHERE v > 10;
CREATE STREAM doubled AS SELECT id, TRANSFORM(tags, v => v * 2) AS t FROM s;
CREATE STREAM named AS SELECT s.id, v, name FROM s JOIN u ON s.id = u.id;
CREATE TABLE counts AS SELECT id, COUNT(*) AS n FROM s WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY id;
INSERT INTO big WITH (QUERY_ID='small') SELECT id, v FROM s WHERE v < 0;
CREATE SOURCE CONNECTOR g WITH (` + generator + `, 'max.interval'='100000');`
	generator = `'connector.class'='io.confluent.kafka.connect.datagen.DatagenConnector', 'quickstart'='users', 'kafka.topic'='g',
		'key.converter'='org.apache.kafka.connect.storage.StringConverter', 'value.converter'='org.apache.kafka.connect.json.JsonConverter'`
)

func TestWhatMatchesIsUnchanged(t *testing.T) {
	b := newBench(t, shop)
	for _, sql := range []string{
		"create or replace stream S (`ID` VARCHAR key, v INTEGER, paid DECIMAL(9,2), tags ARRAY<INT>) -- again\nWITH (key_format='kafka', value_format='json', kafka_topic='s')",
		"CREATE STREAM IF NOT EXISTS s (id STRING KEY, v INT, paid money, tags ARRAY<INT>)" + onS,
		"CREATE STREAM timed (k INT KEY, t BIGINT, m MAP<STRING, STRING>) WITH (KAFKA_TOPIC='timed', KEY_FORMAT='JSON', VALUE_FORMAT='JSON', TIMESTAMP='T');",
		"CREATE STREAM big WITH (KAFKA_TOPIC='BIG', VALUE_FORMAT='JSON') AS SELECT x.id AS id, x.v FROM s x WHERE (x.v > 10) EMIT CHANGES;",
		"CREATE OR REPLACE STREAM named AS SELECT s.id AS s_id, s.v, x.name FROM s INNER JOIN u x ON s.id = x.id;",
		"CREATE TABLE counts AS SELECT id, COUNT(*) n FROM s WINDOW TUMBLING (SIZE 60 SECONDS) GROUP BY s.id;",
		"INSERT INTO big SELECT id, v FROM s WHERE s.v < 0 EMIT CHANGES;",
		"INSERT INTO big WITH (QUERY_ID='Small') SELECT id, v FROM s WHERE v < 0;",
		"CREATE TYPE money AS DECIMAL(9,2);",
		"CREATE TYPE lookup AS MAP<INTEGER, VARCHAR>;",
		"CREATE SOURCE CONNECTOR g WITH ('max.interval'=100000, " + generator + ");",
	} {
		if got := b.verdictOn(sql); !strings.Contains(got, " is unchanged") {
			t.Errorf("%s\n got %s", sql, got)
		}
	}
}

func TestWhatDiffersIsNamed(t *testing.T) {
	b := newBench(t, shop)
	const rest = ", paid money, tags ARRAY<INT>)"
	for sql, want := range map[string]string{
		"CREATE STREAM fresh (v INT)" + onS:                               "send",
		"CREATE STREAM s (id STRING KEY, v BIGINT" + rest + onS:           "plan: column V is INTEGER, not BIGINT",
		"CREATE STREAM s (id STRING, v INT" + rest + onS:                  "plan: column ID is STRING KEY, not STRING",
		"CREATE STREAM s (id STRING KEY, w INT" + rest + onS:              "plan: column W (INTEGER) is new; column V (INTEGER) is left out",
		"CREATE STREAM s (v INT, id STRING KEY" + rest + onS:              "plan: the order of columns is ID, V, PAID, TAGS, not V, ID, PAID, TAGS",
		"CREATE TABLE s (id STRING PRIMARY KEY, v INT" + rest + onS:       "plan: its kind is a stream on a topic, not a table on a topic",
		"CREATE SOURCE STREAM s (id STRING KEY, v INT" + rest + onS:       "plan: its kind is a stream on a topic, not a read-only stream",
		"CREATE STREAM IF NOT EXISTS s (id INT KEY, v INT" + rest + onS:   "Stream S exists already, and was left as it is It differs from this statement: column ID is STRING KEY, not INTEGER KEY. Remove IF NOT EXISTS to change it.",
		"CREATE STREAM IF NOT EXISTS big AS SELECT id, nope FROM s;":      "Stream BIG exists already, and was left as it is It could not be created from this statement: stream S has no column NOPE",
		"CREATE STREAM big AS SELECT id, v FROM s WHERE v > 11;":          "plan: WHERE is V > 10, not V > 11",
		"CREATE STREAM big AS SELECT id, v FROM s;":                       "plan: WHERE (V > 10) is left out",
		"CREATE STREAM big AS SELECT id, v AS w FROM s WHERE v > 10;":     "plan: column W (INTEGER) is new; column V (INTEGER) is left out",
		"CREATE STREAM big AS SELECT id, v + 0 AS v FROM s WHERE v > 10;": "plan: SELECT is ID, V, not ID, V + 0",
		"CREATE TYPE money AS DECIMAL(9, 3);":                             "plan: its definition is DECIMAL(9, 2), not DECIMAL(9, 3)",
		"CREATE TYPE lookup AS MAP<STRING, STRING>;":                      "plan: its definition is MAP<INTEGER, STRING>, not MAP<STRING, STRING>",
		"INSERT INTO big SELECT id, v FROM s WHERE v < 1;":                "send Query SMALL also inserts into BIG from S. If this one replaces it, run TERMINATE SMALL;",

		"INSERT INTO big WITH (QUERY_ID='small') SELECT id, v FROM s WHERE v < 1;":                                               "plan: WHERE is V < 0, not V < 1",
		"CREATE STREAM timed (k INT KEY, t BIGINT, m MAP<STRING, STRING>) WITH (KAFKA_TOPIC='timed', VALUE_FORMAT='JSON');":      "plan: KEY_FORMAT is JSON, not KAFKA; TIMESTAMP (T) is left out",
		"CREATE STREAM timed (k INT KEY, t BIGINT, m MAP<STRING, INT>) WITH (KAFKA_TOPIC='Timed', FORMAT='JSON', TIMESTAMP='t')": "plan: column M is MAP<STRING, STRING>, not MAP<STRING, INTEGER>; KAFKA_TOPIC is timed, not Timed",
		"CREATE STREAM big WITH (VALUE_FORMAT='AVRO') AS SELECT id, v FROM s WHERE v > 10;":                                      "plan: VALUE_FORMAT is JSON, not AVRO",
		"CREATE STREAM doubled AS SELECT id, TRANSFORM(tags, v => s.v * 2) AS t FROM s;":                                         "plan: SELECT is ID, TRANSFORM(TAGS, (V) => V′ * 2), not ID, TRANSFORM(TAGS, (V) => V * 2)",
		"CREATE STREAM named AS SELECT s.id, v, name FROM s LEFT JOIN u ON s.id = u.id;":                                         "plan: FROM is S INNER JOIN U ON S.ID = U.ID, not S LEFT JOIN U ON S.ID = U.ID",
		"CREATE TABLE counts AS SELECT id, COUNT(*) AS n FROM s WINDOW TUMBLING (SIZE 90 SECONDS) GROUP BY id;":                  "plan: WINDOW is TUMBLING (1 MINUTE), not TUMBLING (90 SECONDS)",
		"CREATE STREAM inferred WITH (KAFKA_TOPIC='u', VALUE_FORMAT='AVRO');":                                                    "Stream INFERRED exists already, and was left with the columns that the schema registry gave it",
		"CREATE OR REPLACE STREAM inferred WITH (KAFKA_TOPIC='u', VALUE_FORMAT='AVRO');":                                         "send",
		"CREATE SOURCE CONNECTOR g WITH (" + generator + ", 'max.interval'='5', 'db.password'='hunter2');":                       "plan: db.password ('[hidden]') is new; max.interval is another value, not '5'",
	} {
		if got := b.verdictOn(sql); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}

func TestTheSameTextCanMeanSomethingElseLater(t *testing.T) {
	const (
		declared = "CREATE STREAM s (id STRING KEY, paid money)" + onS
		copied   = "CREATE STREAM c AS SELECT * FROM s;"
	)
	for _, test := range []struct{ between, sql, want string }{
		{"ALTER STREAM s ADD COLUMN x INT;", declared, "plan: column X (INTEGER) is left out"},
		{"ALTER STREAM s ADD COLUMN x INT;", copied, "plan: column X (INTEGER) is new"},
		{"DROP TYPE money; CREATE TYPE money AS BIGINT;", declared, "plan: column PAID is INTEGER, not BIGINT"},
		{"SET 'ksql.persistence.default.format.key' = 'JSON';", declared, "plan: KEY_FORMAT is KAFKA, not JSON"},
		{"TERMINATE ALL;", copied, "plan: its query is terminated, not running"},
		{"PAUSE ALL;", copied, "plan: its query is paused, not running"},
		{"DROP STREAM c;", copied, "send"},
	} {
		b := newBench(t, "CREATE TYPE money AS INT;"+declared+copied+test.between)
		if got := b.verdictOn(test.sql); got != test.want {
			t.Errorf("after %s\n got %s\nwant %s", test.between, got, test.want)
		}
	}
}
