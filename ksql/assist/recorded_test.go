package assist

import (
	"cmp"
	"encoding/json"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/syntax"
)

// replaying answers each statement with the first reply to a request that had it, in some recordings.
func replaying(t *testing.T, names ...string) *ksql.Client {
	replies := map[string]*recording.Reply{}
	for _, name := range names {
		for _, step := range recording.Load(t, filepath.Join(recording.Folder(t), name+".json")).Steps {
			if step.Request == nil {
				continue
			}
			for _, piece := range syntax.Split(strings.ToUpper(step.Request.SQL())) {
				replies[piece.Text] = cmp.Or(replies[piece.Text], step.Reply)
			}
		}
	}
	client := ksql.NewInProcess(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct{ KSQL string }
		_ = json.NewDecoder(r.Body).Decode(&body)
		if reply := replies[strings.ToUpper(strings.TrimSpace(body.KSQL))]; reply != nil {
			reply.ServeHTTP(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(client.Close)
	return client
}

func TestARealServersCatalog(t *testing.T) {
	client := replaying(t, "catalog/show-extended", "catalog/show-topics", "catalog/functions", "catalog/show-properties",
		"statements/alter-and-types", "connectors/lifecycle")
	catalog := read(t, client)
	ask := func(statement string) ksql.Entities {
		entities, _ := client.Execute(t.Context(), statement)
		return entities
	}
	for text, want := range map[string]string{
		"SELECT * FROM ^":                            "AGG  S  T  WIN",
		"SELECT w.^ FROM win w":                      "id  n  windowstart",
		"SELECT message->^ FROM ksql_processing_log": "deserializationerror",
		"SELECT ^ FROM S":                            "V  CONCAT(  COUNT(",
		"PRINT ^":                                    "'AGG'  's'  'default_ksql_processing_log'",
		"SET ^":                                      "'auto.offset.reset'  'ksql.streams.commit.interval.ms'",
		"CREATE STREAM X (A ^":                       "P",
		"DROP CONNECTOR ^":                           "LINES",
		"TERMINATE ^":                                "CTAS",
	} {
		c := cursorIn(catalog, text)
		c.Ask = ask
		for _, item := range list(want) {
			if got := inserts(c); !slices.ContainsFunc(got, func(insert string) bool { return strings.HasPrefix(insert, item) }) {
				t.Errorf("%s lacks %s in %.400s", text, item, strings.Join(got, "  "))
			}
		}
	}

	if window := catalog.Sources["WIN"].Window; window != (plan.Windowing{Type: syntax.Tumbling, Size: 10_000}) || !catalog.Certain("WIN") {
		t.Errorf("WIN has the window %v", window)
	}
	joined := applied(catalog, "CREATE STREAM j AS SELECT s.id, total FROM s JOIN agg ON s.id = agg.id;")
	if got := joined.Sources["J"].Schema.String(); got != "`S_ID` STRING KEY, `TOTAL` INTEGER" || !joined.Certain("J") {
		t.Errorf("a join of its sources gives %s", got)
	}
	for name := range catalog.Properties {
		if !strings.HasPrefix(name, "ksql.persistence.") && name != "ksql.output.topic.name.prefix" {
			t.Errorf("the catalog keeps the value of %s", name)
		}
	}
}

func TestAServersOwnFunctionIsDescribedByIt(t *testing.T) {
	client := replaying(t, "catalog/functions")
	catalog := Unread()
	catalog.Functions = map[string]ksql.Function{"GLUE": {Name: "GLUE", Type: "SCALAR"}}
	c := cursorIn(catalog, "SELECT GLUE(A, ^")
	if got := inserts(c); !slices.Contains(got, "GLUE(") || slices.Contains(got, "ABS(") {
		t.Errorf("the options are %q", got)
	}
	c.Ask = func(statement string) ksql.Entities {
		entities, err := client.Execute(t.Context(), strings.Replace(statement, "GLUE", "CONCAT", 1))
		check(t, err)
		return entities
	}
	if got := spell(call(c)); !strings.Contains(got, "(*inputs ") || !strings.Contains(got, "Concatenate an arbitrary number") {
		t.Errorf("the help is %s", got)
	}
}
