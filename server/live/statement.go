package live

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/rerun"
	"ksqlworkbench/server/results"
)

// statement is one statement of a cell, ready to send.
type statement struct {
	index int
	piece syntax.Piece
	// span and start are where the piece is in the cell.
	span  Span
	start syntax.Position
	kind  syntax.Kind
	bound notebooks.Bound
	// tree is that of the bound text. It is nil if that does not parse: a newer server may understand it all the same.
	tree syntax.Statement
	// session has the settings of the statements before this one.
	session *ksql.Session
	// err is why it must not be sent.
	err error
}

// Parse returns nil for a statement that does not parse.
func Parse(text string) syntax.Statement {
	tree, err := syntax.ParseStatement(text)
	if err != nil {
		return nil
	}
	return tree
}

// KindOf is syntax.Classify for a statement that has been through Parse.
func KindOf(text string, tree syntax.Statement) syntax.Kind {
	if tree == nil {
		return syntax.Classify(text)
	}
	return tree.Kind()
}

func (st *statement) isQuery() bool {
	return st.kind == syntax.Pull || st.kind == syntax.Push || st.kind == syntax.Print
}

var reference = regexp.MustCompile(`\$\{(\w+)\}`)

// references returns the names of the parameters and variables that a statement uses, in lower case.
func (st *statement) references() (names []string) {
	for t := range syntax.Code(st.piece.Text) {
		for _, match := range reference.FindAllStringSubmatch(t.Text, -1) {
			names = append(names, strings.ToLower(match[1]))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ownSession returns a session that the statement may change, and that leaves its bound text alone.
func (st *statement) ownSession() *ksql.Session {
	if strings.Contains(st.bound.Text, "${") && st.kind != syntax.Setting {
		return st.session.WithoutVariables()
	}
	return st.session.Clone()
}

// runAsWritten sends the statement behind blanks that put it where it is in the
// cell, so that a line and column in the server's message are the cell's.
func (st *statement) runAsWritten(ctx context.Context, session *ksql.Session) (*ksql.Result, error) {
	margin := strings.Repeat("\n", st.start.Line-1) + strings.Repeat(" ", st.start.Column-1)
	result, err := session.Run(ctx, margin+st.bound.Text)
	if refusal, ok := errors.AsType[*ksql.Error](err); ok && refusal.Span != nil {
		refusal.Span = new(refusal.Span.Shift(-len(margin)))
	}
	return result, st.inSource(err)
}

// inSource turns an error with a place in the bound text into a *syntax.Error in the piece.
func (st *statement) inSource(err error) error {
	if refusal, ok := errors.AsType[*ksql.Error](err); ok && refusal.Span != nil {
		return &syntax.Error{Span: st.bound.Source(*refusal.Span), Msg: refusal.Message, Hint: refusal.Hint}
	}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return &syntax.Error{Span: st.bound.Source(fault.Span), Msg: fault.Msg, Hint: fault.Hint}
	}
	return err
}

func (st *statement) failure(err error) *Failure {
	failure := &Failure{Message: results.Redact(st.bound.Text, err.Error())}
	if refusal, ok := errors.AsType[*ksql.Error](err); ok {
		failure.Hint = refusal.Hint
	}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		at := cursor{text: st.piece.Text, units: st.span.From}
		failure.Hint, failure.Span = fault.Hint, &Span{From: at.moveTo(fault.Span.Start), To: at.moveTo(fault.Span.End)}
	}
	if halt, ok := errors.AsType[*rerun.Halt](err); ok {
		failure.Hint = "put the first statement that remains right, and run them all; keep them until then, since they may be the only copy"
		failure.Tables = []results.Table{{Title: "Done", Text: cmp.Or(halt.Done, "Nothing")}, {Title: "Still to do", Text: halt.Remaining, Runnable: true}}
	}
	return failure
}
