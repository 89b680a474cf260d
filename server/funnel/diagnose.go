package funnel

import (
	"cmp"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/words"
)

// A query with more records than this still to read has not shown what it will do.
const backlog = 10_000

// diagnose is for a query with counts. Each blame method returns nil if its suspect is healthy.
func (e *evidence) diagnose() Verdict {
	if v := cmp.Or(e.blameItself(), e.blameTopics()); v != nil {
		return *v
	}
	switch lag := e.listed.Lag; {
	case len(e.steps) == 0:
		return Verdict{Cause: Reading, Sentence: say("The query is starting, once those that feed it have caught up.")}
	case e.result().Emitted > 0:
		return e.withRows()
	case e.selection().Limit != nil && e.selection().Limit.Value.Int() <= 0:
		return Verdict{Cause: Healthy, Sentence: say("The query's ", code("LIMIT"), " allows no rows.")}
	case e.pull() && !e.ended:
		return Verdict{Cause: Reading, Sentence: say("It is too early to tell: ", words.Counted(e.read(), "record"), " read so far.")}
	case lag != nil && *lag > backlog:
		return Verdict{Cause: Reading, Sentence: say("It is too early to tell: ", words.Counted(e.read(), "record"), " read, and ", *lag, " to go.")}
	default:
		return *e.blockage(e.steps)
	}
}

// blockage explains why the last of some steps emits nothing. The furthest that any row got is to blame.
func (e *evidence) blockage(steps []ksql.StepActivity) *Verdict {
	for i, step := range slices.Backward(steps) {
		if step.Taken == 0 {
			continue
		}
		if drop := e.dropped(ksql.DropUndecodable); 2*drop.Count > e.read() {
			return e.blameLoss(step, drop)
		}
		if step.Join != nil {
			return cmp.Or(e.blameSide(steps[:i], step), e.blameWait(step), e.blameLosses(step), e.blameJoin(step))
		}
		return cmp.Or(e.blameWait(step), e.blameLosses(step), &Verdict{Cause: Unknown, Sentence: say("The rows get as far as the step ", code(step.Step), ".")})
	}
	input := e.blameInput(*steps[0].Source)
	if i := slices.IndexFunc(steps, waits); i >= 0 && input.Cause != Upstream { // A window from before the counts began.
		return e.blameWait(steps[i])
	}
	return input
}

func (e *evidence) blameLosses(step ksql.StepActivity) *Verdict {
	if len(step.Drops) == 0 {
		return nil
	}
	return e.blameLoss(step, slices.MaxFunc(step.Drops, func(a, b ksql.Drop) int { return cmp.Compare(a.Count, b.Count) }))
}

func (e *evidence) blameLoss(step ksql.StepActivity, drop ksql.Drop) *Verdict {
	v := &Verdict{Cause: Cause(drop.Reason), Stage: string(drop.Reason)}
	records, rows := outOf(drop.Count, e.read(), "record"), outOf(drop.Count, step.Taken, "row")
	switch drop.Reason {
	case ksql.DropUndecodable:
		v.Sentence = say(records, " failed to decode", example(drop))
	case ksql.DropBadTime:
		v.Sentence = say(records, " had no usable timestamp", example(drop))
	case ksql.DropNullValue:
		v.Sentence = say(records, " had no value, and such a record makes no row.")
	case ksql.DropNullKey:
		v.Sentence = nullKeys(step, rows)
	case ksql.DropLate:
		v.Sentence = say(rows, " came too late for a window, which a longer ", code("GRACE PERIOD"), " would keep open", example(drop))
	case ksql.DropExpired:
		v.Sentence = say(rows, " waited in a window that a jump in stream time put past its retention, which a longer ", code("RETENTION"), " prevents.")
	case ksql.DropNoMatch:
		return e.blameJoin(step)
	case ksql.DropFiltered:
		if step.Filter != nil {
			return e.blameFilter(*step.Filter, drop.Count)
		}
		v.Sentence = say(rows, " went no further", example(drop))
	}
	return likely(v)
}

func likely(v *Verdict) *Verdict {
	v.Sentence = say("Likely cause: ", v.Sentence)
	return v
}

// example ends a sentence with the first sample of a loss.
func example(drop ksql.Drop) Sentence {
	if len(drop.Samples) == 0 {
		return say(".")
	}
	s := drop.Samples[0]
	return say("; at offset ", itoa(s.Offset), " of ", code(s.Topic), ", ", causeOf(s), ".")
}

// withRows looks for what spoils the rows of a query that has some.
func (e *evidence) withRows() Verdict {
	if v := cmp.Or(e.blameUnmatched(), e.blameColumns()); v != nil {
		v.Urgent = true
		return *v
	}
	for _, step := range e.steps {
		if step.Join != nil && step.Join.CameLater > 0 {
			return Verdict{Cause: CameLater, Sentence: say("Some rows have no match: ", cameLater(*step.Join))}
		}
		if step.Join == nil && waits(step) {
			return *e.blameWait(step)
		}
	}
	if v := e.blameUpstream(e.Sources...); v != nil {
		v.Sentence = say("Rows have come, but ", v.Sentence)
		return *v
	}
	totals := say("The query has read ", words.Counted(e.read(), "record"), " and emitted ", words.Counted(e.result().Emitted, "row"))
	for _, reason := range []ksql.DropReason{ksql.DropUndecodable, ksql.DropBadTime, ksql.DropExpired, ksql.DropNullKey, ksql.DropLate} {
		if drop := e.dropped(reason); drop.Count > 0 { // These are losses that no query asks for.
			return Verdict{Cause: Cause(reason), Sentence: say(totals, ", but lost ", drop.Count, example(drop))}
		}
	}
	return Verdict{Cause: Healthy, Sentence: say(totals, ".")}
}

// blameWait explains a step whose rows wait for a window to close.
func (e *evidence) blameWait(step ksql.StepActivity) *Verdict {
	if !waits(step) || slices.ContainsFunc(step.Drops, func(d ksql.Drop) bool { return d.Reason == ksql.DropExpired && step.Emitted == 0 }) {
		return nil
	}
	w, first := step.Windows, step.Windows.Open[0]
	closer := say("one with a timestamp of ", at(first.ClosesAt), " (", code("ROWTIME "+itoa(first.ClosesAt)), ") or later")
	if w.Partitions > 1 {
		closer = say(closer, " and a key of partition ", w.Partition)
	}
	v := &Verdict{
		Cause: OpenWindow, Stage: either(step.Emitted == 0, heldStage, ""), Urgent: step.Join == nil,
		Title:    say("The open window closes after ", span(first.ClosesAt-w.StreamTime), " more of stream time"),
		Sentence: say("Stream time is ", at(w.StreamTime), " and moves only when a record arrives: ", closer, " closes the window."),
	}
	if step.Join != nil {
		v.Sentence = say("Nothing has matched, and the join emits a row without a match only once stream time, now ", at(w.StreamTime),
			", has passed its window and grace period; only a record moves it, and ", closer, " will do.")
	}
	return v
}
