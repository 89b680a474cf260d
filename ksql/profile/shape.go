package profile

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/types"
)

// maxDepth is how deep a type nests. What lies deeper is read as text.
const maxDepth = 20

// kinds is a set of JSON's kinds of value, null aside.
type kinds uint8

const (
	booleans kinds = 1 << iota
	numbers
	texts
	arrays
	objects
)

// A Shape is what the values in one place have in common. The zero Shape has
// seen none. It keeps no values, and belongs to one goroutine.
type Shape struct {
	kinds   kinds
	digits  digits
	padded  bool // some text is a number with a leading zero
	tooDeep bool
	elem    *Shape
	object  object
}

// AddJSON takes in one JSON value. If it is not well-formed, nothing changes.
func (s *Shape) AddJSON(text []byte) error {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if !utf8.Valid(text) || !jx.Valid(text) {
		return errors.New("it is not valid JSON")
	}
	return s.add(jx.DecodeBytes(text), 0)
}

func (s *Shape) add(in *jx.Decoder, depth int) error {
	switch next := in.Next(); {
	case next == jx.Null:
	case next == jx.Bool:
		s.kinds |= booleans
	case next == jx.Number:
		number, err := in.Raw()
		s.addNumber(string(number))
		return err
	case next == jx.String:
		text, err := in.StrBytes()
		s.addString(string(text))
		return err
	case depth == maxDepth:
		s.kinds |= texts
		s.tooDeep = true
	case next == jx.Array:
		s.kinds |= arrays
		return in.Arr(func(in *jx.Decoder) error { return s.elements().add(in, depth+1) })
	default:
		s.kinds |= objects
		s.object.count++
		return in.Obj(func(in *jx.Decoder, key string) error { return s.object.member(key).add(in, depth+1) })
	}
	return in.Skip()
}

// AddText takes in a field of a delimited line, whose spelling is all that
// tells its type. An empty one is NULL.
func (s *Shape) AddText(field string) {
	switch {
	case field == "":
	case strings.EqualFold(field, "true") || strings.EqualFold(field, "false"):
		s.kinds |= booleans
	case plainNumber.MatchString(field):
		s.addNumber(field)
	default:
		s.addString(field)
	}
}

func (s *Shape) addNumber(text string) {
	s.kinds |= numbers
	s.digits.merge(digitsOf(text))
}

func (s *Shape) addString(text string) {
	s.kinds |= texts
	s.padded = s.padded || paddedNumber.MatchString(text)
}

func (s *Shape) elements() *Shape {
	if s.elem == nil {
		s.elem = new(Shape)
	}
	return s.elem
}

// merge takes in all that another shape has seen.
func (s *Shape) merge(other *Shape) {
	s.kinds |= other.kinds
	s.digits.merge(other.digits)
	s.padded = s.padded || other.padded
	s.tooDeep = s.tooDeep || other.tooDeep
	if other.elem != nil {
		s.elements().merge(other.elem)
	}
	s.object.merge(&other.object)
}

// Type returns a type that reads every value so far. Values of several kinds,
// or only nulls, give STRING.
func (s *Shape) Type() types.Type {
	switch s.kinds {
	case booleans:
		return types.Of(types.Boolean)
	case numbers:
		return s.digits.sqlType()
	case arrays:
		return types.ArrayOf(s.elements().Type())
	case objects:
		return s.object.sqlType()
	default:
		return types.Of(types.String)
	}
}

// Note says why the type is not the obvious one, or is empty.
func (s *Shape) Note() string {
	switch {
	case s.kinds == 0:
		return "Always null here, so its type is a guess"
	case s.tooDeep:
		return "Kept as text: it nests too deeply"
	case s.kinds == texts && s.padded, s.kinds == texts|numbers && s.padded:
		return "Kept as text: some start with 0"
	case s.kinds&(s.kinds-1) != 0:
		return "Kept as text: it mixes " + s.kinds.String()
	case s.kinds == numbers:
		return s.digits.note()
	case s.kinds == arrays:
		return s.elements().Note()
	case s.kinds == objects && s.object.isMap():
		return "A map, because its keys would make poor names"
	default:
		return ""
	}
}

func (k kinds) String() string {
	var words []string
	for i, word := range []string{"booleans", "numbers", "text", "arrays", "objects"} {
		if k&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	return strings.Join(words, " and ")
}
