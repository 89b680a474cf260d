package plan

import (
	"fmt"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// namer makes up names for the columns that a query leaves unnamed. Most queries
// leave none, so it does nothing until it is asked.
type namer struct {
	columns []column // their names are taken from the start
	taken   map[string]bool
	next    map[series]int // all numbers before it are taken
}

type series struct {
	base  string
	first int
}

func (s *scope) namer() *namer { return &namer{columns: s.columns} }

// claim takes a name, and reports whether it was free.
func (names *namer) claim(name string) bool {
	if names.taken == nil {
		names.taken, names.next = map[string]bool{}, map[series]int{}
		for _, c := range names.columns {
			names.taken[c.name] = true
		}
	}
	free := !names.taken[name]
	names.taken[name] = true
	return free
}

// nameFor names an expression that is not a column: a struct's field after the
// field, and anything else by number.
func (names *namer) nameFor(e syntax.Expr) string {
	if field, ok := e.(*syntax.FieldRef); ok {
		return names.unique(field.Field.Text)
	}
	return names.numbered("KSQL_COL", 0)
}

func (names *namer) unique(name string) string {
	if names.claim(name) {
		return name
	}
	base := strings.TrimRight(name, "0123456789")
	if base, numbered := strings.CutSuffix(base, "_"); numbered && base+"_" != name {
		return names.numbered(base, 1)
	}
	return names.numbered(name, 1)
}

func (names *namer) numbered(base string, first int) string {
	for n := max(first, names.next[series{base, first}]); ; n++ {
		if name := fmt.Sprintf("%s_%d", base, n); names.claim(name) {
			names.next[series{base, first}] = n + 1
			return name
		}
	}
}
