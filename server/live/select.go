package live

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
)

// Selects goes through a notebook's cells in order, and picks out their SELECTs. It needs no server.
type Selects struct {
	script script
	// fault is that of a setting, which spoils every SELECT after it.
	fault error
	// uses has what the settings so far refer to.
	uses []string
}

// NewSelects binds params. With readOnly, statements and settings must pass guard.CheckReadOnly.
func NewSelects(client *ksql.Client, params []notebooks.Param, readOnly bool) *Selects {
	return &Selects{script: script{session: client.NewSession(), params: params, readOnly: readOnly}}
}

// Next takes the next cell, whose push queries start as in Request.From.
func (s *Selects) Next(cell, from string) (selects []Select) {
	for _, piece := range syntax.Split(cell) {
		if !isSetting(piece.Text) && !beginsWith(piece.Text, "SELECT") {
			continue
		}
		st := s.script.prepare(piece)
		st.start = syntax.Position{Line: 1, Column: 1}
		if !isSetting(piece.Text) {
			selects = append(selects, s.selectOf(st, from))
		} else if s.uses = append(s.uses, st.references()...); st.err != nil && s.fault == nil {
			s.fault = fmt.Errorf("a SET or DEFINE above must be put right first: %s", st.failure(st.err).Message)
		}
	}
	return selects
}

func (s *Selects) selectOf(st *statement, from string) Select {
	switch {
	case s.fault != nil:
		st.err = s.fault
	case st.err != nil:
	case st.kind == syntax.Push:
		st.err = CheckFrom(from)
	case st.kind == syntax.Pull:
		from = ""
	default:
		st.err = errors.New("the statement is not one SELECT")
	}
	return Select{statement: st, from: from, Uses: slices.Concat(s.uses, st.references())}
}

// A Select is a push or pull query with its settings. It can be opened any number of times, from any goroutine.
type Select struct {
	// Uses names the parameters and variables that it or its settings refer to, in lower case.
	Uses []string

	statement *statement
	from      string
}

// Text is the statement as it is sent, but for the columns that are added to it.
func (s Select) Text() string { return s.statement.bound.Text }

// IsPull tells a pull query from a push query.
func (s Select) IsPull() bool { return s.statement.kind == syntax.Pull }

// Err says why it cannot be opened.
func (s Select) Err() error { return s.statement.err }

// Explain words one of its errors with no secret in it.
func (s Select) Explain(err error) string { return s.statement.failure(err).Message }

// Sources names what it reads, if it parses.
func (s Select) Sources() []string { return sourcesOf(s.statement.tree) }

// Identity is the same for two that give the same rows on one connection,
// whatever their spacing, comments and letter case.
func (s Select) Identity() string {
	var words []string
	for t := range syntax.Code(s.Text()) {
		switch {
		case t.Kind == syntax.Word:
			words = append(words, strings.ToUpper(t.Text))
		case !t.Is(";"):
			words = append(words, t.Text)
		}
	}
	return fmt.Sprintf("%q %q %q", words, s.statement.session.Properties(), s.from)
}

// Read runs the query until it ends or ctx does. Rows have their Time where it can be had.
// opened is called before anything is put in out. A source that does not exist gives a *MissingError.
func (s Select) Read(ctx context.Context, log *slog.Logger, opened func(Header), out Sink) (ending Ending, err error) {
	if s.Err() != nil {
		return ending, s.Err()
	}
	err = contain(log, func() error {
		q, err := openUnattended(ctx, s.statement, s.from)
		if err != nil {
			return err
		}
		opened(q.header)
		ending, err = q.read(ctx, out, log)
		return err
	})
	return ending, err
}
