// Package expect makes tests of a notebook's expect tables.
//
// A notebook runs once, as Run all would run it, on an empty engine that is
// stepped: after each statement, the persistent queries and then the open push
// queries take in all that there is. So no result depends on timing, and
// nothing is ever waited for.
package expect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"ksqlworkbench/ksql/testrunner"
	"ksqlworkbench/notebooks"
)

// Load is the testrunner.Format of notebooks. It gives a test for each expect marker.
func Load(path, text string) ([]testrunner.Test, error) {
	notebook, err := notebooks.Parse([]byte(text))
	switch {
	case err != nil && notebooks.MayExpect(text):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("%w: %w", testrunner.ErrNoTests, err)
	}
	s := &suite{path: path, notebook: notebook, expectations: notebook.Expectations()}
	if len(s.expectations) == 0 {
		return nil, fmt.Errorf("%w: put <!-- expect --> and a table right under a SQL cell, or use Pin as expected in the cell's menu", testrunner.ErrNoTests)
	}
	var tests []testrunner.Test
	for _, e := range s.expectations {
		tests = append(tests, testrunner.NewTest(path, s.title(e), func(ctx context.Context) error { return s.check(ctx, e) }))
	}
	return tests, nil
}

// A suite is the tests of one notebook. The first of them to start runs it for all.
type suite struct {
	path         string
	notebook     *notebooks.Notebook
	expectations []notebooks.Expectation

	once sync.Once
	// results has that of each checked cell, by its index.
	results map[int]*result
	// stopped is why the notebook did not run to its end.
	stopped error
}

func (s *suite) title(e notebooks.Expectation) string {
	var attrs map[string]string
	if e.Cell >= 0 {
		attrs = s.notebook.Cells[e.Cell].Attrs
	}
	return cmp.Or(attrs["title"], attrs["id"], fmt.Sprint("line ", e.Line))
}

func (s *suite) check(ctx context.Context, e notebooks.Expectation) error {
	switch {
	case e.Fault != nil:
		return s.place(e.Line, e.Fault)
	case s.notebook.Cells[e.Cell].Manual():
		return s.place(e.Line, errors.New("this table checks nothing, because run=manual keeps its cell out of tests: remove one of the two"))
	}
	s.once.Do(func() {
		s.stopped = errors.New("the engine crashed while it ran this notebook") // This stands only after a panic.
		s.results, s.stopped = s.run(ctx)
	})
	if s.stopped != nil {
		return s.withProblems(s.stopped)
	}
	r := s.results[e.Cell]
	if r == nil {
		return s.place(e.Line, errors.New("this table checks nothing, because the cell above it has no SELECT"))
	}
	if err := r.check(e); err != nil {
		return s.withProblems(s.place(e.Line, err))
	}
	return nil
}

// place puts the file and line before an error. One that knows its line keeps that.
func (s *suite) place(line int, err error) error {
	if fault, ok := errors.AsType[*notebooks.LineError](err); ok {
		line = fault.Line
	}
	return fmt.Errorf("%s:%d: %w", s.path, line, err)
}

// withProblems adds what is wrong with the front matter, which may be the cause.
func (s *suite) withProblems(err error) error {
	for _, problem := range s.notebook.Problems {
		err = withNote(err, problem)
	}
	return err
}

func withNote(err error, note string) error { return fmt.Errorf("%w\nnote: %s", err, note) }
