package ksql_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/ksqltest"
)

const shop = `
	CREATE STREAM orders (customer STRING KEY, amount BIGINT) WITH (KAFKA_TOPIC='orders', VALUE_FORMAT='JSON', PARTITIONS=1);
	CREATE TABLE totals AS SELECT customer, SUM(amount) AS total FROM orders GROUP BY customer HAVING SUM(amount) > 0;
	INSERT INTO orders VALUES ('ann', 30);
	INSERT INTO orders VALUES ('bo', 5);
	INSERT INTO orders VALUES ('ann', 12);`

func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}

// This declares a stream from a struct, derives a table from it, inserts rows and looks one up.
func Example() {
	server := ksqltest.NewServer() // For a ksqlDB, use ksql.New("http://localhost:8088").
	defer server.Close()
	ctx, client := context.Background(), server.Client()

	type Order struct {
		Customer string `ksql:",key"`
		Amount   int64
	}
	customer := ksql.Col("CUSTOMER")
	totals := ksql.From("ORDERS").Select(customer, ksql.Call("SUM", ksql.Col("AMOUNT")).As("TOTAL")).GroupBy(customer)
	must(ksql.Exec(ctx, client,
		ksql.CreateStream[Order]("ORDERS").Partitions(1),
		totals.StartAt(ksql.Earliest).AsTable("TOTALS")))

	must(ksql.Insert(ctx, client, "ORDERS", Order{"ann", 30}, Order{"bo", 5}, Order{"ann", 12}))

	total, found, err := ksql.First[int64](ctx, client, ksql.SQL("SELECT total FROM totals WHERE customer = ?", "ann"))
	fmt.Println(total, found, err)
	// Output: 42 true <nil>
}

func ExamplePull() {
	server := ksqltest.NewServer(shop)
	defer server.Close()

	type Total struct {
		Name  string `ksql:"customer"`
		Total int64
	}
	query := ksql.From("TOTALS").Where(ksql.Col("CUSTOMER").In("ann", "bo", "nobody"))
	totals, err := ksql.Pull[Total](context.Background(), server.Client(), query)
	must(err)
	fmt.Printf("%+v\n", totals)
	// Output: [{Name:ann Total:42} {Name:bo Total:5}]
}

func ExamplePull_mistakes() {
	server := ksqltest.NewServer(shop)
	defer server.Close()
	ctx, client := context.Background(), server.Client()

	type Order struct{ Amount int8 }
	for _, amount := range []string{"amount * 100", "NULLIF(amount, amount)", "'many'"} {
		_, err := ksql.Pull[Order](ctx, client, ksql.From("ORDERS").Select(ksql.Raw(amount).As("AMOUNT")))
		fmt.Println(err)
	}
	// Output:
	// Order.Amount (column AMOUNT): 3000 overflows int8
	// Order.Amount (column AMOUNT): it is NULL, which needs a *int8
	// Order.Amount (column AMOUNT): int8 cannot hold STRING
}

func ExampleFirst() {
	server := ksqltest.NewServer(shop)
	defer server.Close()

	for _, name := range []string{"bo", "' OR ''='"} {
		query := ksql.SQL("SELECT * FROM totals WHERE customer = ?", name)
		fmt.Println(ksql.First[map[string]any](context.Background(), server.Client(), query))
	}
	// Output:
	// map[CUSTOMER:bo TOTAL:5] true <nil>
	// map[] false <nil>
}

func ExamplePush() {
	server := ksqltest.NewServer(shop, "INSERT INTO orders VALUES ('bo', -5);")
	defer server.Close()

	type Total struct {
		Customer string
		Total    int64
	}
	feed, err := ksql.Push[Total](context.Background(), server.Client(), ksql.From("TOTALS").StartAt(ksql.Earliest))
	must(err)
	defer feed.Close()
	for change, err := range feed.All() {
		must(err)
		if change.Tombstone {
			fmt.Println(change.Row.Customer, "is gone")
			break
		}
		fmt.Println(change.Row.Customer, change.Row.Total)
	}
	// Output:
	// ann 30
	// bo 5
	// ann 42
	// bo is gone
}

func ExampleFeed_Batches() {
	server := ksqltest.NewServer(shop)
	defer server.Close()

	amounts := ksql.From("ORDERS").Select(ksql.Col("AMOUNT")).StartAt(ksql.Earliest).Limit(3)
	feed, err := ksql.Push[int64](context.Background(), server.Client(), amounts)
	must(err)
	defer feed.Close()
	for batch, err := range feed.Batches(ksql.Batching{Rows: 2, Wait: 10 * time.Second}) {
		must(err)
		fmt.Println(len(batch), "from", batch[0].Row)
	}
	// Output:
	// 2 from 30
	// 1 from 12
}

