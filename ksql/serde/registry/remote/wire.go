package remote

import (
	"github.com/twmb/franz-go/pkg/sr"

	"ksqlworkbench/ksql/serde/registry"
)

var wireTypes = map[registry.Type]sr.SchemaType{registry.Avro: sr.TypeAvro, registry.JSON: sr.TypeJSON, registry.Protobuf: sr.TypeProtobuf}

func toWire(schema registry.Schema) sr.Schema {
	wire := sr.Schema{Schema: schema.Text, Type: wireTypes[schema.Type]}
	for _, reference := range schema.References {
		wire.References = append(wire.References, sr.SchemaReference(reference))
	}
	return wire
}

func fromWire(wire sr.Schema) registry.Schema {
	schema := registry.Schema{Type: registry.Type(wire.Type.String()), Text: wire.Schema}
	for _, reference := range wire.References {
		schema.References = append(schema.References, registry.Reference(reference))
	}
	return schema
}
