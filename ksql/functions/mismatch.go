package functions

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

var errUntypedNull = errors.New("a bare NULL does not say what type the result has; write CAST(NULL AS type)")

// explainMismatch says that no overload fits, and why if the signatures alone
// would not show it.
func (f *Function) explainMismatch(args []Arg) error {
	message := fmt.Sprintf("%s does not take (%s)", f.Name, spell(args))
	for _, o := range f.Overloads {
		if cause := o.hiddenCause(args); cause != "" {
			return errors.New(message + ": " + cause)
		}
	}
	return errors.New(message)
}

// hiddenCause explains the first argument that does not fit, if its type looks right.
func (o Overload) hiddenCause(args []Arg) string {
	params, ok := o.paramsFor(len(args))
	if !ok {
		return ""
	}
	c := candidate{vars: bindings{}}
	for i, arg := range slices.Clone(args) {
		switch p := params[i]; {
		case c.matchArg(&arg, p, false):
		case arg.Lambda != nil:
			return c.lambdaCause(arg.Lambda, p.Type)
		case !(bindings{}).match(p.Type, arg.Type):
			return ""
		case p.Constant:
			return p.Name + " must be a literal"
		case p.Type.generic():
			return fmt.Sprintf("argument %d must be exactly %s, to agree with those before it; CAST it", i+1, c.vars.fill(p.Type))
		}
	}
	return ""
}

func (c *candidate) lambdaCause(lambda *Lambda, p Pattern) string {
	if p.form != lambdaForm {
		return ""
	}
	count := len(p.parts) - 1
	if lambda.Params != count {
		return fmt.Sprintf("the lambda has %d parameters and needs %d", lambda.Params, count)
	}
	result, _ := lambda.Compile(mapped(p.parts[:count], c.vars.fill))
	return fmt.Sprintf("the lambda gives %s and must give %s", result, c.vars.fill(p.parts[count]))
}

func spell(args []Arg) string {
	return strings.Join(mapped(args, func(arg Arg) string {
		switch {
		case arg.Lambda != nil:
			return "LAMBDA"
		case arg.Unit != "":
			return "INTERVAL UNIT"
		default:
			return arg.Type.String()
		}
	}), ", ")
}
