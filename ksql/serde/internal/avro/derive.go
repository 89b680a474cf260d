package avro

import (
	"fmt"
	"strings"

	avrolib "github.com/twmb/avro"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/types"
)

const (
	connectPrefix    = "org.apache.kafka.connect.data."
	defaultNamespace = wire.AvroNamespace
)

// ValueName is the full name of a value's record, unless one is given.
const ValueName = defaultNamespace + ".KsqlDataSourceSchema"

var punctuation = strings.NewReplacer(".", "_", "-", "_")

// Rename returns t with the names that its fields have in a derived schema.
func Rename(t types.Type) types.Type {
	if t.Elem != nil {
		t.Elem = new(Rename(*t.Elem))
	}
	fields := make([]types.Field, len(t.Fields))
	for i, f := range t.Fields {
		fields[i] = types.Field{Name: punctuation.Replace(f.Name), Type: Rename(f.Type)}
	}
	t.Fields = fields
	return t
}

// Derive returns the schema that ksqlDB registers for a type, to the byte.
// Everything inside it can be null, so a map is an array of entries: Avro's own
// maps cannot have a null key.
func Derive(t types.Type, fullName string) (string, error) {
	for part := range strings.SplitSeq(fullName, ".") {
		if (t.Contains(types.Struct) || t.Contains(types.Map)) && avrolib.JavaNaming(part) != nil {
			return "", fmt.Errorf("%q cannot name an Avro record: give a schema full name made of letters, digits, dots and _", fullName)
		}
	}
	var d deriver
	text := d.required(Rename(t), fullName, true)
	return text, d.err
}

type deriver struct{ err error }

var scalarSchemas = map[types.Kind]string{
	types.Boolean:   `"boolean"`,
	types.Integer:   `"int"`,
	types.Bigint:    `"long"`,
	types.Double:    `"double"`,
	types.String:    `"string"`,
	types.Bytes:     `"bytes"`,
	types.Date:      `{"type":"int","connect.version":1,"connect.name":"` + connectPrefix + `Date","logicalType":"date"}`,
	types.Time:      `{"type":"int","connect.version":1,"connect.name":"` + connectPrefix + `Time","logicalType":"time-millis"}`,
	types.Timestamp: `{"type":"long","connect.version":1,"connect.name":"` + connectPrefix + `Timestamp","logicalType":"timestamp-millis"}`,
}

const decimalSchema = `{"type":"bytes","scale":%[2]d,"precision":%[1]d,"connect.version":1,` +
	`"connect.parameters":{"scale":"%[2]d","connect.decimal.precision":"%[1]d"},` +
	`"connect.name":"` + connectPrefix + `Decimal","logicalType":"decimal"}`

// required names a record after its path. Only an outermost one states the namespace.
func (d *deriver) required(t types.Type, name string, outermost bool) string {
	switch t.Kind {
	case types.Decimal:
		return fmt.Sprintf(decimalSchema, t.Precision, t.Scale)
	case types.Array:
		return `{"type":"array","items":` + d.optional(*t.Elem, name, outermost) + `}`
	case types.Map:
		entry := record(name, outermost, `"connect.internal.type":"MapEntry"`,
			d.field("key", *t.Key, name+"_MapKey"), d.field("value", *t.Elem, name+"_MapValue"))
		return `{"type":"array","items":` + entry + `,"connect.name":"` + name + `"}`
	case types.Struct:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = d.field(f.Name, f.Type, name+"_"+f.Name)
		}
		return record(name, outermost, `"connect.name":"`+name+`"`, fields...)
	default:
		return scalarSchemas[t.Kind]
	}
}

func (d *deriver) optional(t types.Type, name string, outermost bool) string {
	return `["null",` + d.required(t, name, outermost) + `]`
}

func (d *deriver) field(name string, t types.Type, typeName string) string {
	if d.err == nil && avrolib.JavaNaming(name) != nil {
		d.err = fmt.Errorf("%q cannot name an Avro field: use letters, digits and _, and do not start with a digit", name)
	}
	return `{"name":"` + name + `","type":` + d.optional(t, typeName, false) + `,"default":null}`
}

func record(fullName string, outermost bool, property string, fields ...string) string {
	name := simpleName(fullName)
	names := `"name":"` + name + `"`
	if outermost && name != fullName {
		names += `,"namespace":"` + strings.TrimSuffix(fullName, "."+name) + `"`
	}
	return `{"type":"record",` + names + `,"fields":[` + strings.Join(fields, ",") + `],` + property + `}`
}

func simpleName(fullName string) string { return fullName[strings.LastIndexByte(fullName, '.')+1:] }

// fullName is empty for a type that has no name.
func fullName(s *avrolib.SchemaNode) string {
	switch wire := plainTypes[s.Type].wire; {
	case wire != recordType && wire != enumType && wire != fixedType:
		return ""
	case s.Namespace == "" || strings.Contains(s.Name, "."):
		return s.Name
	default:
		return s.Namespace + "." + s.Name
	}
}
