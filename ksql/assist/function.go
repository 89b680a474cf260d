package assist

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
)

// functions offers those that the clause allows, each with its opening bracket.
func (s *scope) functions() []Option {
	allowed := map[functions.Kind]bool{
		functions.Scalar:    true,
		functions.Aggregate: (s.clause == "SELECT" || s.clause == "HAVING") && !s.inAggregate,
		functions.Table:     s.clause == "SELECT" && !s.inAggregate,
	}
	var options []Option
	for _, f := range s.Catalog.functions() {
		if option := s.functionOption(f); allowed[functions.Kind(f.Type)] {
			if !s.nextIs("(") {
				option.Insert += brackets(f.Name)
			}
			options = append(options, option)
		}
	}
	return options
}

// brackets closes them only for a function that never has arguments.
func brackets(name string) string {
	if f, ok := functions.Lookup(name); ok && len(f.Overloads) == 1 && len(f.Overloads[0].Params) == 0 {
		return "()"
	}
	return "("
}

func (p place) functionNames() []Option {
	var options []Option
	for _, f := range p.Catalog.functions() {
		options = append(options, p.functionOption(f))
	}
	return options
}

// functions lists the server's functions or, if it has not told them, the usual ones.
func (c *Catalog) functions() []ksql.Function {
	if c.Functions != nil {
		return slices.SortedFunc(maps.Values(c.Functions), func(a, b ksql.Function) int { return strings.Compare(a.Name, b.Name) })
	}
	var usual []ksql.Function
	for _, f := range functions.All() {
		usual = append(usual, ksql.Function{Name: f.Name, Type: string(f.Kind)})
	}
	return usual
}

func (c Cursor) functionOption(f ksql.Function) Option {
	name := strings.ToUpper(f.Name)
	option := Option{Kind: Function, Label: name, Insert: syntax.QuoteName(name), help: func() *Help { return c.functionHelp(name) }}
	if f.Type != string(functions.Scalar) {
		option.Origin = strings.ToLower(f.Type)
	}
	if signatures, ok := builtinSignatures()[name]; ok {
		option.Type = commonResult(signatures)
	} else if f.Category == functions.LocalCategory {
		option.Origin = "local"
	} else {
		option.Origin = strings.TrimSpace("server " + option.Origin)
	}
	return option
}

// commonResult returns the result's type if it is always the same.
func commonResult(signatures []Signature) string {
	result := signatures[0].Returns
	varies := strings.Contains(result, "|") || strings.Contains(result, resultFollows)
	if varies || slices.ContainsFunc(signatures, func(s Signature) bool { return s.Returns != result }) {
		return ""
	}
	return result
}

var builtinSignatures = sync.OnceValue(func() map[string][]Signature {
	all := map[string][]Signature{}
	for _, f := range functions.All() {
		var overloads []Signature
		for _, o := range f.Overloads {
			s := Signature{Name: f.Name, Returns: o.Returns.String()}
			for _, param := range o.Params {
				s.Params = append(s.Params, Param{Name: param.Name, Type: param.Type.String(), Variadic: param.Variadic})
			}
			overloads = append(overloads, s)
		}
		all[f.Name] = condense(overloads)
	}
	return all
})

// Signatures returns the ways to call a built-in function.
func Signatures(f *functions.Function) []Signature { return slices.Clone(builtinSignatures()[f.Name]) }

// functionHelp returns nil for a name that is no function.
func (c Cursor) functionHelp(name string) *Help {
	if f, ok := functions.Lookup(name); ok {
		help := &Help{Function: f.Name, Signatures: Signatures(f), Doc: f.Doc}
		if len(f.Examples) > 0 {
			help.Example = f.Examples[0].SQL + "\n-- gives " + f.Examples[0].Want
		}
		return help
	}
	listed, ok := c.Catalog.Functions[name]
	if !ok {
		return nil
	}
	if description, ok := ksql.Find[*ksql.FunctionDescription](c.Ask("DESCRIBE FUNCTION " + syntax.QuoteName(name) + ";")); ok {
		if listed.Category == functions.LocalCategory {
			return DescribedHelp(description).with("Local", description.Path)
		}
		return DescribedHelp(description)
	}
	return &Help{Title: name + "(…)", Doc: "A function of this server, which did not describe it."}
}

// DescribedHelp explains a function of a server's own.
func DescribedHelp(f *ksql.FunctionDescription) *Help {
	var overloads []Signature
	for _, o := range f.Overloads {
		s := Signature{Name: f.Name, Returns: o.ReturnType}
		for i, arg := range o.Arguments {
			s.Params = append(s.Params, Param{Name: cmp.Or(arg.Name, "arg"+strconv.Itoa(i+1)), Type: arg.Type, Variadic: arg.IsVariadic})
		}
		overloads = append(overloads, s)
	}
	help := &Help{Function: strings.ToUpper(f.Name), Signatures: condense(overloads), Doc: f.Description}
	return help.with("Author", f.Author).with("Version", f.Version)
}

func takesUnit(function string, argument int) bool {
	return slices.ContainsFunc(builtinSignatures()[function], func(s Signature) bool {
		return argument < len(s.Params) && s.Params[argument].Type == "INTERVAL UNIT"
	})
}
