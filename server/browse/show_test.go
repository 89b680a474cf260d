package browse_test

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/server/browse"
	"ksqlworkbench/server/export"
)

const one = "\x00\x00\x00\x00\x00\x00\x00\x01"

func spell(d *browse.Datum) string {
	if d == nil {
		return "none"
	}
	text := fmt.Sprint(d.Format, " ", d.Text)
	if d.Window != nil {
		text += fmt.Sprint(" @", d.Window.Start)
	}
	if d.Window != nil && d.Window.End != nil {
		text += fmt.Sprint("-", *d.Window.End)
	}
	if d.Problem != "" {
		text += " !"
	}
	return text
}

func keysAndValues(t *testing.T, b *browse.Topic, formats browse.Formats) (keys, values []string) {
	for _, r := range oldestFirst(t, b, formats, "").Records {
		keys, values = append(keys, spell(r.Key)), append(values, spell(r.Value))
	}
	return keys, values
}

func TestNullEmptyAndTheWordNullDifferInEveryFormat(t *testing.T) {
	b := holding(t, topic.Record{}, topic.Record{Key: []byte{}, Value: []byte{}}, topic.Record{Key: []byte("null"), Value: []byte("null")})
	keys, values := keysAndValues(t, b, formatsOf(t, b))
	equal(t, keys, []string{"none", "STRING ", "STRING null"})
	equal(t, values, []string{"none", "STRING ", "JSON null"})
	for _, format := range []browse.Format{browse.Bigint, browse.Avro, browse.Hex, browse.Mixed} {
		keys, _ := keysAndValues(t, b, browse.Formats{Key: format, Value: format})
		equal(t, keys[:2], []string{"none", "STRING "})
	}
}

func TestTextKeysAreNotTakenForNumbersOrWindows(t *testing.T) {
	for _, typed := range [][]string{{"abcdefgh"}, {"order-123456"}, {"abcdefgh", "order-123456"}, {"42"}, {"abcd"}} {
		b := holding(t, withKeys(typed...)...)
		equal(t, formatsOf(t, b), browse.Formats{Key: browse.String, Value: browse.Mixed})
	}
}

func TestTheDeclaredFormatWinsAndTheUserCanChangeIt(t *testing.T) {
	s := newSite(t, "CREATE STREAM s (k BIGINT KEY, v INT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);")
	b := s.open("s")
	check(t, b.Append(t.Context(), withKeys("abcdefgh", "order-123456")...))
	formats := formatsOf(t, b)
	keys, _ := keysAndValues(t, b, formats)
	equal(t, keys, []string{"BIGINT 7017280452245743464", "STRING order-123456 !"})
	formats.Key = browse.String
	keys, _ = keysAndValues(t, b, formats)
	equal(t, keys, []string{"STRING abcdefgh", "STRING order-123456"})
}

func TestBinaryKeysLoseNoByte(t *testing.T) {
	cases := map[string]string{
		one:        "BIGINT 1",
		"\xff\xfe": "HEX ff fe",
		string(serde.AppendTimeWindow([]byte("home"), 1_700_000_000_000)): "STRING home @1700000000000",
		string(serde.AppendTimeWindow([]byte(one), 60_000)):               "BIGINT 1 @60000",
		string(serde.AppendSessionWindow([]byte(`{"A":1}`), 5, 9)):        `JSON {"A":1} @5-9`,
		"\x00\x00\x01\x00":                 "INT 256",
		"\x40\x04\x00\x00\x00\x00\x00\x00": "DOUBLE 2.5",
		"\x00\x20\x00\x00\x00\x00\x00\xd9": "BIGINT 9007199254741209",
	}
	var all, want []string
	for key, shown := range cases {
		b := holding(t, withKeys(key)...)
		alone, _ := keysAndValues(t, b, formatsOf(t, b))
		equal(t, alone, []string{shown})
		all, want = append(all, key), append(want, shown)
	}
	b := holding(t, withKeys(all...)...)
	together, _ := keysAndValues(t, b, formatsOf(t, b))
	equal(t, together, want)
}

func TestAWindowedTablesKeyHasItsWindow(t *testing.T) {
	s := newSite(t, `CREATE STREAM s (k STRING KEY, v INT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);
		CREATE TABLE tumbled AS SELECT k, COUNT(*) n FROM s WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY k;
		CREATE TABLE visits AS SELECT k, COUNT(*) n FROM s WINDOW SESSION (1 MINUTE) GROUP BY k;
		INSERT INTO s (ROWTIME, k, v) VALUES (61000, 'a', 1);`)
	for name, want := range map[string]string{"TUMBLED": "STRING a @60000-120000", "VISITS": "STRING a @61000-61000"} {
		s.pull("SELECT * FROM " + name + ";")
		b := s.open(name)
		keys, _ := keysAndValues(t, b, formatsOf(t, b))
		equal(t, keys, []string{want})
		equal(t, len(oldestFirst(t, b, formatsOf(t, b), "k = 'a' AND WINDOWSTART >= 60000 AND WINDOWEND > 60000").Records), 1)
	}
}

