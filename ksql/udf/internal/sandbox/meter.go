package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// meters are the functions that rewritten code calls.
var meters = func() starlark.StringDict {
	all := starlark.StringDict{}
	add := func(name string, f func(*starlark.Thread, starlark.Tuple) (starlark.Value, error)) {
		all[name] = starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
			return f(thread, args)
		})
	}
	add(calleeName, func(thread *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		if thread.CallStackDepth() > maxDepth {
			return nil, fmt.Errorf("calls are nested more than %d deep", maxDepth)
		}
		return paying(args[0]), nil
	})
	add(wholeName, func(thread *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		return args[0], payFor(thread, args[0])
	})
	add(copyName, func(thread *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		return args[0], pay(thread, cost(args[0]))
	})
	for _, op := range slices.Concat(arithmetic, updates, comparisons, []syntax.Token{syntax.IN, syntax.NOT_IN}) {
		add(operatorName(op), func(thread *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
			return operate(thread, op, args[0], args[1])
		})
	}
	return all
}()

// paying returns a function that pays before it runs. One that is written in Starlark pays as it goes.
func paying(callee starlark.Value) starlark.Value {
	builtin, ok := callee.(*starlark.Builtin)
	if !ok {
		return callee
	}
	return starlark.NewBuiltin(builtin.Name(), func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
		if err := payForCall(thread, builtin, args, named); err != nil {
			return nil, err
		}
		for _, pair := range named {
			if pair[0] == starlark.String("key") && builtin.Receiver() == nil && builtin.Name() != "dict" {
				pair[1] = paying(pair[1])
			}
		}
		return builtin.CallInternal(thread, args, named)
	})
}

func payForCall(thread *starlark.Thread, builtin *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) error {
	receiver, given := builtin.Receiver(), args
	for _, pair := range named {
		given = append(slices.Clip(given), pair[1])
	}
	switch builtin.Name() {
	case "len", "type", "bool", "append": // They do not look at their argument.
		return nil
	case "get", "setdefault", "pop", "add", "discard", "extend", "update", "startswith", "endswith": // Nor these at all of their receiver.
		receiver = nil
	}
	if text, ok := receiver.(starlark.String); ok {
		if err := payForGrowth(thread, string(text), builtin.Name(), given); err != nil {
			return err
		}
	}
	if builtin.Name() == "int" && len(given) > 0 { // Reading digits takes quadratic time.
		if err := payTimes(thread, cost(given[0]), cost(given[0])); err != nil {
			return err
		}
	}
	if receiver != nil {
		if err := payFor(thread, receiver); err != nil {
			return err
		}
	}
	return payFor(thread, given)
}

// payForGrowth pays for the methods of a string whose result can be far larger than what they are given.
func payForGrowth(thread *starlark.Thread, text, method string, args starlark.Tuple) error {
	first := ""
	if len(args) > 0 {
		first, _ = starlark.AsString(args[0])
	}
	switch {
	case method == "format":
		return payForCopies(thread, strings.Count(text, "{"), args)
	case method == "join" && len(args) > 0:
		return payForCopies(thread, 1+len(text)/bytesPerStep, args[0])
	case method == "replace" && len(args) > 1:
		return payTimes(thread, strings.Count(text, first), 1+cost(args[1]))
	case method == "split" || method == "rsplit" || method == "splitlines":
		pieces := len(text) / 2
		if first != "" {
			pieces = strings.Count(text, first)
		}
		return payTimes(thread, pieces, stepsPerElement)
	default:
		return nil
	}
}
