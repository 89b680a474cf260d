package funnel

import (
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/server/explain"
	"ksqlworkbench/server/overview"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler)) // Some tests make queries fail.
	goleak.VerifyTestMain(m)
}

const sources = `
CREATE STREAM s (k STRING KEY, n INT, t STRING) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE STREAM other (k STRING KEY, m INT) WITH (KAFKA_TOPIC='other', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE TABLE users (k STRING PRIMARY KEY, name STRING) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON', PARTITIONS=1);`

// bench is an engine with some sources, and a session that reads from the beginning.
type bench struct {
	*testing.T
	engine  *engine.Engine
	client  *ksql.Client
	session *ksql.Session
	readers sync.WaitGroup
}

func newBench(t *testing.T) *bench {
	e, err := engine.Open(engine.Config{})
	must(t, err)
	b := &bench{T: t, engine: e, client: ksql.NewInProcess(restapi.New(e))}
	t.Cleanup(func() {
		b.client.Close()
		b.readers.Wait()
		must(t, e.Close())
	})
	b.session = b.client.NewSession()
	b.play(sources + "\nSET 'auto.offset.reset' = 'earliest';")
	return b
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// play runs a statement or writes a record for each line, and returns the id of the last query to start.
// A record is "topic time key value", where - is null.
func (b *bench) play(script string) (id string) {
	b.Helper()
	for line := range strings.Lines(strings.TrimSpace(script)) {
		if line = strings.TrimSpace(line); !strings.HasSuffix(line, ";") {
			b.produce(line)
			continue
		}
		result, err := b.session.Run(b.Context(), line)
		must(b, err)
		if rows := result.Rows; rows != nil {
			id = rows.QueryID()
			b.readers.Go(func() {
				defer rows.Close()
				for rows.Next() {
				}
			})
		} else if len(result.Entities) > 0 {
			if command, ok := result.Entities[0].(*ksql.Command); ok && command.Status.QueryID != "" {
				id = string(command.Status.QueryID)
			}
		}
		b.settle(id)
	}
	b.settle(id)
	return id
}

func (b *bench) produce(line string) {
	b.Helper()
	words := strings.SplitN(line, " ", 4)
	r := topic.Record{Key: bytesOf(words[2]), Value: bytesOf(words[3])}
	_, err := fmt.Sscan(words[1], &r.Time)
	must(b, err)
	destination, err := b.engine.Log().Find(words[0])
	must(b, err)
	must(b, destination.Append(b.Context(), r))
}

func bytesOf(word string) []byte { return either(word == "-", nil, []byte(word)) }

// settle waits until a query has ended or halted, or has read all that there is.
func (b *bench) settle(id string) {
	b.Helper()
	for deadline := time.Now().Add(time.Minute); id != ""; time.Sleep(time.Millisecond) {
		e := b.evidence(id)
		if e.ended || !e.pull() && (e.listed.State != overview.Running || len(e.steps) > 0 && (e.listed.Lag == nil || *e.listed.Lag == 0)) {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("%s has not settled", id)
		}
	}
}

// evidence has counts that are no older than its lag.
func (b *bench) evidence(id string) *evidence {
	b.Helper()
	world, err := b.overviews().Fresh(b.Context())
	must(b, err)
	query, err := explain.Find(b.Context(), b.client.NewSession(), id)
	must(b, err)
	return newEvidence(query, world, false, time.Now())
}

func (b *bench) overviews() *overview.Reader { return overview.NewReader(b.client, b.engine.Log(), 0) }

func (b *bench) look(id string) *Report {
	b.Helper()
	report, err := Look(b.Context(), b.client, b.overviews(), Subject{ID: id})
	must(b, err)
	return report
}

var varying = regexp.MustCompile(`20\d\d-\d\d-\d\d [\d:.]+|_\d+\b`)

// steady hides the times that come from a clock, and the numbers in ids.
func steady(s Sentence) string {
	return strings.ReplaceAll(varying.ReplaceAllString(s.String(), "…"), "1970-01-01 ", "")
}

func spellStages(r *Report) string {
	var stages []string
	for _, stage := range r.Stages {
		if stage.Count == nil {
			stages = append(stages, stage.ID+"=?")
		} else if *stage.Count > 0 {
			stages = append(stages, fmt.Sprint(stage.ID, "=", *stage.Count, either(stage.ID == r.Verdict.Stage, "!", "")))
		}
	}
	return strings.Join(stages, " ")
}

func spellVerdict(v Verdict) string {
	text := string(v.Cause) + either(v.Urgent, " urgent", "") + either(v.FromBeginning, " from-beginning", "")
	if v.Fix != nil {
		text += " fix " + v.Fix.From + " to " + v.Fix.To
	}
	if v.Title != nil {
		text += "\n# " + steady(v.Title)
	}
	return text + "\n" + steady(v.Sentence)
}
