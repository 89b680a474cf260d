package protobuf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/types"
)

// Text implements [shape.Coder], in Java's one-line text format. Go's own
// varies its spacing on purpose, and spells numbers differently.
func (m *message) Text(body []byte) (string, error) {
	decoded := dynamicpb.NewMessage(m.descriptor)
	if err := (proto.UnmarshalOptions{RecursionLimit: shape.MaxDepth}).Unmarshal(body, decoded); err != nil {
		return "", err
	}
	return strings.Join(appendMessage(nil, decoded), " "), nil
}

func appendMessage(words []string, m protoreflect.Message) []string {
	var fields []protoreflect.FieldDescriptor
	for d := range m.Range {
		fields = append(fields, d)
	}
	slices.SortFunc(fields, func(a, b protoreflect.FieldDescriptor) int { return cmp.Compare(a.Number(), b.Number()) })
	for _, d := range fields {
		switch v := m.Get(d); {
		case d.IsMap():
			words = appendMap(words, d, v.Map())
		case d.IsList():
			for i := range v.List().Len() {
				words = appendValue(words, d, v.List().Get(i))
			}
		default:
			words = appendValue(words, d, v)
		}
	}
	return words
}

func appendMap(words []string, d protoreflect.FieldDescriptor, entries protoreflect.Map) []string {
	var keys []protoreflect.MapKey
	for key := range entries.Range {
		keys = append(keys, key)
	}
	slices.SortFunc(keys, compareKeys)
	for _, key := range keys {
		words = appendValue(append(words, string(d.Name()), "{"), d.MapKey(), key.Value())
		words = append(appendValue(words, d.MapValue(), entries.Get(key)), "}")
	}
	return words
}

func compareKeys(a, b protoreflect.MapKey) int {
	switch a.Interface().(type) {
	case int32, int64:
		return cmp.Compare(a.Int(), b.Int())
	case uint32, uint64:
		return cmp.Compare(a.Uint(), b.Uint())
	default:
		return cmp.Compare(a.String(), b.String())
	}
}

func appendValue(words []string, d protoreflect.FieldDescriptor, v protoreflect.Value) []string {
	if d.Message() != nil {
		return append(appendMessage(append(words, string(d.Name()), "{"), v.Message()), "}")
	}
	return append(words, string(d.Name())+":", scalarText(d, v))
}

func scalarText(d protoreflect.FieldDescriptor, v protoreflect.Value) string {
	switch d.Kind() {
	case protoreflect.StringKind:
		return quote([]byte(v.String()))
	case protoreflect.BytesKind:
		return quote(v.Bytes())
	case protoreflect.FloatKind:
		return types.FormatDouble(scalar.Shortest(float32(v.Float())))
	case protoreflect.DoubleKind:
		return types.FormatDouble(v.Float())
	case protoreflect.EnumKind:
		if symbol := d.Enum().Values().ByNumber(v.Enum()); symbol != nil {
			return string(symbol.Name())
		}
	}
	return v.String()
}

func quote(data []byte) string {
	text := []byte{'"'}
	for _, b := range data {
		switch i := strings.IndexByte("\a\b\f\n\r\t\v\\'\"", b); {
		case i >= 0:
			text = append(text, '\\', `abfnrtv\'"`[i])
		case b < ' ' || b > '~':
			text = fmt.Appendf(text, `\%03o`, b)
		default:
			text = append(text, b)
		}
	}
	return string(append(text, '"'))
}
