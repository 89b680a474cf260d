package jsonschema

import (
	"fmt"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/types"
)

var scalarSchemas = map[types.Kind]string{
	types.Boolean:   `{"type":"boolean"}`,
	types.Integer:   `{"type":"integer","connect.type":"int32"}`,
	types.Bigint:    `{"type":"integer","connect.type":"int64"}`,
	types.Double:    `{"type":"number","connect.type":"float64"}`,
	types.String:    `{"type":"string"}`,
	types.Bytes:     `{"type":"string","connect.type":"bytes"}`,
	types.Date:      `{"type":"integer","title":"` + connectPrefix + `Date","connect.version":1,"connect.type":"int32"}`,
	types.Time:      `{"type":"integer","title":"` + connectPrefix + `Time","connect.version":1,"connect.type":"int32"}`,
	types.Timestamp: `{"type":"integer","title":"` + connectPrefix + `Timestamp","connect.version":1,"connect.type":"int64"}`,
}

const decimalSchema = `{"type":"number","title":"` + connectPrefix + `Decimal","connect.version":1,"connect.type":"bytes",` +
	`"connect.parameters":{"scale":"%d","connect.decimal.precision":"%d"}}`

// Derive returns the schema that ksqlDB registers for a type, to the byte: for
// a row's columns, or for one bare column, which can be null.
func Derive(t types.Type, bare bool) string {
	if bare {
		return optional(t)
	}
	return object(t.Fields)
}

func optional(t types.Type) string { return "{" + oneOf(t) + "}" }

func oneOf(t types.Type) string { return `"oneOf":[{"type":"null"},` + alternatives(t) + `]` }

func alternatives(t types.Type) string {
	switch {
	case t.Kind == types.Decimal:
		return fmt.Sprintf(decimalSchema, t.Scale, t.Precision)
	case t.Kind == types.Array:
		return `{"type":"array","items":` + optional(*t.Elem) + `}`
	case t.Kind == types.Map:
		entry := []types.Field{{Name: "key", Type: *t.Key}, {Name: "value", Type: *t.Elem}}
		return `{"type":"array","connect.type":"map","items":` + object(entry) + `}`
	case isUnion(t):
		branches := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			branches[i] = alternatives(f.Type)
		}
		return strings.Join(branches, ",")
	case t.Kind == types.Struct:
		return object(t.Fields)
	default:
		return scalarSchemas[t.Kind]
	}
}

// isUnion knows a STRUCT that was inferred from one by its fields' names.
func isUnion(t types.Type) bool {
	for i, f := range t.Fields {
		if f.Name != branchPrefix+strconv.Itoa(i) || isUnion(f.Type) {
			return false
		}
	}
	return len(t.Fields) > 1
}

func object(fields []types.Field) string {
	if len(fields) == 0 {
		return `{"type":"object"}`
	}
	order := make([]int, len(fields))
	for i := range order {
		order[i] = i
	}
	sortAsJava(order, func(i int) string { return fields[i].Name })
	text := []byte(`{"type":"object","properties":{`)
	for place, i := range order {
		text = scalar.AppendJSONString(scalar.AppendComma(text, place), fields[i].Name)
		text = fmt.Appendf(text, `:{"connect.index":%d,%s}`, i, oneOf(fields[i].Type))
	}
	return string(text) + "}}"
}
