//go:build linux

package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An expectation is a way in, and the one thing that must come of it: an answer or a refusal.
type expectation struct {
	way
	answer string // all of it
	cause  string // the words of a refusal that name its cause
}

// The answers that have no rows.
const (
	done    = "done"
	noFault = "no fault found" // by the editor, which runs nothing
)

// rows is the answer of a query, with the start of its first row as JSON. Quotes do not count, since a cell puts numbers in them.
func rows(count int, first string) string {
	if count == 0 {
		return done
	}
	return fmt.Sprintf("%d rows %.40s", count, strings.ReplaceAll(first[:min(len(first), 200)], `"`, ""))
}

func gives(answer string, ways ...way) (wants []expectation) {
	for _, by := range ways {
		wants = append(wants, expectation{way: by, answer: answer})
	}
	return wants
}

func refused(cause string, ways ...way) (wants []expectation) {
	for _, by := range ways {
		wants = append(wants, expectation{way: by, cause: cause})
	}
	return wants
}

// works is for SQL that every way runs, and that the editor must not underline.
func works(answer string) []expectation {
	return slices.Concat(gives(answer, runningWays...), gives(noFault, byEditor))
}

func (e expectation) judge(answer string, refusal error) error {
	switch {
	case refusal == nil && e.cause != "":
		return fmt.Errorf("got %.300q, want a refusal with %q", answer, e.cause)
	case refusal == nil && answer != e.answer:
		return fmt.Errorf("got %.300q, want %q", answer, e.answer)
	case refusal != nil && e.cause == "":
		return fmt.Errorf("got the refusal %.300q, want %q", refusal.Error(), e.answer)
	case refusal != nil && !regexp.MustCompile(`\b`+regexp.QuoteMeta(e.cause)+`\b`).MatchString(refusal.Error()):
		return fmt.Errorf("got the refusal %.300q, want one with %q", refusal.Error(), e.cause)
	default:
		return nil
	}
}
