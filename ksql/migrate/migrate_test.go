package migrate_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/migrate"
)

const (
	createA = "CREATE STREAM a (s STRING) WITH (KAFKA_TOPIC='a', VALUE_FORMAT='JSON', PARTITIONS=1);\n"
	insertA = "INSERT INTO a VALUES ('x');\n"
)

func TestEachFileIsAppliedOnce(t *testing.T) {
	s := newSite(t)
	s.write("V000001__A.sql", createA+insertA)
	s.write("V000010__It's.sql", "DEFINE v = '${given}!'; INSERT INTO a VALUES ('${v}')")
	s.write("V000011__Again.sql", "INSERT INTO a VALUES ('${v} ${given}');")
	s.wantStates("1 PENDING, 10 PENDING, 11 PENDING")
	m := s.migrator()
	m.Until, m.Variables = 10, map[string]string{"given": "it's"}
	s.check(s.applyWith(m))
	s.wantStates("1 MIGRATED, 10 MIGRATED, 11 PENDING")
	m.Until = 0
	if warnings := must(m.Plan(t.Context())).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "${v} is not defined") {
		t.Errorf("the warnings are %q", warnings)
	}
	s.check(s.applyWith(m))
	s.write("V000005__Late.sql", insertA)
	s.check(s.apply())
	s.wantStates("1 MIGRATED, 5 SKIPPED, 10 MIGRATED, 11 MIGRATED")
	if got := s.rows("SELECT s FROM a;"); !slices.Equal(got, []string{`["x"]`, `["it's!"]`, `["${v} it's"]`}) {
		t.Errorf("the rows are %s", got)
	}
}

func TestChangedOrMissingFileStopsEverything(t *testing.T) {
	s := newSite(t)
	s.write("V000001__A.sql", createA)
	s.check(s.apply())
	s.write("V000002__B.sql", insertA)
	s.write("V000001__A.sql", createA+"-- later")
	s.wantError(s.apply(), "V000001__A.sql has changed")
	s.write("V000001__A.sql", strings.ReplaceAll(createA, "\n", "\r\n"))
	s.wantError(s.apply(), "V000001__A.sql has other line endings")
	s.wantStates("1 CHANGED, 2 PENDING")
	s.check(os.Remove(s.migrator().Project.Files[0].Path))
	s.wantError(s.apply(), "version 1 (A) was applied, and its file is gone")
	s.wantStates("1 MISSING, 2 PENDING")
}

func TestBadFileIsRefusedBeforeAnyIsApplied(t *testing.T) {
	s := newSite(t)
	s.write("V000001__A.sql", createA)
	for text, want := range map[string]string{
		insertA + "\nSELECT * FROM a;": "V000002__B.sql:3: a migration cannot hold SELECT",
		"RUN SCRIPT 'x';":              "V000002__B.sql:1: ",
		"DROP STREAM ${name};":         "the variable name is not defined",
		"SET 'a' 'b';":                 "V000002__B.sql:1: ",
		" \n":                          "V000002__B.sql is empty",
		"-- caf\xe9":                   "V000002__B.sql is not UTF-8",
	} {
		s.write("V000002__B.sql", text)
		s.wantError(s.apply(), want)
	}
	if streams := must(ksql.Ask[*ksql.StreamList](t.Context(), s.client.NewSession(), "SHOW STREAMS;")).Streams; len(streams) != 1 {
		t.Errorf("beside the processing log, there are %v", streams)
	}
}

func TestInterruptedRun(t *testing.T) {
	s := newSite(t)
	s.write("V000001__A.sql", "CREATE TYPE t AS INT;")
	ctx, interrupt := context.WithCancel(t.Context())
	m, killed := s.migrator(), false
	m.Client = ksql.NewInProcess(s.api, ksql.WithInterceptor(func(ctx context.Context, sent ksql.Submission, send ksql.Sender) (ksql.Entities, error) {
		if strings.HasPrefix(sent.SQL, "CREATE TYPE") || killed && strings.Contains(sent.SQL, "'ERROR'") {
			interrupt()
			return nil, context.Canceled
		}
		return send(ctx, sent)
	}))
	defer m.Client.Close()
	s.wantError(m.Apply(ctx, must(m.Plan(ctx)), nil), "V000001__A.sql:1: context canceled")
	s.wantStates("1 ERROR")

	killed = true
	s.wantError(s.applyWith(m), "record version 1 as ERROR")
	s.wantStates("1 RUNNING")
	if err := s.apply(); !errors.Is(err, migrate.ErrRunning) {
		t.Errorf("got %v", err)
	}
	m = s.migrator()
	m.Retry = true
	s.check(s.applyWith(m))
	s.wantStates("1 MIGRATED")
}

