package profile_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/profile"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

func TestTheSchemaNeedNotBeTyped(t *testing.T) {
	b := newBench(t)
	s := b.write(profile.Sample{Value: asJSON, Records: values(`{"id":1,"u":{"tags":["a"]}}`, `{"id":3000000000,"p":1.5}`)})
	p := must(s.Profile(b.Catalog(), profile.Options{}))
	const want = `CREATE STREAM T1 (
  ID BIGINT,
  U STRUCT<TAGS ARRAY<STRING>>,
  P DOUBLE
) WITH (
  KAFKA_TOPIC = 't1',
  VALUE_FORMAT = 'JSON'
);`
	if p.Statement != want || p.Rows != 2 || len(p.Failures) > 0 {
		t.Errorf("%s\n%+v", p.Statement, p.Trial)
	}
	edited := must(s.Try(b.Catalog(), strings.Replace(want, "P DOUBLE", "P BOOLEAN", 1)))
	if want := []profile.Failure{{Offset: 1, Cause: "column P: 1.5 does not fit type BOOLEAN"}}; !slices.Equal(edited.Failures, want) {
		t.Errorf("the edited statement fails on %+v", edited.Failures)
	}
	b.wantStream(t, s, "ID BIGINT, U STRUCT<TAGS ARRAY<STRING>>, P DOUBLE", "[1 ([a]) NULL]", "[3000000000 NULL 1.5]")
}

func TestEachPartOfANameIsQuotedWhenItMustBe(t *testing.T) {
	b := newBench(t)
	s := b.write(profile.Sample{Value: asJSON, Records: values(`{"group":{"size":1},"user-id":2}`)})
	b.wantStream(t, s, "`group` STRUCT<`size` BIGINT>, `user-id` BIGINT", "[(1) 2]")

	catalog := must(assist.Read(t.Context(), b.client))
	for before, want := range map[string]string{"SELECT gro": "`group`", "SELECT `group`->": "`size`", "SELECT user": "`user-id`"} {
		options := assist.Cursor{Text: before + " FROM t1;", At: len(before), Catalog: catalog}.Complete().Options
		if !slices.ContainsFunc(options, func(o assist.Option) bool { return o.Insert == want }) {
			t.Errorf("after %q, completion does not offer %s", before, want)
		}
	}
}

