package ksql

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"ksqlworkbench/ksql/syntax"
)

// A statement is one piece of the caller's text, made ready to send.
type statement struct {
	script string
	piece  syntax.Piece
	// sent is the piece with its variables filled in and its semicolon.
	sent string
	kind syntax.Kind
	// tree is nil if our parser rejects the text. The server has the last word on that.
	tree      syntax.Statement
	syntaxErr error
}

// prepareOnly prepares text that may hold only one statement. If it holds none, the result is nil.
func (s *Session) prepareOnly(text string) (*statement, error) {
	switch pieces := syntax.Split(text); len(pieces) {
	case 0:
		return nil, nil
	case 1:
		return s.prepare(text, pieces[0])
	default:
		return nil, &Error{
			Code:    CodeBadStatement,
			Message: fmt.Sprintf("expected one statement, found %d", len(pieces)),
			Span:    &pieces[1].Span,
		}
	}
}

func (s *Session) prepare(script string, piece syntax.Piece) (*statement, error) {
	st := &statement{script: script, piece: piece, sent: piece.Terminated()}
	if err := checkUTF8(st.sent); err != nil {
		return nil, st.place(refuse(err))
	}
	if len(s.variables) > 0 {
		filled, err := syntax.Substitute(st.sent, s.variables)
		if err != nil {
			return nil, st.place(refuse(err))
		}
		st.sent = filled
	}
	if tree, err := syntax.ParseStatement(st.sent); err != nil {
		st.syntaxErr, st.kind = err, syntax.Classify(st.sent)
	} else {
		st.tree, st.kind = tree, tree.Kind()
	}
	return st, nil
}

// checkUTF8 refuses what JSON would silently turn into U+FFFD.
func checkUTF8(text string) error {
	for i, r := range text {
		if _, size := utf8.DecodeRuneInString(text[i:]); r == utf8.RuneError && size == 1 {
			return syntax.Errorf(syntax.Span{Start: i, End: i + 1}, "the text is not UTF-8").WithHint("save it as UTF-8")
		}
	}
	return nil
}

// refuse gives a fault that was found before sending the shape of the server's refusals.
func refuse(err error) *Error {
	refusal := &Error{Code: CodeBadStatement, Message: err.Error()}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		refusal.Message, refusal.Hint, refusal.Span = fault.Msg, fault.Hint, &fault.Span
	}
	return refusal
}

func (st *statement) refuse(message string) *Error {
	return &Error{Code: CodeBadStatement, Message: message, Span: &st.piece.Span}
}
