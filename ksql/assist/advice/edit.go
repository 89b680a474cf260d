package advice

import (
	"cmp"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// Edit puts a text in place of a span.
type Edit struct {
	syntax.Span
	Text string
}

// Apply makes edits that are in order and do not overlap.
func Apply(text string, edits []Edit) string {
	var out strings.Builder
	end := 0
	for _, e := range edits {
		out.WriteString(text[end:e.Start] + e.Text)
		end = e.End
	}
	return out.String() + text[end:]
}

func shifted(edits []Edit, offset int) []Edit {
	moved := make([]Edit, len(edits))
	for i, e := range edits {
		moved[i] = Edit{e.Shift(offset), e.Text}
	}
	return moved
}

func (s *statement) replace(n syntax.Node, text string) Edit { return Edit{s.Source(n.Range()), text} }

func (s *statement) before(n syntax.Node, text string) Edit {
	at := s.Source(n.Range()).Start
	return Edit{syntax.Span{Start: at, End: at}, text}
}

func (s *statement) after(n syntax.Node, text string) Edit {
	at := s.Source(n.Range()).End
	return Edit{syntax.Span{Start: at, End: at}, text}
}

// remove also takes the space before something, so that none is left over.
// After a comment, where that space may be what ends it, it takes the space after.
func (s *statement) remove(n syntax.Node) Edit {
	span, r := s.Source(n.Range()), s.runOf(n)
	switch rest := s.source[span.End:]; {
	case s.hasCommentBefore(r.first) || r.first.prev.is("("):
		span.End += len(rest) - len(strings.TrimLeft(rest, space))
	case !r.last.touchesNext() || r.last.next.Kind == syntax.Symbol:
		span.Start = len(strings.TrimRight(s.source[:span.Start], space))
	}
	return Edit{Span: span}
}

const space = " \t\r\n"

func (s *statement) hasCommentBefore(t *token) bool {
	return strings.Trim(s.Text[t.prev.End:t.Start], space) != ""
}

// removeItem takes an item out of a list, with one of its commas.
func (s *statement) removeItem(n syntax.Node) []Edit {
	r := s.runOf(n)
	if r.last.next.is(",") {
		return []Edit{s.remove(run{r.first, r.last.next})}
	}
	return []Edit{s.replace(r.first.prev, ""), s.remove(r)}
}

// gapBefore returns a line break and indentation if a token starts its line, and else a space.
func (s *statement) gapBefore(t *token) string {
	before := s.Text[:t.Start]
	indented := strings.TrimRight(before, " \t")
	if strings.HasSuffix(indented, "\n") {
		return "\n" + before[len(indented):]
	}
	return " "
}

// settle puts a rule's edits in order, and gives back the comments that they
// would take away. It fails if they overlap.
func (s *statement) settle(edits []Edit) ([]Edit, bool) {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	for i, e := range edits {
		if e.End < e.Start || i > 0 && e.Start < edits[i-1].End {
			return nil, false
		}
		lost := lostComments(e.In(s.source), edits)
		if lost != "" && strings.TrimRight(s.source[:e.Start], space) == s.source[:e.Start] {
			lost = " " + lost
		}
		edits[i].Text = lost + e.Text
	}
	return edits, len(edits) > 0
}

func lostComments(removed string, edits []Edit) string {
	var lost strings.Builder
	for t := range syntax.Scan(removed) {
		if t.Kind != syntax.Comment || slices.ContainsFunc(edits, func(e Edit) bool { return strings.Contains(e.Text, t.Text) }) {
			continue
		}
		if strings.HasPrefix(t.Text, "--") {
			lost.WriteString(t.Text + "\n")
		} else {
			lost.WriteString(t.Text + " ")
		}
	}
	return lost.String()
}
