package assist

import (
	"maps"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// typeStep is how far the definition of a column or field has come.
type typeStep uint8

const (
	atName typeStep = iota
	atType
	afterType
	afterConstraint
)

type typeState struct {
	step typeStep
	open []string // ARRAY, MAP or STRUCT, for each < that is not closed
}

func typeStateAfter(ts tokens, first typeStep) typeState {
	s := typeState{step: first}
	for i, t := range ts {
		switch {
		case t.Is("<"):
			s.open = append(s.open, ts[:i].last().Value())
			s.step = s.itemStart()
		case t.Is(","):
			s.step = s.itemStart()
		case t.Is(">") && len(s.open) > 1:
			s.step, s.open = afterType, s.open[:len(s.open)-1]
		case t.Is(">"):
			s.step, s.open = afterType, nil
		case t.Kind != syntax.Symbol:
			s.step = min(s.step+1, afterConstraint)
		}
	}
	return s
}

func (s typeState) itemStart() typeStep {
	if len(s.open) > 0 && s.open[len(s.open)-1] != "STRUCT" {
		return atType
	}
	return atName
}

// inType completes a type, or a list of names with types. The constraints can
// follow a type that is not inside another.
func (p place) inType(ts tokens, first typeStep, constraints []string) []Option {
	switch s := typeStateAfter(ts, first); {
	case s.step == atType:
		return append(builtinTypes(), p.customTypes()...)
	case s.step == afterType && s.open == nil && !is(ts.last(), "ARRAY", "MAP", "STRUCT", "DECIMAL"):
		return keywords(constraints...)
	case s.step == afterConstraint && ts.last().Is("PRIMARY"):
		return keywords("KEY")
	default:
		return nil
	}
}

var typeHelp = []struct{ insert, title, doc string }{
	{"STRING", "STRING", "Text of any length."},
	{"INT", "INT", "A whole number of 32 bits."},
	{"BIGINT", "BIGINT", "A whole number of 64 bits."},
	{"DOUBLE", "DOUBLE", "A floating-point number of 64 bits. For money, use `DECIMAL`."},
	{"BOOLEAN", "BOOLEAN", "`TRUE` or `FALSE`."},
	{"DECIMAL(", "DECIMAL(precision, scale)", "An exact number with `precision` digits, of which `scale` are after the point."},
	{"TIMESTAMP", "TIMESTAMP", "A moment, to the millisecond, with no time zone."},
	{"DATE", "DATE", "A day of the calendar."},
	{"TIME", "TIME", "A time of day, to the millisecond."},
	{"BYTES", "BYTES", "Raw bytes."},
	{"ARRAY<", "ARRAY<element>", "A list of values of one type. The first is `list[1]`."},
	{"MAP<", "MAP<key, value>", "Values by key, read as `map['key']`."},
	{"STRUCT<", "STRUCT<name type, …>", "Named fields, read as `struct->name`."},
	{"VARCHAR", "VARCHAR", "The same as `STRING`."},
	{"INTEGER", "INTEGER", "The same as `INT`."},
}

func builtinTypes() []Option {
	options := make([]Option, len(typeHelp))
	for i, t := range typeHelp {
		options[i] = Option{Kind: Type, Label: strings.TrimRight(t.insert, "(<"), Insert: t.insert, help: says(t.title, t.doc)}
	}
	return options
}

func (p place) customTypes() []Option {
	var options []Option
	for _, name := range slices.Sorted(maps.Keys(p.Catalog.Types)) {
		t := p.Catalog.Types[name]
		options = append(options, Option{
			Kind: Type, Label: name, Insert: syntax.QuoteName(name), Type: brief(t),
			help: func() *Help { return typedHelp(name, t, "A type made by `CREATE TYPE`.") },
		})
	}
	return options
}
