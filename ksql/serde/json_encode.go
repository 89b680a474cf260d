package serde

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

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
		return appendJSONScalar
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
			dst = writeElem(appendComma(dst, i), elem)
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
			dst = append(appendJSONString(appendComma(dst, i), key), ':')
			dst = writeValue(dst, entry.Value)
		}
		return append(dst, '}')
	}
}

func structWriter(fields []types.Field) jsonWriter {
	labels := make([][]byte, len(fields))
	writers := make([]jsonWriter, len(fields))
	for i, f := range fields {
		labels[i] = append(appendJSONString(appendComma(nil, i), f.Name), ':')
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

func appendComma(dst []byte, index int) []byte {
	if index == 0 {
		return dst
	}
	return append(dst, ',')
}

func appendJSONScalar(dst []byte, v types.Value) []byte {
	switch f := v.Float(); {
	case v.IsNull():
		return append(dst, "null"...)
	case v.Kind() == types.String:
		return appendJSONString(dst, v.Text())
	case v.Kind() == types.Bytes || math.IsNaN(f) || math.IsInf(f, 0):
		return append(appendScalar(append(dst, '"'), v), '"')
	default:
		return appendScalar(dst, v)
	}
}

// appendJSONString escapes exactly what ksqlDB does, since a key's bytes
// choose its partition. Go's JSON libraries each differ from it somewhere.
func appendJSONString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	plain := 0 // where the text that is not yet appended begins
	for i, r := range s {
		if r >= ' ' && r != '"' && r != '\\' && r <= 0xFFFF {
			continue
		}
		dst = appendJSONEscape(append(dst, s[plain:i]...), r)
		plain = i + utf8.RuneLen(r)
	}
	return append(append(dst, s[plain:]...), '"')
}

func appendJSONEscape(dst []byte, r rune) []byte {
	if i := strings.IndexRune("\"\\\b\t\n\f\r", r); i >= 0 {
		return append(dst, '\\', `"\btnfr`[i])
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		dst = fmt.Appendf(dst, `\u%04X`, unit)
	}
	return dst
}
