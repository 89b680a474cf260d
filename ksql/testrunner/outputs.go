package testrunner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// internalPrefix starts the names of the topics in which Kafka Streams keeps its state.
const internalPrefix = "_confluent"

// maxListed is how many of a topic's records a failure shows.
const maxListed = 20

// An outputJudge compares topics with the records that a case expects in them.
type outputJudge struct {
	bench
	overREST       bool // headers are not compared, and the names in a key are exact
	anyTimeForZero bool
	inexact        bool // JSON's numbers with a point are DOUBLEs
}

// An output is a record that is expected or was written, ready to be compared.
type output struct {
	key, value types.Value
	window     *window
	time       *int64
	headers    []topic.Header
}

func (o output) String() string {
	text := "key " + show(o.key)
	if o.window != nil {
		text += " in window " + o.window.String()
	}
	text += ", value " + show(o.value)
	if o.time != nil {
		text += fmt.Sprint(", timestamp ", *o.time)
	}
	if len(o.headers) > 0 {
		text += ", headers " + showHeaders(o.headers)
	}
	return text
}

func (j outputJudge) all(ctx context.Context, records []record) error {
	var names []string
	expected := map[string][]output{}
	for i, r := range records {
		key, keyErr := parseJSON(r.Key)
		value, valueErr := parseJSON(r.Value)
		if err := cmp.Or(keyErr, valueErr); err != nil {
			return fmt.Errorf("outputs[%d]: %w", i, err)
		}
		if expected[r.Topic] == nil && !strings.HasPrefix(r.Topic, internalPrefix) {
			names = append(names, r.Topic)
		}
		expected[r.Topic] = append(expected[r.Topic], output{key, value, r.Window, r.Timestamp, r.Headers})
	}
	var failures []error
	for _, name := range names {
		if err := j.topic(ctx, name, expected[name]); err != nil {
			failures = append(failures, fmt.Errorf("topic %s: %w", name, err))
		}
	}
	return errors.Join(failures...)
}

func (j outputJudge) topic(ctx context.Context, name string, expected []output) error {
	partitions, err := j.written(ctx, name)
	if err != nil {
		return err
	}
	actual := j.interleave(partitions, expected)
	for i := range min(len(expected), len(actual)) {
		if err := j.compare(expected[i], actual[i]); err != nil {
			return fmt.Errorf("record %d: %w\n%s", i, err, j.listing(expected, actual, i))
		}
	}
	if len(expected) != len(actual) {
		return fmt.Errorf("%w\n%s", differs("the number of records", len(actual), len(expected)), j.listing(expected, actual, min(len(expected), len(actual))))
	}
	return nil
}

func (j outputJudge) written(ctx context.Context, name string) ([][]output, error) {
	sources, err := j.sourcesOn(name)
	if err != nil {
		return nil, err
	}
	partitions, err := j.read(ctx, name)
	if err != nil {
		return nil, err
	}
	written := make([][]output, len(partitions))
	for i, records := range partitions {
		for _, r := range records {
			o, err := j.decode(sources[0], r)
			if err != nil {
				return nil, fmt.Errorf("the record at offset %d cannot be read: %w", r.Offset, err)
			}
			written[i] = append(written[i], o)
		}
	}
	return written, nil
}

func (j outputJudge) decode(source *plan.Source, r topic.Record) (o output, err error) {
	o.time, o.headers = &r.Time, r.Headers
	if r.Key, o.window, err = cutWindow(source.Window, r.Key); err != nil {
		return o, err
	}
	key, value := j.payloads(source)
	if o.key, err = j.decodeSide(key, r.Key); err != nil {
		return o, err
	}
	o.value, err = j.decodeSide(value, r.Value)
	return o, err
}

func (j outputJudge) decodeSide(p payload, data []byte) (types.Value, error) {
	v, err := p.decode(data)
	if j.inexact && p.format.Name == serde.JSON {
		v = rebuild(v, decimalToDouble)
	}
	if !j.overREST && v.Kind() == types.Map {
		v = withoutEmptyBytes(v)
	}
	return v, err
}

func decimalToDouble(v types.Value) types.Value {
	if v.Kind() != types.Decimal {
		return v
	}
	f, _ := v.Decimal().Float64() // Out of range, it is infinite and matches nothing.
	return types.NewDouble(f)
}

// withoutEmptyBytes makes them NULL in a record's own fields, as ksqlDB's test tool does.
func withoutEmptyBytes(record types.Value) types.Value {
	fields := slices.Clone(record.Entries())
	for i, f := range fields {
		if f.Value.Kind() == types.Bytes && len(f.Value.Bytes()) == 0 {
			fields[i].Value = types.Value{}
		}
	}
	return types.NewMap(fields)
}

// interleave puts partitions into one list. There is no order between them, so
// it takes each next record from a partition that has the expected one, if any does.
func (j outputJudge) interleave(partitions [][]output, expected []output) (merged []output) {
	for _, want := range expected {
		i := slices.IndexFunc(partitions, func(rest []output) bool { return len(rest) > 0 && j.compare(want, rest[0]) == nil })
		if i < 0 {
			break
		}
		merged, partitions[i] = append(merged, partitions[i][0]), partitions[i][1:]
	}
	return append(merged, slices.Concat(partitions...)...)
}

func (j outputJudge) compare(expected, actual output) error {
	err := cmp.Or(
		matcher{exactNames: j.overREST}.match("key", expected.key, actual.key),
		matcher{}.match("value", expected.value, actual.value),
	)
	switch {
	case err != nil:
		return err
	case expected.window.String() != actual.window.String():
		return differs("the window", actual.window, expected.window)
	case expected.time != nil && *expected.time != *actual.time && (*expected.time != 0 || !j.anyTimeForZero):
		return differs("the timestamp", *actual.time, *expected.time)
	case !j.overREST && showHeaders(expected.headers) != showHeaders(actual.headers):
		return differs("the list of headers", showHeaders(actual.headers), showHeaders(expected.headers))
	default:
		return nil
	}
}

// listing shows the records from just before the first that differs.
func (j outputJudge) listing(expected, actual []output, first int) string {
	var lines []string
	start, count := max(0, first-2), max(len(expected), len(actual))
	for i := start; i < min(count, start+maxListed); i++ {
		if i < len(expected) && i < len(actual) && j.compare(expected[i], actual[i]) == nil {
			lines = append(lines, fmt.Sprintf("  %3d matches  %s", i, actual[i]))
			continue
		}
		if i < len(expected) {
			lines = append(lines, fmt.Sprintf("- %3d expected %s", i, expected[i]))
		}
		if i < len(actual) {
			lines = append(lines, fmt.Sprintf("+ %3d actual   %s", i, actual[i]))
		}
	}
	if more := count - start - maxListed; more > 0 {
		lines = append(lines, fmt.Sprintf("      and %d more", more))
	}
	return strings.Join(lines, "\n")
}
