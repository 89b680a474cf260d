package live

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/guard"
)

const maxStatements = 10_000 // of one cell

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
