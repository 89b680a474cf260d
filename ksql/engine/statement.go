package engine

import (
	"errors"
	"maps"

	"ksqlworkbench/ksql/syntax"
)

// Session is what a request brings besides its SQL. The engine keeps none.
type Session struct {
	Properties map[string]string
	Variables  map[string]string
}

// Statement is one statement of a script, with its variables filled in.
type Statement struct {
	Tree syntax.Statement
	Text string
	Span syntax.Span // in the script
	// Session is in force for this statement, and has its SET or DEFINE
	// applied. Property names have lost the prefix "ksql.streams.".
	Session Session

	substituted bool   // the tree's spans are not the script's
	warning     string // about what it did to the session
}

// Parse reads a script, applying each SET, UNSET, DEFINE and UNDEFINE to the
// statements after it. Every error is an *Error.
func Parse(script string, session Session) ([]*Statement, error) {
	trees, err := syntax.Parse(script)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, &Error{Kind: BadSyntax, Msg: fault.Msg, Hint: fault.Hint, Span: fault.Span}
	}
	if session.Properties, err = normalizeProperties(session.Properties); err != nil {
		return nil, &Error{Msg: err.Error()}
	}
	statements, definitions := make([]*Statement, len(trees)), 0
	for i, tree := range trees {
		s := &Statement{Tree: tree, Text: tree.Range().In(script), Span: tree.Range(), Session: session}
		switch tree.(type) {
		case *syntax.Define, *syntax.Undefine:
			if definitions++; definitions > syntax.MaxSettings {
				return nil, s.Blame(syntax.Errorf(tree, "the script has more DEFINEs and UNDEFINEs than the limit of %d", syntax.MaxSettings))
			}
		}
		if err := s.substitute(); err != nil {
			return nil, s.Blame(err)
		}
		if err := s.applyToSession(); err != nil {
			return nil, s.Blame(syntax.Errorf(s.Tree, "%v", err))
		}
		statements[i], session = s, s.Session
	}
	return statements, nil
}

func (s *Statement) substitute() error {
	text, err := syntax.Substitute(s.Text, s.Session.Variables)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		fault.Span = fault.Span.Shift(s.Span.Start)
		return fault
	}
	if text != s.Text {
		s.Text, s.substituted = text, true
		s.Tree, err = syntax.ParseStatement(text)
	}
	return err
}

func (s *Statement) applyToSession() (err error) {
	session := &s.Session
	switch tree := s.Tree.(type) {
	case *syntax.Set:
		session.Properties, err = setProperty(session.Properties, tree.Name, &tree.Value)
	case *syntax.Unset:
		session.Properties, err = setProperty(session.Properties, tree.Name, nil)
	case *syntax.Define:
		session.Variables = withoutVariable(session.Variables, tree.Name)
		session.Variables[tree.Name] = tree.Value
	case *syntax.Undefine:
		if _, ok := syntax.LookupVariable(session.Variables, tree.Name); !ok {
			s.warning = "There is no variable " + tree.Name + " to undefine."
		}
		session.Variables = withoutVariable(session.Variables, tree.Name)
	}
	return err
}

func withoutVariable(variables map[string]string, name string) map[string]string {
	rest := map[string]string{}
	maps.Copy(rest, variables)
	syntax.DeleteVariable(rest, name)
	return rest
}
