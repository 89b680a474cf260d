package browse_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/serde/registry/remote"
	"ksqlworkbench/ksql/serde/registry/remote/remotetest"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
	"ksqlworkbench/ksql/topic/topictest"
	"ksqlworkbench/server/browse"
	"ksqlworkbench/server/export"
)

// pageThrough follows a request from page to page, and returns the values.
func pageThrough(t *testing.T, from *browse.Topic, request browse.Request) (values []string) {
	t.Helper()
	for left := true; left; {
		check(t, from.Scan(t.Context(), request, func(p browse.Progress) error {
			for _, r := range p.Records {
				values = append(values, r.Value.Text)
			}
			request.From, request.Newer, request.Seek, left = p.Reached, request.Newer || request.Seek != nil, nil, p.Left > 0
			return nil
		}))
	}
	return values
}

func exportValues(t *testing.T, from *browse.Topic, s browse.Selection) (string, error) {
	var file bytes.Buffer
	out := bufio.NewWriter(&file)
	err := errors.Join(from.Export(t.Context(), s, export.JSONLines(out)), out.Flush())
	return file.String(), err
}

func TestATransactionalTopic(t *testing.T) {
	cluster := kafkatest.Start(t)
	events := &browse.Topic{Topic: topictest.Create(t, cluster.Log(), "events", 1)}
	aborted := slices.Repeat([]string{"aborted"}, 600)
	kafkatest.Begin(t, cluster.Brokers, "events", aborted...)(kgo.TryAbort)
	kafkatest.Begin(t, cluster.Brokers, "events", "a", "b", "c")(kgo.TryCommit)
	kafkatest.Begin(t, cluster.Brokers, "events", aborted...)(kgo.TryAbort)
	kafkatest.Begin(t, cluster.Brokers, "events", "d", "e")(kgo.TryCommit)
	kafkatest.Begin(t, cluster.Brokers, "events", aborted...)(kgo.TryAbort)
	before, err := browse.StateOf(t.Context(), events.Topic)
	check(t, err)
	equal(t, []any{before.Ends, before.AtMost, before.OnCluster}, []any{browse.Cut{1810}, true, true})
	commit := kafkatest.Begin(t, cluster.Brokers, "events", "f")

	text := browse.Formats{Key: browse.String, Value: browse.String}
	read := func(r browse.Range, where string, seek *browse.Seek) string {
		return strings.Join(pageThrough(t, events, browse.Request{Selection: browse.Selection{Range: r, Formats: text, Where: where}, Seek: seek, Limit: 2}), "")
	}
	equal(t, read(browse.Range{}, "", nil), "edcba")
	equal(t, read(browse.Range{Newer: true}, "", nil), "abcde")
	equal(t, read(browse.Range{}, "ROWVAL IN ('a', 'd', 'aborted')", nil), "da")
	equal(t, read(browse.Range{}, "", &browse.Seek{Offset: new(int64(604))}), "de")
	equal(t, read(browse.Range{}, "", &browse.Seek{Times: []int64{0}}), "abcde")
	_, err = events.Record(t.Context(), browse.Place{Offset: 604})
	equal(t, errors.Is(err, topic.ErrNotFound), true)
	file, err := exportValues(t, events, browse.Selection{Formats: text})
	check(t, err)
	equal(t, strings.Count(file, "\n"), 5)

	at, err := events.Produce(t.Context(), browse.Draft{Formats: text, Value: new("g")})
	check(t, err)
	equal(t, at, browse.Place{Offset: -1})
	tail := browse.Range{Until: before.Ends}
	equal(t, read(tail, "", nil), "")
	commit(kgo.TryCommit)
	equal(t, read(tail, "", nil), "gf")
}

