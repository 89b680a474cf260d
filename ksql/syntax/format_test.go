package syntax_test

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// statements has one of each form, with the way it is printed.
var statements = []struct{ text, printed string }{
	{"select a, s.b c, s.*, t->u->*, * from s", "SELECT A, S.B AS C, S.*, T->U->*, * FROM S;"},
	{
		"select count(*) count from s emit left outer join t within (1 second, 2 days) grace period 0 hours on a = b emit final limit 2",
		"SELECT COUNT(*) AS COUNT FROM S AS EMIT LEFT JOIN T WITHIN (1 SECOND, 2 DAYS) GRACE PERIOD 0 HOURS ON A = B EMIT FINAL LIMIT 2;",
	},
	{
		"select a from s window hopping (size 2 minutes, advance by 1 minutes, retention 3 day, grace period 4 milliseconds) where a group by (a, b) having c emit changes",
		"SELECT A FROM S WINDOW HOPPING (SIZE 2 MINUTES, ADVANCE BY 1 MINUTE, RETENTION 3 DAYS, GRACE PERIOD 4 MILLISECONDS) WHERE A GROUP BY A, B HAVING C EMIT CHANGES;",
	},
	{"select a from s window session (5 seconds) partition by (a + 1) * 2", "SELECT A FROM S WINDOW SESSION (5 SECONDS) PARTITION BY (A + 1) * 2;"},
	{"select (a or b) and not c, a - (b - c), - -1, -(1), 1., 1e3, .50 from s", "SELECT (A OR B) AND NOT C, A - (B - C), -(-1), -(1), 1., 1000.0E0, 0.50 FROM S;"},
	{
		"select a not between 1 and 2, b not in (1), c not like 'x''' escape '!', d is not null, e is not distinct from f, g != h from s",
		"SELECT A NOT BETWEEN 1 AND 2, B NOT IN (1), C NOT LIKE 'x''' ESCAPE '!', D IS NOT NULL, E IS NOT DISTINCT FROM F, G <> H FROM S;",
	},
	{
		"select case when a then array[1][1] else map('k' := struct(`x y` := null)) end, reduce(a, 0, (s, x) => s + x), dateadd(days, 1, d) from s",
		"SELECT CASE WHEN A THEN ARRAY[1][1] ELSE MAP('k' := STRUCT(`x y` := NULL)) END, REDUCE(A, 0, (S, X) => S + X), DATEADD(DAYS, 1, D) FROM S;",
	},
	{
		`create or replace source table if not exists "t" (k int primary key, v varchar(20), h bytes header('x'), m map<string, array<struct<` + "`size`" + ` decimal(4,2)>>>, p point) with (kafka_topic='t', 'a.b'=-1)`,
		"CREATE OR REPLACE SOURCE TABLE IF NOT EXISTS `t` (K INTEGER PRIMARY KEY, V STRING, H BYTES HEADER('x'), M MAP<STRING, ARRAY<STRUCT<`size` DECIMAL(4, 2)>>>, P POINT) WITH (KAFKA_TOPIC='t', 'a.b'=-1);",
	},
	{"create stream s with (partitions=2) as select * from t", "CREATE STREAM S WITH (PARTITIONS=2) AS SELECT * FROM T;"},
	{"insert into s (a, b) values (1, (1 < 2))", "INSERT INTO S (A, B) VALUES (1, (1 < 2));"},
	{"insert into s with (query_id='q') select * from t", "INSERT INTO S WITH (QUERY_ID='q') SELECT * FROM T;"},
	{"alter stream s add a int, add column b string", "ALTER STREAM S ADD COLUMN A INTEGER, ADD COLUMN B STRING;"},
	{"alter system 'a'='b'", "ALTER SYSTEM 'a' = 'b';"},
	{"drop table if exists t delete topic", "DROP TABLE IF EXISTS T DELETE TOPIC;"},
	{"create type if not exists p as struct<>", "CREATE TYPE IF NOT EXISTS P AS STRUCT<>;"},
	{"drop type p", "DROP TYPE P;"},
	{"create sink connector `c-1` with (\"a.b\"='c')", "CREATE SINK CONNECTOR `c-1` WITH ('a.b'='c');"},
	{"drop connector if exists c", "DROP CONNECTOR IF EXISTS C;"},
	{"list all topics extended", "SHOW ALL TOPICS EXTENDED;"},
	{"show connector plugins", "SHOW CONNECTOR PLUGINS;"},
	{"describe 1x extended", "DESCRIBE `1X` EXTENDED;"},
	{"describe tables", "DESCRIBE TABLES;"},
	{"describe function abs", "DESCRIBE FUNCTION ABS;"},
	{"describe connector c", "DESCRIBE CONNECTOR C;"},
	{"explain csas_s_1", "EXPLAIN CSAS_S_1;"},
	{"explain select a from s", "EXPLAIN SELECT A FROM S;"},
	{"print Views from beginning sample 2 limit 1", "PRINT 'Views' FROM BEGINNING INTERVAL 2 LIMIT 1;"},
	{"assert not exists topic t with (partitions=1) timeout 2 seconds", "ASSERT NOT EXISTS TOPIC 't' WITH (PARTITIONS=1) TIMEOUT 2 SECONDS;"},
	{"assert schema subject 's-value' id 3", "ASSERT SCHEMA SUBJECT 's-value' ID 3;"},
	{"terminate all", "TERMINATE ALL;"},
	{"pause q", "PAUSE Q;"},
	{"set 'a'='b'", "SET 'a' = 'b';"},
	{"unset 'a'", "UNSET 'a';"},
	{"define xY='1'", "DEFINE xY = '1';"},
	{"undefine xY", "UNDEFINE xY;"},
	{"define topic='t'", "DEFINE topic = 't';"},
	{"undefine topic", "UNDEFINE topic;"},
}

