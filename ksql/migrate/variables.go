package migrate

import (
	"regexp"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

var reference = regexp.MustCompile(`\$\{\w+\}`)

// variables are those of one file, by upper-case name.
type variables map[string]string

// takeOn carries out a DEFINE or UNDEFINE, and reports whether the statement is one.
// It goes by tokens, as ksql-migrations takes a reserved word such as topic for a name.
func (v variables) takeOn(statement string) bool {
	filled, _ := syntax.Substitute(statement, v) // If that fails, so will preparing it.
	switch t := slices.Collect(syntax.Code(filled)); {
	case len(t) == 5 && t[0].Is("DEFINE") && t[2].Is("=") && t[3].Kind == syntax.String:
		v[strings.ToUpper(t[1].Value())] = t[3].Value()
	case len(t) == 3 && t[0].Is("UNDEFINE"):
		delete(v, strings.ToUpper(t[1].Value()))
	default:
		return false
	}
	return true
}
