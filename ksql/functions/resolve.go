package functions

import (
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/types"
)

// Resolve picks the overload for some arguments and prepares it. An overload
// that takes them as they are wins over one that needs a number widened.
func (f *Function) Resolve(args []Arg, properties map[string]string) (Bound, error) {
	for _, widen := range []bool{false, true} {
		for _, o := range f.Overloads {
			if call, ok := o.match(args, widen); ok {
				call.Properties = properties
				return o.bind(call)
			}
		}
	}
	return Bound{}, fmt.Errorf("%s does not take (%s)", f.Name, spell(args))
}

// Signatures spells each overload, as in "UCASE(input VARCHAR)".
func (f *Function) Signatures() []string {
	signatures := make([]string, len(f.Overloads))
	for i, o := range f.Overloads {
		params := make([]string, len(o.Params))
		for j, p := range o.Params {
			if params[j] = p.Name + " " + p.Type.String(); p.Variadic {
				params[j] += "..."
			}
		}
		signatures[i] = f.Name + "(" + strings.Join(params, ", ") + ")"
	}
	return signatures
}

func spell(args []Arg) string {
	names := make([]string, len(args))
	for i, arg := range args {
		switch {
		case arg.Lambda != nil:
			names[i] = "LAMBDA"
		case arg.Unit != "":
			names[i] = "INTERVAL UNIT"
		default:
			names[i] = arg.Type.String()
		}
	}
	return strings.Join(names, ", ")
}

// paramsFor repeats a variadic parameter so that there is one for each argument.
func (o Overload) paramsFor(count int) ([]Param, bool) {
	i := slices.IndexFunc(o.Params, func(p Param) bool { return p.Variadic })
	if i < 0 || count < len(o.Params)-1 {
		return o.Params, count == len(o.Params)
	}
	return slices.Concat(o.Params[:i], slices.Repeat(o.Params[i:i+1], count-len(o.Params)+1), o.Params[i+1:]), true
}

func (o Overload) match(args []Arg, widen bool) (Call, bool) {
	params, ok := o.paramsFor(len(args))
	if !ok {
		return Call{}, false
	}
	call, vars := Call{Args: slices.Clone(args)}, bindings{}
	for i, p := range params {
		if !call.matchArg(&call.Args[i], p, vars, widen) {
			return Call{}, false
		}
	}
	call.Result = vars.fill(o.Returns)
	return call, true
}

func (c *Call) matchArg(arg *Arg, p Param, vars bindings, widen bool) bool {
	switch {
	case arg.Lambda != nil:
		return c.matchLambda(arg.Lambda, p.Type, vars)
	case arg.Unit != "":
		return p.Type.form == unitForm
	case p.Constant && arg.Literal == nil:
		return false
	case widen && arg.Type.Kind.Numeric() && p.Type.kind.Numeric() && arg.Type.Kind < p.Type.kind:
		arg.Type = types.Widen(arg.Type, p.Type.kind)
		return true
	default:
		return vars.match(p.Type, arg.Type)
	}
}

func (c *Call) matchLambda(lambda *Lambda, p Pattern, vars bindings) bool {
	if p.form != lambdaForm || len(p.parts) != lambda.Params+1 {
		return false
	}
	params := make([]types.Type, lambda.Params)
	for i := range params {
		params[i] = vars.fill(p.parts[i])
	}
	result, body := lambda.Compile(params)
	c.Lambdas = append(c.Lambdas, body)
	return vars.match(p.parts[lambda.Params], result)
}

func (o Overload) bind(call Call) (Bound, error) {
	if o.resultType != nil {
		call.Result = o.resultType(call)
	}
	bound := Bound{Result: call.Result}
	for _, arg := range call.Args {
		bound.ArgTypes = append(bound.ArgTypes, arg.Type)
	}
	var err error
	if o.aggregator != nil {
		bound.Aggregator, err = o.aggregator(call)
	} else {
		bound.Body, err = o.body(call)
	}
	return bound, err
}
