package profile_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/profile"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

var asJSON = profile.Encoding{Format: serde.Format{Name: serde.JSON}}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// A bench is an engine to run the statements on.
type bench struct {
	*engine.Engine
	ctx    context.Context
	client *ksql.Client
	topics int
}

func newBench(t *testing.T) *bench {
	e := must(engine.Open(engine.Config{}))
	b := &bench{Engine: e, ctx: t.Context(), client: ksql.NewInProcess(restapi.New(e))}
	t.Cleanup(func() {
		b.client.Close()
		_ = e.Close()
	})
	return b
}

func values(texts ...string) (records []topic.Record) {
	for _, text := range texts {
		records = append(records, topic.Record{Value: []byte(text)})
	}
	return records
}

// keyed takes keys and values in turn.
func keyed(texts ...string) (records []topic.Record) {
	for pair := range slices.Chunk(texts, 2) {
		records = append(records, topic.Record{Key: []byte(pair[0]), Value: []byte(pair[1])})
	}
	return records
}

// write puts a sample's records into a new topic.
func (b *bench) write(s profile.Sample) *profile.Sample {
	b.topics++
	s.Topic, s.Registry = fmt.Sprint("t", b.topics), b.Registry()
	t := must(b.Log().Create(b.ctx, s.Topic, topic.Config{Partitions: 1, Replicas: 1}))
	if err := t.Append(b.ctx, s.Records...); err != nil {
		panic(err)
	}
	s.Records = b.read(s.Topic)
	return &s
}

func (b *bench) read(name string) []topic.Record {
	records, _, err := must(b.Log().Topic(b.ctx, name)).Read(b.ctx, nil, 0, 0, topic.Limit{Records: 10_000, Bytes: 1 << 30})
	return must(records, err)
}

// run creates a profile's stream, and returns its columns and every row.
func (b *bench) run(p *profile.Profile) (columns types.Schema, rows [][]types.Value, err error) {
	if _, err := b.client.Execute(b.ctx, p.Statement); err != nil {
		return nil, nil, fmt.Errorf("%s\n%w", p.Statement, err)
	}
	cursor, err := b.client.Query(b.ctx, "SELECT * FROM "+syntax.QuoteName(p.Name)+";")
	if err != nil {
		return nil, nil, fmt.Errorf("%s\n%w", p.Statement, err)
	}
	defer cursor.Close()
	for cursor.Next() {
		rows = append(rows, must(cursor.Row().Values()))
	}
	return b.Catalog().Sources[p.Name].Schema, rows, cursor.Err()
}

// wantStream profiles a sample and runs the statement.
func (b *bench) wantStream(t *testing.T, s *profile.Sample, wantColumns string, wantRows ...string) *profile.Profile {
	t.Helper()
	p := must(s.Profile(b.Catalog(), profile.Options{}))
	columns, rows, err := b.run(p)
	if err != nil || p.Problem != "" {
		t.Fatalf("%v; the profile's problem: %s", err, p.Problem)
	}
	var got []string
	for _, row := range rows {
		got = append(got, fmt.Sprint(row))
	}
	if spelled := columns.Spell(syntax.QuoteName); spelled != wantColumns || !slices.Equal(got, wantRows) || p.Rows != len(rows) {
		t.Errorf("%s\nhas %s, want %s\ngives %q, want %q; the profile counts %d", p.Statement, spelled, wantColumns, got, wantRows, p.Rows)
	}
	return p
}
