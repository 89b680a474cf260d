package datagen

import (
	"fmt"
	"strings"

	"ksqlworkbench/ksql/types"
)

// The schemas that Connect's converters write. They differ from those that
// ksqlDB derives from columns: records have names, and nothing is optional.

var typeNames = map[types.Kind]struct{ connect, avro, protobuf string }{
	types.Integer: {"int32", "int", "int32"},
	types.Bigint:  {"int64", "long", "int64"},
	types.Double:  {"double", "double", "double"},
	types.String:  {"string", "string", "string"},
}

func (f field) fullName() string { return namespace + "." + f.name }

// connectSchema returns the members of the schema in JsonConverter's envelope.
func (f field) connectSchema() string {
	if f.kind != types.Struct {
		return fmt.Sprintf(`"type":%q,"optional":false`, typeNames[f.kind].connect)
	}
	fields := make([]string, len(f.fields))
	for i, inner := range f.fields {
		fields[i] = fmt.Sprintf(`{%s,"field":%q}`, inner.connectSchema(), inner.name)
	}
	return fmt.Sprintf(`"type":"struct","fields":[%s],"optional":false,"name":%q`, strings.Join(fields, ","), f.fullName())
}

// avroSchema leaves the namespace out of a nested record, which inherits it.
func (f field) avroSchema(nested bool) string {
	if f.kind != types.Struct {
		return `"` + typeNames[f.kind].avro + `"`
	}
	fields := make([]string, len(f.fields))
	for i, inner := range f.fields {
		fields[i] = fmt.Sprintf(`{"name":%q,"type":%s}`, inner.name, inner.avroSchema(true))
	}
	name := fmt.Sprintf(`"name":%q`, f.name)
	if !nested {
		name += fmt.Sprintf(`,"namespace":%q`, namespace)
	}
	return fmt.Sprintf(`{"type":"record",%s,"fields":[%s],"connect.name":%q}`, name, strings.Join(fields, ","), f.fullName())
}

func (f field) protobufSchema() string {
	return "syntax = \"proto3\";\npackage " + namespace + ";\n\n" + f.protobufMessage(f.name, "")
}

func (f field) protobufMessage(name, indent string) string {
	var fields, nested strings.Builder
	for i, inner := range f.fields {
		typeName := typeNames[inner.kind].protobuf
		if inner.kind == types.Struct {
			typeName = inner.name + "Message" // A message may not have the name of a field beside it.
			nested.WriteString("\n" + inner.protobufMessage(typeName, indent+"  "))
		}
		fmt.Fprintf(&fields, "%s  %s %s = %d;\n", indent, typeName, inner.name, i+1)
	}
	return indent + "message " + name + " {\n" + fields.String() + nested.String() + indent + "}\n"
}
