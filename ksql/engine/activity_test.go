package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/topic"
)

// drain steps a push query through the records that there are, and returns how many rows it gave.
func (r *rig) drain(cursor *engine.Cursor) (rows int64) {
	r.t.Helper()
	for {
		batch, err := cursor.Step(r.t.Context())
		r.check(err)
		if rows += int64(len(batch.Rows)); len(batch.Rows) == 0 || batch.End != engine.NotEnded {
			return rows
		}
	}
}

func (r *rig) steps(cursor *engine.Cursor) []ksql.StepActivity {
	r.t.Helper()
	info, found := r.TransientQuery(cursor.ID)
	if !found {
		r.t.Fatalf("%s is unknown", cursor.ID)
	}
	return info.Activity.Steps
}

func stepNamed(steps []ksql.StepActivity, name string) ksql.StepActivity {
	return steps[slices.IndexFunc(steps, func(s ksql.StepActivity) bool { return s.Step == name })]
}

func TestTheFunnelAddsUp(t *testing.T) {
	t.Parallel()
	const grace = "GRACE PERIOD 10 SECONDS"
	for _, query := range []struct {
		sql string
		// balance is how the rows that go on compare with those emitted: equal (=), fewer (<), more (>) or either.
		balance string
	}{
		{"SELECT * FROM a EMIT CHANGES", "="},
		{"SELECT * FROM a WHERE v > 1", "="},
		{"SELECT * FROM a WHERE v > 0 EMIT CHANGES LIMIT 3", "="},
		{"SELECT * FROM t WHERE v > 1 EMIT CHANGES", "="},
		{"SELECT * FROM a PARTITION BY v EMIT CHANGES", "="},
		{"SELECT EXPLODE(SLICE(ARRAY[1, 2, 3], 1, v)) FROM a EMIT CHANGES", "<"},
		{"SELECT COUNT(*) FROM a GROUP BY NULLIF(v, 0) HAVING COUNT(*) > 1 EMIT CHANGES", "="},
		{"SELECT v, COUNT(*) FROM t GROUP BY v EMIT CHANGES", "<"},
		{"SELECT k, SUM(v) FROM a WINDOW TUMBLING (SIZE 20 SECONDS, " + grace + ") GROUP BY k EMIT CHANGES", "="},
		{"SELECT k, SUM(v) FROM a WINDOW HOPPING (SIZE 40 SECONDS, ADVANCE BY 20 SECONDS, " + grace + ") GROUP BY k EMIT CHANGES", "<"},
		{"SELECT k, SUM(v) FROM a WINDOW SESSION (20 SECONDS, " + grace + ") GROUP BY k EMIT CHANGES", "<"},
		{"SELECT k, SUM(v) FROM a WINDOW TUMBLING (SIZE 30 SECONDS) GROUP BY k EMIT FINAL", ">"},
		{"SELECT k, SUM(v) FROM a WINDOW HOPPING (SIZE 40 SECONDS, ADVANCE BY 20 SECONDS) GROUP BY k EMIT FINAL", "either"},
		{"SELECT k, SUM(v) FROM a WINDOW SESSION (20 SECONDS) GROUP BY k EMIT FINAL", ">"},
		{"SELECT * FROM a JOIN t ON a.k = t.k EMIT CHANGES", "="},
		{"SELECT * FROM a LEFT JOIN t ON CAST(NULLIF(a.v, 0) AS STRING) = t.k EMIT CHANGES", "="},
		{"SELECT * FROM t JOIN u ON t.k = u.k EMIT CHANGES", "="},
		{"SELECT * FROM t FULL JOIN u ON t.k = u.k EMIT CHANGES", "="},
		{"SELECT * FROM t JOIN u ON CAST(t.v AS STRING) = u.k EMIT CHANGES", "<"},
		{"SELECT * FROM a JOIN b WITHIN 20 SECONDS ON a.k = b.k JOIN t ON a.k = t.k EMIT CHANGES", "either"},
		{"SELECT * FROM a FULL JOIN b WITHIN 20 SECONDS " + grace + " ON a.v = b.v EMIT CHANGES", "either"},
	} {
		t.Run(query.sql, func(t *testing.T) {
			rapid.Check(t, func(t *rapid.T) {
				r := newRig(t, engine.Config{})
				r.exec(mixedSources)
				written := map[string]int64{}
				for _, name := range []string{"a", "b", "t", "u"} {
					records := drawRecords(t, name)
					r.produce(name, records...)
					written[strings.ToUpper(name)] = int64(len(records))
				}
				cursor := r.start(query.sql + ";")
				rows := r.drain(cursor)

				var waiting []int64 // what the steps have emitted that no later one has taken
				for _, step := range r.steps(cursor) {
					inputs, given := 1, int64(0)
					if step.Join != nil {
						inputs = 2
					} else if step.Source != nil {
						inputs, given = 0, written[step.Source.Name]
					}
					for _, emitted := range waiting[len(waiting)-inputs:] {
						given += emitted
					}
					if step.Taken != given && (step.Source == nil || !strings.Contains(query.sql, "LIMIT")) {
						t.Fatalf("%s took %d of %d rows", step.Step, step.Taken, given)
					}
					checkBalance(t, step, query.balance)
					waiting = append(waiting[:len(waiting)-inputs], step.Emitted)
				}
				if !slices.Equal(waiting, []int64{rows}) {
					t.Fatalf("the steps emitted %v, and the query gave %d rows", waiting, rows)
				}
			})
		})
	}
}

