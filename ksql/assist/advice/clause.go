package advice

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// clauseOrder has the first words of a query's clauses. The rules find clauses
// by their tokens, as a query that does not parse has no tree.
var clauseOrder = []string{"SELECT", "FROM", "WINDOW", "WHERE", "GROUP", "PARTITION", "HAVING", "EMIT", "LIMIT"}

func startsClause(t *token) bool {
	switch {
	case t.is("GROUP", "PARTITION"):
		return t.next.is("BY")
	case t.is("EMIT"):
		return t.next.is("CHANGES", "FINAL")
	case t.is("FROM"):
		return !t.prev.is("DISTINCT")
	default:
		return t.is(clauseOrder...)
	}
}

func rank(clause run) int { return slices.Index(clauseOrder, clause.first.Value()) }

// clauses returns those of the statement's first query, as they are written.
func (s *statement) clauses() []run { return clausesFrom(s.first.until(oneOf("SELECT"))) }

func clausesFrom(t *token) []run {
	var clauses []run
	for startsClause(t) && (clauses == nil || !t.is("SELECT")) {
		next := t.next.until(func(t *token) bool { return startsClause(t) || t.is("UNION") })
		clauses, t = append(clauses, run{t, next.prev}), next
	}
	return clauses
}

func (s *statement) clause(word string) (run, bool) {
	clause := first(s.clauses(), func(clause run) bool { return clause.first.is(word) })
	return clause, clause.first != nil
}

// addClause puts a clause in its place, on a line of its own if FROM has one.
func (s *statement) addClause(text string) Edit {
	clauses, gap := s.clauses(), " "
	if from, ok := s.clause("FROM"); ok {
		gap = s.gapBefore(from.first)
	}
	word, _, _ := strings.Cut(text, " ")
	next := first(clauses, func(clause run) bool { return rank(clause) > slices.Index(clauseOrder, word) }).first
	switch {
	case next == nil:
		return s.after(clauses[len(clauses)-1], gap+text)
	case s.hasCommentBefore(next): // It stays with the clause that it follows.
		return s.before(next, text+s.gapBefore(next))
	default:
		return s.after(next.prev, s.gapBefore(next)+text)
	}
}

// kindOfResult says what the query that starts at a SELECT makes, as far as its tokens show.
func (s *statement) kindOfResult(query *token) syntax.SourceType {
	for _, clause := range clausesFrom(query) {
		source := s.catalog.Sources[clause.first.next.Value()]
		if clause.first.is("GROUP") || clause.first.is("FROM") && source != nil && source.IsTable() {
			return syntax.Table
		}
	}
	return syntax.Stream
}