func TestAFewBadValuesAreMarkedAndDoNotSpoilTheGuess(t *testing.T) {
	b := holding(t, withValues(`{"a":1}`, `{"a":`, `{"a":2}`, "\x00\xff", `[]`)...)
	_, values := keysAndValues(t, b, formatsOf(t, b))
	equal(t, values, []string{`JSON {"a":1}`, `STRING {"a": !`, `JSON {"a":2}`, "HEX 00 ff !", "JSON []"})
}

func TestFormatsWithSchemasAreShownAsJSON(t *testing.T) {
	for _, format := range []browse.Format{browse.Avro, browse.Protobuf, browse.JSONSR, browse.ProtobufNoSR} {
		s := newSite(t, `CREATE STREAM s (id BIGINT, tags ARRAY<STRING>) WITH (KAFKA_TOPIC='s', PARTITIONS=1, VALUE_FORMAT='`+string(format)+`');
			INSERT INTO s VALUES (9007199254740993, ARRAY['x']);`)
		b := s.open("s")
		for _, declared := range []bool{true, false} {
			if !declared {
				if b.Sources = nil; format == browse.ProtobufNoSR {
					continue // Nothing but the source has its schema.
				}
			}
			_, values := keysAndValues(t, b, formatsOf(t, b))
			equal(t, values, []string{string(format) + ` {"ID":9007199254740993,"TAGS":["x"]}`})
			equal(t, len(oldestFirst(t, b, formatsOf(t, b), "id = 9007199254740993 AND tags[1] = 'x'").Records), 1)
		}
		b.Registry = nil
		equal(t, oldestFirst(t, b, browse.Formats{Key: format, Value: format}, "").Records[0].Value.Problem != "", true)
	}
}

func TestALargeRecordComesInSteps(t *testing.T) {
	value := `{"text":"` + strings.Repeat("é", 5<<19) + `"}`
	b := holding(t, topic.Record{Key: slices.Repeat([]byte{0xff}, 1<<20), Value: []byte(value), Headers: make([]topic.Header, 5000)})
	formats := formatsOf(t, b)
	listed := oldestFirst(t, b, formats, "").Records[0]
	if d := listed.Value; len(d.Text)+len(listed.Key.Text) > 600 || !d.Partial || !utf8.ValidString(d.Text) || d.Size != len(value) {
		t.Errorf("the list has %+v and %+v", listed.Key, d)
	}
	equal(t, []int{len(listed.Headers), listed.MoreHeaders}, []int{8, 4992})
	whole, err := b.Show(t.Context(), listed.Place, formats, browse.WholeLength)
	check(t, err)
	equal(t, whole.Value.Text == value && !whole.Value.Partial && !whole.Key.Partial && len(whole.Headers) == 5000, true)
}

func TestAnExportKeepsWhatTheListTellsApart(t *testing.T) {
	b := holding(t,
		topic.Record{Time: 5, Key: []byte("=1+1"), Value: []byte("{\n \"n\": 9007199254740993.10 }"), Headers: []topic.Header{{Key: "h", Value: []byte{0xff}}, {Key: "h"}}},
		topic.Record{Value: []byte("null")},
		topic.Record{Key: []byte{}},
		topic.Record{Key: []byte{0xff}, Value: []byte("{")},
	)
	write := func(format func(*bufio.Writer) export.Format, where string) string {
		var text strings.Builder
		out := bufio.NewWriter(&text)
		selection := browse.Selection{Range: browse.Range{Newer: true}, Formats: browse.Formats{Key: browse.String, Value: browse.JSON}, Where: where}
		check(t, b.Export(t.Context(), selection, format(out)))
		check(t, out.Flush())
		return text.String()
	}
	equal(t, write(export.JSONLines, ""), `{"partition":0,"offset":0,"timestamp":5,"key":"=1+1","value":{"n":9007199254740993.10},"headers":[{"name":"h","hex":"ff"},{"name":"h","value":null}],"keyFormat":"STRING","valueFormat":"JSON"}
{"partition":0,"offset":1,"timestamp":0,"key":null,"value":null,"headers":[],"keyFormat":null,"valueFormat":"JSON"}
{"partition":0,"offset":2,"timestamp":0,"key":"","value":null,"headers":[],"keyFormat":"STRING","valueFormat":null}
{"partition":0,"offset":3,"timestamp":0,"key":"ff","value":"{","headers":[],"keyFormat":"HEX","valueFormat":"STRING"}
`)
	equal(t, write(export.CSV, "n > 1"), `partition,offset,timestamp,key,value,headers,keyFormat,valueFormat
0,0,5,'=1+1,"{""n"":9007199254740993.10}","[{""name"":""h"",""hex"":""ff""},{""name"":""h"",""value"":null}]",STRING,JSON
`)
}
