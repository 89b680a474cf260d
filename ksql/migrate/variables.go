package migrate

import (
	"regexp"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

var reference = regexp.MustCompile(`\$\{\w+\}`)

// variables are those of one file, by upper-case name.
type variables map[string]string

// takeOn carries out a DEFINE or UNDEFINE, and reports whether the statement is one.
func (v variables) takeOn(statement string) bool {
	filled, _ := syntax.Substitute(statement, v) // If that fails, so will preparing it.
	tree, err := syntax.ParseStatement(filled)
	if err != nil {
		return false
	}
	switch tree := tree.(type) {
	case *syntax.Define:
		v[strings.ToUpper(tree.Name)] = tree.Value
	case *syntax.Undefine:
		delete(v, strings.ToUpper(tree.Name))
	default:
		return false
	}
	return true
}
