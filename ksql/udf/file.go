package udf

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
	"ksqlworkbench/ksql/udf/internal/sandbox"
)

// A declaration is one call of scalar().
type declaration struct {
	*functions.Local
	line int32
}

// A loader collects what one file declares.
type loader struct {
	path     string
	declared []declaration
	bodies   []starlark.Value
	done     bool
}

// load runs a file. It gives all of its functions or none.
func load(path, source string) ([]declaration, error) {
	l := &loader{path: path}
	names := starlark.StringDict{"scalar": starlark.NewBuiltin("scalar", l.scalar)}
	if err := sandbox.Load(path, source, names, func() []starlark.Value { return l.bodies }); err != nil {
		return nil, err
	}
	if l.done = true; len(l.declared) == 0 {
		return nil, fmt.Errorf(`%s: it declares no function: end it with a line like scalar(my_function, takes = ["STRING"], returns = "STRING")`, path)
	}
	return l.declared, nil
}

// scalar is scalar(function, takes, returns, name, help).
func (l *loader) scalar(thread *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	if l.done {
		return nil, errors.New("scalar() can only be called while the file loads")
	}
	var (
		fn                  *starlark.Function
		takes               *starlark.List
		returns, name, help string
	)
	err := starlark.UnpackArgs(b.Name(), args, named, "function", &fn, "takes", &takes, "returns", &returns, "name?", &name, "help?", &help)
	if err != nil {
		return nil, err
	}
	local := &functions.Local{
		Name: strings.ToUpper(cmp.Or(name, fn.Name())), Path: l.path, Variadic: fn.HasVarargs(),
		Doc: strings.Join(strings.Fields(cmp.Or(help, fn.Doc())), " "),
	}
	if err := checkName(local.Name); err != nil {
		return nil, err
	}
	if local.Params, err = paramsOf(fn, takes); err != nil {
		return nil, err
	}
	if local.Returns, err = parseType(returns); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(l.declared, func(d declaration) bool { return d.SameCalls(local) }); i >= 0 {
		return nil, fmt.Errorf("line %d has declared %s for these types already", l.declared[i].line, local.Name)
	}
	local.Prepare = func(args []types.Type) functions.Body { return body(fn, args, local.Returns) }
	l.declared, l.bodies = append(l.declared, declaration{local, thread.CallFrame(1).Pos.Line}), append(l.bodies, fn)
	return starlark.None, nil
}

var plainName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)

func checkName(name string) error {
	if _, builtin := functions.Lookup(name); builtin {
		return fmt.Errorf("%s is a built-in function: choose another name", name)
	}
	parsed, _ := syntax.ParseExpr(name + "(x)")
	if _, isCall := parsed.(*syntax.Call); !isCall || !plainName.MatchString(name) || name == "LAMBDA" {
		return fmt.Errorf(`SQL cannot call a function named %q: give another, as in name = "MY_FUNCTION"`, name)
	}
	return nil
}

// anyDecimal matches a DECIMAL without digits, which a parameter has no use for.
var anyDecimal = regexp.MustCompile(`(?i)\bDECIMAL\s*(,|>|$)`)

// paramsOf names the types after the function's parameters. Its *args takes the last type.
func paramsOf(fn *starlark.Function, takes *starlark.List) ([]types.Field, error) {
	switch {
	case fn.HasKwargs() || fn.NumKwonlyParams() > 0:
		return nil, fmt.Errorf("%s has parameters that only a name can fill, and SQL passes arguments by position", fn.Name())
	case fn.NumParams() != takes.Len():
		return nil, fmt.Errorf("takes needs one type for each parameter of %s: it lists %d, for %d", fn.Name(), takes.Len(), fn.NumParams())
	}
	params := make([]types.Field, takes.Len())
	for i := range params {
		text, ok := starlark.AsString(takes.Index(i))
		if !ok {
			return nil, fmt.Errorf(`takes lists SQL types in quotes, such as "INT", and has a %s`, takes.Index(i).Type())
		}
		t, err := parseType(anyDecimal.ReplaceAllString(text, "DECIMAL(1, 0)$1"))
		if err != nil {
			return nil, err
		}
		params[i].Name, _ = fn.Param(i)
		params[i].Type = t
	}
	return params, nil
}

func parseType(text string) (types.Type, error) {
	t, err := syntax.ParseType(text)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		if anyDecimal.MatchString(text) {
			return t, errors.New("a DECIMAL that is returned needs its digits, as in DECIMAL(10, 2)")
		}
		return t, errors.New(strings.TrimSuffix(fmt.Sprintf("in the type %q, %s: %s", text, fault.Msg, fault.Hint), ": "))
	}
	return t, err
}

func body(fn *starlark.Function, argTypes []types.Type, returns types.Type) functions.Body {
	at := fn.Position()
	return func(values []types.Value) (types.Value, error) {
		args, err := arguments(values, func(i int) types.Type { return argTypes[i] })
		if err != nil {
			return null, fmt.Errorf("%s:%d: an argument cannot be passed: %w", at.Filename(), at.Line, err)
		}
		returned, err := sandbox.Call(fn, args)
		if err != nil {
			return null, err
		}
		value, err := result(returned, returns)
		if err != nil {
			return null, fmt.Errorf("%s:%d: what %s returned is refused: %w", at.Filename(), at.Line, fn.Name(), err)
		}
		return value, nil
	}
}
