package rowmap

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/types"
)

var (
	anyType    = reflect.TypeFor[any]()
	objectType = reflect.TypeFor[map[string]any]()
)

// reading is a place that is being planned for decoding.
type reading struct {
	place
	inStruct bool
}

func (at reading) plan(goType reflect.Type, t types.Type) (decodeFunc, error) {
	present, err := at.present(goType, t)
	if err != nil {
		return nil, err
	}
	var ifNull error
	if kind := goType.Kind(); kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map && goType != anyType && goType != valueType {
		ifNull = at.unfit(fmt.Errorf("it is NULL, which needs a *%s", goType))
	}
	return func(d *jx.Decoder, dst reflect.Value) error {
		if d.Next() == jx.Null {
			return errors.Join(d.Null(), ifNull)
		}
		return present(d, dst)
	}, nil
}

// present plans for a value that is not NULL.
func (at reading) present(goType reflect.Type, t types.Type) (decodeFunc, error) {
	switch kind, convert := goType.Kind(), conversionOf(goType, t); {
	case convert.toGo != nil:
		return at.scalar(t, convert), nil
	case goType == valueType:
		return at.scalar(t, conversion{toGo: func(v types.Value, dst reflect.Value) error { dst.Set(reflect.ValueOf(v)); return nil }}), nil
	case goType == anyType:
		return at.boxed(t)
	case kind == reflect.Pointer:
		inner, err := at.present(goType.Elem(), t)
		return throughPointer(inner), err
	case kind == reflect.Slice && t.Kind == types.Array:
		return at.slice(goType, t)
	case kind == reflect.Map && t.Kind == types.Map && isMapKey(goType.Key(), *t.Key):
		return at.mapOf(goType, t)
	case t.Kind == types.Struct && (hasFields(goType) || goType == objectType):
		return at.object(goType, t)
	default:
		return nil, at.mismatch("%s cannot hold %s", goType, t)
	}
}

func isMapKey(goType reflect.Type, t types.Type) bool { return conversionOf(goType, t).toGo != nil }

func throughPointer(inner decodeFunc) decodeFunc {
	return func(d *jx.Decoder, dst reflect.Value) error {
		if dst.IsNil() {
			dst.Set(reflect.New(dst.Type().Elem()))
		}
		return inner(d, dst.Elem())
	}
}

func (at reading) scalar(t types.Type, convert conversion) decodeFunc {
	read := at.reader(t)
	return func(d *jx.Decoder, dst reflect.Value) error {
		v, err := read(d)
		if err != nil {
			return err
		}
		return at.unfit(convert.toGo(v, dst))
	}
}

func (at reading) reader(t types.Type) func(*jx.Decoder) (types.Value, error) {
	general := func(d *jx.Decoder) (types.Value, error) { return wire.DecodeValue(d, t) }
	switch {
	case t.Kind == types.Integer || t.Kind == types.Bigint: // One pass, where package wire takes two so that its errors can quote the text.
		return func(d *jx.Decoder) (types.Value, error) {
			if d.Next() != jx.Number { // It is a MAP's key.
				return general(d)
			}
			n, err := d.Int64()
			return types.NewWhole(t.Kind, n), err
		}
	case t.Kind == types.Decimal && at.inStruct:
		return func(d *jx.Decoder) (types.Value, error) { return at.decimalInStruct(d, t) }
	default:
		return general
	}
}

// decimalInStruct refuses a number that may have lost digits. Inside a STRUCT
// ksqlDB sends a double, which shows in a spelling other than the DECIMAL's own.
func (at reading) decimalInStruct(d *jx.Decoder, t types.Type) (types.Value, error) {
	const digitsOfADouble = 15
	raw, err := d.Raw()
	if err != nil {
		return types.Value{}, err
	}
	v, err := wire.DecodeValue(jx.DecodeBytes(raw), t)
	if err == nil && v.Decimal().NumDigits() > digitsOfADouble && string(bytes.Trim(raw, `" `)) != v.String() {
		err = at.unfit(fmt.Errorf("the server sent this %s as the double %s, which may have lost digits: select it by itself, outside its STRUCT", t, raw))
	}
	return v, err
}

// boxed plans for an any, which gets the Go type that is natural for the SQL type.
func (at reading) boxed(t types.Type) (decodeFunc, error) {
	goType := naturalTypes[t.Kind]
	if t.Kind == types.Map && t.Key.Kind != types.String {
		goType = valueType
	}
	inner, err := at.present(goType, t)
	return func(d *jx.Decoder, dst reflect.Value) error {
		v := reflect.New(goType).Elem()
		err := inner(d, v)
		dst.Set(v)
		return err
	}, err
}

