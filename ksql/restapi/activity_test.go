package restapi_test

import (
	"reflect"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
)

func TestOnlyExplainSendsSamples(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	e, err := engine.Open(engine.Config{})
	check(err)
	defer e.Close()
	client := ksql.NewInProcess(restapi.New(e))
	defer client.Close()
	_, err = client.Execute(t.Context(), `SET 'auto.offset.reset' = 'earliest';
		CREATE STREAM s (n INT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);
		INSERT INTO s (ROWTIME, n) VALUES (7, 1);
		CREATE STREAM big AS SELECT * FROM s WHERE n > 1;`)
	check(err)
	check(e.Drain(t.Context()))
	entities, err := client.Execute(t.Context(), "SHOW QUERIES EXTENDED; EXPLAIN "+e.Queries()[0].ID+";")
	check(err)

	want := ksql.StepActivity{Step: "Filter-1", Taken: 1, Drops: []ksql.Drop{{Reason: ksql.DropFiltered, Count: 1}}}
	if got := entities[0].(*ksql.QueryDescriptionList).Queries[0].Activity.Steps[1]; !reflect.DeepEqual(got, want) {
		t.Errorf("the list has %+v, want %+v", got, want)
	}
	samples := []ksql.Sample{{Topic: "s", Time: 7, Text: "N = 1", Cause: "N > 1 is not true for 1"}}
	if got := entities[1].(*ksql.ExplainedQuery).Query.Activity.Steps[1].Drops[0].Samples; !reflect.DeepEqual(got, samples) {
		t.Errorf("EXPLAIN has %+v, want %+v", got, samples)
	}
}
