package results

import (
	"regexp"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// MaskStatement returns a statement with the secrets in its own text hidden.
// It goes by tokens, so that it also covers a statement with a mistake in it.
func MaskStatement(statement string) string {
	kind := syntax.Classify(statement)
	setsValues := kind != syntax.Pull && kind != syntax.Push && kind != syntax.Persistent // WHERE token = 'a' is data.
	var masked strings.Builder
	var name, equals syntax.Token
	copied := 0
	for t := range syntax.Scan(statement) {
		text := maskWithin(t)
		if t.Kind != syntax.Comment {
			if setsValues && equals.Is("=") && secretName.MatchString(name.Text) && !isReference(t) {
				text = syntax.QuoteString(hidden)
			}
			name, equals = equals, t
		}
		masked.WriteString(statement[copied:t.Start] + text)
		copied = t.End
	}
	return masked.String() + statement[copied:]
}

// quotedPair finds a setting that has been commented out.
var quotedPair = regexp.MustCompile(`(?i)((?:` + secretWords + `)[\w.]*['"]?\s*=\s*)(?:'(?:[^']|'')*'|"[^"]*")`)

func maskWithin(t syntax.Token) string {
	switch t.Kind {
	case syntax.Comment:
		return maskText(quotedPair.ReplaceAllString(t.Text, "${1}'"+hidden+"'"))
	case syntax.String:
		return syntax.QuoteString(maskText(t.Value()))
	default:
		return maskText(t.Text)
	}
}

// isReference reports whether a value only names a variable, or a secret that is kept elsewhere.
func isReference(t syntax.Token) bool {
	text := strings.Trim(t.Text, "'")
	return strings.HasPrefix(text, "${") && strings.Index(text, "}") == len(text)-1
}
