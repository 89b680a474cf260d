package functions

import (
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/types"
)

// Resolve picks the overload for some arguments and prepares it. An overload
// that takes them as they are wins over one that needs a number widened or a
// STRING read as a time, which only a scalar function allows. As in ksqlDB, a
// call is refused if two overloads fit it equally well.
func (f *Function) Resolve(args []Arg, properties map[string]string) (Bound, error) {
	fits := f.candidates(args, false)
	if len(fits) == 0 && f.Kind == Scalar {
		fits = f.candidates(args, true)
	}
	if len(fits) == 0 {
		return Bound{}, f.explainMismatch(args)
	}
	if len(fits) > 1 && fits[0].generics() == fits[1].generics() {
		return Bound{}, fmt.Errorf("%s(%s) is ambiguous: it fits both %s and %s; CAST the arguments to the types of one",
			f.Name, spell(args), f.signature(fits[0].Overload), f.signature(fits[1].Overload))
	}
	bound, err := fits[0].bind(properties)
	if err != nil {
		return Bound{}, fmt.Errorf("%s: %w", f.Name, err)
	}
	return bound, nil
}

// A candidate is an overload that fits a call.
type candidate struct {
	Overload
	call Call
	vars bindings
}

// candidates returns the overloads that fit, those with the fewest type variables first.
func (f *Function) candidates(args []Arg, widen bool) []candidate {
	var fits []candidate
	for _, o := range f.Overloads {
		c := candidate{Overload: o, call: Call{Args: slices.Clone(args)}, vars: bindings{}}
		if c.match(widen) {
			fits = append(fits, c)
		}
	}
	slices.SortStableFunc(fits, func(a, b candidate) int { return a.generics() - b.generics() })
	return fits
}

func (o Overload) generics() (count int) {
	for _, p := range o.Params {
		if p.Type.generic() {
			count++
		}
	}
	return count
}

// paramsFor repeats a variadic parameter so that there is one for each argument.
func (o Overload) paramsFor(count int) ([]Param, bool) {
	i := slices.IndexFunc(o.Params, func(p Param) bool { return p.Variadic })
	if i < 0 || count < len(o.Params)-1 {
		return o.Params, count == len(o.Params)
	}
	return slices.Concat(o.Params[:i], slices.Repeat(o.Params[i:i+1], count-len(o.Params)+1), o.Params[i+1:]), true
}

func (c *candidate) match(widen bool) bool {
	params, ok := c.paramsFor(len(c.call.Args))
	for i := 0; ok && i < len(params); i++ {
		ok = c.matchArg(&c.call.Args[i], params[i], widen)
	}
	return ok
}

func (c *candidate) matchArg(arg *Arg, p Param, widen bool) bool {
	switch {
	case arg.Lambda != nil:
		return c.matchLambda(arg.Lambda, p.Type)
	case arg.Unit != "":
		return p.Type.form == unitForm
	case p.Type.form == unitForm:
		return arg.Type.Kind == types.Null
	case p.Constant && arg.Literal == nil:
		return false
	case widen && arg.Type.Kind.Numeric() && p.Type.kind.Numeric() && arg.Type.Kind < p.Type.kind:
		arg.Type = types.Widen(arg.Type, p.Type.kind)
		return true
	case widen && arg.Type.Kind == types.String && p.Type.kind.Temporal():
		arg.Type = types.Of(p.Type.kind)
		return true
	default:
		return c.vars.match(p.Type, arg.Type)
	}
}

func (c *candidate) matchLambda(lambda *Lambda, p Pattern) bool {
	if p.form != lambdaForm || len(p.parts) != lambda.Params+1 {
		return false
	}
	result, body := lambda.Compile(mapped(p.parts[:lambda.Params], c.vars.fill))
	c.call.Lambdas = append(c.call.Lambdas, body)
	return c.vars.match(p.parts[lambda.Params], result)
}

func (c *candidate) bind(properties map[string]string) (Bound, error) {
	call := c.call
	bound := Bound{Local: c.Local, ArgTypes: mapped(call.Args, func(arg Arg) types.Type { return arg.Type })}
	for _, value := range c.omitted {
		call.Args = append(call.Args, Arg{Type: types.Of(value.Kind()), Literal: &value})
	}
	call.Properties, call.Result = properties, c.vars.fill(c.Returns)
	if c.resultType != nil {
		call.Result = c.resultType(call)
	}
	if bound.Result = call.Result; bound.Result.Contains(types.Null) {
		return Bound{}, errUntypedNull
	}
	err := c.impl.bind(call, &bound)
	if bound.Body != nil && len(c.omitted) > 0 {
		bound.Body = withOmitted(bound.Body, c.omitted)
	}
	return bound, err
}

func withOmitted(body Body, omitted []types.Value) Body {
	var all []types.Value
	return func(args []types.Value) (types.Value, error) {
		all = append(append(all[:0], args...), omitted...)
		return body(all)
	}
}

// Signatures spells each overload, as in "UCASE(input VARCHAR)".
func (f *Function) Signatures() []string { return mapped(f.Overloads, f.signature) }

func (f *Function) signature(o Overload) string {
	params := mapped(o.Params, func(p Param) string {
		if p.Variadic {
			return p.Name + " " + p.Type.String() + "..."
		}
		return p.Name + " " + p.Type.String()
	})
	return f.Name + "(" + strings.Join(params, ", ") + ")"
}
