package ksql

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// A Result is what one statement gave: Rows for a SELECT, Lines for a PRINT, and
// otherwise Entities, of which SET and INSERT … VALUES give none.
type Result struct {
	Entities Entities
	Rows     *Rows
	Lines    *Lines
}

// Close closes the Rows or Lines, if there are any.
func (r *Result) Close() {
	switch {
	case r.Rows != nil:
		r.Rows.Close()
	case r.Lines != nil:
		r.Lines.Close()
	}
}

// Run runs one statement of any kind, with or without its semicolon. Text that
// holds only comments does nothing. The caller must close the result.
//
// Cancelling ctx ends a query or a PRINT, also after Run has returned. For any
// other statement it only stops the wait: the server may still carry it out.
func (s *Session) Run(ctx context.Context, sql string) (*Result, error) {
	st, err := s.prepareOnly(sql)
	switch {
	case err != nil:
		return nil, err
	case st == nil:
		return &Result{}, nil
	}
	return s.run(ctx, st)
}

// Execute runs statements other than SELECT and PRINT, one at a time, until one
// fails. It returns the entities of those that succeeded, with the error too.
func (s *Session) Execute(ctx context.Context, sql string) (Entities, error) {
	var all Entities
	for _, piece := range syntax.Split(sql) {
		st, err := s.prepare(sql, piece)
		if err != nil {
			return all, err
		}
		entities, err := s.execute(ctx, st)
		if err != nil {
			return all, err
		}
		all = append(all, entities...)
	}
	return all, nil
}

// Query starts a SELECT and waits for its header. Cancelling ctx ends it. The caller must close the rows.
func (s *Session) Query(ctx context.Context, sql string) (*Rows, error) {
	st, err := s.prepareOnly(sql)
	switch {
	case err != nil:
		return nil, err
	case st == nil:
		return nil, refuse(errors.New("expected a SELECT, found no statement"))
	case st.kind == syntax.Print:
		return nil, st.refuse("expected a SELECT, found PRINT")
	}
	return s.query(ctx, st)
}

func (s *Session) run(ctx context.Context, st *statement) (*Result, error) {
	var result Result
	var err error
	switch st.kind {
	case syntax.Pull, syntax.Push:
		result.Rows, err = s.query(ctx, st)
	case syntax.Print:
		result.Lines, err = s.client.openLines(ctx, st.sent, s.Properties(), printLimit(st.tree))
		err = st.place(err)
	default:
		result.Entities, err = s.execute(ctx, st)
	}
	if err != nil {
		return nil, err
	}
	return &result, nil
}

func (s *Session) execute(ctx context.Context, st *statement) (Entities, error) {
	switch st.tree.(type) {
	case *syntax.Set, *syntax.Unset:
		// Only the server knows its properties, and a query would ignore a misspelt one.
		// Those already set are left out, or one that it rejects could never be unset.
		if _, err := s.client.submit(ctx, st.sent, nil, nil); err != nil {
			return nil, st.place(err)
		}
	}
	if answer, applied := s.apply(st); applied {
		return answer, nil
	}
	entities, err := s.client.submit(ctx, st.sent, s.properties, s.onWait)
	if st.mayWrite() && isInDoubt(err) {
		return nil, fmt.Errorf("%w; the statement was sent, so check whether it took effect before running it again", err)
	}
	return entities, st.place(err)
}

// isInDoubt reports whether a request may have reached a server whose answer did not come back.
func isInDoubt(err error) bool {
	switch err := err.(type) { //nolint:errorlint // A wrapped one is from polling, and says so itself.
	case unanswered:
		return true
	case *Error:
		return err.InDoubt()
	default:
		return false
	}
}

func (st *statement) mayWrite() bool {
	return st.kind != syntax.Show && st.kind != syntax.Assert && st.kind != syntax.Setting
}

func (s *Session) query(ctx context.Context, st *statement) (*Rows, error) {
	rows, err := s.client.openRows(ctx, st.sent, s.Properties(), st.kind)
	if refusal, ok := errors.AsType[*Error](err); ok && strings.Contains(refusal.Message, "consult the server logs") {
		// The query endpoint hides the cause of some mistakes, which EXPLAIN names.
		if _, cause := s.explain(ctx, st); IsBadRequest(cause) {
			return nil, cause
		}
	}
	return rows, st.place(err)
}

func printLimit(tree syntax.Statement) int64 {
	if printTopic, ok := tree.(*syntax.PrintTopic); ok && printTopic.Limit != nil {
		return printTopic.Limit.Value.Int()
	}
	return -1
}
