package plan

import (
	"fmt"
	"time"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Limits on a function that takes a lambda, with all the lambdas inside it, for one row.
const (
	maxLambdaCalls = 10_000_000
	maxLambdaTime  = 10 * time.Second
)

var (
	errHoldsTooMuch = fmt.Errorf("its parts are together larger than the limit of %d MiB", types.MaxSize>>20)
	errTooManyCalls = fmt.Errorf("its lambdas are called more often than the limit of %d times", maxLambdaCalls)
	errLambdaTime   = fmt.Errorf("its lambdas take longer than the limit of %v", maxLambdaTime)
)

// A meter bounds what expressions take together, where each function bounds only its own
// result. Those that cannot add up, such as a function of plain columns, are not metered.
type meter struct {
	held int // the bytes of the values that wait for the expression around them

	// These are of the outermost function with a lambda that is running.
	running  bool
	calls    int
	deadline time.Time
	spent    error
}

func isVariable(x compiled) bool { return !x.constant }

// isComputed reports whether x may make a value, rather than pass on one that is there.
func isComputed(x compiled) bool {
	e := x.node
	for field, ok := e.(*syntax.FieldRef); ok; field, ok = e.(*syntax.FieldRef) {
		e = field.X
	}
	_, isColumn := e.(*syntax.ColumnRef)
	return !x.constant && !isColumn
}

// hold makes some parts of an expression count what they give, if that can be
// large. It reports whether any does, and the whole must then be given to release.
func (m *meter) hold(parts []compiled, counts func(compiled) bool) (held bool) {
	for i, part := range parts {
		if kind := part.typ.Kind; !counts(part) || kind != types.String && kind != types.Bytes && !kind.Nested() {
			continue
		}
		held, parts[i].eval = true, func(row []types.Value) (types.Value, error) {
			if m.held > types.MaxSize {
				return types.Value{}, errNull // The whole fails, and says why.
			}
			v, err := part.eval(row)
			m.held += v.Size()
			return v, err
		}
	}
	return held
}

// release lets go of what the parts of x held, also in its scratch space, and fails if that was too much.
func (m *meter) release(x compiled, scratch []types.Value) compiled {
	eval := x.eval
	x.eval = func(row []types.Value) (types.Value, error) {
		defer func(before int) { m.held = before }(m.held)
		v, err := eval(row)
		if clear(scratch); m.held > types.MaxSize {
			return types.Value{}, errHoldsTooMuch
		}
		return v, err
	}
	return x
}

// countCalls bounds the lambdas of a function.
func (m *meter) countCalls(x compiled) compiled {
	eval := x.eval
	x.eval = func(row []types.Value) (types.Value, error) {
		if m.running {
			return eval(row)
		}
		m.running, m.calls, m.spent = true, 0, nil
		defer func() { m.running = false }()
		if v, err := eval(row); m.spent == nil {
			return v, err
		}
		return types.Value{}, m.spent
	}
	return x
}

// lambdaCalled looks at the clock only now and then, and not at all for a short array.
func (m *meter) lambdaCalled() error {
	const callsPerLook = 16
	switch m.calls++; {
	case m.calls%callsPerLook != 1 || m.calls == 1 || m.spent != nil:
	case m.calls == callsPerLook+1:
		m.deadline = time.Now().Add(maxLambdaTime)
	case m.calls > maxLambdaCalls:
		m.spent = errTooManyCalls
	case time.Until(m.deadline) < 0:
		m.spent = errLambdaTime
	}
	return m.spent
}
