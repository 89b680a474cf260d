package funnel

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
)

// TestCauses plays each script in testdata on a new engine, and prints the funnel of its last query.
// With samples=STAGE it also prints that stage's samples. Run it with -rewrite, and read the diff.
func TestCauses(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		t.Parallel()
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) (printed string) {
			var sampled string
			d.MaybeScanArgs(t, "samples", &sampled)
			t.Run(d.Cmd, func(t *testing.T) {
				b := newBench(t)
				report := b.look(b.play(d.Input))
				printed = spellReport(report, sampled)
			})
			return printed
		})
	})
}

func spellReport(r *Report, sampled string) string {
	lines := []string{spellVerdict(r.Verdict), "[" + spellStages(r) + "]"}
	for _, note := range r.Notes {
		lines = append(lines, "note: "+steady(note))
	}
	if r.Timeline != nil {
		lines = append(lines, fmt.Sprintf("timeline: closed %+v, open %+v", r.Timeline.Closed, r.Timeline.Open))
	}
	for _, stage := range r.Stages {
		for _, s := range either(stage.ID == sampled, stage.Samples, nil) {
			lines = append(lines, strings.TrimRight(fmt.Sprintf("sample: %s/%d/%d @%d | %s | %s", s.Topic, s.Partition, s.Offset, s.Time, s.Text, steady(s.Cause)), " |"))
		}
	}
	return strings.Join(lines, "\n")
}

func TestATopicThatIsGoneIsNamed(t *testing.T) {
	b := newBench(t)
	id := b.play("SELECT * FROM s EMIT CHANGES;")
	must(t, b.engine.Log().Delete(t.Context(), "s"))
	want := "topicGone\nLikely cause: the topic `s` of `S` no longer exists."
	if got := spellVerdict(b.look(id).Verdict); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABacklogIsNotBlamedBeforeItIsRead(t *testing.T) {
	b := newBench(t)
	id := b.play("s 1 a {}\nSELECT * FROM s WHERE n = 1 EMIT CHANGES;")
	e := b.evidence(id)
	e.listed.Lag = new(int64(2_000_000))
	want := "reading\nIt is too early to tell: 1 record read, and 2,000,000 to go."
	if got := spellVerdict(e.diagnose()); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheLastReadIsThatOfARecord(t *testing.T) {
	b := newBench(t)
	id := b.play("SELECT * FROM s EMIT CHANGES;")
	if got := b.look(id).LastRead; got != 0 {
		t.Errorf("it last read at %d, though there is no record", got)
	}
	b.produce("s 1 a {}")
	b.settle(id)
	if r := b.look(id); r.LastRead < r.Since || r.LastRead > r.At {
		t.Errorf("it last read at %d, want from %d to %d", r.LastRead, r.Since, r.At)
	}
}

func TestTheLogIsThatOfOneQuery(t *testing.T) {
	b := newBench(t)
	id := b.play(`s 1 a {"t":"x"}
		s 2 a {"t":"x"}
		CREATE STREAM bad AS SELECT k, CAST(t AS INT) AS i FROM s;`)
	log, err := ReadLog(t.Context(), b.client, id)
	must(t, err)
	if len(log.Entries) != 1 || log.Entries[0].Count != 2 || !strings.HasPrefix(log.Entries[0].Message, "CAST(T AS INT") {
		t.Errorf("got %+v, want one failed CAST, twice", log)
	}
	for _, other := range []string{id[:len(id)-1], "%", "x'; DROP STREAM bad; --", "${x}"} {
		if log, err = ReadLog(t.Context(), b.client, other); err != nil || len(log.Entries) > 0 {
			t.Errorf("for %q, got %+v and %v, want nothing", other, log, err)
		}
	}
}
