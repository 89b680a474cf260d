package browse_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"sort"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/topictest"
	"ksqlworkbench/server/browse"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line overrides it.
	os.Exit(m.Run())
}

// testingT is what *testing.T, *testing.B and *rapid.T share.
type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
}

func check(t testingT, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func equal[T any](t testingT, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

// A site is an engine whose topics are browsed.
type site struct {
	t      testing.TB
	engine *engine.Engine
	client *ksql.Client
}

func newSite(t testing.TB, script string) *site {
	e, err := engine.Open(engine.Config{})
	check(t, err)
	s := &site{t, e, ksql.NewInProcess(restapi.New(e))}
	t.Cleanup(func() {
		s.client.Close()
		check(t, e.Close())
	})
	if script != "" {
		s.exec(script)
	}
	return s
}

func (s *site) exec(script string) {
	s.t.Helper()
	_, err := s.client.Execute(s.t.Context(), script)
	check(s.t, err)
}

// pull waits for the queries upstream, and returns each row as text.
func (s *site) pull(sql string) (lines []string) {
	s.t.Helper()
	rows, err := s.client.Query(s.t.Context(), sql)
	check(s.t, err)
	defer rows.Close()
	for rows.Next() {
		values, err := rows.Row().Values()
		check(s.t, err)
		lines = append(lines, fmt.Sprint(values))
	}
	check(s.t, rows.Err())
	return lines
}

func (s *site) open(name string) *browse.Topic {
	s.t.Helper()
	found, err := s.engine.Log().Topic(s.t.Context(), name)
	check(s.t, err)
	catalog, err := assist.Read(s.t.Context(), s.client)
	check(s.t, err)
	return &browse.Topic{Topic: found, Registry: s.engine.Registry(), Sources: catalog.Sources}
}

// holding returns a topic of one partition with no source.
func holding(t testing.TB, records ...topic.Record) *browse.Topic {
	s := newSite(t, "")
	check(t, topictest.Create(t, s.engine.Log(), "events", 1).Append(t.Context(), records...))
	return s.open("events")
}

func withKeys(keys ...string) (records []topic.Record) {
	for _, key := range keys {
		records = append(records, topic.Record{Key: []byte(key)})
	}
	return records
}

func withValues(values ...string) (records []topic.Record) {
	for _, value := range values {
		records = append(records, topic.Record{Value: []byte(value)})
	}
	return records
}

// formatsOf returns what the page starts with.
func formatsOf(t testingT, b *browse.Topic) browse.Formats {
	t.Helper()
	choices, err := b.Choices(t.Context())
	check(t, err)
	if len(choices.Declared) == 0 {
		return choices.Guessed
	}
	formats := choices.Declared[0]
	if formats.Key == "" {
		formats.Key = choices.Guessed.Key
	}
	return formats
}

var asText = browse.Formats{Key: browse.String, Value: browse.String}

// scan returns the last report, with the records of all.
func scan(t testingT, b *browse.Topic, request browse.Request) (all browse.Progress) {
	t.Helper()
	check(t, b.Scan(t.Context(), request, func(p browse.Progress) error {
		p.Records = append(all.Records, p.Records...)
		all = p
		return nil
	}))
	return all
}

func oldestFirst(t testingT, b *browse.Topic, formats browse.Formats, where string) browse.Progress {
	t.Helper()
	return scan(t, b, browse.Request{Selection: browse.Selection{Range: browse.Range{Newer: true}, Formats: formats, Where: where}, Limit: 100})
}

func places(records []browse.Record) (all []browse.Place) {
	for _, r := range records {
		all = append(all, r.Place)
	}
	return all
}

// A sparse topic is as Kafka's can be: its offsets have gaps, and a read may give fewer records than its limit.
type sparse struct {
	topic.Topic
	records   [][]topic.Record // by partition
	spans     []topic.Span
	mostARead int
}

func (s *sparse) ID() string      { return "sparse" }
func (s *sparse) Name() string    { return "sparse" }
func (s *sparse) Partitions() int { return len(s.spans) }

func (s *sparse) Describe(context.Context) (topic.Description, error) {
	return topic.Description{Offsets: slices.Clone(s.spans)}, nil
}

func (s *sparse) Read(_ context.Context, dst []topic.Record, p int, offset int64, limit topic.Limit) ([]topic.Record, int64, error) {
	all := s.records[p]
	rest := all[sort.Search(len(all), func(i int) bool { return all[i].Offset >= offset }):]
	for i, r := range rest {
		dst = append(dst, r)
		if limit.Bytes -= r.Size(); i+1 >= min(limit.Records, s.mostARead) || limit.Bytes <= 0 {
			return dst, r.Offset + 1, nil
		}
	}
	return dst, max(offset, s.spans[p].End), nil
}

func (s *sparse) OffsetAt(_ context.Context, p int, time int64) (int64, error) {
	if i := slices.IndexFunc(s.records[p], func(r topic.Record) bool { return r.Time >= time }); i >= 0 {
		return s.records[p][i].Offset, nil
	}
	return s.spans[p].End, nil
}
