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
}

// Errorf returns an Error that points at a node.
func Errorf(at Node, format string, args ...any) *Error {
	return &Error{Span: at.Range(), Msg: fmt.Sprintf(format, args...)}
}

// WithHint sets the hint and returns the error.
func (e *Error) WithHint(hint string) *Error {
	e.Hint = hint
	return e
}

func (e *Error) Error() string { return e.Msg }

// ErrorList is every syntax error in a text, in order. errors.As finds the first.
type ErrorList []*Error

func (l ErrorList) Error() string { return l[0].Error() }

func (l ErrorList) Unwrap() error { return l[0] }

// DidYouMean returns a hint that names the candidate nearest to a misspelt
// word, or "" if none is near.
func DidYouMean(word string, candidates []string) string {
	best, bestDistance := "", min(len(word)/3, 3)+1
	for _, candidate := range candidates {
		if gap := len(word) - len(candidate); max(gap, -gap) >= bestDistance {
			continue
		}
		if d := editDistance(strings.ToUpper(word), strings.ToUpper(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return "did you mean " + best + "?"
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
