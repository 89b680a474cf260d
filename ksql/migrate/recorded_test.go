package migrate_test

import (
	"crypto/md5"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

// The recorded files, worked out from the requests and confirmed by their checksums.
const (
	addOrders = "DEFINE topic = 'orders';\nSET 'auto.offset.reset' = 'earliest';\n" +
		"CREATE STREAM orders (id INT KEY, item STRING) WITH (KAFKA_TOPIC='${topic}', VALUE_FORMAT='JSON', PARTITIONS=1);\n" +
		"INSERT INTO orders VALUES (1, 'lamp');\n"
	addTotals = "CREATE TYPE money AS DECIMAL(9,2);\nCREATE TABLE totals AS SELECT item, COUNT(*) AS n FROM nope GROUP BY item;\n"
)

// replayed returns a site to which ksql-migrations has done what it did in the recording, short of destroying its metadata.
func replayed(t *testing.T) site {
	s := withRecordedFiles(t)
	for _, step := range recording.Load(t, filepath.Join(recording.Folder(t), "clients", "migrations.json")).Steps {
		if step.Request == nil || step.Request.Method != http.MethodPost {
			continue
		}
		if strings.HasPrefix(step.Request.SQL(), "TERMINATE") {
			break
		}
		reply := httptest.NewRecorder()
		request := httptest.NewRequest(step.Request.Method, step.Request.Path, strings.NewReader(step.Request.Body))
		request.ProtoMajor = 2
		if s.api.ServeHTTP(reply, request); reply.Code != step.Reply.Status {
			t.Fatalf("%s gave %d: %s", step.Request.Body, reply.Code, reply.Body)
		}
	}
	return s
}

func withRecordedFiles(t *testing.T) site {
	s := newSite(t)
	s.write("V000001__Add_orders.sql", addOrders)
	s.write("V000002__Add_totals.sql", addTotals)
	return s
}

var (
	millis = regexp.MustCompile(`^1\d{12}$`)
	// The Java tool keeps the space before a statement, and words the cause as its client does.
	reason = regexp.MustCompile(`^(Failed to execute sql: )\s*(.*\. Error: ).*NOPE.*`)
)

func (s site) events() (all [][]string) {
	for _, row := range s.rows("SELECT * FROM MIGRATION_EVENTS;") {
		var event []string
		s.check(json.Unmarshal([]byte(row), &event))
		for column, value := range event {
			event[column] = reason.ReplaceAllString(millis.ReplaceAllString(value, "a time"), "$1$2")
		}
		all = append(all, event)
	}
	return all
}

func TestWritesWhatKsqlMigrationsWrote(t *testing.T) {
	theirs, ours := replayed(t), withRecordedFiles(t)
	ours.wantError(ours.apply(), "V000002__Add_totals.sql:2: ", "CREATE TABLE totals", "statement 2 of 2")
	got, want := ours.events(), theirs.events()
	if len(got) != 8 || len(want) != 8 {
		t.Fatalf("there are %d events, and %d recorded ones", len(got), len(want))
	}
	for i := range want {
		if !slices.Equal(got[i], want[i]) {
			t.Errorf("event %d:\n got %q\nwant %q", i, got[i], want[i])
		}
	}
	for _, name := range []string{"MIGRATION_EVENTS", "MIGRATION_SCHEMA_VERSIONS", "ORDERS"} {
		describe := func(s site) []any {
			d := must(ksql.Ask[*ksql.DescribedSource](t.Context(), s.client.NewSession(), "DESCRIBE "+name+";")).Source
			return []any{d.Type, d.Fields, d.Topic, d.KeyFormat, d.ValueFormat, d.Partitions, d.Replication, len(s.rows("SELECT * FROM " + name + ";"))}
		}
		if got, want := describe(ours), describe(theirs); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %v\nwant %v", name, got, want)
		}
	}
	const states = "SELECT version_key, version, name, state, checksum, previous FROM MIGRATION_SCHEMA_VERSIONS WHERE version_key IN ('1', '2', 'CURRENT');"
	if got, want := ours.rows(states), theirs.rows(states); !reflect.DeepEqual(got, want) {
		t.Errorf("the table has\n%s\nwant\n%s", got, want)
	}
}

func TestGoesOnFromKsqlMigrations(t *testing.T) {
	s := replayed(t)
	s.wantStates("1 MIGRATED, 2 ERROR")
	if problem := must(s.migrator().Status(t.Context()))[1].Problem; !strings.Contains(problem, "V000002__Add_totals.sql failed") || !strings.Contains(problem, "FROM nope") {
		t.Errorf("the problem is %q", problem)
	}
	const mended = "CREATE TABLE totals AS SELECT item, COUNT(*) AS n FROM orders GROUP BY item;"
	s.write("V000002__Add_totals.sql", mended)
	s.check(s.apply())
	s.wantStates("1 MIGRATED, 2 MIGRATED")
	got := s.rows("SELECT version, state, checksum, previous, error_reason FROM MIGRATION_SCHEMA_VERSIONS WHERE version_key = 'CURRENT';")
	want := fmt.Sprintf(`["2","MIGRATED","%x","1","N/A"]`, md5.Sum([]byte(mended)))
	if len(got) != 1 || got[0] != want || len(s.rows("SELECT * FROM orders;")) != 1 {
		t.Errorf("got %s, want %s and one order", got, want)
	}
}
