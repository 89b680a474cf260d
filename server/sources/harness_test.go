package sources

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
)

const catalog = `
	CREATE STREAM orders (id BIGINT KEY, city STRING, price DECIMAL(9,2), paid TIMESTAMP, ` + "`group`" + ` STRING,
		buyer STRUCT<city STRING, ` + "`size`" + ` INT>, lines ARRAY<STRUCT<sku STRING>>, codes ARRAY<BIGINT>, notes MAP<STRING, DOUBLE>, trace BYTES HEADER('t'))
		WITH (KAFKA_TOPIC='orders', VALUE_FORMAT='JSON', PARTITIONS=1);
	CREATE TABLE users (id STRING PRIMARY KEY, age INT, active BOOLEAN, born DATE, wakes TIME) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='AVRO', PARTITIONS=1);
	CREATE SOURCE TABLE known (id STRING PRIMARY KEY, age INT) WITH (KAFKA_TOPIC='known', VALUE_FORMAT='JSON', PARTITIONS=1);
	CREATE TABLE hourly AS SELECT city, COUNT(*) AS n FROM orders WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY city;
	CREATE STREAM lines (day STRING, n DOUBLE) WITH (KAFKA_TOPIC='lines', VALUE_FORMAT='DELIMITED', PARTITIONS=1, TIMESTAMP='day', TIMESTAMP_FORMAT='yyyy-MM-dd');
	CREATE STREAM raw (k STRING KEY, v STRING) WITH (KAFKA_TOPIC='raw', VALUE_FORMAT='KAFKA', PARTITIONS=1);
	CREATE STREAM hops (k STRING KEY, n INT) WITH (KAFKA_TOPIC='hops', VALUE_FORMAT='JSON', PARTITIONS=1, WINDOW_TYPE='HOPPING', WINDOW_SIZE='10 SECONDS');`

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func connect(tb testing.TB, setup string) *ksql.Client {
	e, err := engine.Open(engine.Config{})
	must(tb, err)
	client := ksql.NewInProcess(restapi.New(e))
	tb.Cleanup(func() { client.Close(); must(tb, e.Close()) })
	_, err = client.Execute(tb.Context(), setup)
	must(tb, err)
	return client
}

func describe(tb testing.TB, client *ksql.Client, name string) *Source {
	tb.Helper()
	s, err := Describe(tb.Context(), client, name)
	must(tb, err)
	return s
}

func (s *Source) fieldNamed(ref string) Field {
	return s.Fields[slices.IndexFunc(s.Fields, func(f Field) bool { return f.Ref == ref })]
}

// written is a form's KSQL on one line, or its mistake.
func written(t *testing.T, s *Source, formJSON string) string {
	t.Helper()
	var form Form
	must(t, json.Unmarshal([]byte(formJSON), &form))
	sql, err := s.Query(form, time.FixedZone("", 2*3600))
	if err != nil {
		return err.Error()
	}
	return strings.Join(strings.Fields(sql), " ")
}

func rowsOf(t *testing.T, client *ksql.Client, sql string) string {
	t.Helper()
	rows, err := client.Query(t.Context(), sql)
	must(t, err)
	defer rows.Close()
	var all []byte
	for rows.Next() {
		all = rows.Row().AppendJSON(all)
	}
	must(t, rows.Err())
	return string(all)
}
