package script

import (
	"errors"
	"fmt"
	"strings"

	"ksqlworkbench/cmd/workbench/internal/output"
	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/results"
)

// contextLength is how many characters of a long line are shown on each side of a fault's start.
const contextLength = 100

// An Error says where and why a run ended, in the form that compilers use.
type Error struct {
	text string
}

func (e *Error) Error() string { return e.text }

func (e *Error) adding(line string) *Error {
	return &Error{text: strings.TrimSuffix(e.text+"\n"+line, "\n")}
}

// A problem is the parts of an error that are shown.
type problem struct {
	message, hint string
	span          *syntax.Span // nil if it is not known
}

func problemOf(err error) problem {
	if refusal, ok := errors.AsType[*ksql.Error](err); ok && !errors.Is(err, ksql.ErrQueryLost) {
		return problem{refusal.Message, refusal.Hint, refusal.Span}
	}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return problem{fault.Msg, fault.Hint, &fault.Span}
	}
	return problem{message: err.Error()}
}

// fail words an error in the statement as it was written.
func (st statement) fail(err error) *Error {
	if tooLong := syntax.CheckLength(st.Text); tooLong != nil { // None of it is shown, since looking for its secrets would take seconds.
		return st.word(problem{message: tooLong.Error()}, "")
	}
	return st.word(problemOf(err), st.Text)
}

// failAsBound words an error in the statement as it was sent.
func (st statement) failAsBound(err error, bound notebooks.Bound) *Error {
	p := problemOf(err)
	if p.span != nil {
		p.span = new(bound.Source(*p.span))
	}
	return st.word(p, bound.Text)
}

// word hides the secrets of sql, which the server may have quoted.
func (st statement) word(p problem, sql string) *Error {
	at, detail := st.Start, results.Redact(sql, p.hint)
	if p.span != nil {
		at = st.Start + p.span.Start
		detail = st.underline(p.span.Shift(st.Start)) + " " + detail
	}
	text := st.cell.place(at) + ": " + results.Redact(sql, p.message)
	if detail = strings.TrimRight(detail, " "); detail != "" {
		text += "\n  " + detail
	}
	return &Error{text: output.Printable(text)}
}

// place returns FILE:LINE:COLUMN for an offset in the cell's text.
func (c *cell) place(offset int) string {
	at := syntax.Locate(c.Text, offset)
	return fmt.Sprintf("%s:%d:%d", c.script.name, c.Line+at.Line-1, at.Column)
}

// underline shows the line on which a span of the cell starts, with carets
// under the span. It shows nothing of a line that holds a secret.
func (st statement) underline(span syntax.Span) string {
	text := st.cell.Text
	start := min(max(span.Start, 0), len(text))
	before := text[strings.LastIndexByte(text[:start], '\n')+1 : start]
	after, _, _ := strings.Cut(text[start:], "\n")
	if line := before + after; results.Redact(st.Text, line) != line {
		return ""
	}
	if runes := []rune(before); len(runes) > contextLength {
		before = "…" + string(runes[len(runes)-contextLength:])
	}
	if runes := []rune(after); len(runes) > contextLength {
		after = string(runes[:contextLength]) + "…"
	}
	marked := after[:min(max(span.End-start, 0), len(after))]
	return fmt.Sprintf("%s\n  %s%s", onOneLine(before+after),
		strings.Repeat(" ", output.Width(onOneLine(before))), strings.Repeat("^", max(1, output.Width(onOneLine(marked)))))
}

func onOneLine(text string) string {
	return output.Printable(strings.ReplaceAll(text, "\t", "    "))
}
