package importer_test

import (
	"testing"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/importer"
	"ksqlworkbench/ksql/types"
)

func insertTyped(t *testing.T, client *ksql.Client, name string, texts map[string]string, rowTime types.Value) error {
	t.Helper()
	target, err := importer.Describe(t.Context(), client, name)
	if err != nil {
		return err
	}
	row, err := importer.ParseRow(target.Columns, texts, time.FixedZone("east", 3600))
	if err != nil {
		return err
	}
	return target.Insert(t.Context(), client, row, rowTime)
}

func TestInsertKeepsEveryValue(t *testing.T) {
	client := connect(t, `CREATE STREAM s (k STRING KEY, n BIGINT, d DECIMAL(30,4), f DOUBLE, b BYTES, ts TIMESTAMP, t TIME,
		a ARRAY<DECIMAL(4,2)>, none ARRAY<INT>, m MAP<STRING,BIGINT>, blank MAP<STRING,INT>, st STRUCT<day DATE, `+"`from`"+` STRING, x INT>)
		WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);`)
	check(t, insertTyped(t, client, "S", map[string]string{
		"K": "it's ${x}; --", "N": "-9223372036854775808", "D": "12345678901234567890.5", "F": "-1e-7", "B": "AP8=",
		"TS": "2024-01-31 14:30:00.123", "T": "2:30 pm", "A": `[1.5, null, "22"]`, "NONE": "[]", "M": `{"a": 1, "b": 9007199254740993}`,
		"BLANK": "{}", "ST": `{"day": "31 Jan 2024", "from": "here"}`,
	}, types.NewBigint(1000)))
	wantRows(t, client, "SELECT ROWTIME, * FROM s;", "1000|it's ${x}; --|-9223372036854775808|12345678901234567890.5000|-1.0E-7|AP8=|"+
		"2024-01-31T13:30:00.123|14:30|[1.50, NULL, 22.00]|[]|{a=1, b=9007199254740993}|{}|(2024-01-31, here, NULL)")
}

func TestInsertRefusals(t *testing.T) {
	client := connect(t, `
		CREATE TABLE t (id INT PRIMARY KEY, st STRUCT<x INT>) WITH (KAFKA_TOPIC='t', VALUE_FORMAT='JSON', PARTITIONS=1);
		CREATE SOURCE STREAM ro (n INT) WITH (KAFKA_TOPIC='t', VALUE_FORMAT='JSON');
		CREATE STREAM ev (day STRING) WITH (KAFKA_TOPIC='ev', VALUE_FORMAT='JSON', PARTITIONS=1, TIMESTAMP='day', TIMESTAMP_FORMAT='yyyy-MM-dd');
		CREATE TABLE win AS SELECT day, COUNT(*) FROM ev WINDOW TUMBLING (SIZE 1 DAY) GROUP BY day;`)
	for _, c := range []struct {
		target string
		texts  map[string]string
		want   string
	}{
		{"NOPE", nil, "there is no stream or table named NOPE"},
		{"RO", nil, "read-only"},
		{"WIN", nil, "its key has a window"},
		{"T", nil, `column "ID": it has no value, which the primary key ID needs`},
		{"T", map[string]string{"ID": "1", "ST": `{"y": 1}`}, `column "ST": there is no field "y"`},
		{"T", map[string]string{"ID": "1", "ST": `{"x": 1.5}`}, `column "ST": in "x", "1.5" is not a whole number`},
		{"EV", map[string]string{"DAY": "soon"}, `"soon" does not have the TIMESTAMP_FORMAT 'yyyy-MM-dd'`},
	} {
		wantError(t, insertTyped(t, client, c.target, c.texts, types.Value{}), c.want)
	}
}

func TestDeleteKeyInEveryKeyFormat(t *testing.T) {
	const two = "a STRING PRIMARY KEY, b INT PRIMARY KEY"
	for _, c := range []struct{ keys, with string }{
		{"a STRING PRIMARY KEY", "KEY_FORMAT='KAFKA'"},
		{"a STRING PRIMARY KEY", "KEY_FORMAT='AVRO'"},
		{two, "KEY_FORMAT='JSON'"},
		{two, "KEY_FORMAT='DELIMITED', KEY_DELIMITER='|'"},
		{two, "KEY_FORMAT='AVRO'"},
		{two, "KEY_FORMAT='JSON_SR'"},
		{two, "KEY_FORMAT='PROTOBUF'"},
	} {
		t.Run(c.with, func(t *testing.T) {
			client := connect(t, "CREATE TABLE t ("+c.keys+", v INT) WITH (KAFKA_TOPIC='t', VALUE_FORMAT='JSON', PARTITIONS=4, "+c.with+");"+
				"CREATE TABLE latest AS SELECT * FROM t;")
			gone := map[string]string{"A": "gone", "B": "1"}
			check(t, insertTyped(t, client, "T", gone, types.Value{}))
			check(t, insertTyped(t, client, "T", map[string]string{"A": "kept", "B": "1"}, types.Value{}))
			target, err := importer.Describe(t.Context(), client, "T")
			check(t, err)
			key, err := importer.ParseRow(target.Columns.Keys(), gone, nil)
			check(t, err)
			check(t, target.DeleteKey(t.Context(), client, key))

			wantRows(t, client, "SELECT a FROM latest;", "kept")
			list, err := client.Execute(t.Context(), "SHOW STREAMS;")
			check(t, err)
			if streams := list[0].(*ksql.StreamList).Streams; len(streams) != 1 {
				t.Errorf("the streams are %v, want only the processing log", streams)
			}
		})
	}
}
