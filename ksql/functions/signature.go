package functions

import (
	"regexp"
	"strings"

	"ksqlworkbench/ksql/types"
)

// alternatives matches a list of types such as INT|BIGINT.
var alternatives = regexp.MustCompile(`\w+(\|\w+)+`)

// parseSignature reads a declaration such as
//
//	val INT|DOUBLE, others T..., const k INT -> ARRAY<INT|DOUBLE>
//
// in which the lists of types change together, giving an overload for each.
// A mistake in one is a bug, and panics when the program starts.
func parseSignature(signature string) []Overload {
	overloads := make([]Overload, strings.Count(alternatives.FindString(signature), "|")+1)
	for i := range overloads {
		chosen := alternatives.ReplaceAllStringFunc(signature, func(list string) string { return strings.Split(list, "|")[i] })
		params, result, _ := strings.Cut(chosen, "-> ")
		overloads[i].Returns = parsePattern(result)
		for _, param := range splitList(params) {
			overloads[i].Params = append(overloads[i].Params, parseParam(param))
		}
	}
	return overloads
}

// parseParam reads a name and a type. A name with spaces is in double quotes.
func parseParam(text string) Param {
	var p Param
	text, p.Constant = strings.CutPrefix(text, "const ")
	text, p.Variadic = strings.CutSuffix(text, "...")
	separator := " "
	if rest, quoted := strings.CutPrefix(text, `"`); quoted {
		text, separator = rest, `" `
	}
	p.Name, text, _ = strings.Cut(text, separator)
	p.Type = parsePattern(text)
	return p
}

func parsePattern(text string) Pattern {
	if lambda, ok := strings.CutPrefix(text, "LAMBDA ("); ok {
		params, result, _ := strings.Cut(lambda, ") => ")
		return Pattern{form: lambdaForm, parts: mapped(append(splitList(params), result), parsePattern)}
	}
	name, inside, _ := strings.Cut(strings.TrimSuffix(text, ">"), "<")
	kind, isKind := types.KindNamed(name)
	switch {
	case kind == types.Struct:
		return parseStruct(inside)
	case isKind:
		return Pattern{kind: kind, parts: mapped(splitList(inside), parsePattern)}
	case name == "ANY":
		return Pattern{form: anyForm}
	case name == "INTERVAL UNIT":
		return Pattern{form: unitForm}
	case len(name) == 1:
		return Pattern{form: typeVariable, name: name}
	default:
		panic("functions: unknown type in a signature: " + text)
	}
}

func parseStruct(fields string) Pattern {
	p := Pattern{kind: types.Struct}
	for _, field := range mapped(splitList(fields), parseParam) {
		p.fields, p.parts = append(p.fields, field.Name), append(p.parts, field.Type)
	}
	return p
}

// listItem matches up to a comma that is outside quotes and brackets.
var listItem = regexp.MustCompile(`(?:"[^"]*"|\([^)]*\)|<[^>]*>|[^,])+`)

func splitList(text string) []string {
	return mapped(listItem.FindAllString(text, -1), strings.TrimSpace)
}

func mapped[A, B any](items []A, f func(A) B) []B {
	results := make([]B, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