func TestStatementsGiveTheValuesBack(t *testing.T) {
	delimited := profile.Encoding{Format: serde.Format{Name: serde.Delimited}}
	minute := func(key string, n int64) string {
		return string(serde.AppendTimeWindow([]byte(key), 1700000040000+n*60_000))
	}
	b := newBench(t)
	for name, c := range map[string]struct {
		profile.Sample
		columns string
		rows    []string
	}{
		"names that differ in case": {
			profile.Sample{Value: asJSON, Records: values(`{"id":1,"Id":"x","n":1}`, `{"N":2}`)},
			"`id` BIGINT, `Id` STRING, N BIGINT", []string{"[1 x 1]", "[NULL NULL 2]"},
		},
		"mixed types and leading zeros": {
			profile.Sample{Value: asJSON, Records: values(`{"a":1,"zip":"01234"}`, `{"a":{"b":1.50},"zip":10121}`)},
			"A STRING, ZIP STRING", []string{"[1 01234]", `[{"b":1.50} 10121]`},
		},
		"the names of a key and a pseudocolumn": {
			profile.Sample{Value: asJSON, Records: keyed("k", `{"rowkey":1,"rowtime":2,"ROWOFFSET":3}`)},
			"ROWKEY_2 STRING KEY, ROWKEY BIGINT, `rowtime` BIGINT", []string{"[k 1 2]"},
		},
		"a bare number": {profile.Sample{Value: asJSON, Records: values(`1`, `2.5`)}, "ROWVAL DOUBLE", []string{"[1.0]", "[2.5]"}},
		"a bare array":  {profile.Sample{Value: asJSON, Records: values(`[{"a":1}]`)}, "ROWVAL ARRAY<STRUCT<A BIGINT>>", []string{"[[(1)]]"}},
		"a bare map":    {profile.Sample{Value: asJSON, Records: values(`{"17":true}`)}, "ROWVAL MAP<STRING, BOOLEAN>", []string{"[{17=true}]"}},
		"a stray value among objects": {
			profile.Sample{Value: asJSON, Records: values(`{"a":1}`, `7`, `{"a":2}`, `{`, ``)}, "A BIGINT", []string{"[1]", "[2]"},
		},
		"KAFKA": {
			profile.Sample{Key: profile.Encoding{Kind: types.Bigint}, Records: keyed("\x00\x20\x00\x00\x00\x00\x00\x01", "plain", "short", "lost")},
			"ROWKEY BIGINT KEY, ROWVAL STRING", []string{"[9007199254740993 plain]"},
		},
		"bytes": {profile.Sample{Records: keyed("\xff\xfe", "\xff")}, "ROWKEY BYTES KEY, ROWVAL BYTES", []string{"[//4= /w==]"}},
		"a JSON key of two members": {
			profile.Sample{Key: asJSON, Value: asJSON, Records: keyed(`{"a":1,"b":"x"}`, `{"c":2}`)}, "A BIGINT KEY, B STRING KEY, C BIGINT", []string{"[1 x 2]"},
		},
		"a JSON key of one member": {
			profile.Sample{Key: asJSON, Value: asJSON, Records: keyed(`{"a":1}`, `{"c":2}`)}, "ROWKEY STRUCT<A BIGINT> KEY, C BIGINT", []string{"[(1) 2]"},
		},
		"a JSON key that the value repeats": {
			profile.Sample{Key: asJSON, Value: asJSON, Records: keyed(`{"a":1,"b":2}`, `{"a":1}`)}, "ROWKEY STRUCT<A BIGINT, B BIGINT> KEY, A BIGINT", []string{"[(1, 2) 1]"},
		},
		"a JSON key with a map": {
			profile.Sample{Key: asJSON, Value: asJSON, Records: keyed(`{"1":1}`, `{"a":1}`)}, "ROWKEY STRING KEY, A BIGINT", []string{`[{"1":1} 1]`},
		},
		"DELIMITED": {
			profile.Sample{Key: delimited, Value: delimited, Records: keyed("1,a", "007\t1.5\ttrue\t\"x\ty\"", "2,b", "8\t2\tfalse\t")},
			"KEY1 BIGINT KEY, KEY2 STRING KEY, COL1 STRING, COL2 DOUBLE, COL3 BOOLEAN, COL4 STRING", []string{"[1 a 007 1.5 true x\ty]", "[2 b 8 2.0 false NULL]"},
		},
		"a window of unknown size": {
			profile.Sample{Value: asJSON, Window: plan.Windowing{Type: syntax.Tumbling}, Records: keyed(minute("a", 0), `{"n":1}`, minute("a", 1), `{"n":2}`)},
			"ROWKEY STRING KEY, N BIGINT", []string{"[a 1700000040000 1700000100000 1]", "[a 1700000100000 1700000160000 2]"},
		},
		"a lone window": {
			profile.Sample{Value: asJSON, Window: plan.Windowing{Type: syntax.Tumbling}, Records: keyed(minute("a", 0), `{"n":1}`)},
			"ROWKEY STRING KEY, N BIGINT", []string{"[a 1700000040000 1700000100000 1]"},
		},
		"a session": {
			profile.Sample{Value: asJSON, Window: plan.Windowing{Type: syntax.Session}, Records: keyed(string(serde.AppendSessionWindow([]byte("a"), 5, 9)), `{"n":1}`)},
			"ROWKEY STRING KEY, N BIGINT", []string{"[a 5 9 1]"},
		},
	} {
		t.Run(name, func(t *testing.T) { b.wantStream(t, b.write(c.Sample), c.columns, c.rows...) })
	}
}

