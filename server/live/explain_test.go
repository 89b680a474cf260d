package live

import (
	"fmt"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/explain"
)

func newFleetClient(t *testing.T) *ksql.Client {
	e, err := engine.Open(engine.Config{})
	must(t, err)
	client := ksql.NewInProcess(restapi.New(e))
	t.Cleanup(func() { client.Close(); must(t, e.Close()) })
	_, err = client.Execute(t.Context(), fleet)
	must(t, err)
	return client
}

func summaries(plan *explain.Plan) string {
	var steps []string
	for _, step := range plan.Steps {
		steps = append(steps, strings.Join(step.Summary, ", "))
	}
	return strings.Join(steps, " > ")
}

func TestACellIsExplainedAsItWouldRun(t *testing.T) {
	client := newFleetClient(t)
	for _, test := range []struct {
		name    string
		request Request
		index   int
		want    string
	}{
		{"with no hidden key", Request{SQL: "SELECT depot FROM vans EMIT CHANGES"}, 0, "0 of 1: VANS, key: ID > DEPOT > EMIT CHANGES"},
		{
			"with parameters and variables",
			Request{
				Above: []string{"DEFINE source = 'rides';"}, SQL: "DEFINE least = '3'; SELECT km FROM ${source} WHERE km > ${least} AND id = '${van}';",
				Params: []notebooks.Param{{Name: "van", Type: "text", Value: "o'x ${least}"}},
			},
			0, "1 of 1: RIDES, key: ID > KM > 3 AND ID = 'o''x ${least}' > KM > rows as of now",
		},
		{
			"with the filter that a start adds",
			Request{SQL: "SELECT km FROM rides EMIT CHANGES;", From: "1970-01-01T00:00:01Z"},
			0, "0 of 1: RIDES, key: ID > RIDES.ROWTIME >= 1000 > KM > EMIT CHANGES",
		},
		{
			"its second query",
			Request{SQL: "SELECT * FROM legs; SHOW STREAMS; CREATE STREAM far AS SELECT * FROM rides;"},
			2, "2 of 2: RIDES, key: ID > ID, KM > FAR",
		},
		{"after its second query has been deleted", Request{SQL: "SELECT km FROM rides;"}, 2, "0 of 1: RIDES"},
		{"with a setting", Request{SQL: "SET 'ksql.nonsense' = '1'; SELECT * FROM rides;"}, 0, "ksql.nonsense"},
		{"with a mistake", Request{SQL: "SELECT kn FROM rides;"}, 0, "0 of 1: stream RIDES has no column KN"},
		{"with no query", Request{SQL: "DROP STREAM rides;"}, 0, "there is no query here"},
		{"from nowhere", Request{SQL: "SELECT * FROM rides;", From: "soon"}, 0, `cannot start from "soon"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			cell, err := Explain(t.Context(), client, test.request, test.index)
			got := fmt.Sprintf("%d of %d: ", cell.Statement, len(cell.Queries))
			switch {
			case err != nil:
				got = err.Error()
			case cell.Error != nil:
				got += cell.Error.Message
			default:
				got += summaries(cell.Plan)
			}
			if !strings.Contains(got, test.want) {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestExplainingACellChangesNothing(t *testing.T) {
	client := newFleetClient(t)
	catalog := func() string {
		entities, err := client.Execute(t.Context(), "SHOW STREAMS; SHOW TABLES; SHOW QUERIES; SHOW TOPICS;")
		must(t, err)
		text, err := entities.MarshalJSON()
		must(t, err)
		return string(text)
	}
	for _, sink := range []string{"shifts", "legs"} { // A pull query waits for the rows that SHOW TOPICS counts.
		rows, err := client.Query(t.Context(), "SELECT * FROM "+sink)
		must(t, err)
		for rows.Next() {
		}
		must(t, rows.Err())
	}
	before := catalog()
	for _, sql := range []string{
		"DROP STREAM scrapped; CREATE STREAM far AS SELECT * FROM rides;",
		"CREATE OR REPLACE TABLE shifts AS SELECT id, COUNT(*) FROM rides GROUP BY id;",
		"DEFINE rest = 'rides; DROP STREAM scrapped'; SELECT * FROM ${rest};",
	} {
		_, err := Explain(t.Context(), client, Request{SQL: sql}, 0)
		if must(t, err); catalog() != before {
			t.Fatalf("explaining %s changed the catalog from\n%s\nto\n%s", sql, before, catalog())
		}
	}
}

func TestAResultNamesItsQueryAndAnExplainHasItsGraph(t *testing.T) {
	tab := newEngineBench(t, fleet).openTab()
	const create, insert = "CREATE STREAM far AS SELECT * FROM rides;", "INSERT INTO far SELECT * FROM rides WHERE km < 0;"
	for _, sql := range []string{create, insert} {
		started, unchanged := tab.finish(Request{SQL: sql}).first(TypeResult).Result, tab.finish(Request{SQL: sql}).first(TypeResult).Result
		if started.QueryID == "" || !unchanged.Idle || unchanged.QueryID != started.QueryID {
			t.Errorf("%s gave %+v, and then %+v", sql, started, unchanged)
		}
		graph := tab.finish(Request{SQL: "EXPLAIN " + started.QueryID}).first(TypeResult).Graph
		if graph.QueryID != started.QueryID || !strings.HasSuffix(summaries(graph), "ID, KM > FAR") {
			t.Errorf("the graph of %s is that of %q: %s", started.QueryID, graph.QueryID, summaries(graph))
		}
	}
}

func TestAReplacedQueryIsNamedInTheResult(t *testing.T) {
	tab := newEngineBench(t, fleet+"CREATE STREAM far AS SELECT * FROM rides; CREATE STREAM further AS SELECT id, km FROM far;").openTab()
	tab.start(Request{SQL: "CREATE STREAM far AS SELECT id, km, km * 2 AS back FROM rides PARTITION BY km;"})
	tab.answer(tab.until(TypeAsk).first(TypeAsk), AnswerYes)
	if result := tab.until(TypeDone).first(TypeResult).Result; !strings.HasPrefix(result.QueryID, "CSAS_FAR_") {
		t.Errorf("got %+v", result)
	}
}
