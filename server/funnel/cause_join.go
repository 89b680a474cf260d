package funnel

import (
	"slices"

	"ksqlworkbench/ksql"
)

const asItWas = ", and a stream is joined to the table as it was at that moment."

// blameSide looks into the side of a join that has given it no rows. steps are those before the join.
func (e *evidence) blameSide(steps []ksql.StepActivity, join ksql.StepActivity) *Verdict {
	right := slices.IndexFunc(steps, func(s ksql.StepActivity) bool { return s.Source != nil && s.Source.Name == join.Join.Right.Sources[0] })
	switch {
	case join.Join.Left.Rows == 0:
		return e.blockage(steps[:right])
	case join.Join.Right.Rows > 0 || waits(join):
		return nil
	}
	// A persistent query may have read that side before its counts began.
	if source, _ := e.source(steps[right].Source.Name); e.persistent() && steps[right].Taken == 0 && !isEmpty(source) {
		return nil
	}
	v := e.blockage(steps[right:])
	if v.Cause == Reading && !join.Join.Streams { // Records are read in the order of time, and the table's turn has not come.
		return likely(&Verdict{Cause: CameLater, Sentence: say("every row of ", name(steps[right].Source.Name), " came later than the stream's rows that were read", asItWas)})
	}
	return v
}

// blameUnmatched explains an outer join that has emitted rows, but never one with both sides.
func (e *evidence) blameUnmatched() *Verdict {
	for i, step := range e.steps {
		if step.Join == nil || step.Join.Matched > 0 || step.Join.Padded == 0 {
			continue
		}
		v := e.blameSide(e.steps[:i], step)
		if v == nil {
			v = e.blameJoin(step)
		}
		v.Title, v.Stage = say("The join has never matched"), paddedStage
		return v
	}
	return nil
}

// blameJoin explains why the rows of two sides do not meet.
func (e *evidence) blameJoin(step ksql.StepActivity) *Verdict {
	join, v := *step.Join, &Verdict{Cause: NoSuchKey, Stage: string(ksql.DropNoMatch)}
	left, right := list(join.Left.Sources, false, name), list(join.Right.Sources, false, name)
	switch {
	case join.CameLater > 0:
		v.Cause, v.Sentence = CameLater, cameLater(join)
	case len(step.Nulls) > 0:
		v.Cause, v.Sentence = Cause(ksql.DropNullKey), nullKeys(step, "")
	case join.SharedKey != "" && join.Streams:
		v.Cause = Cause(ksql.DropNoMatch)
		v.Sentence = say("both streams have the key ", code(join.SharedKey), ", but further apart in time than ", code("WITHIN"), " allows.")
	case join.SharedKey != "":
		v.Cause = Cause(ksql.DropNoMatch)
		v.Sentence = say(right, " has had the key ", code(join.SharedKey), ", but not at the moment when ", left, " had it.")
	case len(join.Left.Keys) == 0:
		v.Cause, v.Sentence = Cause(ksql.DropNullKey), say("the key to join by is NULL in the rows of ", left, ".")
	case len(join.Right.Keys) == 0:
		v.Sentence = say(right, " has no row with the keys of ", left, ", such as ", list(join.Left.Keys[:1], false, code), ".")
	default:
		v.Sentence = say("no key is on both sides; seen were ", list(join.Left.Keys, false, code), " in ", left, ", but ", list(join.Right.Keys, false, code), " in ", right, ".")
	}
	return likely(v)
}

func cameLater(join ksql.JoinActivity) Sentence {
	row, table := *join.Later, list(join.Right.Sources, false, name)
	when := say(" was written after the stream's row had been joined")
	if *row.MatchTime > row.Time {
		when = say(" came later (", at(*row.MatchTime), ") than the stream's row (", at(row.Time), ")")
	}
	return say("the row of ", table, " with the key ", code(join.LaterKey), when, asItWas)
}
