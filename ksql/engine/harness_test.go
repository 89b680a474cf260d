package engine_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"go.uber.org/goleak"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/engine/internal/record"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(victimVariable); dir != "" {
		runVictim(dir)
	}
	// A fixed seed and few cases; -rapid.seed and -rapid.checks override them.
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "30")
	slog.SetDefault(slog.New(slog.DiscardHandler)) // Some tests make queries fail.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock"))
}

// testingT is what *testing.T and *rapid.T share.
type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
	Context() context.Context
}

// A rig is an engine that can be restarted, and a session with it.
type rig struct {
	*engine.Engine
	t         testingT
	disk      vfs.FS
	config    engine.Config
	batchSize int
	session   engine.Session
}

func newRig(t testingT, config engine.Config) *rig { return newRigOn(t, vfs.NewMem(), config) }

func newRigOn(t testingT, disk vfs.FS, config engine.Config) *rig {
	r := &rig{t: t, disk: disk, config: config, batchSize: engine.DefaultBatchSize}
	r.session.Properties = map[string]string{"auto.offset.reset": "earliest"}
	r.open()
	t.Cleanup(func() { _ = r.Close() }) // Some tests break the disk on purpose.
	return r
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

func (r *rig) open() {
	r.t.Helper()
	s, err := store.OpenFS(r.disk, r.config.Dir)
	r.check(err)
	r.Engine, err = engine.Start(s, r.config, r.batchSize)
	r.check(err)
}

func (r *rig) restart() {
	r.t.Helper()
	r.check(r.Close())
	r.open()
}

func (r *rig) parse(script string) []*engine.Statement {
	r.t.Helper()
	statements, err := engine.Parse(script, r.session)
	r.check(err)
	return statements
}

func (r *rig) exec(script string) (last engine.Outcome) {
	r.t.Helper()
	for _, s := range r.parse(script) {
		var err error
		last, err = r.Execute(r.t.Context(), s)
		r.check(err)
		r.session = s.Session
	}
	return last
}

func (r *rig) start(sql string) *engine.Cursor {
	r.t.Helper()
	cursor, err := r.Query(r.t.Context(), r.parse(sql)[0])
	r.check(err)
	r.t.Cleanup(func() { _ = cursor.Close() })
	return cursor
}

// query runs a SELECT to its end.
func (r *rig) query(sql string) []string {
	r.t.Helper()
	cursor := r.start(sql)
	lines, err := readAll(r.t.Context(), cursor)
	r.check(errors.Join(err, cursor.Close()))
	return lines
}

// readAll returns a line for each notice and row.
func readAll(ctx context.Context, cursor *engine.Cursor) (lines []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		batch, err := cursor.Next(ctx)
		lines = append(lines, spellBatch(cursor.Columns, batch)...)
		if err != nil || batch.End != engine.NotEnded {
			return lines, err
		}
	}
}

func spellBatch(columns types.Schema, batch engine.Batch) (lines []string) {
	for _, notice := range batch.Notices {
		lines = append(lines, notice.Kind+": "+notice.Message)
	}
	for _, row := range batch.Rows {
		line := spellRow(columns, row.Values)
		if row.Tombstone {
			line += " deleted"
		}
		lines = append(lines, line)
	}
	return lines
}

func spellRow(columns types.Schema, values []types.Value) string {
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = column.Name + "=" + values[i].String()
	}
	return strings.Join(cells, " ")
}

func (r *rig) produce(topicName string, records ...topic.Record) {
	r.t.Helper()
	destination, err := r.Log().Find(topicName)
	r.check(err)
	r.check(destination.Append(r.t.Context(), records...))
}

// records returns all that a topic holds, a partition after another.
func (r *rig) records(topicName string) (all []topic.Record) {
	r.t.Helper()
	source, err := r.Log().Find(topicName)
	r.check(err)
	for partition := range source.Partitions() {
		all, _, err = source.Read(r.t.Context(), all, partition, 0, topic.Limit{Records: 1 << 30, Bytes: 1 << 30})
		r.check(err)
	}
	return all
}

// changes spells every record of a stream or table.
func (r *rig) changes(name string) (lines []string) {
	r.t.Helper()
	source := r.Catalog().Sources[name]
	reader, err := record.NewReader(scanOf(source), true, r.Registry())
	r.check(err)
	for _, stored := range r.records(source.Topic) {
		row, err := reader.Read(&stored)
		r.check(err)
		line := fmt.Sprintf("%s @%d ", name, stored.Time)
		if source.Window.Present() {
			line += fmt.Sprintf("[%d,%d] ", row.Window.Start, row.Window.End)
		}
		if row.Deleted {
			line += strings.TrimLeft(spellRow(source.Schema.Keys(), row.Values[plan.SlotFirstColumn:])+" deleted", " ")
		} else {
			line += spellRow(source.Schema, row.Values[plan.SlotFirstColumn:])
		}
		for _, header := range stored.Headers {
			line += fmt.Sprintf(" (%s: %s)", header.Key, header.Value)
		}
		lines = append(lines, line)
	}
	return lines
}

func scanOf(source *plan.Source) *plan.Scan {
	return &plan.Scan{Source: source, Shape: plan.Shape{Row: make(types.Schema, plan.SlotFirstColumn+len(source.Schema))}}
}

func equalLines(t testingT, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// storedState counts the entries of all queries' state.
func (r *rig) storedState() (entries int) {
	r.t.Helper()
	r.check(r.Store().Scan(store.State, store.Range{}, func(_, _ []byte) error {
		entries++
		return nil
	}))
	return entries
}

// eventually waits for a condition that background work brings about.
func eventually(t testingT, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
