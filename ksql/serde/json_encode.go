package serde

import (
	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/types"
)

// A jsonWriter appends a value of one type, or NULL.
type jsonWriter func(dst []byte, v types.Value) []byte

func newJSONWriter(t types.Type) jsonWriter {
	var write jsonWriter
	switch t.Kind {
	case types.Array:
		write = arrayWriter(newJSONWriter(*t.Elem))
	case types.Map:
		write = mapWriter(newJSONWriter(*t.Elem))
	case types.Struct:
		write = structWriter(t.Fields)
	default:
		return scalar.AppendJSON
	}
	return func(dst []byte, v types.Value) []byte {
		if v.IsNull() {
			return append(dst, "null"...)
		}
		return write(dst, v)
	}
}

func arrayWriter(writeElem jsonWriter) jsonWriter {
	return func(dst []byte, v types.Value) []byte {
		dst = append(dst, '[')
		for i, elem := range v.Elems() {
			dst = writeElem(scalar.AppendComma(dst, i), elem)
		}
		return append(dst, ']')
	}
}

func mapWriter(writeValue jsonWriter) jsonWriter {
	return func(dst []byte, v types.Value) []byte {
		dst = append(dst, '{')
		for i, entry := range v.Entries() {
			key := "null"
			if !entry.Key.IsNull() {
				key = entry.Key.Text()
			}
			dst = append(scalar.AppendJSONString(scalar.AppendComma(dst, i), key), ':')
			dst = writeValue(dst, entry.Value)
		}
		return append(dst, '}')
	}
}

func structWriter(fields []types.Field) jsonWriter {
	labels := make([][]byte, len(fields))
	writers := make([]jsonWriter, len(fields))
	for i, f := range fields {
		labels[i] = append(scalar.AppendJSONString(scalar.AppendComma(nil, i), f.Name), ':')
		writers[i] = newJSONWriter(f.Type)
	}
	return func(dst []byte, v types.Value) []byte {
		dst = append(dst, '{')
		for i, field := range v.Fields() {
			dst = writers[i](append(dst, labels[i]...), field)
		}
		return append(dst, '}')
	}
}
