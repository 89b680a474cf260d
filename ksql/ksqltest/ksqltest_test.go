package ksqltest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/ksqltest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const words = "CREATE STREAM words (word STRING) WITH (KAFKA_TOPIC='words', VALUE_FORMAT='JSON', PARTITIONS=1);"

type row struct{ Word string }

func ExampleNewServer() {
	server := ksqltest.NewServer(
		"CREATE STREAM words (word STRING) WITH (KAFKA_TOPIC='words', VALUE_FORMAT='JSON', PARTITIONS=1);",
		"CREATE STREAM shouts AS SELECT UCASE(word) AS shout FROM words;",
		"INSERT INTO words VALUES ('hello');")
	defer server.Close()

	fmt.Println(ksql.Pull[string](context.Background(), server.Client(), ksql.From("SHOUTS")))
	// Output: [HELLO] <nil>
}

func TestEnginesShareNothing(t *testing.T) {
	first, second := ksqltest.New(t, words, "INSERT INTO words VALUES ('a');"), ksqltest.New(t, words)
	for want, client := range []*ksql.Client{second, first} {
		if rows, err := ksql.Pull[row](t.Context(), client, ksql.From("WORDS")); err != nil || len(rows) != want {
			t.Errorf("got %v and the error %v, want %d rows", rows, err, want)
		}
	}
}

func TestTheURLStreamsInsertsAndClosesOnAnOpenQuery(t *testing.T) {
	server := ksqltest.NewServer(words)
	client, err := ksql.New(server.URL())
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	inserter, err := client.Insert(t.Context(), "WORDS", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer inserter.Close()
	feed, err := ksql.Push[row](t.Context(), client, ksql.From("WORDS"))
	if err != nil {
		t.Fatal(err)
	}
	server.Close()
	for _, err = range feed.All() {
		break
	}
	if err == nil {
		t.Error("the query ended as a success")
	}
}

func TestASetupThatFailsNamesItsLine(t *testing.T) {
	defer func() {
		if said := fmt.Sprint(recover()); !strings.Contains(said, "in line 2 of the setup: INSERT INTO wrods") {
			t.Errorf("it said %s", said)
		}
	}()
	ksqltest.NewServer(words + "\n  INSERT INTO wrods VALUES ('a');")
}
