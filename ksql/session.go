package ksql

import (
	"maps"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// A Session runs statements and remembers what the server does not: the
// properties from SET and the variables from DEFINE.
//
// It fills in variables itself and never sends them, since ksqlDB's own filling
// in can run a value as SQL. A session with no variables sends text untouched.
//
// A Session belongs to one goroutine. Give another goroutine a [Session.Clone].
type Session struct {
	client     *Client
	properties map[string]string
	variables  map[string]string
	onWait     func(CommandStatus)
}

// NewSession returns a session with no properties and no variables.
func (c *Client) NewSession() *Session {
	return &Session{client: c, properties: map[string]string{}, variables: map[string]string{}}
}

// Clone returns a session that starts as this one is and then goes its own way.
func (s *Session) Clone() *Session {
	return &Session{client: s.client, properties: s.Properties(), variables: s.Variables(), onWait: s.onWait}
}

// WithoutVariables returns a clone that has no variables, for text whose values the caller has bound itself.
func (s *Session) WithoutVariables() *Session {
	clone := s.Clone()
	clear(clone.variables)
	return clone
}

// OnWait sets a function to call when the server has queued a command instead of
// finishing it, and again when its status changes, while the statement's call goes on waiting.
func (s *Session) OnWait(handle func(CommandStatus)) { s.onWait = handle }

// Properties returns a copy of the properties that are set.
func (s *Session) Properties() map[string]string { return maps.Clone(s.properties) }

// Variables returns a copy of the variables that are defined.
func (s *Session) Variables() map[string]string { return maps.Clone(s.variables) }

// Set sets a property. Unlike a SET statement, it does not have the server check it.
func (s *Session) Set(name, value string) {
	s.Unset(name)
	s.properties[name] = value
}

// Unset removes a property, whether it was set with or without "ksql.streams." in front.
func (s *Session) Unset(name string) {
	const prefix = "ksql.streams."
	name = strings.TrimPrefix(name, prefix)
	delete(s.properties, name)
	delete(s.properties, prefix+name)
}

// Apply carries out a SET, UNSET, DEFINE or UNDEFINE without asking the server.
func (s *Session) Apply(sql string) error {
	st, err := s.prepareOnly(sql)
	switch {
	case err != nil || st == nil:
		return err
	case st.syntaxErr != nil:
		return st.place(refuse(st.syntaxErr))
	case st.kind != syntax.Setting:
		return st.refuse("expected SET, UNSET, DEFINE or UNDEFINE")
	}
	s.apply(st)
	return nil
}

// apply carries out a statement that concerns only the session, and reports whether it was one.
func (s *Session) apply(st *statement) (answer Entities, applied bool) {
	header := EntityHeader{StatementText: st.sent}
	switch tree := st.tree.(type) {
	case *syntax.Set:
		s.Set(tree.Name, tree.Value)
	case *syntax.Unset:
		s.Unset(tree.Name)
	case *syntax.Define:
		syntax.DeleteVariable(s.variables, tree.Name)
		s.variables[tree.Name] = tree.Value
	case *syntax.Undefine:
		if !syntax.DeleteVariable(s.variables, tree.Name) {
			message := "Cannot undefine variable '" + tree.Name + "', which was never defined"
			answer = Entities{withEntityType(&WarningEntity{EntityHeader: header, Message: message})}
		}
	case *syntax.ShowList:
		if tree.Subject != syntax.Variables {
			return nil, false
		}
		answer = Entities{withEntityType(&VariableList{EntityHeader: header, Variables: s.listVariables()})}
	default:
		return nil, false
	}
	return answer, true
}

func (s *Session) listVariables() (list []Variable) {
	for _, name := range slices.Sorted(maps.Keys(s.variables)) {
		list = append(list, Variable{Name: name, Value: s.variables[name]})
	}
	return list
}
