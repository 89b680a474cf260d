package browse_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/topictest"
	"ksqlworkbench/server/browse"
)

func produce(t *testing.T, b *browse.Topic, draft browse.Draft) *topic.Record {
	t.Helper()
	at, err := b.Produce(t.Context(), draft)
	check(t, err)
	r, err := b.Record(t.Context(), at)
	check(t, err)
	return r
}

func TestATypedKeyIsTheOneThatAnInsertWrites(t *testing.T) {
	for _, test := range []struct{ columns, format, values, typed string }{
		{"a STRING PRIMARY KEY", "KAFKA", "'é'", "é"},
		{"a INT PRIMARY KEY", "KAFKA", "-7", " -7"},
		{"a BIGINT PRIMARY KEY", "KAFKA", "9007199254740993", "9007199254740993"},
		{"a DOUBLE PRIMARY KEY", "KAFKA", "2.5", "2.5"},
		{"a BYTES PRIMARY KEY", "KAFKA", "TO_BYTES('ff00', 'hex')", "FF 00"},
		{"a STRING PRIMARY KEY", "JSON", "'x'", `"x"`},
		{"a STRING PRIMARY KEY, b INT PRIMARY KEY", "JSON", "'x', 1", `{ "b": 1, "a": "x" }`},
		{"a STRING PRIMARY KEY, b INT PRIMARY KEY", "DELIMITED", "'x', 1", `x,1`},
		{"a STRING PRIMARY KEY", "AVRO", "'x'", `"x"`},
		{"a STRING PRIMARY KEY, b INT PRIMARY KEY", "AVRO", "'x', 1", `{"a":"x","b":1}`},
		{"a STRING PRIMARY KEY, b INT PRIMARY KEY", "JSON_SR", "'x', 1", `{"b":1,"a":"x"}`},
		{"a STRING PRIMARY KEY", "PROTOBUF", "'x'", `{"a":"x"}`},
		{"a STRING PRIMARY KEY", "PROTOBUF_NOSR", "'x'", `{"a":"x"}`},
	} {
		t.Run(test.format+" "+test.columns, func(t *testing.T) {
			s := newSite(t, fmt.Sprintf(`CREATE TABLE t (%s, v INT) WITH (KAFKA_TOPIC='t', KEY_FORMAT='%s', VALUE_FORMAT='AVRO', PARTITIONS=7);
				CREATE TABLE u AS SELECT * FROM t; INSERT INTO t VALUES (%s, 1);`, test.columns, test.format, test.values))
			b := s.open("t")
			draft := browse.Draft{Formats: formatsOf(t, b), Key: &test.typed, Value: new(`{"v": 2}`)}
			equal(t, produce(t, b, draft).Offset, 1) // So it is in the insert's partition.
			equal(t, s.pull("SELECT v FROM u;"), []string{"[2]"})
			draft.Value = nil
			produce(t, b, draft)
			equal(t, s.pull("SELECT v FROM u;"), nil)
		})
	}
}

func TestEveryPartOfADraftIsWritten(t *testing.T) {
	s := newSite(t, "")
	topictest.Create(t, s.engine.Log(), "events", 5)
	b := s.open("events")
	draft := browse.Draft{
		Formats: asText, Key: new(""), Value: new(""), Partition: new(3), Time: new(int64(0)),
		Headers: []browse.DraftHeader{{Name: "a", Value: "1"}, {Name: "a"}},
	}
	equal(t, produce(t, b, draft), &topic.Record{
		Partition: 3, Key: []byte{}, Value: []byte{}, Headers: []topic.Header{{Key: "a", Value: []byte("1")}, {Key: "a", Value: []byte{}}},
	})

	windowed := browse.Draft{Formats: asText, Key: new("k"), Window: &browse.Window{Start: 1, End: new(int64(2))}}
	windowed.Formats.Window = browse.SessionWindow
	r := produce(t, b, windowed)
	equal(t, fmt.Sprintf("%d %x", r.Partition, r.Key), fmt.Sprint(topic.PartitionOf([]byte("k"), 5), " 6b00000000000000020000000000000001"))
}

func TestABadDraftWritesNothing(t *testing.T) {
	s := newSite(t, "CREATE STREAM s (k INT KEY, a STRUCT<b INT>) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='AVRO', PARTITIONS=1);")
	b := s.open("s")
	for want, spoil := range map[string]func(*browse.Draft){
		"not such a number":    func(d *browse.Draft) { d.Key = new("2147483648") },
		"two digits":           func(d *browse.Draft) { d.Formats.Key, d.Key = browse.Hex, new("f") },
		"not well-formed JSON": func(d *browse.Draft) { d.Value = new("") },
		`no field "c"`:         func(d *browse.Draft) { d.Value = new(`{"a":{"c":1}}`) },
		"value cannot be":      func(d *browse.Draft) { d.Value = new(`{"a":{"b":"x"}}`) },
		"not in the schema":    func(d *browse.Draft) { d.Formats.Key, d.Key = browse.Protobuf, new("{}") },
		"no partition 1":       func(d *browse.Draft) { d.Partition = new(1) },
		"before 1970":          func(d *browse.Draft) { d.Time = new(int64(-1)) },
		"needs a start":        func(d *browse.Draft) { d.Formats.Window = browse.TimeWindow },
		"needs an end":         func(d *browse.Draft) { d.Formats.Window, d.Window = browse.SessionWindow, &browse.Window{} },
		"limit is 8 MiB":       func(d *browse.Draft) { d.Formats.Value, d.Value = browse.String, new(strings.Repeat("x", 8<<20)) },
	} {
		draft := browse.Draft{Formats: formatsOf(t, b), Key: new("1")}
		spoil(&draft)
		_, err := b.Produce(t.Context(), draft)
		if _, ok := errors.AsType[browse.Mistake](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	equal(t, topictest.ReadAll(t, b, 0), nil)
}
