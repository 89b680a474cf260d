package ksql_test

import (
	"context"
	"fmt"
	"log"

	"ksqlworkbench/ksql"
)

func ExampleSession_Query() {
	client, err := ksql.New("http://localhost:8088")
	if err != nil {
		log.Print(err)
		return
	}
	defer client.Close()

	session := client.NewSession()
	session.Set("auto.offset.reset", "earliest")
	rows, err := session.Query(context.Background(), "SELECT * FROM totals EMIT CHANGES LIMIT 10;")
	if err != nil {
		log.Print(err)
		return
	}
	defer rows.Close()
	for rows.Next() {
		row := rows.Row()
		fmt.Println(string(row.AppendJSON(nil)), "deleted:", row.Tombstone)
	}
	fmt.Println(rows.End(), rows.Err())
}
