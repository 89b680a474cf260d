package testrunner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/udf"
)

// A step is a statement of a SQL test, or a directive such as --@test: title.
type step struct {
	file      string
	offset    int
	line      int
	directive string // in lower case; empty for a statement
	text      string
}

func (s step) fail(err error) error {
	return fmt.Errorf("%s:%d: %w\n%s", s.file, s.line, err, indent(s.text, "  "))
}

// A sqlTest is the steps from one --@test up to the next.
type sqlTest struct {
	title     string
	steps     []step
	functions string // the folder of local ones
}

const (
	testDirective    = "test"
	errorDirective   = "expected.error"
	messageDirective = "expected.message"
)

func loadScripts(path, text string) ([]Test, error) {
	steps := stepsOf(path, text)
	if !slices.ContainsFunc(steps, func(s step) bool { return s.directive == testDirective || isTestAssertion(s.text) }) {
		return nil, fmt.Errorf("%w: each begins with a line such as --@test: title", ErrNoTests)
	}
	var found []*sqlTest
	functions := udf.Find(path)
	for _, s := range steps {
		switch {
		case s.directive == testDirective:
			found = append(found, &sqlTest{title: s.text, functions: functions})
		case found == nil:
			return nil, s.fail(errors.New("a line such as --@test: title must come before anything else"))
		default:
			last := found[len(found)-1]
			last.steps = append(last.steps, s)
		}
	}
	tests := make([]Test, len(found))
	for i, t := range found {
		tests[i] = Test{Name: stem(path) + " - " + t.title, File: path, run: t.run}
	}
	return tests, nil
}

// stepsOf leaves out the directives that mean nothing.
func stepsOf(path, text string) (steps []step) {
	for _, piece := range syntax.Split(text) {
		steps = append(steps, step{offset: piece.Start, text: piece.Terminated()})
	}
	for token := range syntax.Scan(text) {
		directive, marked := strings.CutPrefix(token.Text, "--@")
		name, content, _ := strings.Cut(directive, ":")
		if name = strings.ToLower(strings.TrimSpace(name)); marked && slices.Contains([]string{testDirective, errorDirective, messageDirective}, name) {
			steps = append(steps, step{offset: token.Start, directive: name, text: strings.TrimSpace(content)})
		}
	}
	slices.SortFunc(steps, func(a, b step) int { return cmp.Compare(a.offset, b.offset) })
	line, counted := 1, 0
	for i := range steps {
		line += strings.Count(text[counted:steps[i].offset], "\n")
		steps[i].file, steps[i].line, counted = path, line, steps[i].offset
	}
	return steps
}

// cutWords returns the rest of a statement that begins with some keywords.
func cutWords(text string, words ...string) (rest string, found bool) {
	for token := range syntax.Code(text) {
		if !token.Is(words[0]) {
			break
		}
		if words = words[1:]; len(words) == 0 {
			return text[token.End:], true
		}
	}
	return text, false
}

// isTestAssertion tells the ASSERTs that only tests have from those that a server runs.
func isTestAssertion(text string) bool {
	return slices.ContainsFunc([]string{"VALUES", "NULL", "STREAM", "TABLE"}, func(word string) bool {
		_, found := cutWords(text, "ASSERT", word)
		return found
	})
}
