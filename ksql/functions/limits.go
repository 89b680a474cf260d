package functions

import (
	"cmp"
	"fmt"

	"ksqlworkbench/ksql/types"
)

// These limit the results that can be far larger than their arguments.
const (
	maxTextBytes   = 16 << 20
	maxArrayLength = 1_000_000

	textLimitDoc  = " A result of more than 16 MiB is NULL."
	arrayLimitDoc = " A result of more than 1,000,000 elements is NULL."
	sizeLimitDoc  = " A result of more than 1,000,000 elements or 16 MiB of text, at all depths together, is NULL."
)

var (
	errTextLimit  = fmt.Errorf("the result is over the limit of %d MiB", maxTextBytes>>20)
	errArrayLimit = fmt.Errorf("the result is over the limit of %d elements", maxArrayLength)
)

// MaxRereading bounds the characters that a search goes back over, when a match has failed
// part of the way. Its work can otherwise be the length of the text times that of the pattern.
const MaxRereading = 200_000_000

// ErrRereading is the error of a search that passes [MaxRereading].
var ErrRereading = fmt.Errorf("the search reads more characters again than the limit of %d", MaxRereading)

// LimitedText returns a STRING, unless it is longer than an expression may make one.
func LimitedText(text string) (types.Value, error) {
	if len(text) > maxTextBytes {
		return null, errTextLimit
	}
	return types.NewString(text), nil
}

// A size measures the values in a result, with all that is inside them.
type size struct{ elements, bytes int }

// add fails as soon as a limit is passed.
func (s *size) add(values ...types.Value) error {
	for _, v := range values {
		s.elements, s.bytes = s.elements+1, s.bytes+len(v.Text())+len(v.Bytes())
		switch {
		case s.elements > maxArrayLength:
			return errArrayLimit
		case s.bytes > maxTextBytes:
			return errTextLimit
		case v.Kind().Nested():
			if err := s.addParts(v); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *size) addParts(v types.Value) error {
	for _, e := range v.Entries() {
		if err := s.add(e.Key, e.Value); err != nil {
			return err
		}
	}
	return cmp.Or(s.add(v.Elems()...), s.add(v.Fields()...))
}

const regexpCategory, lambdaCategory = "REGULAR EXPRESSION", "LAMBDA"

// CanBeSlow reports whether only a time limit bounds a call of a built-in function.
func (f *Function) CanBeSlow() bool {
	return f.Category == regexpCategory || f.Category == lambdaCategory
}
