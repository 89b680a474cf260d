package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// Question returns what the user must say yes to before a statement runs, or ""
// if it can simply run. Its variables must have been filled in, so that the
// question names the real target.
//
// cluster names a real cluster that the user has not yet agreed to write to,
// and is otherwise empty.
func Question(statement, cluster string) string {
	on := ""
	if cluster != "" {
		on = " on " + cluster
	}
	// Words, not the tree: a newer server may take text that does not parse here.
	switch {
	case hasPhrase(statement, "DELETE", "TOPIC"):
		return fmt.Sprintf("Run %s%s and delete its topic? Every record in the topic will be lost.", opening(statement), on)
	case hasPhrase(statement, "TERMINATE", "ALL"):
		return fmt.Sprintf("Terminate every persistent query%s? What they write to will stop being updated.", on)
	case cluster != "" && Writes(syntax.Classify(statement)):
		return fmt.Sprintf("Run %s%s? This is the first change to that cluster from here.", opening(statement), on)
	default:
		return ""
	}
}

func hasPhrase(statement, first, second string) bool {
	var last syntax.Token
	for t := range syntax.Code(statement) {
		if last.Is(first) && t.Is(second) {
			return true
		}
		last = t
	}
	return false
}

// opening returns a statement up to its target, as in DROP STREAM ORDERS. It
// stops before any value, which could be a secret.
func opening(statement string) string {
	var words []string
	for t := range syntax.Code(statement) {
		if t.Kind == syntax.Word && !slices.ContainsFunc(afterTarget, t.Is) {
			t.Text = t.Value()
		} else if t.Kind != syntax.QuotedName {
			break
		}
		words = append(words, t.Text)
	}
	return cmp.Or(strings.Join(words, " "), "this statement")
}

var afterTarget = []string{"AS", "DELETE", "SELECT", "VALUES", "WITH"}