var naturalTypes = map[types.Kind]reflect.Type{
	types.Boolean: reflect.TypeFor[bool](), types.Integer: reflect.TypeFor[int32](), types.Bigint: reflect.TypeFor[int64](),
	types.Decimal: reflect.PointerTo(decimalType), types.Double: reflect.TypeFor[float64](),
	types.String: reflect.TypeFor[string](), types.Bytes: reflect.TypeFor[[]byte](),
	types.Time: durationType, types.Date: timeType, types.Timestamp: timeType,
	types.Array: reflect.TypeFor[[]any](), types.Map: objectType, types.Struct: objectType,
}

func (at reading) slice(goType reflect.Type, t types.Type) (decodeFunc, error) {
	elem, err := reading{at.element(), at.inStruct}.plan(goType.Elem(), *t.Elem)
	empty := reflect.MakeSlice(goType, 0, 0)
	return func(d *jx.Decoder, dst reflect.Value) error {
		dst.Set(empty)
		return d.Arr(func(d *jx.Decoder) error {
			n := dst.Len()
			if n == dst.Cap() {
				dst.Grow(max(n, 4))
			}
			dst.SetLen(n + 1)
			return elem(d, dst.Index(n))
		})
	}, err
}

// mapOf reads an object or, as ksqlDB sends some inside a STRUCT, a list of pairs.
func (at reading) mapOf(goType reflect.Type, t types.Type) (decodeFunc, error) {
	at.place = at.element()
	readKey, keyErr := at.plan(goType.Key(), *t.Key)
	readValue, valueErr := at.plan(goType.Elem(), *t.Elem)
	return func(d *jx.Decoder, dst reflect.Value) error {
		dst.Set(reflect.MakeMap(goType))
		key, value := reflect.New(goType.Key()).Elem(), reflect.New(goType.Elem()).Elem()
		put := func(err error) error {
			dst.SetMapIndex(key, value)
			key.SetZero()
			value.SetZero()
			return err
		}
		if d.Next() == jx.Array {
			return d.Arr(func(d *jx.Decoder) error {
				read, into := readKey, key
				return put(d.Arr(func(d *jx.Decoder) error {
					err := read(d, into)
					read, into = readValue, value
					return err
				}))
			})
		}
		var quoted jx.Writer
		var keys jx.Decoder
		return d.ObjBytes(func(d *jx.Decoder, name []byte) error {
			quoted.Reset()
			quoted.ByteStr(name)
			keys.ResetBytes(quoted.Buf)
			return put(errors.Join(readKey(&keys, key), readValue(d, value)))
		})
	}, errors.Join(keyErr, valueErr)
}

func (at reading) object(goType reflect.Type, t types.Type) (decodeFunc, error) {
	members, err := reading{at.place, true}.members(goType, t.Fields)
	byName := map[string]decodeFunc{}
	for i, member := range members {
		byName[t.Fields[i].Name] = member
	}
	return func(d *jx.Decoder, dst reflect.Value) error {
		return d.ObjBytes(func(d *jx.Decoder, name []byte) error {
			if member := byName[string(name)]; member != nil {
				return member(d, dst)
			}
			return d.Skip()
		})
	}, err
}

// members plans how each column is read into its part of a struct or a map[string]any.
func (at reading) members(goType reflect.Type, columns []types.Field) ([]decodeFunc, error) {
	if goType == objectType {
		return at.entries(columns)
	}
	l, err := layoutOf(goType, at.place)
	if err != nil {
		return nil, err
	}
	fields, err := l.match(columns, at.place)
	if err != nil {
		return nil, err
	}
	members := make([]decodeFunc, len(columns))
	for i, f := range fields {
		if f == nil {
			continue
		}
		decode, err := reading{at.member(columns[i].Name, *f), at.inStruct}.plan(f.goType, columns[i].Type)
		if err != nil {
			return nil, err
		}
		members[i] = func(d *jx.Decoder, dst reflect.Value) error { return decode(d, dst.FieldByIndex(f.index)) }
	}
	return members, nil
}

func (at reading) entries(columns []types.Field) ([]decodeFunc, error) {
	members := make([]decodeFunc, len(columns))
	for i, column := range columns {
		decode, err := reading{place{at.within(column.Name), at.field}, at.inStruct}.plan(anyType, column.Type)
		if err != nil {
			return nil, err
		}
		members[i] = func(d *jx.Decoder, dst reflect.Value) error {
			var v any
			err := decode(d, reflect.ValueOf(&v).Elem())
			if dst.IsNil() {
				dst.Set(reflect.ValueOf(map[string]any{}))
			}
			dst.Interface().(map[string]any)[column.Name] = v
			return err
		}
	}
	return members, nil
}