func TestColumnsComeFromTheRegistry(t *testing.T) {
	b := newBench(t)
	for i, c := range []struct{ format, declared, with, columns, row string }{
		{serde.Avro, "V DECIMAL(4,2)", "", "ROWKEY INTEGER KEY, V DECIMAL(4, 2)", "[1 2.00]"},
		{serde.JSONSR, "V BIGINT", "", "ROWKEY INTEGER KEY, V BIGINT", "[1 2]"},
		{serde.Protobuf, "V BIGINT", "", "K INTEGER KEY, V BIGINT", "[1 2]"},
		{serde.Avro, "V BIGINT", ", WRAP_SINGLE_VALUE=false", "ROWKEY INTEGER KEY, ROWVAL BIGINT", "[1 2]"},
		{serde.Avro, "V BIGINT, `rowtime` INT", "", "ROWKEY INTEGER KEY, V BIGINT, `rowtime` INTEGER", "[1 2 NULL]"},
	} {
		name, encoding := fmt.Sprint("r", i), profile.Encoding{Format: serde.Format{Name: c.format}}
		must(b.client.Execute(t.Context(), fmt.Sprintf(`CREATE STREAM %s (K INT KEY, %s) WITH (KAFKA_TOPIC='%[1]s', PARTITIONS=1, FORMAT='%[3]s'%s);
			INSERT INTO %[1]s (K, V) VALUES (1, 2);`, name, c.declared, c.format, c.with)))
		s := &profile.Sample{Topic: name, Records: b.read(name), Key: encoding, Value: encoding, Registry: b.Registry()}
		if p := b.wantStream(t, s, c.columns, c.row); p.Name != strings.ToUpper(name)+"_2" {
			t.Errorf("it is named %s", p.Name)
		}
		// A topic with no subject of its own goes by the schema ids in its records.
		b.wantStream(t, b.write(*s), c.columns, c.row)

		s.Registry = nil
		if p := must(s.Profile(b.Catalog(), profile.Options{})); p.Trial != nil || p.Problem != "" || len(p.Notes) != 1 || p.Select == "" {
			t.Errorf("with no registry: %+v", p)
		}
	}
}

func TestATimestampColumn(t *testing.T) {
	b := newBench(t)
	s := b.write(profile.Sample{Value: asJSON, Records: values(
		`{"at":"2024-03-08T09:30:00+01:00","ms":1700000000000,"seconds":1700000000,"day":"2024-03-08","${x}":1700000000000}`,
		`{"at":"2024-03-08T09:30:00.123456Z"}`,
		`{"at":"soon"}`,
	)})
	p := must(s.Profile(b.Catalog(), profile.Options{Timestamp: "at"}))
	if !slices.Equal(p.Times, []string{"at", "MS", "DAY"}) || len(p.Failures) != 1 || p.Failures[0].Offset != 2 {
		t.Fatalf("%s\ntimes %q, %+v", p.Statement, p.Times, p.Trial)
	}
	must(b.client.Execute(t.Context(), p.Statement))
	rows := must(b.client.Query(t.Context(), "SELECT ROWTIME FROM t1;"))
	defer rows.Close()
	var times []int64
	for rows.Next() {
		times = append(times, must(rows.Row().Values())[0].Int())
	}
	if !slices.Equal(times, []int64{1709886600000, 1709890200123}) {
		t.Errorf("the rows are at %d", times)
	}
}

func TestATableSkipsRecordsWithNoKey(t *testing.T) {
	b := newBench(t)
	s := b.write(profile.Sample{Value: asJSON, Records: slices.Concat(keyed("a", `{"n":1}`), values(`{"n":2}`), []topic.Record{{Key: []byte("b")}})})
	p := must(s.Profile(b.Catalog(), profile.Options{Name: "my-users", Table: true}))
	if p.Rows != 1 || p.Tombstones != 1 || len(p.Failures) != 1 || p.Select != "SELECT * FROM `my-users` EMIT CHANGES;" {
		t.Errorf("%+v %+v", p, p.Trial)
	}
	must(b.client.Execute(t.Context(), p.Statement))
}

