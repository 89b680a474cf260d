package engine

import (
	"errors"

	"ksqlworkbench/ksql/syntax"
)

// Error is a deliberate refusal of a statement. Any other error is a fault of
// the engine, its disk or a record.
type Error struct {
	Kind ErrorKind
	Msg  string
	Hint string
	// Span is the place at fault in the script, and Statement the text of the
	// statement there. A script that does not parse has no Statement.
	Span      syntax.Span
	Statement string
}

func (e *Error) Error() string { return e.Msg }

// ErrorKind sorts refusals as ksqlDB's status codes do.
type ErrorKind int

// The kinds of refusal.
const (
	BadStatement ErrorKind = iota
	BadSyntax
	NoSuchConnector
	ConnectorExists
	AssertionFailed
)

// ErrInternal is wrapped by the error for a panic, which is a bug in the engine.
var ErrInternal = errors.New("internal error")

// Blame turns a *syntax.Error about the statement's tree into an *Error, and
// passes any other error on.
func (s *Statement) Blame(err error) error {
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return s.refusal(BadStatement, fault)
	}
	return err
}

func (s *Statement) refusal(kind ErrorKind, fault *syntax.Error) *Error {
	span := fault.Span
	if s.substituted {
		span = s.Span
	}
	return &Error{Kind: kind, Msg: fault.Msg, Hint: fault.Hint, Span: span, Statement: s.Text}
}
