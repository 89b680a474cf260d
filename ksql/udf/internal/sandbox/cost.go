package sandbox

import (
	"fmt"

	"go.starlark.net/starlark"
)

// With these prices, the steps of one call buy a million elements or 80 MB of text.
const (
	stepsPerElement = 10
	bytesPerStep    = 8
)

var errDepth = fmt.Errorf("a value holds itself, or is nested more than %d deep", maxDepth)

func pay(thread *starlark.Thread, steps int) error {
	if thread.Steps += uint64(min(max(steps, 0), maxSteps)); thread.Steps >= maxSteps {
		return errSteps
	}
	return nil
}

// payTimes pays for some copies of what costs each, without overflow.
func payTimes(thread *starlark.Thread, copies, each int) error {
	return pay(thread, min(copies, maxSteps)*min(each, maxSteps))
}

// cost is that of copying a value, without what is inside its elements.
func cost(v starlark.Value) int {
	switch v := v.(type) {
	case starlark.String, starlark.Bytes:
		return starlark.Len(v) / bytesPerStep
	case starlark.Int:
		if _, small := v.Int64(); !small {
			return v.BigInt().BitLen() / 8
		}
		return 0
	case Decimal:
		return v.Coeff.BitLen()/8 + int(max(v.Exponent, -v.Exponent))
	default:
		return min(max(starlark.Len(v), 0), maxSteps) * stepsPerElement
	}
}

// payFor pays for visiting a value and all that is in it, as comparing, hashing or printing it does.
func payFor(thread *starlark.Thread, v starlark.Value) error { return payAtDepth(thread, v, 0) }

func payAtDepth(thread *starlark.Thread, v starlark.Value, depth int) error {
	if depth > maxDepth {
		return errDepth
	}
	holder, nested := v.(starlark.Iterable)
	if !nested {
		return pay(thread, cost(v))
	}
	dict, _ := v.(*starlark.Dict)
	if dict != nil {
		for _, value := range dict.Entries() {
			if err := payAtDepth(thread, value, depth+1); err != nil {
				return err
			}
		}
	}
	for element := range starlark.Elements(holder) {
		if err := pay(thread, stepsPerElement); err != nil {
			return err
		}
		if err := payAtDepth(thread, element, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// payForCopies pays for a value that is used many times over.
func payForCopies(thread *starlark.Thread, copies int, v starlark.Value) error {
	before := thread.Steps
	if err := payFor(thread, v); err != nil {
		return err
	}
	return payTimes(thread, copies-1, int(thread.Steps-before))
}
