package advice

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// Limits on looking for the errors behind a statement's first.
const (
	maxBypasses    = 20
	maxBypassBytes = 64 << 10
)

// errors yields a statement's errors. The parser and the planner stop at their
// first, so each is mended in a copy, and the copy is read again.
func (s *statement) errors(yield func(Finding) bool) {
	if s.long {
		if s.failure != nil {
			yield(*s.relay(s.failure).from("syntax"))
		}
		return
	}
	var trail trail
	var seen []syntax.Span
	for range maxBypasses {
		var next *Finding
		for f := range s.faults {
			if back, ok := trail.back(*f); ok && !slices.Contains(seen, back.Span) {
				if seen = append(seen, back.Span); !yield(back) {
					return
				}
			}
			if f.bypass != nil {
				next = f
				break
			}
		}
		if next == nil || len(s.source) > maxBypassBytes {
			return
		}
		mended := Apply(s.source, next.bypass)
		if len(syntax.Split(mended)) != 1 {
			return
		}
		if trail, s = append(trail, next), s.scope.read(mended); s.long {
			return
		}
	}
}

// faults yields the errors that can be seen in the statement as it stands.
func (s *statement) faults(yield func(*Finding) bool) {
	report := func(f *Finding) bool {
		if f == nil {
			return true
		}
		atEnd := f.Span.End >= s.Source(s.end.prev.Span).End
		f.Unfinished = !s.end.is(";") && (atEnd || f.Unfinished)
		return yield(f)
	}
	if s.tree == nil {
		report(s.unreadable())
		return
	}
	for _, rule := range checks {
		if !report(rule.find(s).from(rule.name)) {
			return
		}
	}
}

// trail is the errors that were bypassed to get from a statement to its copy.
type trail []*Finding

// back takes a finding from the copy to the statement. One about text that a
// bypass wrote is dropped, and so is a fix that needs a bypass to come first.
func (t trail) back(f Finding) (Finding, bool) {
	for _, passed := range slices.Backward(t) {
		var ok bool
		if f.Span, ok = spanBefore(passed.bypass, f.Span); !ok {
			return f, false
		}
		var fixes []Fix
		for _, fix := range f.Fixes {
			if fix.Edits, ok = editsBefore(passed.bypass, fix.Edits); ok && !fix.repeatsChoice(passed) {
				fixes = append(fixes, fix)
			}
		}
		f.Fixes = fixes
	}
	return f, true
}

// repeatsChoice reports whether the fix copies text that only a choice, which
// the writer has not made, put in the statement.
func (f Fix) repeatsChoice(passed *Finding) bool {
	if len(passed.Fixes) == 0 || passed.Fixes[0].Safe() {
		return false
	}
	return slices.ContainsFunc(passed.bypass, func(chosen Edit) bool {
		return chosen.Text != "" && slices.ContainsFunc(f.Edits, func(e Edit) bool { return strings.Contains(e.Text, chosen.Text) })
	})
}

// spanBefore returns where a span was before some edits, unless it starts or ends in their text.
func spanBefore(edits []Edit, span syntax.Span) (syntax.Span, bool) {
	before, growth := span, 0
	for _, e := range edits {
		from, to := e.Start+growth, e.Start+growth+len(e.Text)
		grows := len(e.Text) - (e.End - e.Start)
		switch {
		case span.End <= from:
		case span.Start >= to:
			before = before.Shift(-grows)
		case span.Start <= from && span.End >= to && span != syntax.Span{Start: from, End: to}:
			before.End -= grows
		default:
			return span, false
		}
		growth += grows
	}
	return before, true
}

// editsBefore returns edits as they would be without some earlier ones, unless they overlap those.
func editsBefore(earlier, edits []Edit) ([]Edit, bool) {
	moved := make([]Edit, len(edits))
	for i, e := range edits {
		span, ok := spanBefore(earlier, e.Span)
		if !ok || slices.ContainsFunc(earlier, func(other Edit) bool { return other.Start < span.End && span.Start < other.End }) ||
			span.End-span.Start != e.End-e.Start {
			return nil, false
		}
		moved[i] = Edit{span, e.Text}
	}
	return moved, true
}