func TestFormat(t *testing.T) {
	for _, s := range statements {
		stmt, err := syntax.ParseStatement(s.text)
		if err != nil {
			t.Errorf("%s: %v", s.text, err)
			continue
		}
		if got := syntax.Format(stmt); got != s.printed {
			t.Errorf("got  %s\nwant %s", got, s.printed)
		}
		if got := stmt.Range().In(s.text); got != s.text {
			t.Errorf("the span of %s covers %s", s.text, got)
		}
		checkRoundTrip(t, stmt)
	}
}

func FuzzPrintThenParse(f *testing.F) {
	for _, s := range statements {
		f.Add(s.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if stmt, err := syntax.ParseStatement(text); err == nil {
			checkRoundTrip(t, stmt)
		}
	})
}

func TestQuotedTextAndNamesReadBack(t *testing.T) {
	awkward := rapid.StringOfN(rapid.RuneFrom([]rune("aZ_1'`\";-/* \n${}é")), 1, 8, -1)
	for seed := range 500 {
		text := awkward.Example(seed)
		e, err := syntax.ParseExpr(syntax.QuoteName(text) + " = " + syntax.QuoteString(text))
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		name, value := e.Operands()[0].(*syntax.ColumnRef).Name.Text, e.Operands()[1].(*syntax.Literal).Value.Text()
		if name != text || value != text {
			t.Errorf("%q came back as the name %q and the string %q", text, name, value)
		}
	}
}

func checkRoundTrip(t *testing.T, stmt syntax.Statement) {
	t.Helper()
	printed := syntax.Format(stmt)
	again, err := syntax.ParseStatement(printed)
	if err != nil {
		t.Errorf("%s does not parse: %v", printed, err)
	} else if !sameTree(reflect.ValueOf(stmt), reflect.ValueOf(again)) {
		t.Errorf("%s parses to another tree", printed)
	}
}

// sameTree is reflect.DeepEqual without the spans.
func sameTree(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}
	switch x := a.Interface().(type) {
	case syntax.Span:
		return true
	case types.Value:
		y := b.Interface().(types.Value)
		return x.Kind() == y.Kind() && x.String() == y.String()
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		return sameTree(a.Elem(), b.Elem())
	case reflect.Slice:
		return a.Len() == b.Len() && sameParts(a.Len(), a.Index, b.Index)
	case reflect.Struct:
		return sameParts(a.NumField(), a.Field, b.Field)
	default:
		return a.Equal(b)
	}
}

func sameParts(count int, a, b func(int) reflect.Value) bool {
	for i := range count {
		if !sameTree(a(i), b(i)) {
			return false
		}
	}
	return true
}
