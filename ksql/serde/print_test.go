package serde_test

import (
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/topic"
)

func TestPrintGuessesAKeysFormat(t *testing.T) {
	for _, test := range []struct{ key, formats, shown string }{
		{"a", "KAFKA_STRING", "a"},
		{`{"a": 1}`, "JSON or KAFKA_BIGINT or KAFKA_DOUBLE or KAFKA_STRING", `{"a": 1}`},
		{"abcd", "KAFKA_INT or KAFKA_STRING", "1633837924"},
		{"abcdefgh", "KAFKA_BIGINT or KAFKA_DOUBLE or KAFKA_STRING", "7017280452245743464"},
		{"abcdefghijklmnopqrst", "HOPPING(KAFKA_STRING) or TUMBLING(KAFKA_STRING) or KAFKA_STRING", "[abcdefghijkl@7885362526302663540/-]"},
		{string(serde.AppendTimeWindow([]byte("a"), 1700000000000)), "HOPPING(KAFKA_STRING) or TUMBLING(KAFKA_STRING)", "[a@1700000000000/-]"},
		{string(serde.AppendSessionWindow([]byte("a"), 200, 255)), "SESSION(KAFKA_STRING)", "[a@200/255]"},
		{"\xff\x00\x01a\n", " does not match any supported format. It may be a STRING with encoding other than UTF8, or some other format.", `\xFF\x00\x01a\x0A`},
	} {
		printer, r := serde.NewPrinter(newPlace(t).Registry), topic.Record{Key: []byte(test.key)}
		if got := printer.Observe([]topic.Record{r})[0]; got != "Key format: "+test.formats {
			t.Errorf("key %q: got %q, want %q", test.key, got, test.formats)
		}
		if got := printer.Line(&r); !strings.Contains(got, "key: "+test.shown+", value") {
			t.Errorf("key %q: got %q, want it shown as %q", test.key, got, test.shown)
		}
	}
}

func TestPrintAnnouncesAGuessOnlyWhenItNarrows(t *testing.T) {
	printer := serde.NewPrinter(newPlace(t).Registry)
	var got []string
	for _, batch := range [][]topic.Record{
		{},
		{{Time: 1700000000123, Value: []byte(`{"V":1}`), Partition: 2}},
		{{Time: -1, Key: []byte("abcd")}, {Key: []byte("abc"), Value: []byte("{}")}},
		{{Key: []byte("a"), Value: []byte("1,two")}},
	} {
		got = append(got, printer.Observe(batch)...)
		for _, r := range batch {
			got = append(got, printer.Line(&r))
		}
	}
	want := []string{
		`Key format: ¯\_(ツ)_/¯ - no data processed`,
		"Value format: JSON or KAFKA_STRING",
		`rowtime: 2023/11/14 22:13:20.123 Z, key: <null>, value: {"V":1}, partition: 2`,
		"Key format: KAFKA_STRING",
		"rowtime: N/A, key: abcd, value: <null>, partition: 0",
		"rowtime: 1970/01/01 00:00:00.000 Z, key: abc, value: {}, partition: 0",
		"Value format: KAFKA_STRING",
		"rowtime: 1970/01/01 00:00:00.000 Z, key: a, value: 1,two, partition: 0",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
