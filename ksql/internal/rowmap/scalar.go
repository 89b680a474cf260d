package rowmap

import (
	"encoding"
	"fmt"
	"reflect"
	"time"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/types"
)

var (
	valueType    = reflect.TypeFor[types.Value]()
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
	decimalType  = reflect.TypeFor[apd.Decimal]()
)

// A conversion carries a value that is neither NULL nor nested to a Go value, and back.
// The Go value is addressable. The zero conversion means that the types do not go together.
type conversion struct {
	toGo  func(v types.Value, dst reflect.Value) error
	toSQL func(src reflect.Value) (types.Value, error)
}

func conversionOf(goType reflect.Type, t types.Type) conversion {
	switch kind := goType.Kind(); {
	case goType == timeType:
		return instants(t.Kind)
	case goType == durationType:
		return when(t.Kind == types.Time, timesOfDay)
	case goType == decimalType:
		return when(t.Kind.Numeric() && t.Kind != types.Double, decimals(t))
	case isText(goType) && t.Kind == types.String:
		return marshalled.as(plainText)
	case isText(goType) && t.Kind == types.Decimal && (kind == reflect.Struct || kind == reflect.String):
		return marshalled.as(decimalText(t))
	case kind == reflect.String && t.Kind == types.String:
		return bare.as(plainText)
	case kind == reflect.String:
		return when(t.Kind == types.Decimal, bare.as(decimalText(t)))
	case kind == reflect.Bool:
		return when(t.Kind == types.Boolean, booleans)
	case isBytes(goType):
		return when(t.Kind == types.Bytes, byteSlices)
	case reflect.Int <= kind && kind <= reflect.Uint64:
		return integers(t)
	case kind == reflect.Float32 || kind == reflect.Float64:
		return floats(t)
	default:
		return conversion{}
	}
}

func when(fits bool, c conversion) conversion {
	if fits {
		return c
	}
	return conversion{}
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

var (
	booleans = conversion{
		func(v types.Value, dst reflect.Value) error { dst.SetBool(v.Bool()); return nil },
		func(src reflect.Value) (types.Value, error) { return types.NewBoolean(src.Bool()), nil },
	}
	byteSlices = conversion{
		func(v types.Value, dst reflect.Value) error { dst.SetBytes(v.Bytes()); return nil },
		func(src reflect.Value) (types.Value, error) { return types.NewBytes(src.Bytes()), nil },
	}
)

type textual interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

func isText(t reflect.Type) bool { return reflect.PointerTo(t).Implements(reflect.TypeFor[textual]()) }

// A spelling is the way from a Go value to text and back.
type spelling struct {
	get func(src reflect.Value) (string, error)
	set func(dst reflect.Value, text string) error
}

var (
	bare = spelling{
		func(src reflect.Value) (string, error) { return src.String(), nil },
		func(dst reflect.Value, text string) error { dst.SetString(text); return nil },
	}
	marshalled = spelling{
		func(src reflect.Value) (string, error) {
			text, err := src.Addr().Interface().(textual).MarshalText()
			return string(text), err
		},
		func(dst reflect.Value, text string) error {
			return dst.Addr().Interface().(textual).UnmarshalText([]byte(text))
		},
	}
)

// as is the conversion for a type whose values parse reads.
func (s spelling) as(parse func(string) (types.Value, error)) conversion {
	return conversion{
		func(v types.Value, dst reflect.Value) error { return s.set(dst, v.String()) },
		func(src reflect.Value) (types.Value, error) {
			text, err := s.get(src)
			if err != nil {
				return types.Value{}, err
			}
			return parse(text)
		},
	}
}

func plainText(text string) (types.Value, error) {
	if !utf8.ValidString(text) {
		return types.Value{}, fmt.Errorf("%.60q is not UTF-8, as a STRING must be", text)
	}
	return types.NewString(text), nil
}