func TestRecordsAreDecodedThroughTheRegistry(t *testing.T) {
	log := kafkatest.Start(t).Log()
	_, url := remotetest.Start(t)
	gone := httptest.NewServer(nil)
	gone.Close()
	writer := remotetest.Open(t, remote.Config{URL: url})

	// The bodies are spelled out, as other programs' serializers write them.
	for _, test := range []struct {
		format browse.Format
		schema registry.Schema
		body   string
	}{
		{browse.Avro, registry.Schema{Type: registry.Avro, Text: `{"type":"record","name":"R","fields":[{"name":"n","type":"int"}]}`}, "\xd8\x04"},
		{browse.Protobuf, registry.Schema{Type: registry.Protobuf, Text: `syntax = "proto3"; message R { int32 n = 1; }`}, "\x00\x08\xac\x02"},
		{browse.JSONSR, registry.Schema{Type: registry.JSON, Text: `{"type":"object","properties":{"n":{"type":"integer"}}}`}, `{"n":300}`},
	} {
		t.Run(string(test.format), func(t *testing.T) {
			created := topictest.Create(t, log, string(test.format), 1)
			version, err := writer.Register(created.Name()+"-value", test.schema)
			check(t, err)
			value := append([]byte{0, 0, 0, 0, byte(version.ID)}, test.body...)
			check(t, created.Append(t.Context(), topic.Record{Value: value}))

			events := &browse.Topic{Topic: created, Registry: remotetest.Open(t, remote.Config{URL: url})}
			choices, err := events.Choices(t.Context())
			check(t, err)
			equal(t, []any{choices.Guessed.Value, choices.Doubt}, []any{test.format, ""})
			selection := browse.Selection{Formats: choices.Guessed, Where: "n = 300"}
			equal(t, pageThrough(t, events, browse.Request{Selection: selection, Limit: 5}), []string{`{"n":300}`})
			at, err := events.Produce(t.Context(), browse.Draft{Formats: choices.Guessed, Value: new(`{"n":300}`)})
			check(t, err)
			written, err := events.Record(t.Context(), at)
			check(t, err)
			equal(t, []any{at.Offset, written.Value}, []any{int64(1), value})

			for cause, schemas := range map[string]registry.Registry{"has no schema registry": nil, "is unavailable": remotetest.Open(t, remote.Config{URL: gone.URL})} {
				events.Registry = schemas
				if choices, err := events.Choices(t.Context()); err != nil || !strings.Contains(choices.Doubt, cause) {
					t.Errorf("doubted %q, %v; want %q", choices.Doubt, err, cause)
				}
			}
			events.Registry = remotetest.Open(t, remote.Config{URL: gone.URL})
			for _, selection.Where = range []string{"", "n = 300", "ROWVAL LIKE '%300%'"} {
				if _, err := exportValues(t, events, selection); !errors.Is(err, registry.ErrUnavailable) {
					t.Errorf("with the registry away, exporting %q gave %v", selection.Where, err)
				}
			}
		})
	}
}

func TestGroupsWithTheirLag(t *testing.T) {
	cluster := kafkatest.Start(t)
	events := topictest.Create(t, cluster.Log(), "events", 3)
	for partition := range 3 {
		check(t, events.Append(t.Context(), slices.Repeat([]topic.Record{{Partition: partition}}, 10)...))
	}
	var offsets kadm.Offsets
	offsets.AddOffset("events", 0, 4, -1)
	offsets.AddOffset("events", 2, 9, -1)
	admin := kadm.NewClient(cluster.Client())
	for i := range 203 {
		check(t, admin.CommitAllOffsets(t.Context(), fmt.Sprintf("group-%03d", i), offsets))
	}
	found, err := browse.GroupsOf(t.Context(), events)
	check(t, err)
	equal(t, []int{len(found.Groups), found.More}, []int{200, 3})
	equal(t, found.Groups[0], browse.Group{Name: "group-000", State: "Empty", Members: new(0), Lag: new(int64(7)), Partitions: []browse.Claim{
		{Committed: new(int64(4)), Lag: new(int64(6))}, {Partition: 2, Committed: new(int64(9)), Lag: new(int64(1))},
	}})
}
