package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/guard"
	"ksqlworkbench/server/rerun"
	"ksqlworkbench/server/results"
)

const maxStatements = 10_000 // of one cell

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

// script prepares statements in order, carrying the settings from each to the next.
type script struct {
	session  *ksql.Session
	params   []notebooks.Param
	readOnly bool
	settings int
}

// prepareRequest returns a cell's statements, with the settings of the cells above.
func prepareRequest(client *ksql.Client, request Request, readOnly bool) ([]*statement, error) {
	s := script{session: client.NewSession(), params: request.Params, readOnly: readOnly}
	if err := s.applyAbove(request.Above); err != nil {
		return nil, err
	}
	return s.prepareCell(request.SQL)
}

// pickOut returns a statement to be sent without the others, unless it or a setting before it is at fault.
func pickOut(statements []*statement, index int) (*statement, error) {
	for _, st := range statements[:index+1] {
		if st.err != nil && (st.index == index || st.kind == syntax.Setting) {
			return nil, errors.New(st.failure(st.err).Message)
		}
	}
	return statements[index], nil
}

// applyAbove takes on the settings of the cells above.
func (s *script) applyAbove(cells []string) error {
	for _, cell := range cells {
		for _, piece := range syntax.Split(cell) {
			if !isSetting(piece.Text) {
				continue
			}
			if st := s.prepare(piece); st.err != nil {
				return fmt.Errorf("a SET or DEFINE in a cell above must be put right first: %s", st.failure(st.err).Message)
			}
		}
	}
	return nil
}

// isSetting goes by the first word, which spares parsing all that is above each cell.
func isSetting(text string) bool { return beginsWith(text, "SET", "UNSET", "DEFINE", "UNDEFINE") }

func beginsWith(text string, words ...string) bool {
	for first := range syntax.Code(text) {
		return slices.ContainsFunc(words, first.Is)
	}
	return false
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

// prepareCell needs no server, so what a cell will do is known before any of it runs.
func (s *script) prepareCell(cell string) ([]*statement, error) {
	pieces := syntax.Split(cell)
	if len(pieces) > maxStatements {
		return nil, fmt.Errorf("the cell has %d statements, and the limit is %d", len(pieces), maxStatements)
	}
	statements := make([]*statement, len(pieces))
	at := cursor{text: cell, position: syntax.Position{Line: 1, Column: 1}}
	for i, piece := range pieces {
		st := s.prepare(piece)
		st.index, st.span.From = i, at.moveTo(piece.Start)
		st.start = at.position
		st.span.To = at.moveTo(piece.End)
		statements[i] = st
	}
	return statements, nil
}

func (s *script) prepare(piece syntax.Piece) *statement {
	st := &statement{piece: piece, kind: syntax.Unknown, session: s.session}
	if st.err = syntax.CheckLength(piece.Text); st.err != nil {
		return st
	}
	st.bound, st.err = notebooks.Bind(piece.Text, s.params, s.session.Variables())
	text := cmp.Or(st.bound.Text, piece.Text)
	st.tree = Parse(text)
	st.kind = KindOf(text, st.tree)
	if st.err == nil && s.readOnly {
		st.err = st.inSource(guard.CheckReadOnly(st.bound.Text))
	}
	if st.err == nil && st.kind == syntax.Setting {
		st.err = st.inSource(s.apply(st.bound.Text))
	}
	return st
}

func (s *script) apply(setting string) error {
	if s.settings++; s.settings > syntax.MaxSettings {
		return fmt.Errorf("this cell and those above it have more SETs and DEFINEs than the limit of %d", syntax.MaxSettings)
	}
	s.session = s.session.Clone()
	return s.session.Apply(setting)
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

// cursor walks forward through a text, counting as CodeMirror does and as people do.
type cursor struct {
	text     string
	offset   int
	units    int
	position syntax.Position
}

// moveTo returns a byte offset in UTF-16 units.
func (c *cursor) moveTo(offset int) int {
	offset = min(max(offset, c.offset), len(c.text))
	for _, r := range c.text[c.offset:offset] {
		c.units += utf16.RuneLen(r)
		if c.position.Column++; r == '\n' {
			c.position = syntax.Position{Line: c.position.Line + 1, Column: 1}
		}
	}
	c.offset = offset
	return c.units
}
