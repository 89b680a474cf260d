package plan

import "ksqlworkbench/ksql/syntax"

// maxOverlap limits how many hopping windows one row can be in.
const maxOverlap = 100_000

func (b *builder) window(step *Aggregate) {
	w, final := b.stmt.Window, b.stmt.Emit == syntax.EmitFinal
	switch {
	case w == nil && final:
		refuse(b.stmt, "EMIT FINAL needs a WINDOW, as only a window ever closes")
	case w == nil:
		return
	case step.Input.Output().Table:
		refuse(w, "a table cannot be windowed")
	case w.Size.Millis() == 0:
		refuse(w.Size, "a window cannot be empty")
	}
	step.Window = Windowing{Type: w.Type}
	if w.Type != syntax.Session {
		step.Window.Size = w.Size.Millis()
	}
	step.Timing = windowTiming(w, final)
}

func windowTiming(w *syntax.Window, final bool) *WindowTiming {
	t := &WindowTiming{Size: w.Size.Millis(), Advance: w.Size.Millis(), Final: final}
	if w.Advance != nil {
		if t.Advance = w.Advance.Millis(); t.Advance == 0 || t.Advance > t.Size {
			refuse(w.Advance, "a window must advance by more than nothing, and by at most its size")
		}
		if t.Size/t.Advance > maxOverlap {
			refuse(w.Advance, "each row would be in more than the limit of %d windows", maxOverlap)
		}
	}
	switch {
	case w.Grace != nil:
		t.Grace = w.Grace.Millis()
	case !final:
		t.Grace = max(0, day-t.Size)
	}
	if t.Retention = t.Size + t.Grace; w.Retention != nil {
		if w.Retention.Millis() < t.Retention {
			panic(syntax.Errorf(w.Retention, "a window must be kept for at least its size and its grace period, here %d ms", t.Retention).
				WithHint("without GRACE PERIOD the two add up to a day"))
		}
		t.Retention = w.Retention.Millis()
	}
	return t
}

// WindowRetention returns for how many milliseconds the query keeps a window, or 0 if it makes none.
func (q *Query) WindowRetention() int64 {
	for _, step := range Steps(q.Root) {
		if aggregate, ok := step.(*Aggregate); ok && aggregate.Timing != nil {
			return aggregate.Timing.Retention
		}
	}
	return 0
}
