package notebooks

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// Bound is a statement with every ${name} filled in.
type Bound struct {
	// Text is what to send. It must not be given variables again, or a value
	// that holds ${name} would be expanded in turn.
	Text  string
	edits []edit
}

// edit is a token of the source, and what it became in the text.
type edit struct{ source, text syntax.Span }

// Bind fills a notebook's parameters and a session's variables into one
// statement. A parameter hides a variable of the same name.
//
// A parameter is only ever a literal of its type or a part of a string, never
// SQL or a name. Variables follow syntax.Substitute. An error is a
// *syntax.Error in the statement.
func Bind(statement string, params []Param, variables map[string]string) (Bound, error) {
	if !strings.Contains(statement, "${") {
		return Bound{Text: statement}, nil
	}
	if err := checkUses(statement, params); err != nil {
		return Bound{}, err
	}
	inStrings := merge(variables, params, func(p Param) string { return p.Value })
	blanked := merge(variables, params, func(Param) string { return "\x00" })
	bare := merge(variables, params, Param.literal)
	// Only the whole statement shows where a name is needed, and where a literal.
	if _, err := syntax.Substitute(statement, bare); err != nil {
		return Bound{}, err
	}
	return replaceTokens(statement, func(t syntax.Token) (string, error) {
		values := bare
		if t.Kind == syntax.String {
			values = inStrings
		}
		value, err := syntax.Substitute(t.Text, values)
		if err == nil && namesSecret(t, value, blanked) && syntax.Classify(statement) == syntax.Connector {
			err = errors.New("a parameter cannot name a secret")
		}
		if t.Kind != syntax.String {
			value = keepApart(statement, t.Span, value)
		}
		return value, err
	})
}

var reference = regexp.MustCompile(`\$\{(\w+)\}`)

// SecretReference finds ${secret.NAME}. Its group is the name.
var SecretReference = regexp.MustCompile(`(?i)\$\{secret\.([^}]*)\}`)

// namesSecret compares a token that has been filled in with how it reads without the parameters' values.
// Those come from links, and must not be able to send a connection's secret somewhere.
func namesSecret(t syntax.Token, filled string, blanked map[string]string) bool {
	without, _ := syntax.Substitute(t.Text, blanked)
	return !slices.Equal(SecretReference.FindAllString(filled, -1), SecretReference.FindAllString(without, -1))
}

func checkUses(statement string, params []Param) error {
	tree, _ := syntax.ParseStatement(statement) // What does not parse defines nothing.
	_, defines := tree.(*syntax.Define)
	for t := range syntax.Scan(statement) {
		for _, m := range reference.FindAllStringSubmatch(t.Text, -1) {
			i := findParam(params, m[1])
			if i < 0 || t.Kind == syntax.Comment {
				continue
			}
			if defines || t.Kind == syntax.QuotedName { // A variable can be a name.
				return syntax.Errorf(t, "the parameter %s cannot be part of a name or a variable", m[1]).
					WithHint("use " + m[0] + " itself, where a value can stand")
			}
			if err := params[i].check(); err != nil {
				return syntax.Errorf(t, "parameter %s: %v", m[1], err)
			}
		}
	}
	return nil
}

func (p Param) literal() string {
	if p.Type == Number || p.Type == Boolean {
		return p.Value
	}
	return syntax.QuoteString(p.Value)
}

func merge(variables map[string]string, params []Param, valueOf func(Param) string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, variables)
	maps.DeleteFunc(merged, func(name, _ string) bool { return findParam(params, name) >= 0 })
	for _, p := range params {
		merged[p.Name] = valueOf(p)
	}
	return merged
}

// keepApart stops a value from joining its neighbours into a word, a string or,
// with two minus signs, a comment.
func keepApart(statement string, at syntax.Span, value string) string {
	const separators = " \t\r\n(),;.=<>[]"
	if at.Start > 0 && !strings.ContainsRune(separators, rune(statement[at.Start-1])) {
		value = " " + value
	}
	if at.End < len(statement) && !strings.ContainsRune(separators, rune(statement[at.End])) {
		value += " "
	}
	return value
}

func replaceTokens(statement string, replace func(syntax.Token) (string, error)) (Bound, error) {
	var text strings.Builder
	var edits []edit
	copied := 0
	for t := range syntax.Scan(statement) {
		if t.Kind != syntax.String && t.Kind != syntax.Variable {
			continue
		}
		value, err := replace(t)
		if err != nil {
			return Bound{}, syntax.Errorf(t, "%v", err)
		}
		text.WriteString(statement[copied:t.Start])
		edits = append(edits, edit{source: t.Span, text: syntax.Span{End: len(value)}.Shift(text.Len())})
		text.WriteString(value)
		copied = t.End
	}
	return Bound{Text: text.String() + statement[copied:], edits: edits}, nil
}

// Source takes a span of Text back to the statement as it was written. A part
// of a value becomes the whole of what the value was filled into.
func (b Bound) Source(span syntax.Span) syntax.Span {
	source := span
	for _, e := range b.edits {
		if span.Start >= e.text.End {
			source.Start = e.source.End + span.Start - e.text.End
		} else if span.Start >= e.text.Start {
			source.Start = e.source.Start
		}
		if span.End > e.text.Start {
			source.End = e.source.End + max(span.End-e.text.End, 0)
		} else if span.End == e.text.Start {
			source.End = e.source.Start
		}
	}
	return source
}