func checkBalance(t *rapid.T, step ksql.StepActivity, balance string) {
	passed := step.Passed()
	holds := map[string]bool{"=": passed == step.Emitted, "<": passed <= step.Emitted, ">": passed >= step.Emitted, "either": true}
	if !holds[balance] || passed < 0 || step.Held < 0 || (passed == 0) != (step.Emitted == 0) && balance != "either" {
		t.Fatalf("%d rows went on, which is not %s what was emitted: %+v", passed, balance, step)
	}
	for _, drop := range step.Drops {
		if samples := int64(len(drop.Samples)); samples > min(drop.Count, 5) || samples == 0 && drop.Reason != ksql.DropNoMatch {
			t.Fatalf("%s has %d samples of %d rows that were %s", step.Step, samples, drop.Count, drop.Reason)
		}
	}
}

func TestAJoinOfStreamsCountsTheRowsThatNeverMatched(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		r := newRig(t, engine.Config{})
		r.exec(mixedSources)
		var sides [2][]topic.Record
		for i, name := range []string{"a", "b"} {
			sides[i] = slices.DeleteFunc(drawRecords(t, name), func(r topic.Record) bool { return len(r.Value) < 2 })
			r.produce(name, sides[i]...)
		}
		var want, got int64
		for i, side := range sides {
			for _, own := range side {
				if !slices.ContainsFunc(sides[1-i], func(other topic.Record) bool {
					return string(own.Key) == string(other.Key) && max(own.Time-other.Time, other.Time-own.Time) <= 20_000
				}) {
					want++
				}
			}
		}
		cursor := r.start("SELECT * FROM a JOIN b WITHIN 20 SECONDS ON a.k = b.k EMIT CHANGES;")
		r.drain(cursor)
		for _, drop := range stepNamed(r.steps(cursor), "Join-1").Drops {
			got += drop.Count
		}
		if got != want {
			t.Fatalf("%d rows count as having no match, want %d", got, want)
		}
	})
}

func TestClosesAtIsTheFirstTimestampThatGivesARow(t *testing.T) {
	t.Parallel()
	for _, query := range []string{
		"k, COUNT(*) FROM a WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 3 SECONDS) GROUP BY k EMIT FINAL",
		"k, COUNT(*) FROM a WINDOW HOPPING (SIZE 10 SECONDS, ADVANCE BY 4 SECONDS) GROUP BY k EMIT FINAL",
		"k, COUNT(*) FROM a WINDOW SESSION (10 SECONDS, GRACE PERIOD 3 SECONDS) GROUP BY k EMIT FINAL",
		"* FROM a LEFT JOIN b WITHIN (2 SECONDS, 10 SECONDS) GRACE PERIOD 3 SECONDS ON a.k = b.k",
	} {
		t.Run(query, func(t *testing.T) {
			r := newRig(t, engine.Config{Stepped: true})
			kind := map[bool]string{true: "TABLE", false: "STREAM"}[strings.HasSuffix(query, "FINAL")]
			id := r.exec(mixedSources + "CREATE " + kind + " out AS SELECT " + query + ";").QueryID
			// Each feed opens the query anew, so this also shows that it knows its stored windows.
			feed := func(key string, time int64) (windows *ksql.WindowActivity) {
				r.check(r.Feed(id, []engine.Input{{Topic: "a", Record: topic.Record{Key: []byte(key), Value: []byte("{}"), Time: time}}}))
				steps := r.Queries()[0].Activity.Steps
				return steps[len(steps)-2].Windows
			}
			closesAt := feed("first", 21_000).Open[0].ClosesAt
			if w := feed("second", closesAt-1); len(r.changes("OUT")) > 0 || w.StreamTime != closesAt-1 || w.Open[0].ClosesAt != closesAt {
				t.Fatalf("just before %d, the rows are %v and the windows %+v", closesAt, r.changes("OUT"), w)
			}
			if feed("second", closesAt); len(r.changes("OUT")) == 0 {
				t.Fatalf("a record at %d gave no row", closesAt)
			}
		})
	}
}

func TestWhatAQueryRemembersOfItsLossesIsBounded(t *testing.T) {
	t.Parallel()
	r := newRig(t, engine.Config{})
	r.exec(mixedSources)
	records := make([]topic.Record, 20_000)
	for i := range records {
		records[i] = topic.Record{Key: fmt.Appendf(nil, "%d%0200d", i, 0), Value: []byte("{}")}
	}
	r.produce("a", records...)
	cursor := r.start("SELECT * FROM a WHERE k = 'none';")
	r.drain(cursor)
	step := stepNamed(r.steps(cursor), "Filter-1")
	samples, term := step.Drops[0].Samples, step.Filter.Terms[0]
	if len(samples) != 5 || samples[4].Offset != 16_383 || len(samples[4].Text) > 310 {
		t.Errorf("the samples are %+v, want five short ones that end with the 16,384th record", samples)
	}
	if len(term.Values) != 100 || !term.MoreValues || step.Filter.Examined > 10_200 {
		t.Errorf("%d values of %d rows are kept", len(term.Values), step.Filter.Examined)
	}

	r.check(cursor.Close())
	for i := range 200 {
		if _, found := r.TransientQuery(cursor.ID); !found {
			t.Fatalf("the query is forgotten after %d others", i)
		}
		r.query("SELECT * FROM b;")
	}
	if _, found := r.TransientQuery(cursor.ID); found {
		t.Error("the query is still known after 200 others")
	}
}
