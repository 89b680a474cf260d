package advice_test

import (
	"slices"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/assist/advice"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
)

// sources are what most tests start from.
const sources = `
CREATE STREAM views (userid STRING KEY, pageid STRING, ms INT, tags ARRAY<STRING>, geo STRUCT<city STRING>)
  WITH (KAFKA_TOPIC='views', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE TABLE users (userid STRING PRIMARY KEY, region STRING, age INT) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE STREAM clicks (userid STRING KEY, n INT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', PARTITIONS=1);
`

// params have values that no test's text holds, so that one in an edit shows.
var params = []notebooks.Param{
	{Name: "page", Type: notebooks.Text, Value: "Sesame"},
	{Name: "n", Type: notebooks.Number, Value: "4711"},
}

func scopeOf(catalog *assist.Catalog) advice.Scope {
	return advice.Scope{Catalog: catalog, Bind: func(statement string, variables map[string]string) (advice.Bound, error) {
		bound, err := notebooks.Bind(statement, params, variables)
		return advice.Bound{Text: bound.Text, Source: bound.Source}, err
	}}
}

// onEngine calls use with a fresh engine, on which a script has run.
func onEngine(tb testing.TB, setup string, use func(*ksql.Client)) {
	tb.Helper()
	e, err := engine.Open(engine.Config{})
	if err != nil {
		tb.Fatal(err)
	}
	defer e.Close()
	client := ksql.NewInProcess(restapi.New(e))
	defer client.Close()
	if err := run(tb, client, setup); err != nil {
		tb.Fatal(err)
	}
	use(client)
}

// run runs a cell as the workbench does, but reads no rows.
func run(tb testing.TB, client *ksql.Client, cell string) error {
	session := client.NewSession()
	for _, piece := range syntax.Split(cell) {
		bound, err := notebooks.Bind(piece.Text, params, session.Variables())
		if err != nil {
			return err
		}
		result, err := session.Run(tb.Context(), bound.Text)
		if err != nil {
			return err
		}
		result.Close()
	}
	return nil
}

// refusal returns what the engine has against a cell, after a script has run.
func refusal(tb testing.TB, setup, cell string) (err error) {
	tb.Helper()
	onEngine(tb, setup, func(client *ksql.Client) { err = run(tb, client, cell) })
	return err
}

func catalogAfter(tb testing.TB, setup string) (catalog *assist.Catalog) {
	tb.Helper()
	onEngine(tb, setup, func(client *ksql.Client) {
		var err error
		if catalog, err = assist.Read(tb.Context(), client); err != nil {
			tb.Fatal(err)
		}
	})
	return catalog
}

func errorsIn(tb testing.TB, cell string, catalog *assist.Catalog) []advice.Finding {
	return slices.DeleteFunc(advice.Check(tb.Context(), cell, scopeOf(catalog)), func(f advice.Finding) bool { return f.Level != advice.Error })
}
