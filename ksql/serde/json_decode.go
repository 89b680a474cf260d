package serde

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/types"
)

// A jsonReader converts one well-formed JSON value, with no space around it.
// It may keep scratch space between calls.
type jsonReader func(raw []byte) (types.Value, error)

func objectJSONDecoder(columns []types.Field, wanted []bool) decodeFunc {
	object := newObjectReader(columns, wanted)
	var in jx.Decoder
	return func(data []byte, row []types.Value) (null bool, err error) {
		if data, err = trimJSON(data); err != nil {
			return false, err
		}
		if data[0] != '{' {
			raw, err := firstJSONValue(&in, data)
			if err != nil || isJSONNull(raw) {
				return err == nil, err
			}
			return false, fmt.Errorf("%s is not a JSON object: a lone column can read it with WRAP_SINGLE_VALUE=false", scalar.Excerpt(raw))
		}
		if err := object.findMembers(data); err != nil {
			return false, notJSON(data)
		}
		if err := object.readFields(row); err != nil {
			return false, fmt.Errorf("column %w", err)
		}
		return false, nil
	}
}

func bareJSONDecoder(column types.Field, wanted bool) decodeFunc {
	read := newJSONReader(column.Type)
	var in jx.Decoder
	return func(data []byte, row []types.Value) (null bool, err error) {
		if data, err = trimJSON(data); err != nil {
			return false, err
		}
		raw, err := firstJSONValue(&in, data)
		if err != nil {
			return false, err
		}
		v, err := read(raw)
		if err != nil {
			return false, fmt.Errorf("column %s: %w", column.Name, err)
		}
		if wanted {
			row[0] = v
		}
		return false, nil
	}
}

// trimJSON drops what may come before the value, and makes sure that something is left.
func trimJSON(data []byte) ([]byte, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("the record is not JSON, nor any UTF-8 text")
	}
	if len(data) > 0 && data[0] != '{' {
		data = bytes.TrimLeft(bytes.TrimPrefix(data, []byte("\uFEFF")), " \t\r\n")
	}
	if len(data) == 0 {
		return nil, errors.New("the record is empty, which is not JSON")
	}
	return data, nil
}

// firstJSONValue ignores what follows the value, as ksqlDB does, unless the
// two run together as in "1,2" or "nullable".
func firstJSONValue(in *jx.Decoder, data []byte) ([]byte, error) {
	in.ResetBytes(data)
	raw, err := in.Raw()
	if err != nil {
		return nil, notJSON(data)
	}
	if len(raw) < len(data) && data[len(raw)] > ' ' && strings.IndexByte(`{["`, raw[0]) < 0 {
		return nil, notJSON(data)
	}
	return raw, nil
}

func notJSON(data []byte) error {
	return fmt.Errorf("%q is not valid JSON", scalar.Excerpt(data))
}

func isJSONNull(raw []byte) bool { return raw[0] == 'n' }

func newJSONReader(t types.Type) jsonReader {
	var read jsonReader
	var opener byte
	switch t.Kind {
	case types.Array:
		read, opener = arrayReader(newJSONReader(*t.Elem), t.Elem.Kind.Nested()), '['
	case types.Map:
		read, opener = mapReader(newJSONReader(*t.Elem), t.Elem.Kind.Nested()), '{'
	case types.Struct:
		read, opener = structReader(t.Fields), '{'
	default:
		return scalarReader(&t)
	}
	return func(raw []byte) (types.Value, error) {
		switch {
		case raw[0] == opener:
			return read(raw)
		case isJSONNull(raw):
			return types.Value{}, nil
		default:
			return types.Value{}, scalar.Mismatch(scalar.Excerpt(raw), &t)
		}
	}
}

// newJSONChecker is for a value that is not wanted. It returns nil if any will do.
func newJSONChecker(t types.Type) jsonReader {
	read := newJSONReader(t)
	switch t.Kind {
	case types.String:
		return nil
	case types.Double:
		return func(raw []byte) (types.Value, error) {
			if isDigit(raw[0]) {
				return types.Value{}, nil
			}
			return read(raw)
		}
	default:
		return read
	}
}

var errTooLarge = fmt.Errorf("with the fields that are left out, the value is larger than the limit of %d MiB", types.MaxSize>>20)

// measured bounds the values of one array or map that are nested, since {} can stand for a thousand NULLs.
func measured(read jsonReader, size *int) jsonReader {
	return func(raw []byte) (types.Value, error) {
		v, err := read(raw)
		if *size += v.Size(); *size > types.MaxSize {
			return types.Value{}, errTooLarge
		}
		return v, err
	}
}

func arrayReader(readElem jsonReader, nested bool) jsonReader {
	var in jx.Decoder
	var size int
	if nested {
		readElem = measured(readElem, &size)
	}
	return func(raw []byte) (types.Value, error) {
		size = 0
		in.ResetBytes(raw)
		items, err := in.ArrIter()
		var elems []types.Value
		for err == nil && items.Next() {
			var elem types.Value
			elem, err = readNext(&in, readElem)
			elems = append(elems, elem)
		}
		if err != nil {
			return types.Value{}, fmt.Errorf("element %d: %w", len(elems), err)
		}
		return types.NewArray(elems), items.Err()
	}
}

func mapReader(readValue jsonReader, nested bool) jsonReader {
	var in jx.Decoder
	var size int
	if nested {
		readValue = measured(readValue, &size)
	}
	return func(raw []byte) (types.Value, error) {
		size = 0
		in.ResetBytes(raw)
		members, err := in.ObjIter()
		if err != nil {
			return types.Value{}, err
		}
		var entries []types.Entry
		for members.Next() {
			key := string(members.Key())
			value, err := readNext(&in, readValue)
			if err != nil {
				return types.Value{}, fmt.Errorf("key %q: %w", scalar.Excerpt([]byte(key)), err)
			}
			entries = append(entries, types.Entry{Key: types.NewString(key), Value: value})
		}
		return shape.NewMap(entries), members.Err()
	}
}

func structReader(fields []types.Field) jsonReader {
	object := newObjectReader(fields, slices.Repeat([]bool{true}, len(fields)))
	return func(raw []byte) (types.Value, error) {
		if err := object.findMembers(raw); err != nil {
			return types.Value{}, err
		}
		values := make([]types.Value, len(fields))
		if err := object.readFields(values); err != nil {
			return types.Value{}, fmt.Errorf("field %w", err)
		}
		return types.NewStruct(values), nil
	}
}

func readNext(in *jx.Decoder, read jsonReader) (types.Value, error) {
	in.Next() // skips space
	raw, err := in.Raw()
	if err != nil {
		return types.Value{}, err
	}
	return read(raw)
}