func ExampleWatch() {
	server := ksqltest.NewServer(shop)
	defer server.Close()
	ctx, client := context.Background(), server.Client()

	totals, changes, err := ksql.Watch[int64](ctx, client, ksql.From("TOTALS").Select(ksql.Col("TOTAL")))
	must(err)
	defer changes.Close()
	fmt.Println(totals)

	must(ksql.Exec(ctx, client, ksql.SQL("INSERT INTO orders VALUES ('cy', 7); INSERT INTO orders VALUES ('bo', -5);")))
	for change, err := range changes.All() {
		must(err)
		if change.Tombstone {
			delete(totals, change.Key)
			changes.Close()
		} else {
			totals[change.Key] = change.Row
		}
		fmt.Println(totals)
	}
	// Output:
	// map[["ann"]:42 ["bo"]:5]
	// map[["ann"]:42 ["bo"]:5 ["cy"]:7]
	// map[["ann"]:42 ["cy"]:7]
}

func ExampleCreateStream() {
	type Order struct {
		ID       int64       `ksql:"order_id,key"`
		Price    apd.Decimal `ksql:",type=DECIMAL(10,2)"`
		PlacedAt time.Time   `ksql:"placed_at"`
		Coupon   *string
		Address  struct{ City, Zip string }
		Sizes    []int32 `ksql:"sizesInCm,exact"`
		Tags     map[string]string
		Seen     bool `ksql:"-"`
	}
	fmt.Println(ksql.CreateStream[Order]("ORDERS").IfNotExists().Topic("orders").Partitions(6).With("TIMESTAMP", "PLACED_AT"))
	// Output: CREATE STREAM IF NOT EXISTS ORDERS (ORDER_ID BIGINT KEY, PRICE DECIMAL(10, 2), PLACED_AT TIMESTAMP, COUPON STRING, ADDRESS STRUCT<CITY STRING, ZIP STRING>, `sizesInCm` ARRAY<INTEGER>, TAGS MAP<STRING, STRING>) WITH (VALUE_FORMAT='JSON', KAFKA_TOPIC='orders', PARTITIONS=6, TIMESTAMP='PLACED_AT');
}

func ExampleQuery_AsStream() {
	large := ksql.From("ORDERS").Where(ksql.Col("AMOUNT").Ge(100)).PartitionBy(ksql.Col("AMOUNT")).StartAt(ksql.Earliest)
	fmt.Println(large.AsStream("LARGE").OrReplace().With("VALUE_FORMAT", "AVRO"))
	// Output:
	// SET 'auto.offset.reset' = 'earliest';
	// CREATE OR REPLACE STREAM LARGE WITH (VALUE_FORMAT='AVRO') AS SELECT * FROM ORDERS WHERE AMOUNT >= 100 PARTITION BY AMOUNT EMIT CHANGES;
}

func ExampleQuery_Explain() {
	server := ksqltest.NewServer(shop)
	defer server.Close()

	query := ksql.From("ORDERS").Select(ksql.Col("CUSTOMER"), ksql.CountAll().As("N")).GroupBy(ksql.Col("CUSTOMER")).EmitChanges()
	plan, err := query.Explain(context.Background(), server.Client())
	must(err)
	fmt.Println(plan.Sources, plan.Schema().Values())
	// Output: [ORDERS] `CUSTOMER` STRING, `N` BIGINT
}

// A field for ROWTIME gives each row its time, so that a test decides which window it falls in.
func ExampleWriter_InsertSeq() {
	server := ksqltest.NewServer(`
		CREATE STREAM clicks (page STRING KEY, x INT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', PARTITIONS=1);
		CREATE TABLE hourly AS SELECT page, COUNT(*) AS n FROM clicks WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY page;`)
	defer server.Close()
	ctx, client := context.Background(), server.Client()

	type Click struct {
		RowTime time.Time
		Page    string
		X       int
	}
	writer, err := ksql.NewWriter[Click](ctx, client, "CLICKS")
	must(err)
	noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	fmt.Println(writer.InsertSeq(ctx, func(yield func(Click) bool) {
		for i := 0; i < 8 && yield(Click{noon.Add(time.Duration(i) * 20 * time.Minute), "home", i}); {
			i++
		}
	}))

	type Hour struct {
		WindowStart time.Time
		N           int
		_           struct{} `ksql:"*"`
	}
	for hour, err := range ksql.Scan[Hour](ctx, client, ksql.From("HOURLY").Where(ksql.WindowStart().Gt(noon))) {
		must(err)
		fmt.Println(hour.WindowStart.Format(time.Kitchen), hour.N)
	}
	// Output:
	// 8 <nil>
	// 1:00PM 3
	// 2:00PM 2
}

func ExampleSession_Query() {
	server := ksqltest.NewServer(shop)
	defer server.Close()

	session := server.Client().NewSession()
	session.Set("auto.offset.reset", "earliest")
	rows, err := session.Query(context.Background(), "SELECT * FROM orders EMIT CHANGES LIMIT 2;")
	must(err)
	defer rows.Close()
	for rows.Next() {
		fmt.Println(string(rows.Row().AppendJSON(nil)))
	}
	fmt.Println(rows.End(), rows.Err())
	// Output:
	// ["ann",30]
	// ["bo",5]
	// limit <nil>
}
