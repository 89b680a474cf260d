package assist

import (
	"slices"

	"ksqlworkbench/ksql/syntax"
)

// The blank "clause" stands for a join or any clause after it, and "later" for
// any clause after WINDOW.
var (
	clauseForms = forms(`
		FROM source AS_name|name? clause
		INNER JOIN
		LEFT|RIGHT|FULL OUTER_JOIN|JOIN
		JOIN source AS_name|name? ON
		JOIN source AS_name|name? WITHIN number_unit|() GRACE_PERIOD_number_unit? ON
		JOIN source AS_name|name? WITHIN ( number unit , number unit
		WINDOW TUMBLING|HOPPING|SESSION () later
		WINDOW TUMBLING ( SIZE number unit ,_RETENTION_number_unit? , GRACE_PERIOD number unit
		WINDOW HOPPING ( SIZE number unit , ADVANCE_BY number unit ,_RETENTION_number_unit? , GRACE_PERIOD number unit
		WINDOW SESSION ( number unit ,_RETENTION_number_unit? , GRACE_PERIOD number unit
		GROUP|PARTITION BY
		EMIT CHANGES|FINAL LIMIT`)

	// clauseOrder has the first word of each clause, and the ways to begin it.
	clauseOrder = []struct {
		word    string
		phrases []string
	}{
		{"FROM", nil},
		{"JOIN", []string{"JOIN", "LEFT JOIN", "RIGHT JOIN", "INNER JOIN", "FULL OUTER JOIN"}},
		{"WINDOW", []string{"WINDOW"}},
		{"WHERE", []string{"WHERE"}},
		{"GROUP", []string{"GROUP BY"}},
		{"PARTITION", []string{"PARTITION BY"}},
		{"HAVING", []string{"HAVING"}},
		{"EMIT", []string{"EMIT CHANGES", "EMIT FINAL"}},
		{"LIMIT", []string{"LIMIT"}},
	}
)

// opensClause reports whether the last token begins a clause or a part of a join.
func (ts tokens) opensClause() bool {
	switch t, earlier := ts.last(), ts[:len(ts)-1]; {
	case is(earlier.last(), ".", "->") && !t.Is("FROM"):
		return false
	case t.Is("FROM"):
		return !earlier.last().Is("DISTINCT")
	case is(t, "EMIT", "PARTITION"): // These can be names too.
		return earlier.endsOperand()
	default:
		return is(t, "SELECT", "INNER", "LEFT", "RIGHT", "FULL", "JOIN", "ON", "WINDOW", "WHERE", "GROUP", "HAVING", "LIMIT")
	}
}

// clauses cuts a query's tokens before each word that opens one.
func (ts tokens) clauses() []tokens {
	var clauses []tokens
	for i, t := range ts {
		if ts[:i+1].opensClause() {
			clauses = append(clauses, nil)
		}
		if len(clauses) > 0 {
			clauses[len(clauses)-1] = append(clauses[len(clauses)-1], t)
		}
	}
	return clauses
}

// wholeQuery returns the clauses on both sides of the place, with a name in its gap.
func (p place) wholeQuery() []tokens {
	return slices.Concat(p.before, tokens{{Kind: syntax.QuotedName, Text: "``"}}, p.after).clauses()
}

func hasClause(clauses []tokens, word string) bool {
	return slices.ContainsFunc(clauses, func(clause tokens) bool { return clause[0].Is(word) })
}

func (p place) inQuery() []Option {
	clauses := p.before.clauses()
	if len(clauses) == 0 {
		return nil
	}
	clause := clauses[len(clauses)-1]
	switch word := clause[0].Value(); {
	case word == "SELECT" || word == "ON" || word == "WHERE" || word == "HAVING":
		return p.inExpression(clause[1:].levels(), p.scope(word))
	case (word == "GROUP" || word == "PARTITION") && len(clause) > 1:
		return p.inExpression(clause[2:].levels(), p.scope(word))
	default:
		return p.follow(clauseForms, slices.Concat(clause.levels()...))
	}
}

// laterClauses offers the clauses that can come after one, and that the query
// does not have yet.
func (p place) laterClauses(word string) []Option {
	query := p.wholeQuery()
	unfit := map[string]bool{
		"HAVING":       !hasClause(query, "GROUP"),
		"PARTITION BY": hasClause(query, "GROUP") || hasClause(query, "WINDOW"),
		"EMIT FINAL":   !hasClause(query, "WINDOW"),
		"LIMIT":        is(p.before[0], "CREATE", "INSERT"),
	}
	var phrases []string
	passed := false
	for _, clause := range clauseOrder {
		if passed && (clause.word == "JOIN" || !hasClause(query, clause.word)) {
			phrases = append(phrases, clause.phrases...)
		}
		passed = passed || clause.word == word
	}
	return keywords(slices.DeleteFunc(phrases, func(phrase string) bool { return unfit[phrase] })...)
}
