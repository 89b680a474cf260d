package assist

import (
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Kind says what an option is.
type Kind string

// The kinds of option.
const (
	Keyword   Kind = "keyword"
	Stream    Kind = "stream"
	Table     Kind = "table"
	Alias     Kind = "alias" // what qualifies a source's columns in a query
	Column    Kind = "column"
	Key       Kind = "key" // a key column
	Field     Kind = "field"
	Function  Kind = "function"
	Type      Kind = "type"
	Topic     Kind = "topic"
	Property  Kind = "property"
	Value     Kind = "value" // of a property
	Variable  Kind = "variable"
	Query     Kind = "query"
	Connector Kind = "connector"
)

// Option is one thing that can be written.
type Option struct {
	Kind Kind `json:"kind"`
	// Label is the bare name, and Insert is how it must be written here. The
	// words of Insert that are not in quotes mean the same in any letter case.
	Label  string `json:"label"`
	Insert string `json:"insert"`
	// Origin says where it comes from, and Type what it gives.
	Origin string `json:"origin,omitempty"`
	Type   string `json:"type,omitempty"`

	help func() *Help
}

// Help explains the option, or is nil.
func (o Option) Help() *Help {
	if o.help == nil {
		return nil
	}
	return o.help()
}

// HasHelp reports whether it is worth asking for Help, which can cost a request.
func (o Option) HasHelp() bool { return o.help != nil }

func (o Option) isName() bool {
	switch o.Kind {
	case Stream, Table, Alias, Column, Key, Field, Connector:
		return true
	default:
		return false
	}
}

// fitsQuote reports whether the option is what a quote was opened for.
func (o Option) fitsQuote(quote string) bool {
	if quote == "'" {
		return strings.HasPrefix(o.Insert, "'")
	}
	return o.isName()
}

// names reports whether a token stands for the option.
func (o Option) names(t syntax.Token, qualifies bool) bool {
	switch {
	case o.Kind == Keyword || o.Kind == Function && strings.HasSuffix(o.Insert, "(") || qualifies != (o.Kind == Alias):
		return false
	case t.Kind == syntax.String:
		return o.fitsQuote("'") && (o.Label == t.Value() || o.Kind == Value && strings.EqualFold(o.Label, t.Value()))
	case o.Kind == Topic:
		return o.Label == t.Text
	default:
		return o.Label == t.Value()
	}
}

// Help explains a name. Any part may be missing.
type Help struct {
	// Title is code, such as a column with its type. A function has Signatures instead.
	Title      string      `json:"title,omitempty"`
	Signatures []Signature `json:"signatures,omitempty"`
	// Doc is prose, with code in backticks.
	Doc   string `json:"doc,omitempty"`
	Facts []Fact `json:"facts,omitempty"`
	// Members are the first columns of a source or fields of a struct, and More counts the rest.
	Members []Member `json:"members,omitempty"`
	More    int      `json:"more,omitempty"`
	// Example is code.
	Example string `json:"example,omitempty"`
	// Function is the name of the function that is explained, for a link to its reference.
	Function string `json:"function,omitempty"`
}

// Fact is a labelled value.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// Member is a column or a field, as it is written.
type Member struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Key  bool   `json:"key,omitempty"`
}

// maxMembers is how many columns or fields a Help lists.
const maxMembers = 12

func (h *Help) with(label, value string) *Help {
	if value != "" {
		h.Facts = append(h.Facts, Fact{label, value})
	}
	return h
}

func (h *Help) listing(columns types.Schema) *Help {
	h.More = max(0, len(columns)-maxMembers)
	for _, column := range columns[:len(columns)-h.More] {
		h.Members = append(h.Members, Member{syntax.QuoteName(column.Name), brief(column.Type), column.Role == types.KeyRole})
	}
	return h
}

// says returns the help of an option that has only a title and a text.
func says(title, doc string) func() *Help {
	if doc == "" {
		return nil
	}
	return func() *Help { return &Help{Title: title, Doc: doc} }
}

// brief spells a type without the fields of its structs, and an unknown type as nothing.
func brief(t types.Type) string {
	if t.Kind == types.Null {
		return ""
	}
	return t.Outline()
}

// typedHelp is the help of a name that has a type. It lists the fields of a
// struct, also of one in an array or a map.
func typedHelp(name string, t types.Type, doc string) *Help {
	help := &Help{Title: strings.TrimSpace(syntax.QuoteName(name) + " " + brief(t)), Doc: doc}
	for t.Elem != nil {
		t = *t.Elem
	}
	fields := make(types.Schema, len(t.Fields))
	for i, field := range t.Fields {
		fields[i] = types.Column{Name: field.Name, Type: field.Type}
	}
	return help.listing(fields)
}