func TestHistoryOutlastsALaggingTableAndADroppedStream(t *testing.T) {
	s := newSite(t)
	s.write("V000001__A.sql", createA+insertA+"TERMINATE ALL;")
	s.check(s.apply())
	s.execute("DROP TABLE MIGRATION_SCHEMA_VERSIONS DELETE TOPIC;")
	s.wantStates("1 MIGRATED")
	s.execute("DROP STREAM MIGRATION_EVENTS;")
	s.wantError(s.apply(), "has a history up to version 1")
	s.wantStates("1 MIGRATED")
	if got := s.rows("SELECT * FROM a;"); len(got) != 1 {
		t.Errorf("the rows are %s", got)
	}
}

func TestProperties(t *testing.T) {
	s := newSite(t)
	open := func(text string) (*migrate.Project, error) {
		s.check(os.WriteFile(filepath.Join(s.dir, migrate.PropertiesFile), []byte(text), 0o644))
		return migrate.Open(s.dir)
	}
	s.write("V000001__A.sql", createA)
	s.write("V1__B.sql", "")
	p := must(open("\ufeff# ours\r\nksql.server.url = http\\://localhost\\:8088 \r\nksql.auth.basic.password: a${b}=\\\r\n  c\r\nssl.truststore.location=\r\n" +
		"ksql.migrations.stream.name=events\r\nksql.migrations.table.name versions\r\nksql.migrations.table.topic.name=kept"))
	if p.URL != "http://localhost:8088" || p.Password != "a${b}=c" || len(p.Unsupported) > 0 || len(p.Files) != 1 || len(p.Strays) != 1 {
		t.Errorf("got %+v", p)
	}
	s.check(s.apply())
	s.execute("ASSERT TOPIC default_ksql_events; ASSERT TOPIC kept; DESCRIBE versions;")
	s.wantStates("1 MIGRATED")

	if p := must(open("ksql.migrations.dir.override=sql")); p.Dir != filepath.Join(s.dir, "sql") || len(p.Files) > 0 {
		t.Errorf("got %+v", p)
	}
	s.write("V000001__Twin.sql", createA)
	for text, want := range map[string]string{
		"ksql.migrations.streams.name=x":         "there is no property ksql.migrations.streams.name",
		"ksql.migrations.table.name=x; DROP":     "cannot name the metadata",
		"ksql.migrations.topic.replicas=several": "must be a whole number",
		"":                                       "V000001__Twin.sql have the same version",
	} {
		_, err := open(text)
		s.wantError(err, want)
	}
}

func TestFresh(t *testing.T) {
	const drop, alter, set = "DROP STREAM IF EXISTS a;", "ALTER STREAM a ADD COLUMN n INT;", "SET 'auto.offset.reset' = 'earliest';"
	changed := strings.Replace(createA, "STRING", "INT", 1)
	s := newSite(t)
	for _, test := range []struct {
		earlier     string
		given, want []string
	}{
		{set + "create stream A /* first */ (s string) with (kafka_topic = 'a', value_format = 'JSON', partitions = 1)", []string{set, createA, alter}, []string{set, alter}},
		{drop + createA, []string{drop, createA}, nil},
		{drop + createA, []string{drop, changed}, []string{drop, changed}},
		{createA + drop, []string{createA}, []string{createA}},
	} {
		s.write("V000007__A.sql", test.earlier)
		if got := s.migrator().Project.Fresh(test.given); !slices.Equal(got, test.want) {
			t.Errorf("after %s, got %q, want %q", test.earlier, got, test.want)
		}
	}
	if got := must(s.migrator().Project.NextPath("../Add größe, too")); got != filepath.Join(s.dir, "migrations", "V000008__Add_größe_too.sql") {
		t.Errorf("the next path is %s", got)
	}
}
