package explain

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"ksqlworkbench/ksql"
)

const site = `
CREATE STREAM views (who STRING KEY, page STRING, at_ms BIGINT, tags ARRAY<STRING>) WITH (KAFKA_TOPIC='views', VALUE_FORMAT='JSON', PARTITIONS=1, TIMESTAMP='at_ms');
CREATE STREAM clicks (clicker STRING KEY, target STRING) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE TABLE pages (url STRING PRIMARY KEY, title STRING) WITH (KAFKA_TOPIC='pages', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE TABLE visits AS SELECT who, COUNT(*) AS n FROM views WHERE page <> '/health' GROUP BY who;`

// TestPlans has the command "explain" for a statement on the embedded engine,
// and "read" for a statement, an execution plan and a topology, with "==" between them.
func TestPlans(t *testing.T) {
	session := newSession(t, site)
	datadriven.RunTest(t, "testdata/plans", func(t *testing.T, d *datadriven.TestData) string {
		if d.Cmd == "explain" {
			return sketch(explained(t, session, d.Input))
		}
		texts := append(strings.Split(strings.ReplaceAll(d.Input, "··", "\t\t"), "\n==\n"), "", "")
		query := ksql.QueryDescription{ID: "Q", StatementText: texts[0], ExecutionPlan: texts[1], Topology: texts[2]}
		p := Of(query, nil)
		if p.ExecutionPlan != texts[1] || p.Topology != texts[2] {
			t.Error("the plan lacks the text as it came")
		}
		return sketch(p)
	})
}

func TestColumnsKeepTheirNamesAndTypes(t *testing.T) {
	session := newSession(t, "CREATE STREAM odd (`a, b` INT KEY, `x KEY` STRUCT<`>` DECIMAL(4, 2)>, `q | Logger: ``\n` MAP<STRING, INT>, h BYTES HEADER('it''s, <')) "+
		"WITH (KAFKA_TOPIC='odd', VALUE_FORMAT='JSON', PARTITIONS=1);")
	p := explained(t, session, "SELECT `a, b`, COUNT(*), MAX(ROWTIME) - COUNT(*) FROM odd GROUP BY `a, b` EMIT CHANGES")
	if len(p.Warnings) > 0 {
		t.Fatal(p.Warnings, p.ExecutionPlan)
	}
	for _, want := range []Column{
		{Name: "a, b", Type: "INTEGER", Role: "KEY"},
		{Name: "x KEY", Type: "STRUCT<`>` DECIMAL(4, 2)>"},
		{Name: "q | Logger: `\n", Type: "MAP<STRING, INTEGER>"},
		{Name: "H", Type: "BYTES"},
	} {
		if !slices.Contains(p.Steps[0].Columns, want) {
			t.Errorf("the source lacks %q: %q", want, p.Steps[0].Columns)
		}
	}
	if last := p.Steps[0].Columns[len(p.Steps[0].Columns)-1]; last.Name != "ROWOFFSET" {
		t.Errorf("the source's last column is %s", last.Name)
	}
	want := []Column{
		{Name: "a, b", Type: "INTEGER", Role: "KEY"},
		{Name: "KSQL_AGG_VARIABLE_0", Type: "BIGINT", Holds: "COUNT(*)"},
		{Name: "KSQL_AGG_VARIABLE_1", Type: "BIGINT", Holds: "MAX(ROWTIME)"},
	}
	if got := p.all(Aggregate)[0].Columns; !slices.Equal(got, want) {
		t.Errorf("the aggregate has %q", got)
	}
}

func TestTextPastTheLimitsIsOnlyShown(t *testing.T) {
	var deep strings.Builder
	for depth := range maxLines + 1 {
		fmt.Fprintf(&deep, "%s > [ FILTER ] | Schema: A INTEGER | Logger: F\n", strings.Repeat("\t\t", depth))
	}
	const source = " > [ SOURCE ] | Schema: A INTEGER | Logger: S\n"
	for want, query := range map[string]ksql.QueryDescription{
		"more lines than the limit of 200":       {ExecutionPlan: deep.String()},
		"text is longer than the limit of 4 MB":  {ExecutionPlan: source + strings.Repeat(" ", maxText)},
		"topology is longer than the limit of 4": {ExecutionPlan: source, Topology: strings.Repeat("\n", maxText+1)},
		"more parts than the limit of 2000":      {ExecutionPlan: source, Topology: "Processor: P (stores: [" + strings.Repeat("s, ", maxNodes) + "s])"},
	} {
		if got := Of(query, nil).Warnings[0]; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestProgressIsByTheNamesOfTheSteps(t *testing.T) {
	session := newSession(t, site+`
		INSERT INTO views (who, page, at_ms) VALUES ('a', '/', 1);
		INSERT INTO views (who, page, at_ms) VALUES ('a', '/health', 2);
		INSERT INTO views (page, at_ms) VALUES ('/', 3);`)
	rows, err := session.Query(t.Context(), "SELECT * FROM visits") // It waits for the table's query.
	must(t, err)
	for rows.Next() {
	}
	rows.Close()

	query, err := Find(t.Context(), session, describe(t.Context(), session, "VISITS")["VISITS"].WriteQueries[0].ID)
	must(t, err)
	p, progress := Describe(t.Context(), session, query), ProgressOf(query)
	var got []string
	for _, step := range p.Steps {
		got = append(got, fmt.Sprint(step.Kind, progress.Steps[step.Name]))
	}
	want := []string{"source{3 3 0 map[]}", "filter{3 2 0 map[filtered:1]}", "aggregate{2 1 0 map[nullKey:1]}", "project{1 1 0 map[]}", "sink{0 0 0 map[]}"}
	if !slices.Equal(got, want) || p.QueryID != query.ID || !maps.Equal(progress.Lags, map[string]int64{"views": 0}) {
		t.Errorf("%s has the counts %q and the lags %v", p.QueryID, got, progress.Lags)
	}
	if _, err := Find(t.Context(), session, "NO`PE"); !errors.Is(err, ErrNoQuery) {
		t.Errorf("an unknown id: %v", err)
	}
}

func TestProgressOutlivesAPushQueryAndCountsWhatItHolds(t *testing.T) {
	session := newSession(t, site+`
		INSERT INTO views (who, at_ms) VALUES ('a', 1);
		INSERT INTO views (who, at_ms) VALUES ('a', 1500);`)
	rows, err := session.Query(t.Context(), "SELECT who, COUNT(*) FROM views WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY who EMIT FINAL LIMIT 1")
	must(t, err)
	defer rows.Close()
	for rows.Next() {
	}
	query, err := Find(t.Context(), session, rows.QueryID())
	must(t, err)
	progress, aggregate := ProgressOf(query), Of(query, nil).all(Aggregate)[0]
	if counts := progress.Steps[aggregate.Name]; !progress.Ended || counts.Held != 1 || counts.Emitted != 1 {
		t.Errorf("got %+v", progress)
	}
}
