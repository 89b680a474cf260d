package expect

import (
	"errors"
	"fmt"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/results"
)

// A statement is one of a cell's.
type statement struct {
	syntax.Piece
	path  string
	cell  notebooks.Cell
	kind  syntax.Kind
	bound notebooks.Bound
	tree  syntax.Statement // of the bound text, or nil if that does not parse
	// checked is set for the SELECT that an expect table is for.
	checked bool
	// last is set if no statement of the cell has to wait for this one.
	last bool
}

func statementsOf(path string, cell notebooks.Cell, checked bool) []*statement {
	var statements []*statement
	for _, piece := range syntax.Split(cell.Text) {
		statements = append(statements, &statement{Piece: piece, path: path, cell: cell, kind: syntax.Classify(piece.Text)})
	}
	for i, st := range slices.Backward(statements) {
		st.last = i == len(statements)-1
		if checked && (st.kind == syntax.Pull || st.kind == syntax.Push) {
			st.checked, checked = true, false
		}
	}
	return statements
}

// inSource turns a refusal of the bound text into a *syntax.Error in the statement as it was written.
func (st *statement) inSource(err error) error {
	if refusal, ok := errors.AsType[*ksql.Error](err); ok && refusal.Span != nil {
		return &syntax.Error{Span: st.bound.Source(*refusal.Span), Msg: refusal.Message, Hint: refusal.Hint}
	}
	if refusal, ok := errors.AsType[*engine.Error](err); ok {
		return &syntax.Error{Span: st.bound.Source(refusal.Span), Msg: refusal.Msg, Hint: refusal.Hint}
	}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return &syntax.Error{Span: st.bound.Source(fault.Span), Msg: fault.Msg, Hint: fault.Hint}
	}
	return err
}

// fail words an error with its file, line and column, and hides the statement's secrets.
func (st *statement) fail(err error) error {
	offset, message := st.Start, err.Error()
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		offset, message = min(st.Start+fault.Span.Start, st.End), fault.Msg
		if fault.Hint != "" {
			message += "\nhint: " + fault.Hint
		}
	}
	at := syntax.Locate(st.cell.Text, offset)
	return fmt.Errorf("%s:%d:%d: %s", st.path, st.cell.Line+at.Line-1, at.Column, results.Redact(st.bound.Text, message))
}
