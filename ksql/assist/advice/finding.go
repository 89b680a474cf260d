package advice

import (
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// draft is a finding that a rule is still writing. A rule that finds nothing returns nil.
type draft struct {
	Finding
	s *statement
}

func (s *statement) fault(at syntax.Node, title, hint string) *draft {
	span := at.Range()
	if span.Start >= span.End && !s.long { // Something is missing, so mark what comes before the gap.
		span = s.tokenAt(span.Start).prev.Span
	}
	return &draft{Finding{Level: Error, Span: s.Source(span), Title: title, Hint: hint}, s}
}

func (s *statement) note(at syntax.Node, title, hint string) *draft {
	d := s.fault(at, title, hint)
	d.Level = Note
	return d
}

// relay says what the parser or the planner said.
func (s *statement) relay(err *syntax.Error) *draft {
	hint := capitalized(err.Hint)
	if hint != "" && !strings.HasSuffix(hint, "?") {
		hint += "."
	}
	return s.fault(err.Span, capitalized(err.Msg), hint)
}

func capitalized(text string) string {
	if text == "" || strings.HasPrefix(text, "ksql") || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// fix adds a fix that keeps the statement's meaning.
func (d *draft) fix(title string, edits ...Edit) *draft { return d.choice(title, "", edits...) }

// choice adds a fix that is right only if something holds, which assumes says after the word "Assumes".
func (d *draft) choice(title, assumes string, edits ...Edit) *draft {
	if edits, ok := d.s.settle(edits); ok {
		if d.Fixes = append(d.Fixes, Fix{title, assumes, edits}); len(d.Fixes) == 1 {
			d.bypass = edits
		}
	}
	return d
}

// bypassWith says how to look behind an error in another way than by its first fix. With no edits, nothing does.
func (d *draft) bypassWith(edits ...Edit) *draft {
	d.bypass = edits
	return d
}

// unlessContinued marks a finding that more text at the statement's end could make untrue.
func (d *draft) unlessContinued() *draft {
	d.Unfinished = true
	return d
}

// from finishes a draft in the name of its rule, unless it has one.
func (d *draft) from(rule string) *Finding {
	if d == nil {
		return nil
	}
	if d.Rule == "" {
		d.Rule = rule
	}
	return &d.Finding
}
