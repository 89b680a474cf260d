package assist

import (
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/syntax"
)

const shop = `
	CREATE TYPE money AS STRUCT<amount DECIMAL(9, 2), currency STRING>;
	CREATE STREAM orders (id STRING KEY, userid STRING, placed BIGINT, total money,
		items ARRAY<STRUCT<sku STRING, maker STRUCT<name STRING, country STRING>>>, notes MAP<STRING, STRUCT<text STRING>>)
		WITH (KAFKA_TOPIC='shop.orders', VALUE_FORMAT='JSON', PARTITIONS=1);
	CREATE TABLE users (userid STRING PRIMARY KEY, region STRING) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON', PARTITIONS=1);
	CREATE STREAM "odd-one" ("group" STRUCT<"size" INT>, "user-id" INT, "SIZE" INT) WITH (KAFKA_TOPIC='odd', VALUE_FORMAT='JSON', PARTITIONS=2);
	CREATE TABLE hourly AS SELECT userid, COUNT(*) AS n FROM orders WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY userid;`

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// engineWith returns a client of a fresh engine that has run a script.
func engineWith(tb testing.TB, script string) *ksql.Client {
	tb.Helper()
	e, err := engine.Open(engine.Config{})
	check(tb, err)
	client := ksql.NewInProcess(restapi.New(e))
	tb.Cleanup(func() {
		client.Close()
		check(tb, e.Close())
	})
	for _, piece := range syntax.Split(script) {
		_, err := client.Execute(tb.Context(), piece.Text)
		check(tb, err)
	}
	return client
}

func read(tb testing.TB, client *ksql.Client) *Catalog {
	tb.Helper()
	catalog, err := Read(tb.Context(), client)
	check(tb, err)
	return catalog
}

func applied(catalog *Catalog, script string) *Catalog {
	catalog = catalog.Clone()
	for _, piece := range syntax.Split(script) {
		catalog.Apply(piece.Text)
	}
	return catalog
}

// cursorIn puts a cursor at the ^ in a text.
func cursorIn(catalog *Catalog, text string) Cursor {
	before, after, _ := strings.Cut(text, "^")
	return Cursor{
		Text: before + after, At: len(before), Catalog: catalog,
		Parameters: []Parameter{{"region", "text", "north"}},
		Ask:        func(string) ksql.Entities { return nil },
	}
}

func inserts(c Cursor) []string {
	var all []string
	for _, option := range c.Complete().Options {
		all = append(all, option.Insert)
	}
	return all
}