func TestProblems(t *testing.T) {
	b := newBench(t)
	s := b.write(profile.Sample{Value: asJSON, Records: values(`{"n":1}`)})
	for options, want := range map[profile.Options]string{
		{Name: "ksql_processing_log"}: "already exists", {Name: "a b); DROP"}: "can only have letters", {Table: true}: "needs a primary key",
	} {
		if p := must(s.Profile(b.Catalog(), options)); !strings.Contains(p.Problem, want) {
			t.Errorf("%+v: %q, want %q", options, p.Problem, want)
		}
	}
	for statement, want := range map[string]string{
		"DROP STREAM s;": "only a CREATE", "CREATE STREAM": "name", "": "",
		"CREATE STREAM s (n INT) WITH (KAFKA_TOPIC='other', VALUE_FORMAT='JSON');":   "reads the topic other",
		"CREATE STREAM s (n BOOLEAN) WITH (KAFKA_TOPIC='t1', VALUE_FORMAT='KAFKA');": "cannot carry",
		"CREATE STREAM s WITH (KAFKA_TOPIC='t1', VALUE_FORMAT='AVRO');":              "t1-value",
	} {
		if p := must(s.Try(b.Catalog(), statement)); p.Problem == "" || !strings.Contains(p.Problem, want) {
			t.Errorf("%s: %q, want %q", statement, p.Problem, want)
		}
	}
}

func TestNamesFollowTopics(t *testing.T) {
	for name, want := range map[string]string{"orders.v2": "ORDERS_V2", "_internal-x": "INTERNAL_X", "2024": "FROM_2024", "table": "FROM_TABLE", "---": "FROM_TOPIC"} {
		s := profile.Sample{Topic: name, Records: values("x")}
		if p := must(s.Profile(plan.Env{}, profile.Options{})); p.Name != want || p.Problem != "" {
			t.Errorf("%s gives %s (%s), want %s", name, p.Name, p.Problem, want)
		}
	}
}

func TestFields(t *testing.T) {
	s := profile.Sample{Topic: "t", Value: asJSON, Records: values(
		`{"n":10,"group":{"zip":"007"},"items":[{"q":1},{"q":1},{}]}`, `{"n":9,"group":null}`, `{"n":10}`, `{"n":10}`,
	)}
	var got []string
	for _, f := range must(s.Profile(plan.Env{}, profile.Options{})).Fields {
		got = append(got, fmt.Sprintf("%d %s %s, %d/%d null, %d distinct %s%s %s", f.Depth, f.Name, f.Type, f.Nulls, f.Of, f.Distinct, must(json.Marshal(f.Common)), f.Range, f.Note))
	}
	want := []string{
		`0 N BIGINT, 0/4 null, 2 distinct [{"value":"10","share":0.75},{"value":"9","share":0.25}][9 10] `,
		"0 `group` STRUCT, 3/4 null, 0 distinct null[] Reserved word, so it is quoted",
		`1 ZIP STRING, 3/4 null, 1 distinct [{"value":"007","share":1}][] Kept as text: some start with 0`,
		`0 ITEMS ARRAY<STRUCT>, 3/4 null, 0 distinct null[] `,
		`1 Q BIGINT, 1/3 null, 1 distinct [{"value":"1","share":1}][] `,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestDelimiter(t *testing.T) {
	for lines, want := range map[string]string{"a,1\nb,2": ",", "a;1,5\nb;2": ";", "a|b": "|", "Hello, you\nWell, then": "", "a,b\nc\nd,e,f": "", "plain": ""} {
		var data [][]byte
		for line := range strings.SplitSeq(lines, "\n") {
			data = append(data, []byte(line))
		}
		if got := profile.Delimiter(data); (got == nil) != (want == "") || got != nil && *got != want {
			t.Errorf("%q: want %q", lines, want)
		}
	}
}

func BenchmarkProfile(b *testing.B) {
	s := profile.Sample{Topic: "orders", Value: asJSON}
	for i := range 1000 {
		s.Records = append(s.Records, keyed(fmt.Sprint("k", i), fmt.Sprintf(
			`{"itemid":"Item_%d","amount":%d.25,"status":"paid","placed":"2024-03-08T09:30:00Z","address":{"city":"Turin","zipcode":"0%[1]d"}}`, i, i%300))...)
	}
	for b.Loop() {
		must(s.Profile(plan.Env{}, profile.Options{}))
	}
}
