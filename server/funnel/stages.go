package funnel

import (
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/words"
)

// A Stage is what became of some of the records.
type Stage struct {
	// ID is read, stored, held, emitted or a ksql.DropReason.
	ID      string   `json:"id"`
	Label   string   `json:"label"`
	Count   *int64   `json:"count,omitempty"`
	Samples []Sample `json:"samples,omitempty"`
}

// A Sample is one record. Its offset is a string, as JavaScript would round a large one.
type Sample struct {
	Topic     string   `json:"topic,omitempty"`
	Partition int      `json:"partition"`
	Offset    int64    `json:"offset,string"`
	Time      int64    `json:"time"`
	Text      string   `json:"text,omitempty"`
	Cause     Sentence `json:"cause,omitempty"`
}

const (
	readStage    = "read"
	storedStage  = "stored"
	heldStage    = "held"
	paddedStage  = "padded"
	emittedStage = "emitted"
)

var lossLabels = map[ksql.DropReason]string{
	ksql.DropUndecodable: "Not decoded", ksql.DropBadTime: "Bad timestamp", ksql.DropNullValue: "No value",
	ksql.DropFiltered: "Filtered out", ksql.DropNullKey: "Null key", ksql.DropLate: "Late",
	ksql.DropNoMatch: "No join match", ksql.DropExpired: "Window expired",
}

// stages has those that the query's steps can reach, and any other that has a count.
func (e *evidence) stages() (stages []Stage) {
	add := func(id, label string, count int64, samples []ksql.Sample, possible bool) {
		if possible || count > 0 {
			stages = append(stages, Stage{id, label, &count, wordSamples(samples)})
		}
	}
	lost := func(reason ksql.DropReason, possible bool) {
		drop := e.dropped(reason)
		add(string(reason), lossLabels[reason], drop.Count, drop.Samples, possible)
	}
	var read, held, padded, emitted []ksql.Sample
	var heldRows, storedRows, paddedRows, emittedRows int64
	var joins, holds bool
	for _, step := range e.steps {
		heldRows, storedRows, emittedRows, emitted = heldRows+step.Held, storedRows+step.Stored, step.Emitted, step.Samples
		if step.Source != nil {
			read = append(read, step.Samples...)
		}
		if step.Windows != nil {
			holds, held = true, append(held, step.Windows.Samples...)
		}
		if step.Join != nil {
			joins, paddedRows, padded = true, paddedRows+step.Join.Padded, append(padded, step.Join.Samples...)
		}
	}
	query := e.selection()
	add(readStage, "Read", e.read(), read, true)
	lost(ksql.DropUndecodable, true)
	lost(ksql.DropBadTime, false)
	lost(ksql.DropNullValue, false)
	add(storedStage, "Kept to look up", storedRows, nil, false)
	lost(ksql.DropNoMatch, joins && paddedRows == 0)
	lost(ksql.DropFiltered, query.Where != nil || query.Having != nil)
	lost(ksql.DropNullKey, joins || len(query.GroupBy) > 0)
	lost(ksql.DropLate, query.Window != nil)
	lost(ksql.DropExpired, false)
	add(heldStage, "Held by an open window", heldRows, held, holds)
	add(paddedStage, "Joined to NULLs", paddedRows, padded, false)
	add(emittedStage, "Emitted", emittedRows, emitted, true)
	return stages
}

func wordSamples(samples []ksql.Sample) (worded []Sample) {
	for _, s := range samples {
		worded = append(worded, Sample{s.Topic, s.Partition, s.Offset, s.Time, s.Text, causeOf(s)})
	}
	return worded
}

func causeOf(s ksql.Sample) Sentence {
	switch {
	case s.StreamTime != nil:
		return say(s.Cause, ": stream time was ", at(*s.StreamTime))
	case s.MatchTime != nil:
		return say(s.Cause, ": the table's row came later, with the time ", at(*s.MatchTime))
	case s.Cause != "":
		return say(s.Cause)
	default:
		return nil
	}
}

// imbalance counts the rows that steps have merged into others, and those that they have added.
// With these, what was read equals what was lost, kept, held and emitted.
func (e *evidence) imbalance() (merged, added int64) {
	for _, step := range e.steps {
		merged, added = merged+max(0, step.Passed()-step.Emitted), added+max(0, step.Emitted-step.Passed())
	}
	return merged, added
}

func (e *evidence) notes(verdict Verdict) (notes []Sentence) {
	if len(e.steps) == 0 {
		return nil
	}
	if told := e.timesInSeconds(); told != nil {
		notes = append(notes, told)
	}
	if verdict.Cause != Upstream {
		if halted := e.blameUpstream(e.Sources...); halted != nil {
			notes = append(notes, say("Also, ", halted.Sentence))
		}
	}
	if verdict.Cause != NoSuchKey && verdict.Cause != CameLater {
		for _, null := range e.result().Nulls[:min(len(e.result().Nulls), maxListed)] {
			if told := nullColumn(null); !slices.Equal(told, verdict.Sentence) {
				notes = append(notes, told)
			}
		}
	}
	if slices.ContainsFunc(e.steps, func(s ksql.StepActivity) bool { return s.Join != nil && s.Join.Padded > 0 }) {
		notes = append(notes, say("A row that is joined to NULLs goes on, so another stage counts it too."))
	}
	merged, added := e.imbalance()
	if merged > 0 {
		notes = append(notes, say(words.Counted(merged, "row"), " went into the same result as another, in a window or a join."))
	}
	if added > 0 {
		notes = append(notes, say(words.Counted(added, "more row"), " came from records that give several, as in a join, overlapping windows or EXPLODE."))
	}
	return notes
}
