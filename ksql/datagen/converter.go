package datagen

import (
	"fmt"
	"strings"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/types"
)

const (
	stringConverter = "org.apache.kafka.connect.storage.StringConverter"
	jsonConverter   = "org.apache.kafka.connect.json.JsonConverter"
)

// A converter makes the bytes of a key from its one field, or of a value from all.
type converter func(fields []types.Value) []byte

var connectTypes = map[types.Kind]string{types.Bigint: "int64", types.String: "string"}

// keyConverter and valueConverter have no default. A Connect worker would use
// its own, and a notebook that rested on ours could read nothing there.
func keyConverter(p properties, column types.Column) (converter, error) {
	switch class, err := p.required("key.converter", stringConverter); {
	case err != nil:
		return nil, err
	case class == stringConverter:
		return func(fields []types.Value) []byte { return []byte(fields[0].String()) }, nil
	case class == jsonConverter:
		column.Role = types.KeyRole
		schema := fmt.Sprintf(`{"type":%q,"optional":false}`, connectTypes[column.Type.Kind])
		return newJSONConverter(p, "key.converter", types.Schema{column}, schema)
	default:
		return nil, unsupportedConverter("key.converter", class, stringConverter)
	}
}

func valueConverter(p properties, q *quickstart) (converter, error) {
	class, err := p.required("value.converter", jsonConverter)
	if err != nil {
		return nil, err
	}
	if class != jsonConverter {
		return nil, unsupportedConverter("value.converter", class, jsonConverter)
	}
	fields := make([]string, len(q.fields))
	for i, f := range q.fields {
		fields[i] = fmt.Sprintf(`{"type":%q,"optional":false,"field":%q}`, connectTypes[f.kind], f.name)
	}
	schema := fmt.Sprintf(`{"type":"struct","fields":[%s],"optional":false,"name":"ksql.%s"}`, strings.Join(fields, ","), q.name)
	return newJSONConverter(p, "value.converter", q.columns(), schema)
}

func newJSONConverter(p properties, property string, columns types.Schema, schema string) (converter, error) {
	withSchema, err := p.boolean(property+".schemas.enable", true)
	if err != nil {
		return nil, err
	}
	codec, err := serde.New(serde.Format{Name: serde.JSON}, columns)
	if err != nil {
		return nil, err
	}
	before, after := "", ""
	if withSchema {
		before, after = `{"schema":`+schema+`,"payload":`, "}"
	}
	return func(fields []types.Value) []byte {
		const roomForPayload = 96
		data, _, _ := codec.Append(append(make([]byte, 0, len(before)+roomForPayload), before...), fields) // JSON never fails.
		return append(data, after...)
	}, nil
}

func unsupportedConverter(property, class, instead string) error {
	return fmt.Errorf("'%s' = '%s' is not supported by the embedded engine yet: use '%s'", property, class, instead)
}
