package advice

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// slips explain a syntax error. The first whose pattern covers the token at
// fault, and whose function returns something, wins.
//
// A pattern is a series of keywords and symbols, with | between alternatives,
// and of the classes in tokenClasses. The function gets the tokens that matched.
var slips = []struct {
	name, pattern string
	explain       func(s *statement, m []*token) *draft
}{
	{"curly-quotes", "<any>", curlyQuotes},

	{"describe-extended", "DESCRIBE EXTENDED <name>", describeExtended},
	{"terminate-query", "TERMINATE QUERY", terminateQuery},
	{"registered-topics", "SHOW|LIST REGISTERED TOPICS", registeredTopics},
	{"register-topic", "REGISTER TOPIC", registerTopic},
	{"drop-topic", "DROP TOPIC <any>", dropTopic},
	{"run-script", "RUN SCRIPT", runScript},
	{"view", "CREATE|REPLACE MATERIALIZED VIEW", view},
	{"view", "CREATE|REPLACE VIEW", view},
	{"with-query", "WITH <name> AS (", withQuery},
	{"update", "UPDATE <name> SET", update},
	{"delete", "DELETE FROM <name>", deleteFrom},
	{"several-rows", ") , (", severalRows},

	{"trailing-comma", ", )|]|>|FROM", trailingComma},
	{"primary-key-clause", ", PRIMARY KEY ( <any>", primaryKeyClause},
	{"not-null", "NOT NULL", notNull},
	{"decimal-digits", "DECIMAL ( <number> )", decimalWithoutScale},
	{"decimal-digits", "DECIMAL <any>", bareDecimal},
	{"hyphen-in-name", "<word> - <word>|<number>", hyphenInName},

	{"top", "SELECT TOP <number>", top},
	{"select-distinct", "SELECT DISTINCT", selectDistinct},
	{"count-distinct", "COUNT ( DISTINCT", countDistinct},
	{"order-by", "ORDER BY", orderBy},
	{"offset", "OFFSET <number>", offset},
	{"over", ") OVER (", over},
	{"subquery", "( SELECT", subquery},
	{"union", "UNION ALL|SELECT", union},
	{"comma-join", ", <name>", commaJoin},
	{"clause-order", "WINDOW|WHERE|GROUP|PARTITION|HAVING|EMIT", clauseOutOfOrder},
	{"no-from", "<end>", noFrom},

	{"double-equals", "= =", doubleEquals},
	{"postfix-cast", ": : <word>", postfixCast},
	{"ilike", "ILIKE <any>", ilike},
	{"dot-for-field", "<name> . <name> . <word>", dottedPath},

	{"no-semicolon", "SELECT|CREATE|DROP|ALTER|INSERT|SHOW|LIST|DESCRIBE|EXPLAIN|PRINT|ASSERT|TERMINATE|PAUSE|RESUME|SET|UNSET|DEFINE|UNDEFINE <any>", noSemicolon},
	{"unquoted-setting", "<any>", unquotedSetting},
	{"unquoted-property", "= <name>", unquotedProperty},
	{"reserved-word", "<word>", reservedWord},
}

var tokenClasses = map[string]func(*token) bool{
	"<any>":    func(*token) bool { return true },
	"<name>":   (*token).isName,
	"<word>":   func(t *token) bool { return t.Kind == syntax.Word },
	"<number>": func(t *token) bool { return t.Kind == syntax.Number },
	"<end>":    func(t *token) bool { return t.Kind == syntax.EOF || t.is(";") },
}

// unreadable explains why the statement has no tree.
func (s *statement) unreadable() *Finding {
	if s.unbound {
		return s.relay(s.failure).from("variable")
	}
	at := s.tokenAt(s.failure.Span.Start)
	for _, slip := range slips {
		pattern := strings.Fields(slip.pattern)
		start := at
		for range pattern {
			if m := match(pattern, start); m != nil {
				if found := slip.explain(s, m).from(slip.name); found != nil {
					return found
				}
			}
			start = start.prev
		}
	}
	d := s.offerSpelling(s.failure)
	switch {
	case at.Kind == syntax.Unclosed:
		d.unlessContinued()
	case at.is(structural...) && strings.HasSuffix(s.failure.Hint, syntax.Backquote(at.Value())):
		d.Hint = "Something is missing before it."
	}
	return d.from("syntax")
}

func match(pattern []string, t *token) []*token {
	var matched []*token
	for _, part := range pattern {
		fits := func(option string) bool {
			class, isClass := tokenClasses[option]
			return isClass && class(t) || t.is(option)
		}
		if !slices.ContainsFunc(strings.Split(part, "|"), fits) {
			return nil
		}
		matched, t = append(matched, t), t.next
	}
	return matched
}

// offerSpelling relays an error, with a fix if its hint names a word that is spelt nearly alike.
func (s *statement) offerSpelling(err *syntax.Error) *draft {
	d, meant := s.relay(err), err.Meant()
	if meant == "" || !s.verbatim(err.Span) || s.tokenAt(err.Span.Start).Span != err.Span {
		return d
	}
	if written := s.written(err.Span); written == strings.ToLower(written) && !strings.HasPrefix(meant, "`") {
		meant = strings.ToLower(meant)
	}
	return d.choice("Write "+meant, "that it is a typing mistake.", s.replace(err.Span, meant))
}
