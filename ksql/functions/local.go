package functions

import (
	"slices"

	"ksqlworkbench/ksql/types"
)

// LocalCategory marks a function that one engine has beside the built-in ones.
const LocalCategory = "LOCAL"

// Local is one overload of a scalar function that is not built in. A stored
// query keeps its JSON, so that it can be planned even when the code is gone.
type Local struct {
	Name string
	// Params take any DECIMAL where they have one, and a STRUCT's fields in any order.
	Params   []types.Field `json:",omitempty"`
	Variadic bool          `json:",omitempty"` // the last parameter takes any number of arguments
	Returns  types.Type
	// Path names the file that declares it.
	Path string

	Doc string `json:"-"`
	// Prepare returns the body for arguments of certain types. It is nil if the code is gone.
	Prepare func(args []types.Type) Body `json:"-"`
}

// String spells the name and the types, as in "MASK(card VARCHAR) → VARCHAR".
func (l *Local) String() string {
	o := l.overload()
	return (&Function{Name: l.Name}).signature(o) + " → " + o.Returns.String()
}

// SameCalls reports whether two overloads take the same calls.
func (l *Local) SameCalls(other *Local) bool {
	return l.Name == other.Name && l.Variadic == other.Variadic && slices.EqualFunc(l.Params, other.Params, func(a, b types.Field) bool {
		return bindings{}.match(patternOf(a.Type), b.Type)
	})
}

func (l *Local) overload() Overload {
	o := Overload{Local: l, Returns: patternOf(l.Returns), impl: scalar(l.body)}
	if l.Returns.Contains(types.Decimal) {
		o.Returns.spelling = l.Returns.Spell(func(name string) string { return name })
	}
	o.resultType = func(Call) types.Type { return l.Returns }
	for i, p := range l.Params {
		o.Params = append(o.Params, Param{Name: p.Name, Type: patternOf(p.Type), Variadic: l.Variadic && i == len(l.Params)-1})
	}
	return o
}

func (l *Local) body(call Call) (Body, error) {
	if l.Prepare == nil {
		return nil, nil
	}
	body := l.Prepare(mapped(call.Args, func(arg Arg) types.Type { return arg.Type }))
	return func(args []types.Value) (types.Value, error) {
		result, err := body(args)
		if err == nil {
			err = new(size).add(result)
		}
		return result, err
	}, nil
}

func patternOf(t types.Type) Pattern {
	p := Pattern{kind: t.Kind}
	for _, part := range []*types.Type{t.Key, t.Elem} {
		if part != nil {
			p.parts = append(p.parts, patternOf(*part))
		}
	}
	for _, f := range t.Fields {
		p.fields, p.parts = append(p.fields, f.Name), append(p.parts, patternOf(f.Type))
	}
	return p
}
