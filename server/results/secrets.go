package results

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

const (
	hidden      = "[hidden]"
	secretWords = `password|passwd|pwd|passphrase|secret|token|credential|jaas|user[._]info|(?:api|access|private|account|keystore)[._-]?key|keyfile`
)

var (
	secretName = regexp.MustCompile(`(?i)` + secretWords)
	// Secrets also hide in other values, such as a JDBC URL, and in stack traces that quote those.
	secretPair = regexp.MustCompile(`(?i)((?:` + secretWords + `)[\w.]*=)("[^"]*"|'[^']*'|[^\s&;,}]+)`)
	secretURL  = regexp.MustCompile(`(://[^\s/:@]*:)[^\s/]+@`)
)

// Mask hides a setting's value if its name suggests a secret.
func Mask(name, value string) string {
	if value != "" && secretName.MatchString(name) {
		return hidden
	}
	return maskText(value)
}

// secretMember allows for the escapes of JSON within a string of JSON, and for text that was cut.
var secretMember = regexp.MustCompile(`(?i)((?:` + secretWords + `)[\w.]*\\*"\s*:\s*\\*")(?:[^"\\]|\\+[^"\\])*`)

// MaskJSON hides the text of each member whose name suggests a secret.
func MaskJSON(text string) string {
	return maskText(secretMember.ReplaceAllString(text, "${1}"+hidden))
}

func maskText(text string) string {
	return secretURL.ReplaceAllString(secretPair.ReplaceAllString(text, "${1}"+hidden), "${1}"+hidden+"@")
}

// Redact hides secrets in what the server said about a statement. An error for
// CREATE CONNECTOR can quote the whole configuration.
func Redact(statement, message string) string {
	secrets := secretsOf(statement)
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // One may hold another.
	var replacements []string
	for _, secret := range secrets {
		replacements = append(replacements, secret, hidden)
	}
	return maskText(strings.NewReplacer(replacements...).Replace(message))
}

func secretsOf(statement string) []string {
	var secrets []string
	var name, equals syntax.Token
	for t := range syntax.Code(statement) {
		if t.Kind == syntax.String && t.Value() != "" && equals.Is("=") && secretName.MatchString(name.Text) {
			secrets = append(secrets, t.Value())
		}
		name, equals = equals, t
	}
	if len(secrets) == 0 || !slices.Contains([]syntax.Kind{syntax.Connector, syntax.Setting, syntax.DDL}, syntax.Classify(statement)) {
		return nil // In WHERE token = 'a', that is the user's data.
	}
	return secrets
}
