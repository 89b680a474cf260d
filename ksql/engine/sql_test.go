package engine_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
)

// TestSQL runs the files in testdata/sql; -rewrite fills in their results.
//
//	exec                  runs statements, one after another
//	produce topic=NAME    writes lines of TIME KEY VALUE, where - is null
//
// Both print the rows that persistent queries then write. A SELECT prints its
// rows, and a refused statement its error. Every file runs a second time with a
// restart after each statement and record, which must change nothing.
func TestSQL(t *testing.T) {
	datadriven.Walk(t, "testdata/sql", func(t *testing.T, path string) {
		t.Parallel()
		datadriven.RunTest(t, path, newScript(t, false).run)
		if flag.Lookup("rewrite").Value.String() == "false" {
			datadriven.RunTest(t, path, newScript(t, true).run)
		}
	})
}

type script struct {
	*rig
	restarts bool
	shown    map[string]int // how many records of each sink have been printed
	out      []string
}

func newScript(t *testing.T, restarts bool) *script {
	return &script{rig: newRig(t, engine.Config{Stepped: true}), restarts: restarts, shown: map[string]int{}}
}

func (s *script) run(t *testing.T, d *datadriven.TestData) string {
	s.out = nil
	switch d.Cmd {
	case "exec":
		for _, piece := range syntax.Split(d.Input) {
			s.report(piece.Text, s.statement(piece.Text))
			s.settle()
		}
	case "produce":
		var name string
		d.ScanArgs(t, "topic", &name)
		for line := range strings.Lines(d.Input) {
			s.produce(name, s.parseRecord(line))
			s.settle()
		}
	default:
		d.Fatalf(t, "unknown command %s", d.Cmd)
	}
	return strings.Join(s.out, "\n")
}

func (s *script) parseRecord(line string) topic.Record {
	fields := strings.SplitN(strings.TrimSpace(line), " ", 3)
	time, err := strconv.ParseInt(fields[0], 10, 64)
	s.check(err)
	payload := func(text string) []byte {
		if text == "-" {
			return nil
		}
		return []byte(text)
	}
	r := topic.Record{Time: time, Key: payload(fields[1])}
	value, headers, _ := strings.Cut(fields[2], " | ")
	for header := range strings.FieldsSeq(headers) {
		key, value, _ := strings.Cut(header, "=")
		r.Headers = append(r.Headers, topic.Header{Key: key, Value: payload(value)})
	}
	r.Value = payload(value)
	return r
}

func (s *script) statement(text string) error {
	statements, err := engine.Parse(text, s.session)
	if err != nil {
		return err
	}
	statement := statements[0]
	s.session = statement.Session
	switch tree := statement.Tree.(type) {
	case *syntax.Select:
		return s.selectRows(statement)
	case *syntax.DescribeSource:
		source, err := s.Catalog().Source(tree.Name)
		if err == nil {
			s.out = append(s.out, fmt.Sprintf("%s (%s)", source, source.Schema.Spell(syntax.QuoteName)))
		}
		return statement.Blame(err)
	case *syntax.Explain:
		info, err := s.Explain(statement)
		if err == nil {
			s.out = append(s.out, strings.TrimRight(info.Plan.ExecutionPlan(info.ID, info.Sink), "\n"))
		}
		return err
	}
	outcome, err := s.Execute(s.t.Context(), statement)
	if outcome.Skipped {
		s.out = append(s.out, "skipped: "+outcome.Message)
	}
	return err
}

func (s *script) selectRows(statement *engine.Statement) error {
	cursor, err := s.Query(s.t.Context(), statement)
	if err != nil {
		return err
	}
	lines, err := readAll(s.t.Context(), cursor)
	if len(lines) == 0 {
		lines = []string{"no rows"}
	}
	s.out = append(s.out, lines...)
	return errors.Join(err, cursor.Close())
}

func (s *script) report(text string, err error) {
	refusal, deliberate := errors.AsType[*engine.Error](err)
	switch {
	case deliberate && refusal.Hint != "":
		s.out = append(s.out, fmt.Sprintf("error at %.40q: %s\n  hint: %s", refusal.Span.In(text), refusal.Msg, refusal.Hint))
	case deliberate:
		s.out = append(s.out, fmt.Sprintf("error at %.40q: %s", refusal.Span.In(text), refusal.Msg))
	case err != nil:
		s.out = append(s.out, "failed: "+err.Error())
	}
}

// settle lets the queries take everything in, and prints what they write.
func (s *script) settle() {
	if s.restarts {
		s.restart()
	}
	s.report("", s.Drain(s.t.Context()))
	sinks := map[string]bool{}
	for _, q := range s.Queries() {
		if q.Sink != nil {
			sinks[q.Sink.Name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sinks)) {
		changes := s.changes(name)
		s.out = append(s.out, changes[min(s.shown[name], len(changes)):]...)
		s.shown[name] = len(changes)
	}
}
