package sandbox

import (
	"cmp"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Each of the updates has the place of its operator in arithmetic.
var (
	arithmetic = []syntax.Token{
		syntax.PLUS, syntax.MINUS, syntax.STAR, syntax.SLASH, syntax.SLASHSLASH, syntax.PERCENT,
		syntax.AMP, syntax.PIPE, syntax.CIRCUMFLEX, syntax.LTLT, syntax.GTGT,
	}
	updates = []syntax.Token{
		syntax.PLUS_EQ, syntax.MINUS_EQ, syntax.STAR_EQ, syntax.SLASH_EQ, syntax.SLASHSLASH_EQ, syntax.PERCENT_EQ,
		syntax.AMP_EQ, syntax.PIPE_EQ, syntax.CIRCUMFLEX_EQ, syntax.LTLT_EQ, syntax.GTGT_EQ,
	}
	comparisons = []syntax.Token{syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE}
)

// operate pays for an operator, and applies it.
func operate(thread *starlark.Thread, op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	if method := inPlace(op, x, y); method != nil {
		_, err := starlark.Call(thread, paying(method), starlark.Tuple{y}, nil)
		return x, err
	}
	if i := slices.Index(updates, op); i >= 0 {
		op = arithmetic[i]
	}
	if err := payForOperator(thread, op, x, y); err != nil {
		return nil, err
	}
	if slices.Contains(comparisons, op) {
		holds, err := compare(op, x, y)
		return starlark.Bool(holds), err
	}
	return starlark.Binary(op, x, y)
}

// inPlace returns the method by which an update changes a list or a dict, or nil.
func inPlace(op syntax.Token, x, y starlark.Value) (method starlark.Value) {
	switch x := x.(type) {
	case *starlark.List:
		if _, ok := y.(starlark.Iterable); ok && op == syntax.PLUS_EQ {
			method, _ = x.Attr("extend")
		}
	case *starlark.Dict:
		if _, ok := y.(*starlark.Dict); ok && op == syntax.PIPE_EQ {
			method, _ = x.Attr("update")
		}
	}
	return method
}

func payForOperator(thread *starlark.Thread, op syntax.Token, x, y starlark.Value) error {
	format, isText := x.(starlark.String)
	switch {
	case op == syntax.PLUS:
		return pay(thread, cost(x)+cost(y))
	case op == syntax.STAR && starlark.Len(x) >= 0:
		return payForRepeat(thread, x, y)
	case op == syntax.STAR && starlark.Len(y) >= 0:
		return payForRepeat(thread, y, x)
	case op == syntax.PERCENT && isText:
		return cmp.Or(pay(thread, cost(x)), payForCopies(thread, strings.Count(string(format), "%("), y))
	case op == syntax.STAR || op == syntax.SLASH || op == syntax.SLASHSLASH || op == syntax.PERCENT: // Of numbers, word by word.
		return payTimes(thread, 1+cost(x)/8, 1+cost(y)/8)
	case (op == syntax.IN || op == syntax.NOT_IN) && slices.Contains([]string{"dict", "set", "range"}, y.Type()):
		return payFor(thread, x)
	case (op == syntax.EQL || op == syntax.NEQ) && x.Type() != y.Type():
		return nil
	default:
		return cmp.Or(payFor(thread, x), payFor(thread, y))
	}
}

func payForRepeat(thread *starlark.Thread, sequence, times starlark.Value) error {
	count, err := starlark.AsInt32(times)
	if err != nil {
		return nil //nolint:nilerr // The operator refuses it, in its own words.
	}
	if _, isText := starlark.AsString(sequence); isText || sequence.Type() == "bytes" {
		return pay(thread, count*starlark.Len(sequence)/bytesPerStep)
	}
	return payTimes(thread, count, cost(sequence))
}
