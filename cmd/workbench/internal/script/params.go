package script

import (
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/notebooks"
)

// SetParam gives a parameter its value in each script that has it, and fails
// if none does. A notebook has those that it declares, and other SQL those that
// it mentions.
func SetParam(scripts []*Script, name, value string) error {
	found := false
	for _, s := range scripts {
		if s.notebook == nil && s.mentions(name) {
			s.declare(name, value)
		}
		if !slices.ContainsFunc(s.params, named(name)) {
			continue
		}
		params, err := notebooks.Override(s.params, map[string]string{name: value})
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		s.params, found = params, true
	}
	if !found {
		return fmt.Errorf("there is no parameter %s: a notebook declares one under params in its front matter, and SQL uses it as ${%[1]s}", name)
	}
	return nil
}

func named(name string) func(notebooks.Param) bool {
	return func(p notebooks.Param) bool { return strings.EqualFold(p.Name, name) }
}

func (s *Script) mentions(name string) bool {
	reference := "${" + strings.ToUpper(name) + "}"
	return slices.ContainsFunc(s.statements, func(st statement) bool { return strings.Contains(strings.ToUpper(st.Text), reference) })
}

// declare adds a parameter of the type that its value is written in.
func (s *Script) declare(name, value string) {
	p := notebooks.Param{Name: name}
	for _, p.Type = range []notebooks.ParamType{notebooks.Number, notebooks.Boolean, notebooks.Text} {
		if _, err := notebooks.Override([]notebooks.Param{p}, map[string]string{name: value}); err == nil {
			break
		}
	}
	s.params = append(slices.DeleteFunc(s.params, named(name)), p)
}
