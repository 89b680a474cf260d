package assist

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Signature is one way to call a function. A type such as INT|BIGINT is any of those.
type Signature struct {
	Name    string  `json:"name"`
	Params  []Param `json:"params,omitempty"`
	Returns string  `json:"returns,omitempty"`
}

// Param is a parameter of a Signature.
type Param struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Optional bool   `json:"optional,omitempty"`
	Variadic bool   `json:"variadic,omitempty"`
	// Current marks the one whose argument the cursor is in.
	Current bool `json:"current,omitempty"`
}

// Call explains the innermost call that the cursor is in or on the name of, and
// says where that name is. The VALUES of an INSERT count as a call. The help is
// nil if there is none.
func (c Cursor) Call() (syntax.Span, *Help) {
	if c.beyondHelp() {
		return syntax.Span{}, nil
	}
	gap := syntax.Span{Start: c.At, End: c.At}
	t := c.token()
	if t.Kind != syntax.Symbol && t.Kind != syntax.EOF {
		gap = t.Span
	}
	p := c.place(gap)
	if isName(t) && p.nextIs("(") && p.callable() {
		if help := c.functionHelp(t.Value()); help != nil {
			return t.Span, help
		}
	}
	levels := p.before.levels()
	for i := len(levels) - 2; i >= 0 && len(levels) <= syntax.MaxDepth; i-- {
		if help := p.callHelp(levels[i]); help != nil {
			help.Signatures = marked(help.Signatures, len(levels[i+1].split())-1)
			return levels[i].back(1).Span, help
		}
	}
	return syntax.Span{}, nil
}

// callable reports whether a name before a bracket is a call here, and not a source.
func (p place) callable() bool { return p.before.has("SELECT") || p.before.has("VALUES") }

// callHelp explains the bracket that ends some tokens.
func (p place) callHelp(ts tokens) *Help {
	switch name := ts.back(1); {
	case !ts.last().Is("("):
		return nil
	case name.Is("VALUES") && len(ts) > 4:
		return p.valuesHelp(ts[2], ts.back(2))
	case name.Is("CAST"):
		return &Help{Title: "CAST(value AS type)", Doc: "Converts a value to another type.", Example: "CAST('12' AS INT)\n-- gives 12"}
	case isName(name) && p.callable():
		return p.functionHelp(name.Value())
	default:
		return nil
	}
}

// valuesHelp is given the token before VALUES, which may be a list of columns.
func (p place) valuesHelp(target, list syntax.Token) *Help {
	source := p.Catalog.Sources[p.sourceName(target)]
	if source == nil || len(source.Schema) == 0 {
		return nil
	}
	columns := slices.Concat(source.Schema.Keys(), source.Schema.Values())
	if list.Is("()") {
		known := slices.Concat(columns, types.RecordColumns)
		columns = nil
		for t := range syntax.Code(list.In(p.Text)) {
			if i := known.Index(t.Value()); i >= 0 {
				columns = append(columns, known[i])
			} else if t.Kind != syntax.Symbol {
				columns = append(columns, types.Column{Name: t.Value()})
			}
		}
	}
	values := Signature{Name: "VALUES"}
	for _, column := range columns {
		values.Params = append(values.Params, Param{Name: syntax.QuoteName(column.Name), Type: brief(column.Type)})
	}
	return &Help{Signatures: []Signature{values}}
}

// marked returns the signatures that have room for an argument, each with its
// parameter marked, or all of them if none has.
func marked(signatures []Signature, argument int) []Signature {
	var fitting []Signature
	for _, s := range signatures {
		at := argument
		if variadic := slices.IndexFunc(s.Params, func(p Param) bool { return p.Variadic }); variadic >= 0 {
			at = min(at, variadic)
		}
		if at < len(s.Params) {
			s.Params = slices.Clone(s.Params)
			s.Params[at].Current = true
			fitting = append(fitting, s)
		}
	}
	if fitting == nil {
		return signatures
	}
	return fitting
}

// condense says overloads in few signatures: those that differ only in types
// become one, and then so do those that differ only in a last parameter.
func condense(overloads []Signature) []Signature {
	var merged []Signature
	for _, o := range overloads {
		if i := slices.IndexFunc(merged, o.sameNames); i >= 0 {
			merged[i].widen(o)
		} else {
			merged = append(merged, o)
		}
	}
	slices.SortStableFunc(merged, func(a, b Signature) int { return len(a.Params) - len(b.Params) })
	var condensed []Signature
	for _, s := range merged {
		if i := slices.IndexFunc(condensed, s.extends); i >= 0 {
			added := s.Params[len(s.Params)-1]
			added.Optional = true
			condensed[i].Params = append(condensed[i].Params, added)
		} else {
			condensed = append(condensed, s)
		}
	}
	for i := range condensed {
		condensed[i].shorten()
	}
	return condensed
}

// resultFollows starts the type of a result that is that of an argument.
const resultFollows = "type of "

// shorten writes ARRAY<INT>|ARRAY<BIGINT> as ARRAY<INT|BIGINT>, and does not
// repeat the first parameter's alternatives in the result.
func (s *Signature) shorten() {
	factored := func(types string) string {
		if strings.Count(types, "ARRAY<") != strings.Count(types, "|")+1 {
			return types
		}
		return strings.ReplaceAll(types, ">|ARRAY<", "|")
	}
	s.Returns = factored(s.Returns)
	for i := range s.Params {
		s.Params[i].Type = factored(s.Params[i].Type)
	}
	if len(s.Params) > 0 && strings.Contains(s.Params[0].Type, "|") {
		s.Returns = strings.Replace(s.Returns, s.Params[0].Type, resultFollows+s.Params[0].Name, 1)
	}
}

func (s Signature) sameNames(other Signature) bool {
	return slices.EqualFunc(s.Params, other.Params, func(a, b Param) bool { return a.Name == b.Name && a.Variadic == b.Variadic })
}

func (s *Signature) widen(other Signature) {
	either := func(types, another string) string {
		return strings.Join(appendNew(strings.Split(types, "|"), another), "|")
	}
	s.Returns = either(s.Returns, other.Returns)
	for i, param := range other.Params {
		s.Params[i].Type = either(s.Params[i].Type, param.Type)
	}
}

func (s Signature) extends(shorter Signature) bool {
	return s.Returns == shorter.Returns && len(s.Params) == len(shorter.Params)+1 &&
		slices.EqualFunc(s.Params[:len(shorter.Params)], shorter.Params, func(a, b Param) bool { return a.Name == b.Name && a.Type == b.Type })
}
