package ksql

import (
	"context"
	"errors"

	"ksqlworkbench/ksql/syntax"
)

// A Statement is KSQL with its values bound: a [Query], a [Definition], or text given to [SQL].
// It may begin with SET statements, which then hold for it alone.
type Statement interface {
	SQL() (string, error)
}

// SQL is a statement written in KSQL, in which each ? stands for the next argument, as for [Value]:
//
//	ksql.SQL("SELECT * FROM totals WHERE id = ?", id)
//
// An argument can come from a user, and the text must not. In IN (?) it may be a
// slice. It may also be an [Expr], such as a [Col] whose name is not known in advance.
func SQL(text string, args ...any) Statement {
	filled, err := bind(text, args)
	return bound{filled, err}
}

type bound struct {
	text string
	err  error
}

func (b bound) SQL() (string, error) { return b.text, b.err }

func (b bound) String() string { return textOr(b.SQL()) }

// A Querier is a [*Client], or a [*Session] whose properties and variables are to apply.
type Querier interface {
	// scratch returns a session that the caller may change.
	scratch() *Session
}

func (c *Client) scratch() *Session { return c.NewSession() }

func (s *Session) scratch() *Session { return s.Clone() }

// Exec runs statements other than SELECT and PRINT in order, until one fails.
// If one of them was not built properly, it runs none.
func Exec(ctx context.Context, on Querier, statements ...Statement) (err error) {
	scripts := make([]string, len(statements))
	for i, s := range statements {
		if scripts[i], err = s.SQL(); err != nil {
			return err
		}
	}
	for _, script := range scripts {
		if _, err := on.scratch().Execute(ctx, script); err != nil {
			return err
		}
	}
	return nil
}

// ready carries out a Statement's settings in a session of its own, and returns what follows them.
func ready(ctx context.Context, on Querier, s Statement) (*Session, *statement, error) {
	script, err := s.SQL()
	if err != nil {
		return nil, nil, err
	}
	session, pieces := on.scratch(), syntax.Split(script)
	for i, piece := range pieces {
		st, err := session.prepare(script, piece)
		switch {
		case err != nil:
			return nil, nil, err
		case i == len(pieces)-1:
			return session, st, nil
		case st.kind != syntax.Setting:
			return nil, nil, st.refuse("expected one statement, with only settings before it")
		}
		if _, err := session.execute(ctx, st); err != nil {
			return nil, nil, err
		}
	}
	return nil, nil, refuse(errors.New("expected a statement, found none"))
}

func explain(ctx context.Context, on Querier, s Statement) (*QueryDescription, error) {
	session, st, err := ready(ctx, on, s)
	if err != nil {
		return nil, err
	}
	return session.explain(ctx, st)
}

func (s *Session) explain(ctx context.Context, st *statement) (*QueryDescription, error) {
	const prefix = "EXPLAIN "
	explained, err := Ask[*ExplainedQuery](ctx, s.WithoutVariables(), prefix+st.sent)
	if err != nil {
		return nil, st.placeAfter(prefix, err)
	}
	return &explained.Query, nil
}

// Describe finds a stream or table by its exact name, as for [Col].
func (c *Client) Describe(ctx context.Context, source string) (SourceDescription, error) {
	described, err := Ask[*DescribedSource](ctx, c.NewSession(), "DESCRIBE "+syntax.Backquote(source))
	if refusal, ok := errors.AsType[*Error](err); ok {
		refusal.Span = nil // It is in text that the caller has not seen.
	}
	if err != nil {
		return SourceDescription{}, err
	}
	return described.Source, nil
}
