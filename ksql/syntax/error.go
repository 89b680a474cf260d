package syntax

import (
	"fmt"
	"strings"
)

// Error is a fault in a statement: where it is, what it is, and what to try.
type Error struct {
	Span Span
	Msg  string
	Hint string // may be empty
	// Reason is set on the errors that an editor can do more about than show them.
	Reason Reason
	// Missing is, as KSQL, what the statement lacks, where the span cannot show it.
	Missing string
}

// Reason sorts errors for a program, which should not depend on their wording.
type Reason string

// UnknownType is the reason for a type that is neither built in nor made by CREATE TYPE.
const UnknownType Reason = "unknown-type"

// Errorf returns an Error that points at a node.
func Errorf(at Node, format string, args ...any) *Error {
	return &Error{Span: at.Range(), Msg: fmt.Sprintf(format, args...)}
}

// WithHint sets the hint and returns the error.
func (e *Error) WithHint(hint string) *Error {
	e.Hint = hint
	return e
}

// Because sets the reason and returns the error.
func (e *Error) Because(reason Reason) *Error {
	e.Reason = reason
	return e
}

// Meant returns the word that a hint from DidYouMean proposes, or "".
func (e *Error) Meant() string {
	if word, ok := strings.CutPrefix(e.Hint, didYouMean); ok {
		return strings.TrimSuffix(word, "?")
	}
	return ""
}

func (e *Error) Error() string { return e.Msg }

// ErrorList is every syntax error in a text, in order. errors.As finds the first.
type ErrorList []*Error

func (l ErrorList) Error() string { return l[0].Error() }

func (l ErrorList) Unwrap() error { return l[0] }

const didYouMean = "did you mean "

// DidYouMean returns a hint that names the candidate nearest to a misspelt
// word, or "" if none is near.
func DidYouMean(word string, candidates []string) string {
	if nearest := Nearest(word, candidates); nearest != "" {
		return didYouMean + nearest + "?"
	}
	return ""
}

// Nearest returns the candidate nearest to a misspelt word, or "" if none is near.
func Nearest(word string, candidates []string) string {
	best, bestDistance := "", min(len(word)/3, 3)+1
	for _, candidate := range candidates {
		if gap := len(word) - len(candidate); max(gap, -gap) >= bestDistance {
			continue
		}
		if d := editDistance(strings.ToUpper(word), strings.ToUpper(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// editDistance counts insertions, deletions, changes and swaps of neighbours.
func editDistance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
