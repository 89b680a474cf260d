package syntax

import (
	"maps"
	"slices"
	"strings"
)

// Substitute fills ksqlDB's ${name} variables into one statement. Their names
// ignore case.
//
// Inside a string a value is only ever text, and an undefined variable stays
// as it is. Elsewhere a value must be one literal where an expression can
// stand, and one plain name where only a name can. A value is never expanded
// again. The values may add no more than [MaxStatementBytes].
func Substitute(text string, variables map[string]string) (string, error) {
	if !strings.Contains(text, "${") {
		return text, nil
	}
	p := newParser(text)
	parsed := p.try(func() { p.soleStatement() }) && p.err() == nil

	var out strings.Builder
	end, longest := 0, len(text)+MaxStatementBytes
	for t := range Scan(text) {
		replacement := t.Text
		switch t.Kind {
		case String:
			replacement = QuoteString(expand(t.Value(), variables, longest))
		case Variable:
			// In text that we cannot parse, only the server knows which it needs.
			_, asName := slices.BinarySearch(p.asName, t.Start)
			var err error
			if replacement, err = bareValue(t, variables, asName || !parsed, !asName || !parsed); err != nil {
				return "", err
			}
			if strings.HasSuffix(text[:t.Start], "-") {
				replacement = " " + replacement // Two minus signs would start a comment.
			}
		default:
		}
		out.WriteString(text[end:t.Start] + replacement)
		if end = t.End; out.Len() > longest {
			return "", tooLong(t).WithHint("that is with its variables filled in")
		}
	}
	return out.String() + text[end:], nil
}

// LookupVariable returns a variable's value, whatever the case of its name.
func LookupVariable(variables map[string]string, name string) (string, bool) {
	if value, ok := variables[name]; ok {
		return value, true
	}
	for key, value := range variables {
		if strings.EqualFold(key, name) {
			return value, true
		}
	}
	return "", false
}

// DeleteVariable removes a variable, whatever the case of its name, and reports whether it was there.
func DeleteVariable(variables map[string]string, name string) bool {
	before := len(variables)
	maps.DeleteFunc(variables, func(defined, _ string) bool { return strings.EqualFold(defined, name) })
	return len(variables) < before
}

// Definitions follows the variables of a script, by upper-case name.
type Definitions map[string]string

// Apply carries out a DEFINE or an UNDEFINE, and reports whether the statement is one.
func (d Definitions) Apply(s Statement) bool {
	switch s := s.(type) {
	case *Define:
		d[strings.ToUpper(s.Name)] = s.Value
	case *Undefine:
		delete(d, strings.ToUpper(s.Name))
	default:
		return false
	}
	return true
}

// expand stops early once its result is too long.
func expand(text string, variables map[string]string, longest int) string {
	var out strings.Builder
	for i := 0; i < len(text) && out.Len() <= longest; {
		size := max(1, variableSize(text[i:]))
		part := text[i : i+size]
		if size > 1 {
			if value, ok := LookupVariable(variables, Token{Kind: Variable, Text: part}.Value()); ok {
				part = value
			}
		}
		out.WriteString(part)
		i += size
	}
	return out.String()
}

func bareValue(t Token, variables map[string]string, nameFits, literalFits bool) (string, error) {
	value, ok := LookupVariable(variables, t.Value())
	if !ok {
		return "", Errorf(t, "the variable %s is not defined", t.Value()).WithHint("DEFINE " + t.Value() + " = '…'; sets it")
	}
	value = strings.TrimSpace(value)
	switch {
	case nameFits && isOneName(value), literalFits && isOneLiteral(value):
		return value, nil
	case nameFits:
		return "", Errorf(t, "%s stands for one name here, but its value is %.60q", t.Text, value)
	default:
		return "", Errorf(t, "%s stands for one literal here, but its value is %.60q", t.Text, value).
			WithHint("to use the value as text, write '" + t.Text + "'")
	}
}

func isOneName(text string) bool {
	if text == "" {
		return false
	}
	kind, size := scanToken(text)
	return size == len(text) && (kind == QuotedName || kind == Word && !IsReserved(text))
}

func isOneLiteral(text string) bool {
	e, err := parseWhole(text, (*parser).literal)
	_, isLiteral := e.(*Literal)
	return err == nil && isLiteral && e.Range() == Span{0, len(text)} && !hasComment(text)
}

func hasComment(text string) bool {
	return slices.ContainsFunc(slices.Collect(Scan(text)), func(t Token) bool { return t.Kind == Comment })
}
