package ksqltest_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/ksqltest"
)

func ExampleConfig() {
	server := ksqltest.Config{Functions: "testdata/functions"}.NewServer(
		"CREATE STREAM words (word STRING) WITH (KAFKA_TOPIC='words', VALUE_FORMAT='JSON', PARTITIONS=1);",
		"CREATE STREAM shouts AS SELECT SHOUT(word) AS shout FROM words;",
		"INSERT INTO words VALUES ('hello');")
	defer server.Close()

	fmt.Println(ksql.Pull[string](context.Background(), server.Client(), ksql.From("SHOUTS")))
	// Output: [HELLO!] <nil>
}

func TestBadFunctionsFailTheStart(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.star"), []byte("\nnope"), 0o644); err != nil {
		t.Fatal(err)
	}
	for folder, want := range map[string]string{dir: "a.star:2:1: undefined: nope", filepath.Join(dir, "absent"): "absent"} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			}()
			ksqltest.Config{Functions: folder}.NewServer().Close()
		}()
	}
}
