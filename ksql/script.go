package ksql

import (
	"context"
	"iter"

	"ksqlworkbench/ksql/syntax"
)

// A Step is one statement of a script and what became of it: a Result, an Err, or it was Skipped.
type Step struct {
	// Statement is its text and its place in the script.
	Statement syntax.Piece
	// Result is closed when the loop moves on, so read its rows or lines first.
	Result *Result
	// Err is the statement's failure. The Span of an [*Error] is in the whole script.
	Err error
	// Skipped means that it was not run, since an earlier statement or its rows failed.
	Skipped bool
}

// RunScript runs a script one statement at a time, each when the loop asks for
// it, and yields a step for every statement. Leaving the loop runs no more.
func (s *Session) RunScript(ctx context.Context, script string) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		failed := false
		for _, piece := range syntax.Split(script) {
			step := Step{Statement: piece, Skipped: failed}
			if !failed {
				step.Result, step.Err = s.runPiece(ctx, script, piece)
			}
			if !step.yieldTo(yield) {
				return
			}
			failed = step.failed()
		}
	}
}

func (s *Session) runPiece(ctx context.Context, script string, piece syntax.Piece) (*Result, error) {
	st, err := s.prepare(script, piece)
	if err != nil {
		return nil, err
	}
	return s.run(ctx, st)
}

func (step Step) yieldTo(yield func(Step) bool) bool {
	if step.Result != nil {
		defer step.Result.Close()
	}
	return yield(step)
}

func (step Step) failed() bool {
	result := step.Result
	return result == nil || result.Rows != nil && result.Rows.Err() != nil || result.Lines != nil && result.Lines.Err() != nil
}
