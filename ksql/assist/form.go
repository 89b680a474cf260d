package assist

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// A form is one way in which a statement or clause can go, written as in
//
//	DROP STREAM IF_EXISTS? stream DELETE_TOPIC?
//
// Its slots are apart by spaces. A slot has phrases with | between them, and
// ends in ? if it can be left out. The terms of a phrase are joined by _. A
// term in lower case is a blank, which any one name or literal fills.
type form []slot

type slot struct {
	phrases  []phrase
	optional bool
}

type phrase []string

// forms reads a form from each line.
func forms(text string) []form {
	var all []form
	for line := range strings.Lines(strings.TrimSpace(text)) {
		var f form
		for word := range strings.FieldsSeq(line) {
			var s slot
			word, s.optional = strings.CutSuffix(word, "?")
			for alternative := range strings.SplitSeq(word, "|") {
				s.phrases = append(s.phrases, strings.Split(alternative, "_"))
			}
			f = append(f, s)
		}
		all = append(all, f)
	}
	return all
}

// next returns what is left of each phrase that can follow the tokens.
func (f form) next(ts tokens) []phrase {
	if len(f) == 0 {
		return nil
	}
	var next []phrase
	for _, ph := range f[0].phrases {
		switch n := ph.matched(ts); n {
		case len(ph):
			next = append(next, f[1:].next(ts[n:])...)
		case len(ts):
			next = append(next, ph[n:])
		}
	}
	if f[0].optional {
		next = append(next, f[1:].next(ts)...)
	}
	return next
}

func (ph phrase) matched(ts tokens) int {
	n := 0
	for n < min(len(ph), len(ts)) && fits(ph[n], ts[n]) {
		n++
	}
	return n
}

func fits(term string, t syntax.Token) bool {
	switch {
	case !isBlank(term):
		return t.Is(term)
	case term == "unit":
		return types.UnitMillis(t.Value()) > 0 || types.UnitMillis(t.Value()+"S") > 0
	case term == "number":
		return t.Kind == syntax.Number || t.Kind == syntax.Variable
	default:
		return isName(t) && !t.Is("IF") || t.Kind == syntax.String
	}
}

func isBlank(term string) bool { return 'a' <= term[0] && term[0] <= 'z' }

// follow returns the options that some forms allow after the tokens: first what
// fills a blank, and then keywords.
func (p place) follow(forms []form, ts tokens) []Option {
	var blanks, phrases []string
	for _, f := range forms {
		for _, ph := range f.next(ts) {
			end := slices.IndexFunc(ph, func(term string) bool { return term[0] < 'A' || term[0] > 'Z' })
			if end < 0 {
				end = len(ph)
			}
			if end > 0 {
				phrases = appendNew(phrases, strings.Join(ph[:end], " "))
			} else if isBlank(ph[0]) {
				blanks = appendNew(blanks, ph[0])
			}
		}
	}
	var options []Option
	for _, blank := range blanks {
		options = append(options, p.fill(blank)...)
	}
	return append(options, keywords(phrases...)...)
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// fill returns what can stand in a blank. A new name or a number has no options.
func (p place) fill(blank string) []Option {
	switch blank {
	case "source":
		return p.sources(syntax.Stream, syntax.Table)
	case "stream":
		return p.sources(syntax.Stream)
	case "table":
		return p.sources(syntax.Table)
	case "topic":
		return p.topics()
	case "type":
		return p.customTypes()
	case "function":
		return p.functionNames()
	case "query":
		return p.queries()
	case "connector":
		return p.connectors()
	case "setting":
		return p.settings()
	case "value":
		return p.settingValues(p.before.back(1).Value())
	case "variable":
		return p.definedVariables()
	case "unit":
		return keywords(units...)
	case "clause":
		return p.laterClauses("FROM")
	case "later":
		return p.laterClauses("WINDOW")
	default:
		return nil
	}
}

var units = []string{"MILLISECONDS", "SECONDS", "MINUTES", "HOURS", "DAYS"}
