package guard

import (
	"errors"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// readingProperties change only what a query reads or when it emits.
var readingProperties = []string{
	"auto.offset.reset",
	"cache.max.bytes.buffering",
	"statestore.cache.max.bytes",
	"ksql.query.pull.table.scan.enabled",
}

// Writes reports whether a statement of this kind can change anything on the server.
func Writes(kind syntax.Kind) bool {
	switch kind {
	case syntax.Pull, syntax.Push, syntax.Print, syntax.Show, syntax.Assert, syntax.Setting:
		return false
	default:
		return true
	}
}

// CheckReadOnly refuses one statement, with a *syntax.Error in its text, unless
// it parses and only reads.
func CheckReadOnly(statement string) error {
	tree, err := syntax.ParseStatement(statement)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return syntax.Errorf(fault.Span, "%s (read-only access sends only what it can parse)", fault.Msg).WithHint(fault.Hint)
	}
	if err != nil {
		return err
	}
	if Writes(tree.Kind()) {
		return syntax.Errorf(tree, "the connection is read-only, so it does not run %s", opening(statement)).
			WithHint("SELECT, PRINT, SHOW, DESCRIBE and EXPLAIN work")
	}
	if set, ok := tree.(*syntax.Set); ok {
		return checkProperty(set.Name, set)
	}
	return nil
}

func checkProperty(name string, at syntax.Node) error {
	if slices.Contains(readingProperties, strings.TrimPrefix(name, "ksql.streams.")) {
		return nil
	}
	return syntax.Errorf(at, "access is read-only, so %s cannot be set", syntax.QuoteString(name)).
		WithHint("these can: " + strings.Join(readingProperties, ", "))
}
