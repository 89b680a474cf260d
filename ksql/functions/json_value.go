package functions

import (
	"math"

	"ksqlworkbench/ksql/functions/internal/jsontree"
	"ksqlworkbench/ksql/types"
)

// appendJSON spells a value of a type as TO_JSON_STRING does. It stops adding
// to dst once that is over the limit for text.
func appendJSON(dst []byte, v types.Value, t types.Type) []byte {
	switch kind := v.Kind(); {
	case len(dst) > maxTextBytes:
		return dst
	case kind == types.Null:
		return append(dst, "null"...)
	case kind == types.Array:
		return appendList(dst, "[]", v.Elems(), func(dst []byte, _ int, elem types.Value) []byte {
			return appendJSON(dst, elem, *t.Elem)
		})
	case kind == types.Map:
		return appendList(dst, "{}", InJavaOrder(v.Entries()), func(dst []byte, _ int, e types.Entry) []byte {
			return appendMember(dst, e.Key.String(), e.Value, *t.Elem)
		})
	case kind == types.Struct:
		return appendList(dst, "{}", v.Fields(), func(dst []byte, i int, field types.Value) []byte {
			return appendMember(dst, t.Fields[i].Name, field, t.Fields[i].Type)
		})
	case kind == types.Time:
		return jsontree.AppendString(dst, types.FormatTime(v.Int()/1000*1000))
	case kind >= types.String || math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0):
		return jsontree.AppendString(dst, v.String())
	default:
		return append(dst, v.String()...)
	}
}

func appendMember(dst []byte, name string, v types.Value, t types.Type) []byte {
	return appendJSON(append(jsontree.AppendString(dst, name), ':'), v, t)
}

func appendList[T any](dst []byte, brackets string, items []T, appendItem func([]byte, int, T) []byte) []byte {
	dst = append(dst, brackets[0])
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendItem(dst, i, item)
	}
	return append(dst, brackets[1])
}
