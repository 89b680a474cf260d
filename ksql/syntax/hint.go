package syntax

import "strings"

const (
	noOrderBy  = "KSQL has no ORDER BY, as a stream has no last row; TOPK gives the largest values of a group"
	noSubquery = "KSQL has no subqueries or views; give the inner query a name with CREATE STREAM or TABLE … AS SELECT"
	noUnion    = "KSQL has no UNION; merge streams with INSERT INTO … SELECT"
)

// foreignStatements are first words from other SQLs and from ksqlDB's command line.
var foreignStatements = map[string]string{
	"UPDATE": "INSERT the whole row again with the same key; columns left out become NULL",
	"DELETE": "insert the key alone through a stream on the table's topic with VALUE_FORMAT='KAFKA'",
	"WITH":   noSubquery,
	"RUN":    "paste the script's text instead",
}

// hint guesses what the writer meant, at a token that does not fit.
func (p *parser) hint(expected string) string {
	switch {
	case p.prev.Is("ORDER") && p.at("BY"), p.at("ORDER", "BY"):
		return noOrderBy
	case p.prev.Is("UNION"), p.at("UNION"):
		return noUnion
	case p.at("(", "SELECT"), p.prev.Is("(") && p.at("SELECT"), p.at("VIEW"), p.at("MATERIALIZED"):
		return noSubquery
	case p.prev.Is("DESCRIBE") && p.at("EXTENDED"):
		return "EXTENDED goes after the name"
	case p.prev.Is("(") && p.at("DISTINCT"):
		return "use COUNT_DISTINCT(x)"
	case p.at("DISTINCT"):
		return "use GROUP BY … HAVING COUNT(*) = 1"
	case p.prev.Is("=") && p.at("="):
		return "compare with a single ="
	case p.prev.Is(",") && (p.at(")") || p.at("FROM")):
		return "remove the comma before it"
	case p.tok.Kind == QuotedName && strings.HasPrefix(p.tok.Text, `"`):
		return "text goes in single quotes; double quotes make a name"
	case p.tok.Kind == Illegal && strings.ContainsAny(p.tok.Text, "‘’“”"):
		return "use straight quotes"
	case p.tok.Kind == Word:
		return p.wordHint(expected)
	default:
		return ""
	}
}

func (p *parser) wordHint(expected string) string {
	word := p.tok.Value()
	_, startsStatement := statementForms[word]
	switch {
	case expected == "';'" && startsStatement:
		return "end the statement before it with a semicolon"
	case expected == "';'" && clauseWords[word]:
		return "clauses go in the order FROM, JOIN, WINDOW, WHERE, GROUP BY, PARTITION BY, HAVING, EMIT, LIMIT"
	case reserved[word] && strings.HasSuffix(expected, "name"):
		return word + " is a reserved word; to use it as a name, write " + QuoteName(word)
	default:
		return DidYouMean(word, keywordsIn(expected))
	}
}

func keywordsIn(text string) []string {
	var keywords []string
	for t := range Scan(text) {
		if t.Kind == Word && t.Text == t.Value() {
			keywords = append(keywords, t.Text)
		}
	}
	return keywords
}
