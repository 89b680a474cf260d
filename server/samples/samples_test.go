package samples_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/datagen"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/samples"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serving(t *testing.T, handler http.Handler) *ksql.Client {
	client := ksql.NewInProcess(handler)
	t.Cleanup(client.Close)
	return client
}

func embedded(t *testing.T) *ksql.Client {
	e, err := engine.Open(engine.Config{})
	check(t, err)
	t.Cleanup(func() { check(t, e.Close()) })
	return serving(t, restapi.New(e))
}

// firstRow runs a form's cells as a notebook would.
func firstRow(t *testing.T, client *ksql.Client, form samples.Form) (row string) {
	t.Helper()
	cells, err := form.Cells()
	check(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	session := client.NewSession()
	for _, piece := range syntax.Split("SET 'auto.offset.reset' = '" + cells[2].Attrs["from"] + "';" + cells[0].Text + cells[1].Text + cells[2].Text) {
		result, err := session.Run(ctx, piece.Text)
		check(t, err)
		if result.Rows != nil && result.Rows.Next() {
			row = string(result.Rows.Row().AppendJSON(nil))
		}
		result.Close()
	}
	return row
}

func TestEveryChoiceGivesWholeRowsInOneWorkspace(t *testing.T) {
	client := embedded(t)
	for quickstart, sign := range map[string]string{"users": `"Region_`, "pageviews": `"Page_`, "ratings": `[1,`, "orders": `{"CITY":"City_`} {
		for _, format := range []string{"JSON", "AVRO", "PROTOBUF"} {
			row := firstRow(t, client, samples.Form{Quickstart: quickstart, Format: format, Rate: "10", Count: "1", Registry: samples.DefaultRegistry})
			if !strings.Contains(row, sign) || strings.Contains(row, "null") {
				t.Errorf("%s in %s gave the row %q", quickstart, format, row)
			}
		}
	}
}

func TestGeneratorsRunAndFinish(t *testing.T) {
	client := embedded(t)
	firstRow(t, client, samples.Form{Quickstart: "users", Format: "JSON", Rate: "1", Name: " select "})
	firstRow(t, client, samples.Form{Quickstart: "orders", Format: "JSON", Rate: "1", Count: "1"})
	all, connect, err := samples.Generators(t.Context(), client)
	want := []samples.Generator{
		{Name: "SAMPLE_ORDERS_GENERATOR", State: samples.Finished, Topic: "sample_orders", Drop: "DROP CONNECTOR SAMPLE_ORDERS_GENERATOR;"},
		{Name: "SELECT_GENERATOR", State: samples.Running, Topic: "select", Drop: "DROP CONNECTOR SELECT_GENERATOR;"},
	}
	if !connect || err != nil || !reflect.DeepEqual(all, want) {
		t.Errorf("got %+v, %v, %v", all, connect, err)
	}
}

func TestGeneratorsOfAServer(t *testing.T) {
	const described = `[{"@type":"connector_description","status":{"connector":{"state":"RUNNING"},"tasks":[{"id":0,"state":"FAILED","trace":%q}]}}]`
	client := serving(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); {
		case strings.Contains(string(body), "SHOW CONNECTORS"):
			fmt.Fprintf(w, `[{"@type":"connector_list","connectors":[{"name":"DONE","className":%q,"state":"WARNING (0/1 tasks RUNNING)"},
				{"name":"BROKEN","className":%[1]q,"state":"WARNING (0/1 tasks RUNNING)"},{"name":"JDBC","className":"JdbcSourceConnector"}]}]`, datagen.Class)
		case strings.Contains(string(body), "CONNECTOR DONE"):
			fmt.Fprintf(w, described, "ConnectException: Stopping connector: generated the configured 10 number of messages\n\tat poll")
		case strings.Contains(string(body), "CONNECTOR BROKEN"):
			fmt.Fprintf(w, described, "DataException: no registry\n\tat convert")
		default:
			t.Errorf("asked %s", body)
		}
	}))
	all, _, err := samples.Generators(t.Context(), client)
	want := []samples.Generator{
		{Name: "BROKEN", State: samples.Failed, Problem: "DataException: no registry", Drop: "DROP CONNECTOR BROKEN;"},
		{Name: "DONE", State: samples.Finished, Drop: "DROP CONNECTOR DONE;"},
	}
	if err != nil || !reflect.DeepEqual(all, want) {
		t.Errorf("got %+v, %v", all, err)
	}
}

func TestRegistryIsTheServersWithoutCredentials(t *testing.T) {
	for value, want := range map[string]string{
		`"https://app:hunter2@registry:8081/sr?key=k, https://other"`: "https://registry:8081/sr",
		`""`:   samples.DefaultRegistry,
		`null`: samples.DefaultRegistry,
	} {
		client := serving(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `[{"@type":"properties","properties":[{"name":"ksql.schema.registry.url","value":%s}]}]`, value)
		}))
		if got := samples.Registry(t.Context(), client); got != want {
			t.Errorf("%s gave %s", value, got)
		}
	}
}

func TestRateAndCountBecomeProperties(t *testing.T) {
	for rate, interval := range map[string]string{"0.5": "4000", "10": "200", "100": "21", "1000": "3", "2000": "2"} {
		cells, err := samples.Form{Quickstart: "users", Format: "JSON", Rate: rate, Count: "+050"}.Cells()
		if check(t, err); !strings.Contains(cells[0].Text, "'max.interval' = '"+interval+"',\n  'iterations' = '50',") {
			t.Errorf("the rate %s gave %s", rate, cells[0].Text)
		}
	}
}

func TestWrongFormSaysWhichField(t *testing.T) {
	for want, changes := range map[string][]samples.Form{
		"choose the records": {{Quickstart: "planets"}, {Format: "DELIMITED"}},
		"the rate":           {{Rate: "0"}, {Rate: "NaN"}, {Rate: "2001"}, {Rate: "0,5"}},
		"the count":          {{Count: "0"}, {Count: "1.5"}, {Count: "1,000"}, {Count: "3000000000"}},
		"the name":           {{Name: "a b"}, {Name: "1st"}, {Name: "x'); DROP"}, {Name: strings.Repeat("a", 201)}},
		"must be an address": {{Registry: "registry:8081"}, {Registry: "http://r/${secret.KEY}"}},
		"password":           {{Registry: "http://app:hunter2@registry"}},
	} {
		for _, f := range changes {
			form := samples.Form{
				Quickstart: cmp.Or(f.Quickstart, "users"), Format: cmp.Or(f.Format, "AVRO"), Rate: cmp.Or(f.Rate, "1"),
				Count: f.Count, Name: f.Name, Registry: cmp.Or(f.Registry, samples.DefaultRegistry),
			}
			if _, err := form.Cells(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%+v: got %v, want %q", f, err, want)
			}
		}
	}
}
