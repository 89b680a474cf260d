package sources

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

func outline(s *Source) string {
	var lines []string
	for _, f := range s.Fields {
		if !f.Pseudo {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s%s %s %s", strings.Repeat(".", f.Depth), f.Name, f.Type, f.Role)))
		}
	}
	return strings.Join(lines, "; ")
}

func TestDescribe(t *testing.T) {
	client := connect(t, catalog)
	want(t, "the fields", outline(describe(t, client, "ORDERS")), "ID BIGINT KEY; CITY STRING; PRICE DECIMAL(9, 2); PAID TIMESTAMP; group STRING; "+
		"BUYER STRUCT; .CITY STRING; .size INTEGER; LINES ARRAY<STRUCT>; .SKU STRING; CODES ARRAY<BIGINT>; NOTES MAP<STRING, DOUBLE>; TRACE BYTES HEADER('t')")
	want(t, "a query's window", describe(t, client, "HOURLY").Window, "TUMBLING (SIZE 1 HOUR)")
	want(t, "a declared window", describe(t, client, "HOPS").Window, "HOPPING (SIZE 10 SECONDS)")
	lines := describe(t, client, "LINES")
	want(t, "the time", lines.Timestamp+" "+lines.TimestampFormat, "DAY yyyy-MM-dd")
	if _, err := Describe(t.Context(), client, "orders"); !errors.Is(err, ErrMissing) {
		t.Errorf("a name in another case gave %v", err)
	}
}

func TestWhatCannotBeDone(t *testing.T) {
	client := connect(t, catalog+"CREATE TABLE ended AS SELECT * FROM users; TERMINATE ALL; CREATE TABLE kept AS SELECT * FROM users;")
	for name, can := range map[string]string{
		"ORDERS": "pull summary write", "USERS": "summary write", "KNOWN": "pull summary", "KEPT": "pull summary write",
		"ENDED": "summary write", "RAW": "pull write", "HOPS": "pull summary", "KSQL_PROCESSING_LOG": "pull summary",
	} {
		s := describe(t, client, name)
		var got []string
		for i, why := range []string{s.NoPull, s.NoSummary, s.NoWrite} {
			if why == "" {
				got = append(got, []string{"pull", "summary", "write"}[i])
			}
		}
		want(t, name, strings.Join(got, " "), can)
	}
	want(t, "a stream's sample", describe(t, client, "ORDERS").Sample, "SELECT * FROM ORDERS LIMIT 20;")
	want(t, "a plain table's sample", describe(t, client, "USERS").Sample, "SELECT * FROM USERS EMIT CHANGES LIMIT 20;")
}

func TestOffers(t *testing.T) {
	client := connect(t, catalog)
	orders, users := describe(t, client, "ORDERS"), describe(t, client, "USERS")
	want(t, "on a table, only what can be taken back", fmt.Sprint(users.fieldNamed("AGE").Aggregates), "[COUNT SUM AVG]")
	want(t, "a MAP groups", orders.fieldNamed("NOTES").Groups, false)
	want(t, "a nested field groups", orders.fieldNamed("BUYER->`size`").Groups, true)
	want(t, "an offset is pulled", orders.fieldNamed("ROWOFFSET").InPull, false)
	want(t, "a window's bound is summarised", describe(t, client, "HOURLY").fieldNamed("WINDOWEND").InSummary, false)
}

func TestRecordedDescriptions(t *testing.T) {
	recorded := func(file, name string) *Source {
		steps := recording.Load(t, filepath.Join(recording.Folder(t), file)).Steps
		at := slices.IndexFunc(steps, func(s recording.Step) bool { return s.Request != nil && s.Request.SQL() == "DESCRIBE "+name+";" })
		client := ksql.NewInProcess(steps[at].Reply)
		defer client.Close()
		return describe(t, client, name)
	}
	want(t, "every type", outline(recorded("catalog/describe-types.json", "ty")),
		"K INTEGER KEY; B BOOLEAN; BIG BIGINT; D DOUBLE; DC DECIMAL(30, 4); STR STRING; BYT BYTES; TS TIMESTAMP; DT DATE; TM TIME; ARR ARRAY<TIMESTAMP>; "+
			"M MAP<STRING, INTEGER>; ST STRUCT; .TS TIMESTAMP; .DT DATE; .TM TIME; .DC DECIMAL(30, 4); .BYT BYTES; .BIG BIGINT; .low STRING")
	want(t, "headers", outline(recorded("catalog/describe-types.json", "hds")), "V INTEGER; HS ARRAY<STRUCT> HEADERS; .KEY STRING; .VALUE BYTES")
	want(t, "the time", recorded("catalog/describe-types.json", "hd").Timestamp, "AT_MS")
	sourceTable := recorded("statements/source-table.json", "st")
	want(t, "a source table", sourceTable.NoPull+sourceTable.NoWrite, "Table ST is read-only.")
}

func BenchmarkDescribeWideSource(b *testing.B) {
	columns := make([]string, 500)
	for i := range columns {
		columns[i] = fmt.Sprintf("c%d STRUCT<f%d DECIMAL(%d, 1)>", i, i, 2+i%30)
	}
	client := connect(b, "CREATE STREAM wide ("+strings.Join(columns, ", ")+") WITH (KAFKA_TOPIC='w', VALUE_FORMAT='JSON', PARTITIONS=1);")
	for b.Loop() {
		describe(b, client, "WIDE")
	}
}
